// Packing and playing banks for the fuzzers.
#pragma once

#include "engine/pack/pack.h"

// Plays everything in a bank for a few frames. False if the engine refuses it.
bool jukebox_play(const uint8_t *bank, size_t size);

// Packs a cue sheet, and plays the bank, which the engine must accept. The sheet can name the seeder's small
// media (a.wav, a.mod and a.mid), and `input` as input.mod; no other file is read.
void jukebox_pack(Bytes sheet, Bytes input);
