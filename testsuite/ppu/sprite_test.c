// Sprites, against pixels worked out by hand. Each palette entry's colour is its own number.
#include "testsuite/ppu/rig.h"

enum {
    WIDE = 1 << 14,
    TALL = 2 << 14,
    SIZE_16 = 1 << 14,
    SIZE_64 = 3 << 14,
    PRIORITY = 1 << 10,
    BANK = 1 << 12,
    AFFINE = PPU_ATTR0_AFFINE,
    SPRITE = 256, // the first sprite colour
};

static void set_matrix(unsigned matrix, int16_t pa, int16_t pb, int16_t pc, int16_t pd) {
    const int16_t elements[] = {pa, pb, pc, pd};
    for (unsigned element = 0; element < 4; element++)
        poke(OAM + matrix * 32 + element * 8 + 6, elements[element]);
}

static void show_solid_tiles(uint16_t dispcnt) {
    fill(OBJ_VRAM, PPU_OBJ_VRAM_SIZE, 0x1111);
    set(PPU_DISPCNT, OBJ | dispcnt);
}

TEST(sprites_flip_and_hang_over_the_edges) {
    draw_ramp_tile(OBJ_VRAM + 32);
    place_sprite(0, 10, 20, 1 | 2 * BANK);
    place_sprite(1, 10, 40 | PPU_ATTR1_FLIP_X | PPU_ATTR1_FLIP_Y, 1);
    place_sprite(2, 30, 512 - 3, 1);
    place_sprite(3, 256 - 2, 236, 1);
    set(PPU_DISPCNT, OBJ);
    finish_frame();
    EXPECT_PIXEL(19, 10, 0);
    EXPECT_PIXEL(20, 10, SPRITE + 0x21);
    EXPECT_PIXEL(27, 17, SPRITE + 0x2F);
    EXPECT_PIXEL(27, 18, 0);
    EXPECT_PIXEL(40, 17, SPRITE + 8);
    EXPECT_PIXEL(0, 30, SPRITE + 4);
    EXPECT_PIXEL(5, 30, 0);
    EXPECT_PIXEL(239, 0, SPRITE + 10);
}

LOOP_TEST(each_shape_and_size_covers_its_box, 0, 16) {
    static const int sizes[16][2] = {{8, 8},   {16, 16}, {32, 32}, {64, 64}, {16, 8},  {32, 8},
                                     {32, 16}, {64, 32}, {8, 16},  {8, 32},  {16, 32}, {32, 64},
                                     {8, 8},   {8, 8},   {8, 8},   {8, 8}};
    show_solid_tiles(0);
    place_sprite(0, _i / 4 << 14, _i % 4 << 14, 0);
    finish_frame();
    int width = sizes[_i][0], height = sizes[_i][1];
    EXPECT_PIXEL(width - 1, height - 1, SPRITE + 1);
    EXPECT_PIXEL(width, height - 1, 0);
    EXPECT_PIXEL(width - 1, height, 0);
}

// The tile at the bottom right of a 16x16 sprite whose first tile is 31.
LOOP_TEST(tiles_follow_the_mapping, 0, 4) {
    static const struct {
        uint16_t dispcnt, attribute0, tile;
    } cases[] = {{PPU_DISPCNT_OBJ_1D, 0, 34},
                 {0, 0, 32},
                 {PPU_DISPCNT_OBJ_1D, PPU_ATTR0_8BPP, 37},
                 {0, PPU_ATTR0_8BPP, 32}};
    poke(OBJ_VRAM + cases[_i].tile * 32, 0x0009);
    place_sprite(0, cases[_i].attribute0, SIZE_16, 31);
    set(PPU_DISPCNT, OBJ | cases[_i].dispcnt);
    finish_frame();
    EXPECT_PIXEL(8, 8, SPRITE + 9);
}

TEST(bitmap_modes_take_the_first_512_tiles) {
    show_solid_tiles(3 | PPU_DISPCNT_OBJ_1D);
    place_sprite(0, WIDE, 0, 511);
    finish_frame();
    EXPECT_PIXEL(7, 0, 0);
    EXPECT_PIXEL(8, 0, SPRITE + 1);
}

TEST(affine_sprites_turn_about_their_centre) {
    draw_ramp_tile(OBJ_VRAM + 32);
    set_matrix(3, 0, 0x100, -0x100, 0);
    place_sprite(0, AFFINE, 3 << 9, 1);
    set_matrix(4, 0x80, 0, 0, 0x80);
    place_sprite(1, 20 | AFFINE | PPU_ATTR0_DOUBLE, 4 << 9 | 100, 1);
    set(PPU_DISPCNT, OBJ);
    finish_frame();
    EXPECT_PIXEL(0, 3, 0);
    EXPECT_PIXEL(1, 3, SPRITE + 15);
    EXPECT_PIXEL(7, 3, SPRITE + 9);
    for (int x = 0; x < 16; x++)
        EXPECT_PIXEL(100 + x, 21, SPRITE + 1 + x / 2);
    EXPECT_PIXEL(115, 35, SPRITE + 15);
}

TEST(priority_comes_before_order) {
    show_solid_tiles(BG0);
    cover_background(0, 1);
    place_sprite(0, 0, 0, PRIORITY | BANK);
    place_sprite(1, 0, 4, PRIORITY | 2 * BANK);
    place_sprite(2, 0, 10, 3 * BANK);
    place_sprite(3, 0, 30, 2 * PRIORITY);
    finish_frame();
    EXPECT_PIXEL(7, 0, SPRITE + 0x11);
    EXPECT_PIXEL(8, 0, SPRITE + 0x21);
    EXPECT_PIXEL(10, 0, SPRITE + 0x31);
    EXPECT_PIXEL(30, 0, 1);
}

TEST(a_transparent_pixel_lends_its_priority) {
    show_solid_tiles(BG0);
    cover_background(0, 1);
    fill(OBJ_VRAM + 32, 32, 0);
    place_sprite(0, 0, 0, 2 * PRIORITY);
    place_sprite(1, 0, 4, 1);
    finish_frame();
    EXPECT_PIXEL(3, 0, 1);
    EXPECT_PIXEL(4, 0, SPRITE + 1);
}

TEST(mosaic_is_aligned_to_the_screen) {
    draw_ramp_tile(OBJ_VRAM + 32);
    place_sprite(0, 2 | PPU_ATTR0_MOSAIC, 2, 1);
    set(PPU_MOSAIC, 0x3300);
    set(PPU_DISPCNT, OBJ);
    finish_frame();
    static const unsigned first_row[] = {1, 1, 3, 3, 3, 3, 7, 7};
    for (int x = 0; x < 8; x++)
        EXPECT_PIXEL(2 + x, 3, SPRITE + first_row[x]);
    EXPECT_PIXEL(10, 3, 0);
    EXPECT_PIXEL(2, 7, SPRITE + 10);
    EXPECT_PIXEL(2, 8, SPRITE + 14);
}

// Drawing starts in slot 2 and takes 32 slots a sprite; the last slot that draws is 614, or 478 with H-blank
// free.
LOOP_TEST(the_cycle_limit_cuts_a_sprite_short, 0, 2) {
    unsigned whole = _i ? 14 : 19, pixels = _i ? 58 : 10;
    show_solid_tiles(_i ? PPU_DISPCNT_HBLANK_FREE : 0);
    for (unsigned index = 0; index < 24; index++)
        place_sprite(index, 0, SIZE_64 | (index < whole ? 0 : index == whole ? 80 : 160), 0);
    finish_frame();
    EXPECT_PIXEL(80 + pixels - 1, 5, SPRITE + 1);
    EXPECT_PIXEL(80 + pixels, 5, 0);
    EXPECT_PIXEL(160, 5, 0);
}

// The first starts drawing in slot 7 and each takes 69 slots, so the ninth has slots 559 to 614.
TEST(affine_sprites_cost_twice_as_much) {
    show_solid_tiles(0);
    set_matrix(0, 0x100, 0, 0, 0x100);
    for (unsigned index = 0; index < 9; index++)
        place_sprite(index, AFFINE, SIZE_64 | (index < 8 ? 0 : 80), 0);
    finish_frame();
    EXPECT_PIXEL(80 + 55, 5, SPRITE + 1);
    EXPECT_PIXEL(80 + 56, 5, 0);
}

TEST(an_hblank_write_shows_two_lines_later) {
    show_solid_tiles(0);
    place_sprite(0, 16 | TALL, SIZE_64, 0);
    go_to(20, 1010);
    poke(OAM + 2, SIZE_64 | 100);
    finish_frame();
    EXPECT_PIXEL(0, 21, SPRITE + 1);
    EXPECT_PIXEL(100, 21, 0);
    EXPECT_PIXEL(0, 22, 0);
    EXPECT_PIXEL(100, 22, SPRITE + 1);
}

// Entry 100 is read in slot 100, which is cycle 240.
LOOP_TEST(an_entry_is_read_in_its_own_slot, 0, 2) {
    show_solid_tiles(0);
    go_to(20, 240 + _i);
    poke(OAM + 100 * 8, 18);
    finish_frame();
    EXPECT_PIXEL(0, 21, _i ? 0 : SPRITE + 1);
    EXPECT_PIXEL(0, 22, SPRITE + 1);
}

TEST_FIXTURE(start_rig, NULL)
