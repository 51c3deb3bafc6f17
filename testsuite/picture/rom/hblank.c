// Scenes with an effect on every line, which moves every other line by one stripe.
#include "testsuite/picture/rom/stage.h"

enum {
    FIVE_LINES = 5 * LINE_CYCLES,
    LONG_ROW = 120,
    OVERLONG_ROW = 350,
    PAST_VBLANK = (VBLANK_LINES + 41) * LINE_CYCLES
};

#define LONG_TABLE ((volatile uint16_t *)0x02000000)

static uint16_t table[2 * VISIBLE_LINES]; // its second half is never meant to be sent
static uint16_t *next_row;

FAST static void scroll_by_vcount(void) {
    unsigned line = VCOUNT;
    bool slow = scene.scene == HBLANK_SLOW && is_fault_frame() && line == SCENE_LINE;
    if (slow && !scene.fixed)
        BURN(600);
    BG0HOFS = line % 2 * 8;
    if (slow && scene.fixed)
        BURN(8);
}

FAST static void scroll_by_table(void) {
    if (VCOUNT < VISIBLE_LINES)
        BG0HOFS = *next_row++;
}

FAST static void reveal_layer(void) {
    if (VCOUNT != SCENE_LINE - 1)
        return;
    if (scene.fixed)
        BG0CNT = STRIPES;
    else
        DISPCNT = SHOW_BG0;
}

FAST static void change_backdrop_late(void) {
    BURN(400);
    PALETTE[0] = VCOUNT * 0x111;
}

FAST static void long_work(void) {
    BURN(is_fault_frame() ? FIVE_LINES : 0);
}

FAST static void on_vcount(void) {
    if (scene.fixed)
        interruptibly(long_work);
    else
        long_work();
}

NAMED static void restart_dma(void) {
    bool faulty = is_fault_frame() && !scene.fixed;
    unsigned count = !faulty                       ? 1
                     : scene.scene == DMA_TOO_LONG ? LONG_ROW
                     : scene.scene == DMA_SKIPS    ? OVERLONG_ROW
                                                   : 1;
    BG0HOFS = 0;
    start_dma(0, count > 1 ? (const void *)LONG_TABLE : table, (uint32_t)&BG0HOFS, count,
              DMA_AT_HBLANK | DMA_REPEAT | DMA_DESTINATION_FIXED);
}

static void reset_effect(void) {
    next_row = table;
    if (scene.scene == HBLANK_MASKED)
        BG0HOFS = 0;
    if (scene.scene == ALWAYS_LATE_LAYER && scene.fixed)
        BG0CNT = BLANK_MAP;
    else if (scene.scene == ALWAYS_LATE_LAYER)
        DISPCNT = 0;
    if (scene.scene >= DMA_TOO_LONG && scene.scene <= DMA_STARTED_LATE &&
        (scene.fixed || scene.scene <= DMA_SKIPS))
        restart_dma();
}

static void start(void) {
    for (unsigned line = 0; line < VISIBLE_LINES; line++)
        table[line] = (line + 1) / 2 % 2 * 8;
    for (unsigned unit = 0;
         (scene.scene == DMA_TOO_LONG || scene.scene == DMA_SKIPS) && unit < OVERLONG_ROW * SCENE_LINE;
         unit++)
        LONG_TABLE[unit] = unit / 16 % 2 * 8;
    reset_effect();
    at_vblank(reset_effect);
    if (scene.scene == HBLANK_BLOCKED)
        at_line(SCENE_LINE, on_vcount);
    if (scene.scene < DMA_TOO_LONG || scene.scene == COVERED_COLOUR)
        listen_to(HBLANK, scene.scene == HBLANK_MASKED       ? scroll_by_table
                          : scene.scene == ALWAYS_LATE_LAYER ? reveal_layer
                          : scene.scene == COVERED_COLOUR    ? change_backdrop_late
                                                             : scroll_by_vcount);
}

NAMED static void copy_level(void) {
    static volatile uint32_t from, to;
    if (!scene.fixed)
        start_dma(3, (const void *)&from, (uint32_t)&to, FIVE_LINES / 2,
                  DMA_SOURCE_FIXED | DMA_DESTINATION_FIXED);
    for (unsigned word = 0; scene.fixed && word < FIVE_LINES / 2; word++)
        to = from;
}

void play_hblank_scene(bool first) {
    if (first)
        start();
    if (scene.scene == DMA_STARTED_LATE && is_fault_frame())
        run_logic(PAST_VBLANK);
    if (scene.scene >= DMA_NOT_RESTARTED && scene.scene <= DMA_STARTED_LATE && !scene.fixed)
        restart_dma();
    if (scene.scene == DMA_NOT_RESTARTED && frame == SCENE_FRAME - 1)
        run_logic((LINES + 10) * LINE_CYCLES);
    if (!is_fault_frame() || scene.scene > HBLANK_UNDER_COPY)
        return;
    reach_line(SCENE_LINE);
    if (scene.scene == HBLANK_MISREAD || scene.scene == HBLANK_MASKED)
        with_irqs_masked(scene.fixed ? 20 : scene.scene == HBLANK_MASKED ? FIVE_LINES : LINE_CYCLES - 150);
    if (scene.scene == HBLANK_UNDER_COPY)
        copy_level();
}
