// What libsndfile gets wrong about a WAV file, or does not tell.
#pragma once

#include "base/file.h"

#include <sndfile.h>

// libsndfile quietly plays what is left of a file that was cut short.
bool riff_check_whole(const char *path, Bytes file, Error *error);
// libsndfile can go round a damaged list of tags or labels for ever, and we need none of them from it. This
// gives a copy of the file in which they are padding.
Bytes riff_without_lists(Bytes file);
// Sorts the points by their ids, and names each by its label.
void riff_read_labels(Bytes file, SF_CUE_POINT *points, size_t count);
