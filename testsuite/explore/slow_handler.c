// A game that loads inside its V-blank handler, and polls the keys and the beam there meanwhile.
#include "testsuite/support/guest.h"

enum { LOAD_BEGINS = 170, LOAD_FRAMES = 100 };

static volatile unsigned frame;
static volatile uint16_t keys;

__attribute__((target("arm"))) static void on_vblank(void) {
    for (unsigned i = 0; frame == LOAD_BEGINS && i < LOAD_FRAMES; i++) {
        while (VCOUNT == VISIBLE_LINES) {
        }
        while (VCOUNT != VISIBLE_LINES) {
        }
        keys = KEYINPUT;
    }
    IF = 1;
    BIOS_IF |= 1;
}

int main(void) {
    IRQ_VECTOR = on_vblank;
    DISPCNT = 0;
    DISPSTAT = 8;
    IE = IME = 1;
    for (;; frame++) {
        SWI(5);
        BACKDROP = frame;
        keys = KEYINPUT;
    }
}
