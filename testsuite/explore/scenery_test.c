// Telling a change of scene from play, on pictures that are set up in a PPU.
#include "frontend/explore/scenery.h"
#include "testsuite/ppu/rig.h"

static Scenery scenery;

static bool next_frame_changes(void) {
    finish_frame();
    return scenery_follow(&scenery, ppu);
}

static void start_with_tiles(void) {
    start_rig();
    scenery = (Scenery){0};
    ppu_set_drawing(ppu, now, false);
    cover_background(0, 0);
    draw_ramp_tile(VRAM + 32);
    fill(OBJ_VRAM, 0x800, 0x3333);
    set(PPU_DISPCNT, BG0 | OBJ | PPU_DISPCNT_OBJ_1D);
    ck_assert(!next_frame_changes());
}

TEST(scrolling_and_large_sprites_are_play) {
    start_with_tiles();
    for (uint16_t frame = 0; frame < 100; frame++) {
        set(PPU_BG0HOFS, 3 * frame);
        set(PPU_BG0VOFS, frame);
        place_sprite(0, 7 * frame % 160, 3 << 14 | 2 * frame, 0);
        ck_assert(!next_frame_changes());
    }
}

TEST(a_cut_and_each_step_of_a_fade_change_the_scene) {
    start_with_tiles();
    fill(PALETTE + 2, 30, 0x7FFF);
    poke(PALETTE + 2, 0x001F);
    place_sprite(0, 0, 0, 0);
    ck_assert(next_frame_changes());
    ck_assert(!next_frame_changes());
    set(PPU_BLDCNT, PPU_EFFECT_DARKEN << 6 | PPU_LAYER_ALL);
    for (uint16_t level = 1; level <= 16; level++) {
        set(PPU_BLDY, level);
        ck_assert(next_frame_changes());
    }
}

TEST(a_blank_screen_is_not_play_but_one_small_sprite_anywhere_is) {
    start_with_tiles();
    set(PPU_DISPCNT, OBJ);
    for (int frame = 0; frame < 3; frame++)
        ck_assert(next_frame_changes());
    for (int y = 0; y <= PPU_HEIGHT - 8; y++) {
        place_sprite(0, y, y, 0);
        ck_assert(!next_frame_changes());
    }
    set(PPU_DISPCNT, PPU_DISPCNT_FORCED_BLANK);
    ck_assert(next_frame_changes());
    ck_assert(next_frame_changes());
}

TEST(a_rom_that_draws_nothing_has_no_scenes) {
    start_rig();
    scenery = (Scenery){0};
    for (uint16_t colour = 0; colour < 3; colour++) {
        poke(PALETTE, colour);
        ck_assert(!next_frame_changes());
    }
}
