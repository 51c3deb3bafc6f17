// Packs a MOD's patterns into the form that SND_SONG_PACKED names.
#pragma once

#include "engine/pack/buffer.h"

// `bytes` holds an SndSong and its cells. It stays as it is in the rare case that they are too many to pack.
void patterns_pack(Buffer *bytes);
