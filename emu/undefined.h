// RAM that the program has not written: what it holds at the start, and which of its bits are still
// undefined. Offsets are into Gba's `ram`.
#pragma once

#include "emu/gba.h"

// Leaves RAM as a flash cart's menu or an earlier program might. Call it after booting.
void undefined_fill_with_junk(Gba *gba, uint32_t seed);

// Replaces the masks of 1, 2 or 4 aligned bytes.
void undefined_set(Gba *gba, uint32_t offset, unsigned size, uint32_t bits);
// Makes any number of bytes defined.
void undefined_clear(Gba *gba, uint32_t offset, uint32_t size);
// Tells observers if what the CPU has just read has undefined bits.
void undefined_check_read(Gba *gba, uint32_t address, unsigned size, uint32_t value);
