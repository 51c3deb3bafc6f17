// A numbering of the halfwords of VRAM, the video registers, the palettes and OAM, for tables that have an
// entry for each.
#pragma once

#include "emu/gba.h"
#include "ppu/ppu.h"

enum { VIDEO_HALFWORDS = (PPU_VRAM_SIZE + 3 * PPU_PALETTE_SIZE) / 2 };

// The address must have no mirror bits set.
static inline uint32_t video_halfword(uint32_t address) {
    uint32_t region = address >> 24, offset = address & 0xFFFFFF;
    if (region == PPU_VRAM_REGION)
        return offset / 2;
    unsigned small = address < GBA_PALETTE ? 0 : region == PPU_PALETTE_REGION ? 1 : 2;
    return (PPU_VRAM_SIZE + small * PPU_PALETTE_SIZE + offset) / 2;
}
