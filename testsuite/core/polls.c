// Waits in loops that emu/spin.h does not know by their code, while a timer interrupts. It moves on to the
// next kind of loop with each press of A.
#include <stdint.h>

#define IO16(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define IRQ_VECTOR (*(void (*volatile *)(void))0x03007FFC)
#define APART __attribute__((noinline, noclone))

enum { VCOUNT = 6, TM0CNT_L = 0x100, TM0CNT_H = 0x102, KEYINPUT = 0x130, IE = 0x200, IF = 0x202 };
enum {
    WAITCNT = 0x204,
    IME = 0x208,
    PREFETCH = 0x4000,
    IRQ_TIMER_0 = 8,
    KEY_A = 1,
    TIMER_ON_WITH_IRQ = 0xC0
};

static volatile uint32_t ticks, seen, held, count;

__attribute__((section(".iwram"), target("arm"))) static void on_timer(void) {
    IO16(IF) = IRQ_TIMER_0;
    ticks++;
}

// Calls it with two values, so that the stack changes within a turn and changes back.
APART static uint32_t scan(uint32_t mask) {
    volatile uint32_t local = mask;
    held = (uint16_t)~IO16(KEYINPUT);
    return held & local;
}

static inline __attribute__((always_inline)) void wait_with_branches(void) {
    for (uint32_t before = KEY_A, now;; before = now) {
        now = (uint16_t)~IO16(KEYINPUT);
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
    IO16(TM0CNT_L) = (uint16_t)-30011;
    IO16(TM0CNT_H) = TIMER_ON_WITH_IRQ;
    IO16(IE) = IRQ_TIMER_0;
    IO16(IME) = 1;
    for (;; IO16(WAITCNT) ^= PREFETCH) {
        wait_with_branches();
        wait_in_iwram();
        while (scan(KEY_A))
            continue;
        while (!(scan(2) | scan(KEY_A)))
            continue;
        while (scan(KEY_A))
            count++; // no two turns are alike
        while (!scan(KEY_A))
            seen = IO16(VCOUNT);
    }
}
