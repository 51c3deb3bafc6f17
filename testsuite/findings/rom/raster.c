// Scenes with work in H-blank.
#include "testsuite/findings/rom/guest.h"

#define BG2CNT REG16(0x00C)
#define BG1HOFS REG16(0x014)
#define PALETTE ((volatile uint16_t *)0x05000000)
#define CARTRIDGE ((const void *)0x08000000)
#define TILES ((volatile uint32_t *)0x06000000)
#define MAP ((volatile uint16_t *)0x0600F800)

enum {
    MAP_BLOCK = 31,
    SHOW_BG0 = 1 << 8,
    SHOW_AFFINE_BG2 = 1 << 10 | 1,
    FORCED_BLANK = 1 << 7,
    BG2X = 0x04000028,
    RIGHT_COLOUR = 9,
    WHITE_COLOUR = 15,
    AFFINE_WRAPS = 1 << 13,
    RIGHT_COLUMN = 20,
    VBLANK_LINE = 200,
    TIMER_IRQ_AT_ONCE = 0xC0FFFF,
    // Of any values from CARTRIDGE, at seven cycles each, which fills all but a few cycles of H-blank.
    AFFINE_WORDS = 30,
};

static struct {
    uint32_t line; // of this frame's fault; LINES for none
    uint32_t before, after;
    volatile uint16_t *target;
} slow = {.line = LINES};

static uint32_t table[2 * VISIBLE_LINES];

// Tile 0 has a colour for each column, tile 1 is all RIGHT_COLOUR and tile 2 is white. Every other column of
// the map is white, so a line that has its neighbour's scroll is plain to see.
static void draw_background(void) {
    for (unsigned row = 0; row < 8; row++) {
        TILES[row] = 0x87654321;
        TILES[8 + row] = RIGHT_COLOUR * 0x11111111u;
        TILES[16 + row] = WHITE_COLOUR * 0x11111111u;
    }
    for (unsigned row = 0; row < 32; row++) {
        for (unsigned column = 1; column < 32; column += 2)
            MAP[row * 32 + column] = 2;
        MAP[row * 32 + RIGHT_COLUMN] = 1;
    }
    for (unsigned colour = 1; colour < 16; colour++)
        PALETTE[colour] = colour * 0x0843;
    PALETTE[WHITE_COLOUR] = PALETTE[WHITE_COLOUR * 0x11] = 0x7FFF;
    BG0CNT = BG2CNT = MAP_BLOCK << 8 | AFFINE_WRAPS;
    DISPCNT = settings.scene == SCENE_AFFINE_DMA ? SHOW_AFFINE_BG2 : SHOW_BG0;
}

FAST static void on_hblank(void) {
    uint32_t line = VCOUNT;
    if (line != slow.line && settings.fault != FAULT_ALWAYS_LATE) {
        *slow.target = line << 3;
        return;
    }
    BURN(slow.before);
    *slow.target = line << 3;
    if (slow.after)
        BURN(slow.after);
}

FAST static void on_vcount(void) {
    BURN(is_planted(FAULT_OTHER_HANDLER) ? settings.amount : 0);
}

FAST static void on_timer(void) {
    BURN(settings.amount);
    BG0HOFS = 5;
}

FAST static void raise_timer_with_hblank(void) {
    IME = 0;
    TM0CNT = TIMER_IRQ_AT_ONCE;
    while (!(IF & 1 << TIMER0)) {
    }
    TM0CNT = 0;
    while (!(IF & 1 << HBLANK)) {
    }
    IME = 1;
}

static void plan_slow_line(void) {
    Fault fault = frame == PLANT_FRAME || settings.fault == FAULT_ALWAYS_LATE ? settings.fault : FAULT_NONE;
    slow.line = fault >= FAULT_LATE_WRITE && fault <= FAULT_LATE_IN_FORCED_BLANK ? PLANT_LINE : LINES;
    slow.before = fault == FAULT_LONG_TAIL ? 0 : settings.amount;
    slow.after = fault == FAULT_LONG_TAIL ? settings.amount : 0;
    if (fault == FAULT_LATE_IN_VBLANK)
        slow.line = VBLANK_LINE;
    DISPCNT = SHOW_BG0 | (fault == FAULT_LATE_IN_FORCED_BLANK ? FORCED_BLANK : 0);
}

static void start_handler(void) {
    slow.target = settings.scene == SCENE_HBLANK_PALETTE ? &PALETTE[RIGHT_COLOUR] : &BG0HOFS;
    if (settings.fault == FAULT_LATE_UNUSED_WRITE)
        slow.target = &BG1HOFS;
    wait_for_vblank();
    DISPSTAT |= PLANT_LINE << 8;
    listen_to(VCOUNT_MATCH, on_vcount);
    listen_to(HBLANK, on_hblank);
    listen_to(TIMER0, on_timer);
}

NAMED static void restart_transfer(void) {
    unsigned control = DMA_AT_HBLANK | DMA_REPEAT;
    if (settings.scene == SCENE_AFFINE_DMA) {
        start_dma(3, CARTRIDGE, BG2X, AFFINE_WORDS, control | DMA_DESTINATION_FIXED | DMA_WORDS);
        return;
    }
    unsigned count = is_planted(FAULT_LONG_TRANSFER) ? settings.amount : 1;
    start_dma(0, table, (uint32_t)&PALETTE[1], count, control | DMA_DESTINATION_FIXED);
}

void run_raster_scene(void) {
    draw_background();
    for (unsigned i = 0; i < sizeof table / sizeof *table; i++)
        table[i] = i * 0x20002 + 0x10000;
    bool by_handler = settings.scene <= SCENE_HBLANK_PALETTE;
    if (by_handler)
        start_handler();
    for (;;) {
        wait_for_vblank();
        if (by_handler)
            plan_slow_line();
        else
            restart_transfer();
        if (is_planted(FAULT_SOUND_DMA))
            start_rom_sample();
        game_logic();
        misbehave();
        if (is_planted(FAULT_TIMER_WITH_HBLANK)) {
            wait_for_line(PLANT_LINE);
            raise_timer_with_hblank();
        }
    }
}
