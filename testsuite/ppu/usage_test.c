// Which writes matter to line 10, and by when.
#include "ppu/usage.h"
#include "testsuite/ppu/rig.h"

enum { LINE = 10, UNUSED = PPU_UNUSED, PASS = PPU_PASS_CYCLE - PPU_LINE_CYCLES, MAP = VRAM + 29 * 0x800 };

typedef struct Case {
    uint32_t address, size, value;
    int32_t first_use;
} Case;

static void check_cases(const Case *cases, size_t count) {
    go_to(LINE - 1, 1010);
    for (const Case *write = cases; write < cases + count; write++) {
        int32_t found = ppu_first_use(ppu, now, LINE, write->address, write->size, write->value);
        ck_assert_msg(found == write->first_use, "%08X = %X gave %d", write->address, write->value, found);
        ck_assert_int_le(ppu_earliest_use(ppu, write->address, write->size, write->value), found);
    }
}

#define CHECK_CASES(...) check_cases((Case[]){__VA_ARGS__}, sizeof((Case[]){__VA_ARGS__}) / sizeof(Case))

TEST(only_shown_layers_use_their_registers) {
    cover_background(1, 0);
    set(PPU_BG0HOFS + 4, 2);
    set(PPU_DISPCNT, 1 | BG1 | BG2);
    CHECK_CASES({IO + PPU_BG0HOFS, 2, 5, UNUSED}, {IO + PPU_BG0HOFS + 4, 2, 2, UNUSED},
                {IO + PPU_BG0HOFS + 4, 2, 0xFE02, UNUSED}, {IO + PPU_BG0HOFS + 4, 2, 8, 24},
                {IO + PPU_BG0HOFS + 4, 1, 7, 4}, {IO + PPU_BG0HOFS + 4, 4, 0x10002, 24},
                {IO + PPU_BG0HOFS + 8, 2, 1, UNUSED}, {IO + PPU_BG0CNT + 2, 1, 1, 46},
                {IO + PPU_BG0CNT + 3, 1, 0, 24}, {IO + PPU_BG2PA, 2, 1, 33}, {IO + PPU_BG2PD, 2, 1, 0},
                {IO + PPU_BG3PA, 2, 1, UNUSED}, {IO + PPU_BG2X, 4, 0, UNUSED}, {IO + PPU_BG2Y, 4, 0, 0},
                {IO + PPU_DISPCNT, 2, 1 | BG2, 46}, {IO + PPU_DISPCNT, 2, 1 | BG0 | BG1 | BG2, 40},
                {IO + 4, 4, ~0U, UNUSED});
}

TEST(windows_and_effects_count_only_when_on) {
    set(PPU_DISPCNT, BG0 | PPU_DISPCNT_WIN0);
    set(PPU_WIN0H, 50 << 8 | 100);
    set(PPU_WIN0V, 5 << 8 | 20);
    set(PPU_BLDCNT, PPU_EFFECT_DARKEN << 6 | 1);
    CHECK_CASES(
        {IO + PPU_WIN0H, 1, 120, 400}, {IO + PPU_WIN0H + 1, 1, 40, 160}, {IO + PPU_WIN0H + 2, 2, 1, UNUSED},
        {IO + PPU_WIN0V, 1, LINE, 0}, {IO + PPU_WIN0V, 1, 30, UNUSED}, {IO + PPU_WININ, 2, 1, 46},
        {IO + PPU_WININ, 2, 0x3F02, UNUSED}, {IO + PPU_BLDY, 2, 1, 46}, {IO + PPU_BLDALPHA, 2, 1, UNUSED},
        {IO + PPU_BLDCNT, 2, 0, 46}, {IO + PPU_MOSAIC, 2, 0xFFFF, UNUSED});
}

TEST(memory_is_used_where_the_line_shows_it) {
    cover_background(1, 0);
    fill(MAP, 0x800, 0);
    poke(MAP + 64 + 2 * 5, 0x1001);
    set(PPU_DISPCNT, BG1);
    CHECK_CASES({PALETTE, 2, 9, 46}, {PALETTE + 2 * 0x11, 2, 9, 46 + 4 * 40}, {PALETTE + 2, 2, 9, UNUSED},
                {PALETTE, 2, 0, UNUSED}, {MAP + 64 + 2 * 3, 2, 1, 32 + 3 * 32}, {MAP, 2, 1, UNUSED},
                {MAP + 64 + 2 * 30, 2, 1, UNUSED}, {VRAM + 32 + 2 * 4 + 2, 2, 0, 32 + 5 * 32 + 20},
                {VRAM + 32, 4, 0, UNUSED});
}

TEST(a_bitmap_line_uses_its_own_row) {
    set(PPU_DISPCNT, 4 | BG2);
    CHECK_CASES({VRAM + LINE * 240 + 100, 2, 1, 434}, {VRAM + (LINE + 1) * 240, 2, 1, UNUSED},
                {VRAM + PPU_BITMAP_PAGE + LINE * 240, 2, 1, UNUSED},
                {IO + PPU_DISPCNT, 1, 4 | PPU_DISPCNT_PAGE, 34});
}

TEST(sprites_are_used_on_the_line_before) {
    place_sprite(5, 8, 0, 2);
    place_sprite(6, 100, 0, 3);
    set(PPU_DISPCNT, OBJ);
    CHECK_CASES({OAM + 5 * 8 + 2, 2, 50, PASS + 10}, {OAM + 6 * 8 + 2, 2, 50, UNUSED},
                {OAM + 6 * 8, 2, 9, PASS + 14}, {OAM + 5 * 8, 1, 50, UNUSED}, {OAM + 6, 2, 1, UNUSED},
                {OBJ_VRAM + 2 * 32 + 8, 2, 1, PASS + 10}, {OBJ_VRAM + 2 * 32, 2, 1, UNUSED},
                {OBJ_VRAM + 3 * 32 + 8, 2, 1, UNUSED});
}

TEST(forced_blank_uses_nothing) {
    set(PPU_DISPCNT, BG0 | PPU_DISPCNT_FORCED_BLANK);
    CHECK_CASES({PALETTE, 2, 9, UNUSED}, {IO + PPU_BG0HOFS, 2, 1, UNUSED});
}

TEST_FIXTURE(start_rig, NULL)
