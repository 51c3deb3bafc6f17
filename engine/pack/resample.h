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
// By a ratio that came from resample_ratio(), perhaps for another recording of the same length and loop. The
// caller frees the result's `frames`.
Recording resample(const Recording *recording, double ratio, unsigned hertz);
// How many times louder it could be within 8 bits. It is 1 if it loses nothing in 8 bits as it is.
double recording_room(const Recording *recording);
// The caller frees the result's `pcm`.
SndSampleSource recording_quantise(const Recording *recording, double gain);
