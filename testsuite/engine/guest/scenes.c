// Plays every scene with the ARM mixer, under a hail of timer interrupts that some scenes shut out in the
// CPSR.
#include "engine/hw/hw.h"
#include "testsuite/engine/scene.h"

enum {
    BIOS_IRQ_HANDLER = 0x03007FFC,
    TIMER_0_IRQ = 8,
    TIMER_RAISES_IRQ = 0x40,
    INTERRUPT_CYCLES = 1009,
    SYSTEM_MODE = 0x1F,
    USER_MODE = 0x10,
    IRQS_OFF = 0x80,
};

static volatile uint32_t interrupts;

HW_FAST static void count_interrupt(void) {
    hw_write16(HW_IF, TIMER_0_IRQ);
    interrupts++;
}

HW_FAST __attribute__((noinline)) static void set_status(uint32_t status) {
    __asm__ volatile("msr cpsr_c, %0" : : "r"(status) : "memory");
}

int main(void) {
    static SndMixer mixer;
    static Scene scene SND_EWRAM;
    hw_write16(HW_WAITCNT, HW_FAST_CARTRIDGE);
    hw_write32(BIOS_IRQ_HANDLER, (uint32_t)count_interrupt);
    hw_write32(HW_TM0CNT_L, (HW_TIMER_ON | TIMER_RAISES_IRQ) << 16 | (0x10000 - INTERRUPT_CYCLES));
    hw_write16(HW_IE, TIMER_0_IRQ);
    hw_write16(HW_IME, 1);
    uint32_t taken[2] = {0};
    for (unsigned number = 0; number < SCENES; number++) {
        bool shut = number % 3 == 0;
        set_status(SYSTEM_MODE | (shut ? IRQS_OFF : 0));
        interrupts = 0;
        scene_play(&scene, &mixer, number, (uint32_t *)SCENE_RESULTS + number * SCENE_FRAMES);
        taken[shut] += interrupts;
    }
    hw_write32(SCENE_SHUT_INTERRUPTS, taken[true]);
    hw_write32(SCENE_OPEN_INTERRUPTS, taken[false]);
    set_status(USER_MODE);
    hw_write32(SCENE_USER_BLOCKS, snd_mix_load(&mixer.mix, true));
    hw_write32(SCENE_DONE, 1);
    for (;;)
        hw_halt();
}
