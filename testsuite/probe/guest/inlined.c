// Functions that are inlined, at several depths and into several callers. Every frame does the same work.
// With MOVED, the functions that the profile advises to move are in IWRAM. With SLOW_ROM, WAITCNT is left
// alone, and with CROWDED, variables fill most of IWRAM.
#include "testsuite/support/guest.h"

#define APART __attribute__((noinline, noclone))
#ifdef MOVED
#define MOVABLE APART __attribute__((section(".iwram")))
#else
#define MOVABLE APART
#endif

enum { TILES = 64, ROWS = 100 };

__attribute__((section(".ewram"))) static volatile uint32_t tiles[TILES];
static const uint16_t weights[TILES] = {3, 1, 4, 1, 5, 9, 2, 6};
static volatile uint32_t sink, length = TILES;
#ifdef CROWDED
volatile uint8_t crowd[31000];
#endif

INLINE uint32_t scale(uint32_t value, unsigned index) { // scale is defined
    return value * weights[index] >> 4;
}

APART static uint32_t stir(uint32_t value) {
    return value ^ sink;
}

INLINE uint32_t sum_tiles(unsigned count) {
    uint32_t sum = sink;
    for (unsigned i = 0; i < count; i++) {
        sum += scale(tiles[i], i);
        tiles[i] = sum ^ sum << 3 ^ sum >> 7;
        sink = (sum | sink) * 5 - (i & 9);
    }
    return stir(sum) + 1; // stir is called
}

MOVABLE static uint32_t blend(uint32_t value) {
    return (value >> 3 ^ value << 5) + sink + (value >> 9 & sink) + (value << 11 | sink);
}

MOVABLE static void draw(void) {        // draw is defined
    uint32_t value = sum_tiles(length); // sum_tiles is called
    for (unsigned row = 0; row < ROWS; row++)
        value += blend(value + row);
    sink = value;
}

INLINE void wait_for_vblank(void) {
    while (VCOUNT >= 160) {
    }
    while (VCOUNT < 160) {
    }
}

// Longer than Thumb's B can reach, so the loop around it closes with a BL.
INLINE void long_stretch(void) {
#pragma GCC unroll 400
    for (unsigned i = 0; i < 400; i++)
        sink += 3;
}

INLINE void fall_over(void) {
    __asm__ volatile(".word 0xE7FFDEFF"); // undefined in either instruction set
}

int main(void) {
#ifndef SLOW_ROM
    WAITCNT = 0x4317;
#endif
    for (;;) {
        wait_for_vblank();
        draw();
        sink = sum_tiles(length / 2);
        long_stretch();
        if (!(KEYINPUT & KEY_A))
            fall_over(); // fall_over is called
    }
}
