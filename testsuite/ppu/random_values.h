// Seeded values for the video registers and memories, for tests on random scenes.
#pragma once

#include "ppu/registers.h"
#include "testsuite/support/random.h"

static uint64_t random_state;

static inline uint32_t random_bits(void) {
    return random_next(&random_state);
}

static inline uint32_t below(uint32_t limit) {
    return random_below(&random_state, limit);
}

// Values that keep something on the screen.
static inline uint16_t random_register_value(uint32_t offset) {
    uint16_t value = random_bits();
    if (offset == PPU_DISPCNT)
        return ((value | (random_bits() & 0x1F00)) & (below(8) ? ~0x87 : ~7) & (below(2) ? 0x1FFF : ~0)) |
               "\0\0\0\0\1\1\2\2\3\4\4\5\6"[below(13)];
    if (offset == PPU_GREENSWAP || offset == PPU_MOSAIC)
        return below(3) ? 0 : value;
    if (offset < PPU_BG2PA || offset >= PPU_WIN0H || !below(16))
        return value;
    if (offset % 16 >= 8)
        return offset % 4 ? -!below(4) : value % 0x4000;
    return below(2) ? (offset % 16 % 6 ? 0 : 0x100) : below(0x300) - 0x180;
}

static inline uint16_t random_oam_value(uint32_t offset) {
    return offset % 8 == 6 ? below(0x400) - 0x200 : random_bits();
}

// A third of the bytes are zero, so that lower layers show.
static inline uint32_t random_pixels(void) {
    uint32_t value = random_bits();
    return below(3) ? value : value & random_bits() & random_bits();
}
