// How long a run is, and keeping its sound and its last picture.
#pragma once

#include "frontend/load/wav.h"

#include "emu/gba.h"

// The most is about nine hours, which is what a WAV file holds.
enum { RUN_DEFAULT_FRAMES = 600, RUN_MAX_FRAMES = 1900000 };

typedef struct CaptureOptions {
    uint32_t frames; // 0 if the user did not say
    const char *screenshot;
    const char *wav;
} CaptureOptions;

typedef struct Capture {
    const char *screenshot;
    WavWriter *wav; // null if sound is not wanted
} Capture;

bool capture_begin(Capture *capture, const CaptureOptions *options, Error *error);
void capture_sound(Capture *capture, const int16_t *samples, size_t pairs);
// Writes the files. The console's picture must have been on for the last frame, if a screenshot is wanted.
bool capture_finish(Capture *capture, Gba *gba, Error *error);
