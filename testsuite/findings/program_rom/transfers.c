// Scenes in which DMA is set up or stopped at a bad moment.
#include "testsuite/findings/program_rom/stage.h"

static const uint32_t TILES[8] = {1, 2, 3, 4, 5, 6, 7, 8};
static uint32_t scratch[8];

NAMED static void clear_mix(void) {
    REG16(0x106) = 0;
    start_dma(3, TILES, (uint32_t)scratch, 8, DMA_WORDS);
}

NAMED static void wait_for_timer(void) {
    start_timer(0, 200, TIMER_IRQ);
    SWI(2);
    REG16(0x102) = 0;
}

FAST static void copy_tiles(bool masks) {
    IME = !masks;
    REG32(0x0D4) = (uint32_t)TILES;
    REG32(0x0D8) = 0x06000000;
    start_timer(1, 2, TIMER_IRQ); // an interrupt at once, as if by chance
    BURN(12);
    REG32(0x0DC) = 8 | (DMA_WORDS | DMA_ENABLE) << 16;
    IME = 1;
}

void scene_race_for_dma(bool faulty) {
    handling.callback = clear_mix;
    IE |= 1 << TIMER1;
    copy_tiles(!faulty);
    handling.callback = 0;
}

NAMED static void choose_source(void) {
    REG32(0x0D4) = (uint32_t)TILES;
}

// The twin lets a much later interrupt choose the source, on purpose.
void scene_share_dma(bool faulty) {
    IE |= 1 << TIMER0;
    handling.callback = choose_source;
    REG32(0x0D4) = (uint32_t)scratch;
    REG32(0x0D8) = 0x06000000;
    (faulty ? wait_for_timer : wait_for_vblank)();
    REG32(0x0DC) = 8 | (DMA_WORDS | DMA_ENABLE) << 16;
}

FAST static void stop_sound(unsigned period, bool stops_timer) {
    REG16(0x082) = 0x0800;
    start_dma(1, scratch, 0x040000A0, 4, DMA_FOR_SOUND | DMA_REPEAT | DMA_SOURCE_FIXED);
    start_timer(0, period, 0);
    BURN(60);
    if (stops_timer) {
        REG16(0x102) = 0;
        BURN(60);
    }
    DMA_CONTROL(1) = 0;
    REG16(0x102) = 0;
}

// Some of these periods bring the FIFO's first request just as DMA is turned off.
void scene_stop_sound_dma(bool faulty) {
    REG16(0x084) = 0x80;
    for (unsigned period = 100; period > 50; period--)
        stop_sound(period, !faulty);
}
