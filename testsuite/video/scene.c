// A still scene in which a different function or DMA channel writes each part, for the tests of pixel
// history.
//
// BG0 is green but for one flipped, striped tile at column 15, row 10. From line 100 on, H-blank DMA scrolls
// it by 8. Sprite 5 is red and at (40, 30). Sprite 6 is at (80, 30), affine, and blended with BG0.
#include "testsuite/support/guest.h"

#define AT(address) ((volatile uint16_t *)(address))

enum { BLDCNT = 0x50, BLDALPHA = 0x52 };
enum {
    PALETTE = 0x05000000,
    TILES = 0x06000000,
    MAP = 0x0600F800,
    SPRITE_TILES = 0x06010000,
    OAM = 0x07000000
};
enum { DMA_NOW = 0x8000, DMA_EACH_LINE = 0xA240, SCROLLED_FROM = 100 };

static const uint32_t tile_art[3][8] = {{0}, {[0 ... 7] = 0x11111111}, {[0 ... 7] = 0x33332222}};
// DMA0 cannot read the cartridge, so this is in RAM.
uint16_t scrolls[VISIBLE_LINES] = {[SCROLLED_FROM - 1 ... VISIBLE_LINES - 2] = 8};

KEPT static void start_dma(unsigned channel, const void *from, uint32_t to, uint32_t count,
                           uint32_t control) {
    volatile uint32_t *registers = (volatile uint32_t *)0x040000B0 + 3 * channel;
    registers[2] = 0;
    registers[0] = (uint32_t)from;
    registers[1] = to;
    registers[2] = count | control << 16;
}

KEPT static void load_tiles(void) {
    start_dma(3, tile_art, TILES, sizeof tile_art / 2, DMA_NOW);
    BG0CNT = 31 << 8 | 1;
}

KEPT static void build_map(void) {
    for (unsigned i = 0; i < 32 * 32; i++)
        AT(MAP)[i] = 1;
    AT(MAP)[10 * 32 + 15] = 0x2402;
}

KEPT static void set_colours(void) {
    AT(PALETTE)[1] = 0x03E0;
    AT(PALETTE)[0x22] = 0x7C00;
    AT(PALETTE)[0x23] = 0x7FFF;
    AT(PALETTE)[0x100 + 0x14] = 0x001F;
}

KEPT static void draw_hero(void) {
    for (unsigned i = 0; i < 4 * 16; i++)
        AT(SPRITE_TILES)[8 * 16 + i] = 0x4444;
}

KEPT static void place_sprites(void) {
    for (unsigned i = 0; i < 128; i++)
        AT(OAM)[4 * i] = 0x0200;
    for (unsigned i = 0; i < 2; i++) {
        AT(OAM)[4 * (5 + i)] = 30 | (i ? 0x0500 : 0);
        AT(OAM)[4 * (5 + i) + 1] = 0x4000 | 40 << i;
        AT(OAM)[4 * (5 + i) + 2] = 0x1008;
    }
    AT(OAM)[3] = AT(OAM)[15] = 0x100;
}

KEPT static void wait_for_vblank(void) {
    while (VCOUNT == VISIBLE_LINES) {
    }
    while (VCOUNT != VISIBLE_LINES) {
    }
}

int main(void) {
    load_tiles();
    build_map();
    set_colours();
    draw_hero();
    place_sprites();
    REG16(BLDCNT) = 0x0100;
    REG16(BLDALPHA) = 0x0808;
    DISPCNT = 0x1140;
    for (;;) {
        wait_for_vblank();
        start_dma(0, scrolls, (uint32_t)&BG0HOFS, 1, DMA_EACH_LINE);
    }
}
