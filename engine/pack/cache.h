// Media that have been imported already, for a program that packs the same sheets over and over. Reading and
// resampling files is nearly all of the packer's time.
#pragma once

#include "engine/pack/packer.h"

// Fills in `source`, whose path and style are set, if the cache has that file as it now is, at this rate.
bool cache_fetch(PackCache *cache, SndRate rate, Source *source, Builder *builder);
// `mark` is the file_mark() from before the file was read.
void cache_keep(PackCache *cache, SndRate rate, const Source *source, uint64_t mark);
