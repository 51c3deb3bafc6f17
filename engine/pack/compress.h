// The encoder for engine/adpcm.h.
#pragma once

#include "engine/layout.h"
#include "engine/pack/buffer.h"

// Appends the compressed form of a sample.
void compress_sample(const SndSample *sample, Buffer *bytes);
