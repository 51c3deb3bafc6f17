// Waits in loops that emu/spin.h does not know by their code, while a timer interrupts. It moves on to the
// next kind of loop with each press of A.
#include "testsuite/support/guest.h"

#define APART __attribute__((noinline, noclone))

enum { PREFETCH = 0x4000, TIMER_ON_WITH_IRQ = 0xC0 };

static volatile uint32_t ticks, seen, held, count;

__attribute__((section(".iwram"), target("arm"))) static void on_timer(void) {
    IF = IRQ_TIMER0;
    ticks++;
}

// Calls it with two values, so that the stack changes within a turn and changes back.
APART static uint32_t scan(uint32_t mask) {
    volatile uint32_t local = mask;
    held = (uint16_t)~KEYINPUT;
    return held & local;
}

INLINE void wait_with_branches(void) {
    for (uint32_t before = KEY_A, now;; before = now) {
        now = (uint16_t)~KEYINPUT;
        if (ticks != seen)
            seen = ticks;
        if (now & ~before & KEY_A)
            return;
        if (now & 2)
            count = now * before;
    }
}

__attribute__((section(".iwram"), target("arm"))) APART static void wait_in_iwram(void) {
    wait_with_branches();
}

int main(void) {
    IRQ_VECTOR = on_timer;
    TM0CNT_L = (uint16_t)-30011;
    TM0CNT_H = TIMER_ON_WITH_IRQ;
    IE = IRQ_TIMER0;
    IME = 1;
    for (;; WAITCNT ^= PREFETCH) {
        wait_with_branches();
        wait_in_iwram();
        while (scan(KEY_A))
            continue;
        while (!(scan(2) | scan(KEY_A)))
            continue;
        while (scan(KEY_A))
            count++; // no two turns are alike
        while (!scan(KEY_A))
            seen = VCOUNT;
    }
}
