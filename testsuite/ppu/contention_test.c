// Stalls, written as one character a cycle: a dot where the port is free, else the cycles to wait.
#include "testsuite/ppu/rig.h"

static void expect_stalls(uint32_t address, unsigned line, unsigned cycle, const char *expected) {
    char found[128] = {0};
    go_to(line, cycle);
    for (size_t at = 0; expected[at]; at++)
        found[at] = ".123456789+"[ppu_min(10, ppu_stall(ppu, now++, address))];
    ck_assert_str_eq(found, expected);
}

TEST(text_fetches_a_map_entry_and_its_tile) {
    set(PPU_DISPCNT, BG0);
    expect_stalls(VRAM, 5, 29, "..1...1...............1...........1...1");
    expect_stalls(VRAM, 5, 989, "..1...1...............1...............");
    set(PPU_BG0CNT, PPU_BGCNT_8BPP);
    set(PPU_BG0HOFS, 7);
    expect_stalls(VRAM, 6, 0, "...1...1.......1.......1.......1...1");
    expect_stalls(VRAM, 6, 993, "..1...1.......1.......1.......1.......");
}

TEST(the_last_map_entry_may_get_no_tile) {
    set(PPU_DISPCNT, BG0 | BG1 | BG2 | BG3);
    for (unsigned bg = 0; bg < 4; bg++)
        set(PPU_BG0HOFS + 4 * bg, 5);
    expect_stalls(VRAM, 5, 969, "..87654321............4321........321.........");
}

TEST(affine_and_bitmap_fetch_every_pixel) {
    set(PPU_DISPCNT, 2 | BG2);
    expect_stalls(VRAM, 5, 30, "...21..21");
    expect_stalls(VRAM, 5, 1000, ".21..1....");
    set(PPU_DISPCNT, 4 | BG2);
    expect_stalls(OBJ_VRAM, 6, 30, "....1...1");
    expect_stalls(VRAM, 6, 1000, "..1.......");
    expect_stalls(VRAM, 160, 30, "..........");
}

TEST(two_affine_backgrounds_leave_no_gap) {
    set(PPU_DISPCNT, 2 | BG2 | BG3);
    go_to(5, 31);
    ck_assert_uint_eq(ppu_stall(ppu, now, VRAM), 975);
    ck_assert_uint_eq(ppu_free_until(ppu, now, VRAM), now);
    expect_stalls(VRAM, 5, 1003, "321..");
}

TEST(forced_blank_frees_the_backgrounds) {
    set(PPU_DISPCNT, 3 | BG2 | PPU_DISPCNT_FORCED_BLANK);
    expect_stalls(VRAM, 5, 100, "........");
    expect_stalls(PALETTE, 5, 200, "........");
}

TEST(the_palette_is_read_twice_where_pixels_blend) {
    expect_stalls(PALETTE, 5, 44, "..1...1...");
    expect_stalls(PALETTE, 5, 1000, "..1.......");
    fill(OBJ_VRAM, 32, 0x0011);
    place_sprite(0, PPU_ATTR0_TRANSLUCENT, 1, 0);
    set(PPU_BLDCNT, PPU_LAYER_BACKDROP << 8);
    set(PPU_DISPCNT, OBJ);
    expect_stalls(PALETTE, 4, 46, "1...1.1.1.1.1...1...1.1.");
}

TEST(direct_colours_need_no_palette) {
    set(PPU_DISPCNT, 3 | BG2);
    poke_word(IO + PPU_BG2X, -(2 << 8));
    expect_stalls(PALETTE, 5, 46, "1...1...........");
}

TEST(regular_sprites_overlap_their_stages) {
    place_sprite(0, 0, 0, 0);
    place_sprite(1, 0, 0, 0);
    set(PPU_DISPCNT, OBJ);
    expect_stalls(OAM, 227, 38, "..1.1.1.....1.1.....1.1.1.");
    expect_stalls(OBJ_VRAM, 0, 38, "......1.1.1.1.1.1.1.1.....");
}

TEST(affine_sprites_read_their_matrix_first) {
    place_sprite(0, PPU_ATTR0_AFFINE, 0, 0);
    set(PPU_DISPCNT, OBJ);
    expect_stalls(OAM, 0, 40, "1.1.1.1.1.1.1...............1.1.");
    expect_stalls(OBJ_VRAM, 1, 40, "..............1.1.1.1.1.1.1.1...");
}

TEST(a_full_pass_ends_by_the_hblank_free_bit) {
    for (unsigned index = 0; index < 24; index++)
        place_sprite(index, 0, 3 << 14, 0);
    set(PPU_DISPCNT, OBJ);
    expect_stalls(OBJ_VRAM, 5, 36, "1.1.....1.");
    set(PPU_DISPCNT, OBJ | PPU_DISPCNT_HBLANK_FREE);
    expect_stalls(OBJ_VRAM, 6, 996, "1.1.......");
}

TEST(an_empty_pass_reads_each_entry_once) {
    set(PPU_DISPCNT, OBJ);
    expect_stalls(OAM, 5, 292, "1.1.....");
    expect_stalls(OAM, 159, 38, "........");
}

TEST(vblank_is_free_until_the_first_fetch) {
    set(PPU_DISPCNT, BG0 | OBJ);
    ck_assert_uint_eq(ppu_free_until(ppu, now, VRAM), FRAME);
    ck_assert_uint_eq(ppu_free_until(ppu, now, PALETTE), FRAME);
    ck_assert_uint_eq(ppu_free_until(ppu, now, OAM), FRAME - PPU_LINE_CYCLES + PPU_PASS_CYCLE);
}

TEST_FIXTURE(start_rig, NULL)
