// audio_drift: DMA fetches 16 bytes at a time, so restarts are seamless only if their interval is a whole
// number of bursts. Otherwise the error adds up, which tells drift from jitter, and now and then a pass
// slips. Where each restart resets the FIFO, a whole number of samples is enough. A slip counts if it
// makes the wave jump further than it had been stepping.
#pragma once

#include "emu/probe/sound/stream.h"

// Restarts that have come at a regular interval.
typedef struct Drift {
    uint64_t first, last, shortest, longest;
    uint32_t intervals;
} Drift;

// Another pass follows the one that has ended. This sets its `drifts`.
void drift_end_pass(Drift *drift, Stream *stream);
