// Whether a write matters to a line, and by when it must land: what the H-blank checks need to know.
#pragma once

#include "ppu/ppu.h"

enum { PPU_UNUSED = INT32_MAX };

// Ask at `time`, before the write is made. `address` is in a video register (0x04000000 up), the palette,
// VRAM or OAM; `size` is 1, 2 or 4; `line` is 0-159, and is the current line or else the next of that number.
//
// Returns the first cycle, counted from that line's cycle 0, in which the line uses something that the write
// changes. A write whose time is later than that cycle is too late for the line. The cycle is negative for
// OAM, sprite tiles and the sprite settings, which are read during the line before.
//
// Returns PPU_UNUSED if the write changes nothing, or nothing that the line uses: a register of a disabled
// layer, window or effect, a colour or tile that the line does not show, a sprite that is on other lines
// both before and after, or anything under forced blank. It changes no machine state.
int32_t ppu_first_use(Ppu *ppu, uint64_t time, unsigned line, uint32_t address, unsigned size,
                      uint32_t value);

// A lower bound of ppu_first_use() for every line, from the registers alone. It takes a few nanoseconds,
// while the exact answer may paint the line: ask for that only about a write later than this bound.
int32_t ppu_earliest_use(const Ppu *ppu, uint32_t address, unsigned size, uint32_t value);
