// What libxmp plays otherwise than the tracker that saved a module, or keeps to itself.
#pragma once

#include "base/file.h"

#include <xmp.h>

// What is taken out of an XM instrument and added here. libxmp rounds the rate of its vibrato to a quarter,
// and 4.5 starts its fade a tick late.
typedef struct TrackerInstrument {
    uint8_t shape, sweep, depth, rate;
    double fade; // of the full volume, on each tick
} TrackerInstrument;

typedef struct Tracker {
    Bytes file;
    bool impulse;       // it is an IT file
    bool scream;        // an S3M file
    bool extended;      // an XM file
    bool modplug;       // an XM file from ModPlug Tracker or an early OpenMPT
    bool fast;          // one that is meant to have the quirks of FastTracker 2's effects
    bool level_pan;     // one whose panning keeps the power level, and not the sum of the sides
    bool linear;        // its slides go by fractions of a semitone, and not by periods
    bool whole_periods; // a note's period comes from a table, and is rounded down
    TrackerInstrument instruments[UINT8_MAX + 1];
} Tracker;

// What is remembered of one channel from tick to tick. It starts zeroed.
typedef struct TrackerChannel {
    unsigned age; // ticks since its instrument was last named
    bool fading;
    double faded;             // the share of its volume that is gone
    double hertz, last_given; // its rate, and what that was made from
} TrackerChannel;

typedef struct TrackerSound {
    double hertz;
    double volume; // on libxmp's scale
    uint8_t pan;   // the engine's, which is linear
} TrackerSound;

// Effects, as libxmp numbers them.
enum {
    TRACKER_SLIDE_UP = 0x1,
    TRACKER_SLIDE_DOWN = 0x2,
    TRACKER_PORTAMENTO = 0x3,
    TRACKER_PORTAMENTO_AND_VOLUME = 0x5,
    TRACKER_PAN = 0x8,
    TRACKER_EXTENDED = 0xE,
    TRACKER_KEY_OFF = 0x14,
    TRACKER_INSTRUMENT_CONTROL = 0x83, // S7x
};

// The high digit of an extended effect.
enum { TRACKER_COARSE_PAN = 0x8, TRACKER_DELAY = 0xD };

static inline bool tracker_has_extended(const struct xmp_event *event, unsigned digit) {
    return event->fxt == TRACKER_EXTENDED && event->fxp >> 4 == digit;
}

typedef struct TrackerLoop {
    uint32_t start, end; // the end is 0 if there is none
    bool ping_pong;
} TrackerLoop;

// Returns false if libxmp cannot load the file. Otherwise it also adjusts the module, which must be released.
bool tracker_load(Tracker *tracker, Bytes file, xmp_context player);
TrackerLoop tracker_sustain_loop(const Tracker *tracker, const struct xmp_module *module, unsigned sample);
// The rate at which libxmp itself is playing a channel's sample.
double tracker_libxmp_hertz(const struct xmp_channel_info *channel);
// What the tracker would play on this tick of a row, on which a note may have `started`.
TrackerSound tracker_follow(const Tracker *tracker, TrackerChannel *state,
                            const struct xmp_channel_info *channel, int tick, bool started);
