// What libsndfile gets wrong about a WAV file, or does not tell.
#pragma once

#include "base/file.h"

#include <sndfile.h>

// libsndfile quietly plays what is left of a file that was cut short.
bool riff_check_whole(const char *path, Bytes file, Error *error);
// libsndfile names a cue point only if its label comes after it, and before any region or note. This sorts
// the points by their ids, and names them all.
void riff_read_labels(Bytes file, SF_CUE_POINT *points, size_t count);
