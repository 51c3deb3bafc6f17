// Scenes that split the screen at SCENE_LINE.
#include "testsuite/picture/rom/stage.h"

enum { TIMER_BY_64 = 0xC1 << 16, TEN_LINES = 10 * LINE_CYCLES };

FAST static void make_split(void) {
    BG0HOFS = 8;
}

FAST static void split_in_hblank(void) {
    reach_hblank();
    make_split();
}

FAST static void split_at_once(void) {
    BURN(300);
    make_split();
}

FAST static void split_by_timer(void) {
    TM0CNT = 0;
    make_split();
}

NAMED static unsigned read_register(unsigned offset) {
    return REG16(offset);
}

static void poll_by_calls(void) {
    while (read_register(6) != SCENE_LINE - 1) {
    }
    while (!(read_register(4) & IN_HBLANK)) {
    }
}

FAST static void split_palette(void) {
    reach_hblank();
    PALETTE[1] = frame >= SCENE_FRAME ? 0 : WHITE;
}

FAST static void draw_gradient(void) {
    for (unsigned line = 0; line < VISIBLE_LINES - 1; line++) {
        while (VCOUNT != line) {
        }
        reach_hblank();
        PALETTE[1] = line * 0x111 + frame;
    }
}

static void start(void) {
    if (scene.scene == SPLIT_IN_LINE && !scene.fixed)
        at_line(SCENE_LINE, split_at_once);
    else if (scene.scene <= SPLIT_LOST || scene.fixed)
        at_line(SCENE_LINE - 1, split_in_hblank);
    else if (scene.scene == SPLIT_THAT_BEGINS)
        at_line(SCENE_LINE - 1, split_palette);
    listen_to(TIMER0, split_by_timer);
}

FAST static void split_by_polling(void) {
    reach_line(SCENE_LINE - 1);
    split_in_hblank();
}

// It first appears in SCENE_FRAME.
FAST static void split_by_counting(void) {
    while (VCOUNT != LINES - 3) {
    }
    BURN((SCENE_LINE + 3) * LINE_CYCLES - 150);
    BG0HOFS = frame >= SCENE_FRAME ? frame : 0;
}

void play_split_scene(bool first) {
    if (scene.scene == SPLIT_BY_TIMER)
        TM0CNT = TIMER_BY_64 | (0x10000 - ((VBLANK_LINES + SCENE_LINE) * LINE_CYCLES - 560) / 64);
    if (first)
        start();
    BG0HOFS = 0;
    PALETTE[1] = WHITE;
    if ((scene.scene == SPLIT_MASKED || scene.scene == SPLIT_LOST) && is_fault_frame()) {
        reach_line(SCENE_LINE - 2);
        with_irqs_masked(scene.fixed ? 20 : scene.scene == SPLIT_LOST ? 9 * TEN_LINES : TEN_LINES);
    } else if (scene.scene == POLLED_SPLIT_LATE) {
        run_logic(is_fault_frame() ? (VBLANK_LINES + SCENE_LINE) * LINE_CYCLES + TEN_LINES : 0);
        if (!scene.fixed)
            split_by_polling();
    } else if (scene.scene == SPLIT_BY_CALLS) {
        poll_by_calls();
        make_split();
    } else if (scene.scene == SPLIT_BY_COUNTING) {
        split_by_counting();
    } else if (scene.scene == POLLED_GRADIENT) {
        draw_gradient();
    }
}
