// A PPU in a test rig: a clock, writes at chosen moments, and a few ready-made tiles and sprites.
#pragma once

#include "ppu/paint/painter.h"
#include "testsuite/support/test.h"

enum {
    IO = 0x04000000,
    PALETTE = 0x05000000,
    OBJ_PALETTE = PALETTE + PPU_OBJ_PALETTE,
    VRAM = 0x06000000,
    OBJ_VRAM = VRAM + PPU_OBJ_VRAM,
    OAM = 0x07000000,
    FRAME = PPU_LINES * PPU_LINE_CYCLES,
    VBLANK = PPU_HEIGHT * PPU_LINE_CYCLES,
    BG0 = PPU_DISPCNT_BG0,
    BG1 = BG0 << 1,
    BG2 = BG0 << 2,
    BG3 = BG0 << 3,
    OBJ = PPU_DISPCNT_OBJ,
};

static Ppu *ppu;
static uint64_t now;

static inline void write_to(Ppu *target, uint64_t time, uint32_t address, unsigned size, uint32_t value) {
    if (address >= PALETTE) {
        ppu_write(target, time, address, size, value);
    } else if (size == 1) {
        ppu_write_register(target, time, address & 0xFE, (value & 0xFF) * 0x101,
                           address % 2 ? 0xFF00 : 0x00FF);
    } else {
        for (unsigned done = 0; done < size; done += 2)
            ppu_write_register(target, time, (address & 0xFF) + done, value >> 8 * done, 0xFFFF);
    }
}

static inline void poke(uint32_t address, uint16_t value) {
    write_to(ppu, now, address, 2, value);
}

static inline void poke_word(uint32_t address, uint32_t value) {
    write_to(ppu, now, address, 4, value);
}

static inline void set(uint32_t offset, uint16_t value) {
    poke(IO + offset, value);
}

static inline void fill(uint32_t address, uint32_t size, uint16_t value) {
    for (uint32_t done = 0; done < size; done += 2)
        poke(address + done, value);
}

static inline void place_sprite(unsigned index, uint16_t attribute0, uint16_t attribute1,
                                uint16_t attribute2) {
    poke(OAM + index * 8, attribute0);
    poke(OAM + index * 8 + 2, attribute1);
    poke(OAM + index * 8 + 4, attribute2);
}

// Starts in V-blank, with every sprite hidden and each palette entry's colour equal to its number.
static inline void start_rig(void) {
    static Ppu storage;
    ppu = memset(&storage, 0, sizeof storage);
    now = VBLANK;
    ppu_init(ppu, now);
    for (unsigned entry = 0; entry < 512; entry++)
        poke(PALETTE + 2 * entry, entry);
    for (unsigned index = 0; index < PPU_SPRITES; index++)
        place_sprite(index, PPU_ATTR0_DOUBLE, 0, 0);
}

// Moves the clock on to the next time that the beam is there.
static inline void go_to(unsigned line, unsigned cycle) {
    now += (line * PPU_LINE_CYCLES + cycle + FRAME - now % FRAME) % FRAME;
}

static inline void finish_frame(void) {
    now++;
    go_to(PPU_HEIGHT, 0);
    ppu_run(ppu, now);
}

static inline unsigned pixel(int x, int y) {
    return ppu_picture(ppu)[y * PPU_WIDTH + x];
}

#define EXPECT_PIXEL(x, y, colour) ck_assert_uint_eq(pixel(x, y), colour)

// Covers a text background with one colour, 16 * bg + 1. Its map is in block 28 + bg and its tile is
// number 1.
static inline void cover_background(unsigned bg, unsigned priority) {
    fill(VRAM + 32, 32, 0x1111);
    fill(VRAM + (28 + bg) * 0x800, 0x800, bg << 12 | 1);
    set(PPU_BG0CNT + 2 * bg, (28 + bg) << 8 | priority);
}

// A 4-bit tile whose first row is 1 to 8, and whose other rows are each one colour, 8 + y.
static inline void draw_ramp_tile(uint32_t address) {
    poke_word(address, 0x87654321);
    for (uint32_t y = 1; y < 8; y++)
        poke_word(address + 4 * y, 0x11111111 * (8 + y));
}
