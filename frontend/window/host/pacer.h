// Keeps frames to the console's rate. Each is due at a fixed distance from the first, so errors never add up.
// Times are seconds on the host's monotonic clock.
#pragma once

#include "base/system/clock.h"
#include "emu/clock.h"

#define PACER_PERIOD ((double)GBA_FRAME_CYCLES / GBA_CYCLES_PER_SECOND)

typedef struct Pacer {
    double origin;
    uint64_t frames;
} Pacer;

// Makes a frame due now.
void pacer_start(Pacer *pacer, double now);
double pacer_due(const Pacer *pacer);
// Moves on to the next frame. A short delay is caught up; after a long one the schedule starts afresh.
void pacer_advance(Pacer *pacer, double now);
