// The probes' live view of a console: what the overlays show. Probes need time to run forwards, so they are
// detached for a rewind and attached afresh; the figures and findings here outlast that.
#pragma once

#include "base/text.h"
#include "frontend/window/raster_map.h"

enum { MONITOR_FRAMES = 512, MONITOR_CAUSES = 32, MONITOR_MARKS = 256 };

typedef struct FrameRecord {
    uint32_t frame;
    uint32_t figures[FIGURE_COUNT];
    uint32_t mixer_in_irq;
    bool measured, mixer_known;
    bool has_finding[2]; // by severity
} FrameRecord;

// A ring, by frame number.
typedef struct FrameRecords {
    FrameRecord ring[MONITOR_FRAMES];
} FrameRecords;

typedef struct FindingMark {
    GbaMoment moment;
    FindingSeverity severity;
} FindingMark;

typedef struct MonitorOptions {
    TextList mixers;
    bool log; // print what the ROM prints on standard output
} MonitorOptions;

// The worst occurrence of the finding that last damaged the picture.
typedef struct Glitch {
    bool known;
    FindingKind kind;
    GbaMoment moment;
    PicturePair pictures;
} Glitch;

// All zero is detached, and has seen nothing.
typedef struct Monitor {
    Gba *gba;
    Session *session; // null while detached
    FrameRecords frames;
    RasterMap raster;
    uint64_t mixer_in_irq;          // the map's total when the frame began
    Finding causes[MONITOR_CAUSES]; // the latest to appear is first
    size_t cause_count;
    FindingMark marks[MONITOR_MARKS]; // a ring of occurrences
    uint64_t mark_count;
    uint64_t sound_faults; // errors in the ROM's sound
    bool alarm;            // set when a cause appears, or comes back after a while; the reader clears it
    Glitch glitch;
} Monitor;

// Forgets what is later than the console's present. Does nothing if it is attached.
void monitor_attach(Monitor *monitor, Gba *gba, Symbols *symbols, const MonitorOptions *options);
void monitor_detach(Monitor *monitor);
// Detaches, and forgets everything.
void monitor_clear(Monitor *monitor);

// Null unless that frame was measured, and not long ago.
const FrameRecord *frame_record(const FrameRecords *records, int64_t frame);
