// When a song plays its rows, found by playing it silently. Times are in milliseconds, up to CUE_MAX_TIME.
#pragma once

#include "engine/cue/layout.h"

// The time and position at which each row is first played, in order. The caller frees them.
CueLandmark *timeline_of_song(const SndSong *song, size_t *count);
// The time of the last of those rows.
uint32_t timeline_length(const SndSong *song);
