// What is found out about a song by playing it on the engine. Times are in milliseconds, up to CUE_MAX_TIME.
#pragma once

#include "engine/cue/layout.h"
#include "engine/pack/builder.h"

// The time and position at which each row is first played, in order. The caller frees them.
CueLandmark *rehearsal_rows(const Resource *song, size_t *count);
// The time of the last of those rows.
uint32_t rehearsal_length(const Resource *song);
// The song's `gain`: the greatest at which it does not clip.
unsigned rehearsal_gain(const Resource *song);
