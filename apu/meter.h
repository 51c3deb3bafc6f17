// What the output stage's adder has seen, before its sum is clipped to the DAC's range.
#pragma once

#include <stdint.h>

// Levels are in the DAC's steps, of which there are 1,024, and leave SOUNDBIAS out. A FIFO at full volume
// spans -512 to 508.
enum { METER_FULL_SCALE = 512 };

typedef struct Meter {
    uint32_t samples; // at 32,768 Hz, while the master enable was on; each is a left and right pair
    uint32_t clipped; // pairs of which either side left the DAC's range
    int32_t peak;     // the furthest that either side went from zero
    int32_t reach;    // the furthest that either went from the middle of the range, with the bias
    int64_t sums[2];  // of the left and the right
} Meter;
