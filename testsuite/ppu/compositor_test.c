// Layer order, windows and colour effects, against pixels worked out by hand.
#include "testsuite/ppu/rig.h"

#define RGB(red, green, blue) ((red) | (green) << 5 | (blue) << 10)

enum {
    TOP = RGB(31, 10, 0),
    BELOW = RGB(31, 3, 20),
    ALPHA = PPU_EFFECT_ALPHA << 6,
    BRIGHTEN = PPU_EFFECT_BRIGHTEN << 6,
    DARKEN = PPU_EFFECT_DARKEN << 6,
    SECOND = 1 << 8, // times a layer's bit
    WIN1H = PPU_WIN0H + 2,
    WIN1V = PPU_WIN0V + 2,
};

static void show_four_layers(uint16_t dispcnt) {
    for (unsigned bg = 0; bg < 4; bg++)
        cover_background(bg, 1);
    fill(OBJ_VRAM, 32, 0x1111);
    set(PPU_DISPCNT, BG0 | BG1 | BG2 | BG3 | OBJ | dispcnt);
}

static void show_colours(uint16_t bldcnt, uint16_t bldalpha, uint16_t bldy) {
    show_four_layers(0);
    poke(PALETTE + 2 * 0x01, TOP);
    poke(PALETTE + 2 * 0x11, BELOW);
    poke(OBJ_PALETTE + 2, RGB(0, 0, 8));
    set(PPU_BLDCNT, bldcnt);
    set(PPU_BLDALPHA, bldalpha);
    set(PPU_BLDY, bldy);
}

TEST(the_lower_number_wins_a_tie) {
    show_four_layers(0);
    finish_frame();
    EXPECT_PIXEL(0, 0, 0x01);
    cover_background(3, 0);
    cover_background(2, 0);
    finish_frame();
    EXPECT_PIXEL(0, 0, 0x21);
}

TEST(windows_rank_0_then_1_then_sprites) {
    show_four_layers(PPU_DISPCNT_WIN0 | PPU_DISPCNT_WIN1 | PPU_DISPCNT_OBJ_WINDOW);
    set(PPU_WIN0H, 10 << 8 | 20);
    set(PPU_WIN0V, 5 << 8 | 7);
    set(WIN1H, 15 << 8 | 30);
    set(WIN1V, 0 << 8 | 160);
    place_sprite(0, PPU_ATTR0_WINDOW, 26, 0);
    set(PPU_WININ, 0x0201);
    set(PPU_WINOUT, 0x0408);
    finish_frame();
    static const int expected[][3] = {{9, 5, 0x31},  {10, 5, 0x01}, {19, 6, 0x01}, {10, 4, 0x31},
                                      {19, 7, 0x11}, {20, 5, 0x11}, {29, 5, 0x11}, {30, 5, 0x21},
                                      {33, 5, 0x21}, {34, 5, 0x31}};
    for (size_t at = 0; at < COUNT_OF(expected); at++)
        EXPECT_PIXEL(expected[at][0], expected[at][1], expected[at][2]);
}

TEST(a_window_stays_open_until_its_closing_edge) {
    show_four_layers(PPU_DISPCNT_WIN0);
    set(PPU_WININ, 0x01);
    set(PPU_WIN0H, 200 << 8 | 20);
    set(PPU_WIN0V, 150 << 8 | 10);
    finish_frame();
    EXPECT_PIXEL(0, 0, 0);
    finish_frame();
    EXPECT_PIXEL(19, 9, 1);
    EXPECT_PIXEL(20, 9, 0);
    EXPECT_PIXEL(200, 150, 1);
    EXPECT_PIXEL(0, 10, 0);
    set(PPU_WIN0V, 150 << 8 | 228);
    finish_frame();
    EXPECT_PIXEL(0, 80, 1);
}

LOOP_TEST(effects_mix_in_sixteenths, 0, 8) {
    static const struct {
        uint16_t bldcnt, bldalpha, bldy, colour;
    } cases[] = {
        {ALPHA | 1 | 2 * SECOND, 0x0C08, 0, RGB(31, 7, 15)},
        {ALPHA | 1 | 2 * SECOND, 0x001F, 0, TOP},
        {ALPHA | 1 | 4 * SECOND, 0x0808, 0, TOP},
        {ALPHA | 2 | 3 * SECOND, 0x0808, 0, TOP},
        {BRIGHTEN | 1, 0, 5, RGB(31, 16, 9)},
        {BRIGHTEN | 1, 0, 31, RGB(31, 31, 31)},
        {DARKEN | 1, 0, 5, RGB(21, 6, 0)},
        {DARKEN | 2, 0, 5, TOP},
    };
    show_colours(cases[_i].bldcnt, cases[_i].bldalpha, cases[_i].bldy);
    finish_frame();
    EXPECT_PIXEL(239, 159, cases[_i].colour);
}

TEST(a_translucent_sprite_overrides_the_effect) {
    show_colours(DARKEN | PPU_LAYER_OBJ | SECOND, 0x0808, 8);
    place_sprite(0, PPU_ATTR0_TRANSLUCENT, 0, 0);
    place_sprite(1, 0, 8, 0);
    finish_frame();
    EXPECT_PIXEL(0, 0, RGB(15, 5, 4));
    EXPECT_PIXEL(8, 0, RGB(0, 0, 4));
    set(PPU_BLDCNT, DARKEN | PPU_LAYER_OBJ);
    finish_frame();
    EXPECT_PIXEL(0, 0, RGB(0, 0, 4));
}

TEST(a_sprite_can_be_the_second_layer) {
    show_colours(ALPHA | 1 | PPU_LAYER_OBJ * SECOND, 0x1000, 0);
    cover_background(0, 0);
    place_sprite(0, 0, 0, 1 << 10);
    finish_frame();
    EXPECT_PIXEL(0, 0, RGB(0, 0, 8));
    EXPECT_PIXEL(8, 0, TOP);
}

TEST(a_window_confines_effects) {
    show_colours(DARKEN | 1, 0, 16);
    set(PPU_DISPCNT, BG0 | PPU_DISPCNT_WIN0);
    set(PPU_WIN0H, 8);
    set(PPU_WIN0V, 8);
    set(PPU_WININ, PPU_LAYER_EFFECTS | 1);
    set(PPU_WINOUT, 1);
    finish_frame();
    EXPECT_PIXEL(7, 0, 0);
    EXPECT_PIXEL(8, 0, TOP);
}

TEST(green_swap_trades_within_pairs) {
    poke(VRAM, RGB(1, 2, 3));
    poke(VRAM + 2, RGB(4, 5, 6));
    set(PPU_DISPCNT, 3 | BG2);
    set(PPU_GREENSWAP, 1);
    finish_frame();
    EXPECT_PIXEL(0, 0, RGB(1, 5, 3));
    EXPECT_PIXEL(1, 0, RGB(4, 2, 6));
}

TEST_FIXTURE(start_rig, NULL)
