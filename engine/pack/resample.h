// Turns one channel of sound into the engine's 8 bits, lowering its rate through libsamplerate.
#pragma once

#include "engine/layout.h"

typedef struct Recording {
    float *frames; // full scale is -1 to 1
    uint32_t length;
    uint32_t loop_length; // of its last frames; 0 for none
    uint32_t rate;
} Recording;

// Output frames for each input frame, which bring its rate down to about `hertz`. A loop stays a whole number
// of frames long, and so does a recording whose end runs smoothly into its start, since it may be looped.
double resample_ratio(const Recording *recording, unsigned hertz);
// The caller frees the result's `pcm`.
SndSampleSource resample(const Recording *recording, unsigned hertz);
