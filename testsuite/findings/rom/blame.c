// A game for the tests of blame. Its steady work is always the largest part of a frame, and each key adds
// work of another shape that makes the frame late.
#include <stdint.h>

#define APART __attribute__((noipa))
#define IO(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define DISPSTAT IO(0x004)
#define VCOUNT IO(0x006)
#define BG0HOFS IO(0x010)
#define KEYINPUT IO(0x130)
#define IE IO(0x200)
#define IF IO(0x202)
#define IME IO(0x208)
#define BIOS_IF (*(volatile uint16_t *)0x03007FF8)
#define IRQ_VECTOR (*(void (*volatile *)(void))0x03007FFC)

enum { KEY_A = 1, KEY_B = 2, KEY_SELECT = 4, KEY_START = 8 };
enum { VBLANK = 1, HBLANK = 2, VBLANK_IRQ = 8, HBLANK_IRQ = 16 };

static volatile uint32_t world[64];

#define WORK(turns)                   \
    for (int i = 0; i < (turns); i++) \
    world[i & 63] += i

APART static void steady_work(void) {
    WORK(3500);
}

APART static void measure_glyph(void) {
    WORK(20);
}

APART static void place_glyph(void) {
    WORK(21);
}

APART static void copy_glyph(void) {
    WORK(22);
}

APART static void draw_text(void) {
    for (int glyph = 0; glyph < 61; glyph++) {
        measure_glyph();
        place_glyph();
        copy_glyph();
    }
}

APART static void spin_wheels(void) {
    WORK(3200);
}

APART static void count_down(uint32_t turns) {
    while (turns--)
        __asm__ volatile("");
}

APART static void shake_screen(void) {
    count_down(10200);
    world[0]++;
}

APART static uint32_t wave(uint32_t line) {
    WORK(9);
    return line;
}

APART static void bend_line(void) {
    BG0HOFS = wave(VCOUNT);
}

__attribute__((target("arm"))) static void dispatch(void) {
    uint16_t sources = IF & IE;
    IF = sources;
    BIOS_IF |= sources;
    if (sources & HBLANK)
        bend_line();
    world[1]++;
}

APART static void update(uint16_t keys) {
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
    IE = VBLANK | HBLANK;
    IME = 1;
    for (;;) {
        __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory");
        update(~KEYINPUT);
    }
}
