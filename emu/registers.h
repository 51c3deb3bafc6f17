// The I/O registers' addresses and bits that the console and the probes share, spelled as in GBATEK.
#pragma once

#include "emu/gba.h"

enum {
    IO_DISPCNT = GBA_IO + 0x000,
    IO_DISPSTAT = GBA_IO + 0x004,
    IO_VCOUNT = GBA_IO + 0x006,
    IO_SOUND1CNT_L = GBA_IO + 0x060,
    IO_SOUNDCNT_L = GBA_IO + 0x080,
    IO_SOUNDCNT_H = GBA_IO + 0x082,
    IO_SOUNDCNT_X = GBA_IO + 0x084,
    IO_SOUNDBIAS = GBA_IO + 0x088,
    IO_FIFO_A = GBA_IO + 0x0A0,
    IO_DMA0SAD = GBA_IO + 0x0B0,
    IO_DMA0CNT_H = GBA_IO + 0x0BA,
    IO_DMA_STRIDE = 12,
    IO_TM0CNT_L = GBA_IO + 0x100,
    IO_TM0CNT_H = GBA_IO + 0x102,
    IO_TIMER_STRIDE = 4,
    IO_KEYINPUT = GBA_IO + 0x130,
    IO_KEYCNT = GBA_IO + 0x132,
    IO_IE = GBA_IO + 0x200,
    IO_IF = GBA_IO + 0x202,
    IO_WAITCNT = GBA_IO + 0x204,
    IO_IME = GBA_IO + 0x208,
    IO_POSTFLG = GBA_IO + 0x300,
    IO_DEBUG_PORTS = GBA_IO + 0xFFF000, // where emulators put their own
};

enum {
    DMA_CHANNEL_COUNT = 4,
    TIMER_COUNT = 4,
    DMACNT_DESTINATION_SHIFT = 5,
    DMACNT_DESTINATION_RELOAD = 3 << 5,
    DMACNT_SOURCE_SHIFT = 7,
    DMACNT_SOURCE_CONTROL = 3 << 7, // 0 counts up
    DMACNT_SOURCE_FIXED = 1 << 8,
    DMACNT_REPEAT = 1 << 9,
    DMACNT_WORDS = 1 << 10,
    DMACNT_TIMING_SHIFT = 12,
    DMACNT_IRQ = 1 << 14,
    DMACNT_ENABLE = 1 << 15,
    TMCNT_CASCADE = 1 << 2,
    TMCNT_IRQ = 1 << 6,
    TMCNT_ENABLE = 1 << 7,
    HALTCNT_STOP = 0x8000, // HALTCNT is the high byte of POSTFLG, and only the BIOS can write it

    FIFO_WORD = 4,
    SOUND_TIMERS = 2,
};

static inline GbaDmaTiming dma_timing_of(uint16_t control) {
    return control >> DMACNT_TIMING_SHIFT & 3;
}
