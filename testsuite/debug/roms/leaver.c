// Optimised functions with each kind of epilogue, and a timer that in time interrupts them everywhere.
#include "testsuite/support/guest.h"

#include <stdarg.h>

enum { TIMER_ON_WITH_IRQ = 0xC0, PERIOD = 600, PERIOD_SPREAD = 64, FAST_ROM = 0x4317 };

volatile uint32_t interrupts, total, given = 1234;

void dispatch_irq(void);
void serve_irq(uint32_t sources);

// It runs on the interrupted code's stack, and overwrites what an epilogue has popped.
void serve_irq(uint32_t sources) {
    __asm__ volatile("push {r0-r7}; add sp, #32");
    TM0CNT_L = -(PERIOD + ++interrupts % PERIOD_SPREAD + sources);
}

KEPT static void plain(void) {
    __asm__ volatile("movs r4, #0" : : : "r4", "lr", "cc");
}

KEPT static void crowded(void) {
    __asm__ volatile("movs r4, #0; mov r8, r4" : : : "r4", "r5", "r6", "r7", "r8", "r9", "lr", "cc");
}

KEPT static void roomy(void) {
    volatile uint32_t room[200];
    room[0] = 0;
    total = room[0];
}

KEPT static void variadic(int count, ...) {
    va_list rest;
    va_start(rest, count);
    total = va_arg(rest, int);
    va_end(rest);
    plain();
}

KEPT static void stretchy(uint32_t size) {
    *(volatile uint8_t *)__builtin_alloca(size) = 0;
}

KEPT __attribute__((target("arm"))) static void wide(void) {
    __asm__ volatile("mov r4, #0" : : : "r4", "lr");
}

KEPT static void visit(uint32_t token) {
    while (given == token) {
        crowded();
        roomy();
        variadic(1, 2);
        stretchy(token % 8);
        wide();
    }
}

int main(void) {
    IRQ_VECTOR = dispatch_irq;
    WAITCNT = FAST_ROM;
    TM0CNT_L = -PERIOD;
    TM0CNT_H = TIMER_ON_WITH_IRQ;
    IE = IRQ_TIMER0;
    IME = 1;
    for (;;)
        visit(given);
}
