// A title screen with things that ordinary play never shows: a demo that any key puts off, a cheat's chord
// and a soft reset. L reads a page of a table, and R copies another by DMA.
#include "testsuite/support/guest.h"

enum { KEY_R = 256, KEY_L = 512 };
enum { CHEAT = KEY_L | KEY_R | KEY_B | KEY_SELECT, RESET = KEY_A | KEY_B | KEY_SELECT | KEY_START };
enum { DEMO_DELAY = 700, PAGE_WORDS = 64, DMA3 = 0x0D4, COPY_WORDS = 0x8400 };

__attribute__((aligned(64))) static const uint32_t pages[3][PAGE_WORDS] = {{1}, {2}, {3}};
static volatile uint32_t page[PAGE_WORDS];

NAMED static void secret_demo(void) {
    page[0]++;
}

NAMED static void secret_cheat(void) {
    page[1]++;
}

NAMED static void secret_reset(void) {
    page[2]++;
}

__attribute__((target("arm"))) static void on_vblank(void) {
    IF = 1;
    BIOS_IF |= 1;
}

static void turn_pages(uint16_t keys) {
    for (int i = 0; keys & KEY_L && i < PAGE_WORDS; i++)
        page[i] = pages[0][i];
    if (keys & KEY_R) {
        REG32(DMA3) = (uint32_t)pages[2];
        REG32(DMA3 + 4) = (uint32_t)page;
        REG32(DMA3 + 8) = (uint32_t)COPY_WORDS << 16 | PAGE_WORDS;
    }
}

int main(void) {
    IRQ_VECTOR = on_vblank;
    DISPCNT = 0;
    DISPSTAT = 8;
    IE = IME = 1;
    for (unsigned frame = 0, untouched = 0;; frame++) {
        SWI(5);
        BACKDROP = frame;
        uint16_t keys = ~KEYINPUT & ALL_KEYS;
        untouched = keys ? 0 : untouched + 1;
        if (untouched == DEMO_DELAY)
            secret_demo();
        if ((keys & CHEAT) == CHEAT)
            secret_cheat();
        if ((keys & RESET) == RESET)
            secret_reset();
        turn_pages(keys);
    }
}
