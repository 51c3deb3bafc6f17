// A game for the tests of blame. Its steady work is always the largest part of a frame, and each key adds
// work of another shape that makes the frame late.
#include "testsuite/support/guest.h"

enum { VBLANK_IRQ = 8, HBLANK_IRQ = 16 };

static volatile uint32_t world[64];

#define WORK(turns)                   \
    for (int i = 0; i < (turns); i++) \
    world[i & 63] += i

NAMED static void steady_work(void) {
    WORK(3500);
}

NAMED static void measure_glyph(void) {
    WORK(20);
}

NAMED static void place_glyph(void) {
    WORK(21);
}

NAMED static void copy_glyph(void) {
    WORK(22);
}

NAMED static void draw_text(void) {
    for (int glyph = 0; glyph < 61; glyph++) {
        measure_glyph();
        place_glyph();
        copy_glyph();
    }
}

NAMED static void spin_wheels(void) {
    WORK(3200);
}

NAMED static void count_down(uint32_t turns) {
    while (turns--)
        __asm__ volatile("");
}

NAMED static void shake_screen(void) {
    count_down(10200);
    world[0]++;
}

NAMED static uint32_t wave(uint32_t line) {
    WORK(9);
    return line;
}

NAMED static void bend_line(void) {
    BG0HOFS = wave(VCOUNT);
}

__attribute__((target("arm"))) static void dispatch(void) {
    uint16_t sources = IF & IE;
    IF = sources;
    BIOS_IF |= sources;
    if (sources & IRQ_HBLANK)
        bend_line();
    world[1]++;
}

NAMED static void update(uint16_t keys) {
    steady_work();
    if (keys & KEY_A)
        draw_text();
    if (keys & KEY_B)
        spin_wheels();
    if (keys & KEY_SELECT)
        shake_screen();
    DISPSTAT = keys & KEY_START ? VBLANK_IRQ | HBLANK_IRQ : VBLANK_IRQ;
}

int main(void) {
    IRQ_VECTOR = dispatch;
    DISPSTAT = VBLANK_IRQ;
    IE = IRQ_VBLANK | IRQ_HBLANK;
    IME = 1;
    for (;;) {
        SWI(5);
        update(~KEYINPUT);
    }
}
