// Writes: where they land, and the first pixel that sees one made while the beam is on the screen.
#include "testsuite/ppu/rig.h"

TEST(memories_are_mirrored) {
    poke(PALETTE + 0xFFFC02, 0x1111);
    poke(OAM + 0x406, 0x2222);
    poke_word(VRAM + 0x3C003, 0x44443333);
    ck_assert_uint_eq(ppu_read(ppu, PALETTE + 2, 2), 0x1111);
    ck_assert_uint_eq(ppu_read(ppu, OAM + 7, 1), 0x22);
    ck_assert_uint_eq(ppu_read(ppu, VRAM + 0x14000, 4), 0x44443333);
}

TEST(bitmap_modes_close_a_mirror) {
    poke(VRAM + 0x18000, 0x1234);
    set(PPU_DISPCNT, 3);
    poke(VRAM + 0x18000, 0x5678);
    ck_assert_uint_eq(ppu_read(ppu, VRAM + 0x18000, 2), 0);
    ck_assert_uint_eq(ppu_read(ppu, VRAM + 0x10000, 2), 0x1234);
}

LOOP_TEST(a_byte_is_doubled_or_lost, 0, 6) {
    static const struct {
        uint32_t mode, address, result;
    } cases[] = {{0, PALETTE, 0xABAB},  {0, OBJ_VRAM - 2, 0xABAB}, {0, OBJ_VRAM, 0},
                 {4, OBJ_VRAM, 0xABAB}, {4, VRAM + 0x14000, 0},    {0, OAM + 2, 0}};
    set(PPU_DISPCNT, cases[_i].mode);
    write_to(ppu, now, cases[_i].address + 1, 1, 0x12AB);
    ck_assert_uint_eq(ppu_read(ppu, cases[_i].address, 2), cases[_i].result);
}

LOOP_TEST(registers_keep_only_their_bits, 0, 6) {
    static const uint16_t bits[][2] = {{PPU_DISPCNT, 0xFFF7}, {PPU_BG0CNT, 0xDFFF}, {PPU_BG0CNT + 4, 0xFFFF},
                                       {PPU_WININ, 0x3F3F},   {PPU_BLDCNT, 0x3FFF}, {PPU_BLDALPHA, 0x1F1F}};
    write_to(ppu, now, IO + bits[_i][0] + 1, 1, 0xFF);
    ck_assert_uint_eq(ppu_register(ppu, bits[_i][0]), bits[_i][1] & 0xFF00);
    write_to(ppu, now, IO + bits[_i][0], 1, 0xFF);
    ck_assert_uint_eq(ppu_register(ppu, bits[_i][0]), bits[_i][1]);
}

// Pixel 100's colour is read in cycle 446.
LOOP_TEST(a_colour_changes_at_its_pixel, 0, 2) {
    go_to(50, 446 + _i);
    poke(PALETTE, 7);
    finish_frame();
    EXPECT_PIXEL(99 + _i, 50, 0);
    EXPECT_PIXEL(100 + _i, 50, 7);
}

// Pixel 100 is fetched in cycle 434.
LOOP_TEST(a_bitmap_pixel_is_fetched_ahead, 0, 2) {
    set(PPU_DISPCNT, 3 | BG2);
    go_to(50, 434 + _i);
    poke(VRAM + (50 * 240 + 100) * 2, 7);
    finish_frame();
    EXPECT_PIXEL(100, 50, _i ? 0 : 7);
    finish_frame();
    EXPECT_PIXEL(100, 50, 7);
}

// The eleventh tile's map entry is read in cycle 351.
LOOP_TEST(scrolling_changes_at_a_tile, 0, 2) {
    cover_background(0, 0);
    draw_ramp_tile(VRAM + 32);
    set(PPU_DISPCNT, BG0);
    go_to(1, 351 + _i);
    set(PPU_BG0VOFS, 2);
    finish_frame();
    EXPECT_PIXEL(79 + 8 * _i, 1, 9);
    EXPECT_PIXEL(80 + 8 * _i, 1, 11);
}

LOOP_TEST(a_late_origin_waits_a_line, 0, 2) {
    for (unsigned y = 0; y < PPU_HEIGHT; y++)
        poke(VRAM + y * 480, y);
    set(PPU_DISPCNT, 3 | BG2);
    go_to(50, PPU_ORIGIN_CYCLE + _i);
    set(PPU_BG2Y, 0);
    finish_frame();
    EXPECT_PIXEL(0, 49 + _i, 49 + _i);
    EXPECT_PIXEL(0, 50 + _i, 0);
    EXPECT_PIXEL(0, 51 + _i, 1);
}

TEST(a_layer_goes_off_at_once_and_on_late) {
    cover_background(0, 0);
    set(PPU_DISPCNT, BG0);
    go_to(10, 446);
    set(PPU_DISPCNT, 0);
    go_to(20, 1010);
    set(PPU_DISPCNT, BG0);
    finish_frame();
    EXPECT_PIXEL(99, 10, 1);
    EXPECT_PIXEL(100, 10, 0);
    EXPECT_PIXEL(239, 22, 0);
    EXPECT_PIXEL(0, 23, 1);
}

// The latch is still on in line 65, and is off for the two lines after it.
TEST(a_layer_back_on_in_time_repeats_its_last_tile) {
    cover_background(0, 0);
    draw_ramp_tile(VRAM + 32);
    set(PPU_DISPCNT, BG0);
    go_to(63, 1100);
    set(PPU_DISPCNT, 0);
    go_to(65, 53);
    set(PPU_DISPCNT, BG0);
    finish_frame();
    EXPECT_PIXEL(1, 65, 0);
    EXPECT_PIXEL(2, 65, 15);
    EXPECT_PIXEL(7, 65, 15);
    EXPECT_PIXEL(8, 65, 9);
    EXPECT_PIXEL(8, 66, 0);
    EXPECT_PIXEL(8, 67, 0);
    EXPECT_PIXEL(0, 68, 12);
}

TEST(forced_blank_starts_at_once_and_ends_late) {
    go_to(10, 446);
    set(PPU_DISPCNT, PPU_DISPCNT_FORCED_BLANK);
    go_to(20, 1010);
    set(PPU_DISPCNT, 0);
    finish_frame();
    EXPECT_PIXEL(99, 10, 0);
    EXPECT_PIXEL(100, 10, 0x7FFF);
    EXPECT_PIXEL(239, 22, 0x7FFF);
    EXPECT_PIXEL(0, 23, 0);
}

// The marks in the picture survive only on lines that are not drawn again.
TEST(only_changed_lines_are_drawn_again) {
    cover_background(0, 0);
    set(PPU_DISPCNT, BG0 | OBJ);
    finish_frame();
    ppu->picture[50 * PPU_WIDTH] = ppu->picture[60 * PPU_WIDTH] = 0x1234;
    poke(PALETTE + 2, 1);
    place_sprite(0, 60, 100, 0);
    finish_frame();
    EXPECT_PIXEL(0, 50, 0x1234);
    EXPECT_PIXEL(0, 60, 1);
}

TEST(the_picture_stands_still_with_drawing_off) {
    ppu_set_drawing(ppu, now, false);
    poke(PALETTE, 7);
    finish_frame();
    EXPECT_PIXEL(0, 0, 0);
    ppu_set_drawing(ppu, now, true);
    finish_frame();
    EXPECT_PIXEL(0, 0, 7);
}

TEST_FIXTURE(start_rig, NULL)
