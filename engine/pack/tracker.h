// What libxmp plays otherwise than the tracker that saved a module, or keeps to itself.
#pragma once

#include "base/file.h"

#include <xmp.h>

// An XM instrument's own vibrato. libxmp rounds its rate to a quarter, so it is taken out of the module and
// added here.
typedef struct TrackerVibrato {
    uint8_t shape, sweep, depth, rate;
} TrackerVibrato;

typedef struct Tracker {
    Bytes file;
    bool impulse;       // it is an IT file
    bool scream;        // an S3M file
    bool fast;          // an XM file that is meant to sound as in FastTracker 2
    bool whole_periods; // it is tuned as Scream Tracker is
    TrackerVibrato vibratos[UINT8_MAX + 1];
} Tracker;

typedef struct TrackerLoop {
    uint32_t start, end; // the end is 0 if there is none
    bool ping_pong;
} TrackerLoop;

// Also adjusts the module.
Tracker tracker_identify(Bytes file, struct xmp_module *module);
TrackerLoop tracker_sustain_loop(const Tracker *tracker, const struct xmp_module *module, unsigned sample);
// The rate at which libxmp itself is playing a channel's sample.
double tracker_libxmp_hertz(const struct xmp_channel_info *channel);
// The rate at which the tracker would, on the instrument's tick `age`, which is 1 at first.
double tracker_hertz(const Tracker *tracker, const struct xmp_channel_info *channel, unsigned age);
// Changes a pan to the engine's linear one, and returns the factor on the volume that goes with that.
double tracker_pan(const Tracker *tracker, uint8_t *pan);
