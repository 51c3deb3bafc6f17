// Turns one channel of sound into the engine's 8 bits, lowering its rate through a windowed sinc filter.
#pragma once

#include "engine/layout.h"

typedef struct Recording {
    float *frames; // full scale is -1 to 1
    uint32_t length;
    uint32_t loop_length; // of its last frames; 0 for none
    uint32_t rate;
} Recording;

// The last one is kept, since most files share a rate. It starts as zeros, and its owner frees `weights`.
typedef struct Filter {
    double ratio;
    float *weights; // a row of `taps` for each phase
    size_t taps;    // half lie on each side
} Filter;

// Output frames for each input frame. A loop stays a whole number of frames long, so that it keeps its
// pitch; the rate then ends up a little under `hertz`.
double resample_ratio(const Recording *recording, unsigned hertz);
// The caller frees the result's `pcm`.
SndSampleSource resample(const Recording *recording, double ratio, Filter *last);
