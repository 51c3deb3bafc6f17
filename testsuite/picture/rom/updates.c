// Scenes that update the whole picture.
#include "testsuite/picture/rom/stage.h"

enum {
    SHOW_BITMAP = 4 | 1 << 10,
    SECOND_PAGE = 1 << 4,
    PAGE_WORDS = 0xA000 / 4,
    ROW_WORDS = 240 / 4,
    SECOND_TILES = 1 << 2, // for BG0CNT
    SECOND_TILES_WORD = 0x4000 / 4,
    FIRST_PAINTED_FRAME = 9,
    USUAL_LOGIC = 3000,
    PAST_VBLANK = (VBLANK_LINES + 40) * LINE_CYCLES,
};

NAMED static void write_scroll(void) {
    BG0HOFS = 8 * frame;
}

NAMED static void write_fade(void) {
    PALETTE[1] = frame % 2 ? WHITE : 0x4210;
}

NAMED static void blink_backdrop(void) {
    PALETTE[0] = frame % 2 ? WHITE : BLUE;
}

// The fix is to write first.
static void logic_and_write(uint32_t cycles, void (*write)(void)) {
    if (scene.fixed)
        write();
    run_logic(cycles);
    if (!scene.fixed)
        write();
}

NAMED static void flip_page(void) {
    DISPCNT ^= SECOND_PAGE;
}

NAMED static void fill_rows(unsigned page, unsigned first, unsigned end, unsigned colour) {
    for (unsigned word = first * ROW_WORDS; word < end * ROW_WORDS; word++)
        VRAM[page * PAGE_WORDS + word] = colour * 0x01010101;
}

static void flip_at_line(bool first) {
    if (first) {
        DISPCNT = SHOW_BITMAP;
        fill_rows(1, 0, VISIBLE_LINES, 1);
        return;
    }
    if (is_fault_frame() && !scene.fixed)
        reach_line(SCENE_LINE);
    flip_page();
}

static void render_slowly(void) {
    static unsigned pictures;
    unsigned page = scene.fixed ? pictures % 2 : 0;
    DISPCNT = SHOW_BITMAP | (scene.fixed && !page ? SECOND_PAGE : 0);
    for (unsigned row = 0; row < VISIBLE_LINES; row++) {
        fill_rows(page, row, row + 1, 1 + pictures % 2);
        run_logic(LINE_CYCLES);
    }
    pictures++;
}

// This takes about 12 frames.
NAMED static void paint_columns(unsigned colour) {
    for (unsigned column = 0; column < ROW_WORDS; column++) {
        for (unsigned row = 0; row < VISIBLE_LINES; row++) {
            VRAM[scene.fixed * PAGE_WORDS + row * ROW_WORDS + column] = colour * 0x01010101;
            run_logic(220);
        }
    }
}

static void paint_passes(unsigned passes) {
    DISPCNT = SHOW_BITMAP;
    if (frame != FIRST_PAINTED_FRAME)
        return;
    for (unsigned pass = 0; pass < passes; pass++)
        paint_columns(1 + pass % 2);
}

NAMED static void move_bar(void) {
    for (unsigned row = 30; row < 50; row++) {
        VRAM[row * ROW_WORDS + frame - 1] = 0;
        VRAM[row * ROW_WORDS + frame] = 0x01010101;
    }
}

static void meter_logic(void) {
    DISPCNT = 0;
    PALETTE[0] = WHITE;
    run_logic(PAST_VBLANK);
    PALETTE[0] = BLUE;
    run_logic(is_fault_frame() ? LINES * LINE_CYCLES : frame * LINE_CYCLES);
    PALETTE[0] = 0;
}

NAMED static void load_tiles(unsigned first_word) {
    for (unsigned word = 8; word < 24; word++)
        VRAM[first_word + word] = frame % 2 ? 0x12121212 : 0x21212121;
}

static void replace_tiles(void) {
    if (scene.fixed && frame > SCENE_FRAME)
        BG0CNT = STRIPES | SECOND_TILES;
    if (!is_fault_frame())
        return;
    run_logic(PAST_VBLANK);
    load_tiles(scene.fixed ? SECOND_TILES_WORD : 0);
}

NAMED static void fill_map_row(unsigned line, unsigned tile) {
    for (unsigned column = 0; column < 32; column += 2)
        MAP[line / 8 * 32 + column] = tile;
}

static void erase_and_redraw(void) {
    bool late = is_fault_frame() && !scene.fixed;
    run_logic(late ? PAST_VBLANK : 0);
    fill_map_row(SCENE_LINE, 0);
    run_logic(late ? 60 * LINE_CYCLES : 0);
    fill_map_row(SCENE_LINE, 1);
}

static void race_the_beam(void) {
    run_logic(PAST_VBLANK);
    if (scene.scene != BEHIND_BEAM)
        fill_map_row(120, frame % 3);
    run_logic(20 * LINE_CYCLES);
    if (scene.scene != AHEAD_OF_BEAM)
        fill_map_row(8, frame % 3);
}

void play_update_scene(bool first) {
    switch (scene.scene) {
    case LATE_SCROLL:
        return logic_and_write(is_fault_frame() ? PAST_VBLANK : USUAL_LOGIC, write_scroll);
    case ALWAYS_LATE_FADE:
        return logic_and_write(PAST_VBLANK, write_fade);
    case ALWAYS_LATE_BACKDROP:
        DISPCNT = 0;
        return logic_and_write(PAST_VBLANK, blink_backdrop);
    case ALWAYS_LATE_BAR:
        DISPCNT = SHOW_BITMAP;
        return logic_and_write(PAST_VBLANK, move_bar);
    case ALWAYS_REPAINTING:
        return paint_passes(UINT32_MAX);
    case SLOW_WIPE:
        return paint_passes(2);
    case CPU_METER:
        return meter_logic();
    case BUSY_VBLANK:
        return logic_and_write(is_fault_frame() ? scene.amount : USUAL_LOGIC, write_fade);
    case POLLED_FLIP:
        return flip_at_line(first);
    case ALWAYS_SLOW_BITMAP:
        return render_slowly();
    case LATE_TILES:
        return replace_tiles();
    case ERASE_AND_REDRAW:
        return erase_and_redraw();
    case UNUSED_TILES:
        run_logic(PAST_VBLANK);
        return load_tiles(64);
    default:
        return race_the_beam();
    }
}
