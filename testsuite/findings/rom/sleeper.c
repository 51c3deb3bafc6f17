// Plays a tone, and waits for START with the V-blank interrupt off: in Stop mode after A, and in Halt after
// B. Only in Halt does a console go on playing, and so run out of its buffer.
#include "testsuite/support/guest.h"

enum { KEYCNT = 0x132, KEYPAD = 0x1000, PERIOD = 924, SAMPLES = 304 };

static int8_t tone[SAMPLES] __attribute__((aligned(4)));

__attribute__((target("arm"))) static void on_interrupt(void) {
    uint16_t sources = IF & IE;
    IF = sources;
    BIOS_IF |= sources;
    if (sources & IRQ_VBLANK) {
        DMA1CNT_H = 0;
        DMA1SAD = (uint32_t)tone;
        DMA1CNT_H = 0xB640;
    }
}

int main(void) {
    for (int i = 0; i < SAMPLES; i++)
        tone[i] = (int8_t)(i & 8 ? 40 : -40);
    IRQ_VECTOR = on_interrupt;
    SOUNDCNT_X = 0x80;
    SOUNDCNT_H = 0x0B04;
    DMA1DAD = 0x040000A0;
    REG16(KEYCNT) = 0x4000 | KEY_START;
    DISPSTAT = 8;
    IE = IRQ_VBLANK;
    IME = 1;
    SWI(5);
    TM0CNT = 0x800000 | (65536 - PERIOD);
    for (;;) {
        SWI(5);
        uint16_t keys = ~KEYINPUT;
        if (!(keys & (KEY_A | KEY_B)))
            continue;
        IE = KEYPAD;
        if (keys & KEY_A)
            SWI(3);
        if (keys & KEY_B)
            SWI(2);
        IE = IRQ_VBLANK;
    }
}
