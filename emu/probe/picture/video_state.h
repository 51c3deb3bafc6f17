// Which addresses the picture is drawn from, and how DMA steps through them.
#pragma once

#include "emu/probe/registers.h"
#include "ppu/registers.h"

static inline bool is_video_state(uint32_t address) {
    return (address >= GBA_PALETTE && address < GBA_ROM) ||
           (address - GBA_IO < PPU_REGISTERS_END && !is_display_status(address));
}

// By how much a unit moves the source or the destination, which `shift` chooses.
static inline int dma_address_step(unsigned control, unsigned shift) {
    static const int DIRECTIONS[] = {1, -1, 0, 1};
    return DIRECTIONS[control >> shift & 3] * (control & DMACNT_WORDS ? 4 : 2);
}
