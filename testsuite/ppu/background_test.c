// Backgrounds, against pixels worked out by hand. Each palette entry's colour is its own number.
#include "testsuite/ppu/rig.h"

enum { MAP_BLOCK = 16, MAP = VRAM + MAP_BLOCK * 0x800, BG2CNT = PPU_BG0CNT + 4 };

static void show_ramp(uint16_t bgcnt) {
    draw_ramp_tile(VRAM + 32);
    set(PPU_BG0CNT, MAP_BLOCK << 8 | bgcnt);
    set(PPU_DISPCNT, BG0);
}

TEST(tiles_flip_and_take_their_bank) {
    show_ramp(0);
    poke(MAP, 1);
    poke(MAP + 2, 1 | PPU_MAP_FLIP_X | 3 << 12);
    poke(MAP + 4, 1 | PPU_MAP_FLIP_Y);
    poke(MAP + 6, 5 << 12);
    finish_frame();
    for (int x = 0; x < 8; x++) {
        EXPECT_PIXEL(x, 0, 1 + x);
        EXPECT_PIXEL(8 + x, 0, 0x38 - x);
        EXPECT_PIXEL(16 + x, 7, 1 + x);
        EXPECT_PIXEL(24 + x, 0, 0);
    }
    EXPECT_PIXEL(0, 3, 11);
    EXPECT_PIXEL(16, 0, 15);
}

TEST(deep_tiles_ignore_the_bank) {
    show_ramp(PPU_BGCNT_8BPP | 1 << 2);
    poke_word(VRAM + 0x4000 + 2 * 64 + 8, 0x10F00021);
    poke(MAP, 2 | 7 << 12);
    poke(MAP + 2, 2 | PPU_MAP_FLIP_X);
    finish_frame();
    EXPECT_PIXEL(0, 1, 0x21);
    EXPECT_PIXEL(1, 1, 0);
    EXPECT_PIXEL(2, 1, 0xF0);
    EXPECT_PIXEL(12, 1, 0x10);
    EXPECT_PIXEL(15, 1, 0x21);
}

// Scrolled to 3 pixels before and 2 lines above (256, 256), where each size has a different block.
LOOP_TEST(scrolling_wraps_by_size, 0, 4) {
    static const unsigned block_at_256_256[] = {0, 1, 1, 3};
    show_ramp(_i << 14);
    for (unsigned block = 0; block < 4; block++)
        poke(MAP + block * 0x800, 1 | block << 12);
    set(PPU_BG0HOFS, 253);
    set(PPU_BG0VOFS, 254);
    finish_frame();
    EXPECT_PIXEL(2, 2, 0);
    EXPECT_PIXEL(3, 1, 0);
    EXPECT_PIXEL(3, 2, block_at_256_256[_i] * 16 + 1);
    EXPECT_PIXEL(10, 2, block_at_256_256[_i] * 16 + 8);
}

TEST(tiles_in_sprite_vram_are_transparent) {
    show_ramp(3 << 2);
    fill(OBJ_VRAM - 32, 64, 0x2222);
    poke(MAP, 511);
    poke(MAP + 2, 512);
    finish_frame();
    EXPECT_PIXEL(7, 0, 2);
    EXPECT_PIXEL(8, 0, 0);
}

TEST(mosaic_repeats_the_top_left_pixel) {
    show_ramp(PPU_BGCNT_MOSAIC);
    poke(MAP, 1);
    set(PPU_MOSAIC, 0x12);
    finish_frame();
    static const unsigned first_row[] = {1, 1, 1, 4, 4, 4, 7, 7, 7, 0};
    for (int x = 0; x < 10; x++)
        EXPECT_PIXEL(x, 1, first_row[x]);
    EXPECT_PIXEL(0, 2, 10);
    EXPECT_PIXEL(0, 3, 10);
    EXPECT_PIXEL(0, 4, 12);
}

// The map's first cell holds a tile whose pixel (x, y) is 64 + 8y + x.
static void show_affine(uint16_t bgcnt) {
    for (unsigned at = 0; at < 64; at += 2)
        poke(VRAM + 64 + at, 0x4140 + at * 0x101);
    poke(MAP, 1);
    set(BG2CNT, MAP_BLOCK << 8 | bgcnt);
    set(PPU_DISPCNT, 1 | BG2);
}

TEST(affine_turns_and_scales) {
    show_affine(0);
    set(PPU_BG2PA, 0);
    set(PPU_BG2PB, 0x200);
    set(PPU_BG2PC, 0x80);
    set(PPU_BG2PD, 0);
    finish_frame();
    EXPECT_PIXEL(1, 0, 64);
    EXPECT_PIXEL(2, 0, 72);
    EXPECT_PIXEL(15, 3, 64 + 56 + 6);
    EXPECT_PIXEL(16, 3, 0);
}

LOOP_TEST(affine_wraps_only_when_asked, 0, 2) {
    show_affine(_i ? PPU_BGCNT_WRAP : 0);
    poke_word(IO + PPU_BG2X, -(130 << 8));
    finish_frame();
    EXPECT_PIXEL(3, 0, _i ? 65 : 0);
    EXPECT_PIXEL(131, 0, 65);
    EXPECT_PIXEL(131, 128, _i ? 65 : 0);
}

TEST(affine_mosaic_steps_several_lines_at_once) {
    show_affine(PPU_BGCNT_MOSAIC);
    set(PPU_MOSAIC, 0x20);
    finish_frame();
    EXPECT_PIXEL(0, 2, 64);
    EXPECT_PIXEL(0, 3, 64 + 24);
}

LOOP_TEST(each_mode_has_its_own_layers, 0, 8) {
    static const unsigned layers_of_mode[] = {0xF, 0x7, 0xC, 0x4, 0x4, 0x4, 0, 0};
    fill(VRAM, PPU_OBJ_VRAM_BITMAP, 0x0101);
    for (unsigned bg = 0; bg < 4; bg++) {
        set(PPU_DISPCNT, _i | BG0 << bg);
        finish_frame();
        ck_assert_uint_eq(pixel(0, 0) != 0, layers_of_mode[_i] >> bg & 1);
    }
}

TEST(mode_3_is_direct_and_opaque) {
    poke(PALETTE, 0x1234);
    poke(VRAM + (159 * 240 + 239) * 2, 0xFEDC);
    set(PPU_DISPCNT, 3 | BG2 | PPU_DISPCNT_PAGE);
    finish_frame();
    EXPECT_PIXEL(239, 159, 0x7EDC);
    EXPECT_PIXEL(0, 0, 0);
    poke_word(IO + PPU_BG2X, 1 << 8);
    finish_frame();
    EXPECT_PIXEL(238, 159, 0x7EDC);
    EXPECT_PIXEL(239, 159, 0x1234);
}

TEST(mode_4_has_two_pages) {
    poke(VRAM + 240, 0x0201);
    poke(VRAM + PPU_BITMAP_PAGE + 240, 0x0403);
    set(PPU_DISPCNT, 4 | BG2);
    finish_frame();
    EXPECT_PIXEL(1, 1, 2);
    set(PPU_DISPCNT, 4 | BG2 | PPU_DISPCNT_PAGE);
    set(PPU_BG2PA, 0x80);
    finish_frame();
    EXPECT_PIXEL(1, 1, 3);
    EXPECT_PIXEL(2, 1, 4);
}

TEST(mode_5_is_160_by_128) {
    fill(VRAM + PPU_BITMAP_PAGE, PPU_BITMAP_PAGE, 0x4321);
    poke(VRAM + PPU_BITMAP_PAGE + 160 * 2, 0x0042);
    set(PPU_DISPCNT, 5 | BG2 | PPU_DISPCNT_PAGE);
    finish_frame();
    EXPECT_PIXEL(0, 1, 0x0042);
    EXPECT_PIXEL(159, 127, 0x4321);
    EXPECT_PIXEL(160, 127, 0);
    EXPECT_PIXEL(159, 128, 0);
}

// Mode 3 and mode 4, from left of the bitmap, with steps that magnify, copy, shrink and mirror.
LOOP_TEST(a_scaled_row_takes_the_pixel_that_each_step_reaches, 0, 16) {
    static const int steps[] = {1, 0x55, 0x80, 0xFF, 0x100, 0x180, 0, -0x80};
    int mode = 3 + _i % 2, step = steps[_i / 2], start = step > 1 ? -0x3A0 : 0x50F0;
    for (unsigned x = 0; x < PPU_WIDTH; x += mode - 2)
        poke(VRAM + x * (5 - mode), mode == 3 ? x + 1 : (x + 2) << 8 | (x + 1));
    set(PPU_DISPCNT, mode | BG2);
    set(PPU_BG2PA, step);
    poke_word(IO + PPU_BG2X, start);
    finish_frame();
    for (int x = 0; x < PPU_WIDTH; x++) {
        int source = (start + x * step) >> 8;
        EXPECT_PIXEL(x, 0, source >= 0 && source < PPU_WIDTH ? source + 1 : 0);
    }
}

TEST_FIXTURE(start_rig, NULL)
