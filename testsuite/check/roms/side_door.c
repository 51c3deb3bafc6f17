// Enters an inlined function past its first instruction, as code does whose start the optimiser has
// duplicated.
static inline __attribute__((always_inline)) void give_up(void) {
    __asm__ volatile("nop\n1: mov r0, #2\nlsl r0, #24\nstr r0, [r0]" ::: "r0", "cc", "memory");
}

int main(void) {
    __asm__ volatile("b 1f");
    give_up();
    for (;;)
        continue;
}
