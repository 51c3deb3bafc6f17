// Brings sound that the console samples at 65,536 Hz or faster down to our 32,768 Hz without aliasing.
//
// The console's output is a staircase, so a low-pass filter need only replace each step by a band-limited
// step. We output the staircase itself, and add the difference between the two kinds of step to the samples
// that follow. A steady level then costs nothing and comes out exact, and sound at the default rate, whose
// steps are not replaced, passes through unchanged. The filter is flat to 14 kHz, is 80 dB down from
// 16,384 Hz, and delays the sound by half its length, which is about a millisecond.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    FILTER_TAPS = 72,  // in output samples
    FILTER_PHASES = 8, // places for a step within one output sample, 64 cycles apart
    FILTER_SPAN = 256, // output samples between two moves of `pending` to its start
};

typedef struct FilterSide {
    int32_t pending[FILTER_SPAN + FILTER_TAPS]; // to add to the coming samples
    int16_t level;                              // of the staircase
} FilterSide;

typedef struct Filter {
    // A band-limited step less a sharp one, for each phase. It is made when the first step comes.
    int32_t residuals[FILTER_PHASES][FILTER_TAPS];
    bool designed;
    FilterSide sides[2];
    unsigned at;      // the next output sample's place in `pending`
    unsigned ringing; // output samples that still have something pending
} Filter;

// Forgets the sound so far.
void filter_clear(Filter *filter);
// The staircase moves to a left and right pair, from `phase` of the next output sample on.
void filter_step(Filter *filter, unsigned phase, const int16_t pair[2]);
// Turns the staircase's pair at the end of the next output sample into that output sample.
void filter_output(Filter *filter, int16_t pair[2]);
