// A program to debug: H-blank and V-blank handlers, BIOS calls, a halt, and DMA of both kinds. A comment in
// capitals marks a line for the tests to find. Holding SELECT crashes it.
#include "testsuite/support/guest.h"

enum { DMA0 = 0xB0, DMA3 = 0xD4, SAMPLES = 16, TURNS = 64 };

volatile uint32_t hblanks, vblanks, total, keys;
uint32_t staging[SAMPLES], samples[SAMPLES];
uint16_t colours[160];

void dispatch_irq(void);
void serve_irq(uint32_t sources);

KEPT static void on_hblank(void) {
    BG0HOFS = ++hblanks; // SCROLL
}

KEPT static void on_vblank(void) {
    vblanks++;
    REG32(DMA0 + 8) = 0;
    REG32(DMA0) = (uint32_t)colours;
    REG32(DMA0 + 4) = 0x05000000;
    REG32(DMA0 + 8) = 0xA2400001;
    for (volatile uint32_t turn = 0; turn < 60; turn++) {
    }
}

void serve_irq(uint32_t sources) {
    if (sources & IRQ_HBLANK)
        on_hblank();
    if (sources & IRQ_VBLANK)
        on_vblank();
}

#ifdef IRQ_MODE
__attribute__((section(".iwram"), target("arm"))) void dispatch_irq(void) {
    uint16_t sources = IF;
    IF = sources;
    BIOS_IF |= sources;
    serve_irq(sources);
}
#endif

KEPT static uint32_t twice(uint32_t number) {
    return 2 * number; // TWICE
}

KEPT static void work(uint32_t seed) {
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        total += twice(seed + turn);                                                       // CALL
        __asm__ volatile("mov r0, %0; swi 8" : : "l"(total) : "r0", "r1", "r3", "memory"); // SQRT
        staging[turn % SAMPLES] = seed + turn;                                             // STAGE
    }
}

KEPT static void publish(void) {
    REG32(DMA3) = (uint32_t)staging;
    REG32(DMA3 + 4) = (uint32_t)samples;
    REG32(DMA3 + 8) = 0x84000000 | SAMPLES;
}

int main(void) {
    for (uint32_t line = 0; line < 160; line++)
        colours[line] = line;
    IRQ_VECTOR = dispatch_irq;
    DISPSTAT = 0x18;
    IE = IRQ_VBLANK | IRQ_HBLANK;
    IME = 1;
    for (uint32_t round = 1;; round++) {
        SWI(5); // WAIT
        keys += ~KEYINPUT & 0x3FF;
        work(round * 1000); // WORK
        publish();          // PUBLISH
        if (~KEYINPUT & KEY_SELECT)
            __asm__ volatile("bx %0" : : "r"(0x01000000));
    }
}
