// Writing golden files from scenarios that run at the same time. A file that several of them record ends up
// as the last one's in the budget file, whichever gets there first.
#pragma once

#include "frontend/load/wav.h"

typedef struct Recorder Recorder;

Recorder *recorder_create(void);
// Accepts null.
void recorder_destroy(Recorder *recorder);

// `place` is the scenario's in the budget file.
bool recorder_save_picture(Recorder *recorder, size_t place, const char *path, const uint16_t *pixels,
                           Error *error);
// Frees the writer whatever the outcome.
bool recorder_save_sound(Recorder *recorder, size_t place, const char *path, WavWriter *sound, Error *error);
