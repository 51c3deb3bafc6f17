// Plays every scene with the ARM mixer, under a hail of timer interrupts.
#include "engine/hw/hw.h"
#include "testsuite/engine/scene.h"

enum {
    BIOS_IRQ_HANDLER = 0x03007FFC,
    TIMER_0_IRQ = 8,
    TIMER_RAISES_IRQ = 0x40,
    INTERRUPT_CYCLES = 1009,
};

static volatile uint32_t interrupts;

HW_FAST static void count_interrupt(void) {
    hw_write16(HW_IF, TIMER_0_IRQ);
    interrupts++;
}

int main(void) {
    static SndMixer mixer;
    static Scene scene SND_EWRAM;
    hw_write16(HW_WAITCNT, HW_FAST_CARTRIDGE);
    hw_write32(BIOS_IRQ_HANDLER, (uint32_t)count_interrupt);
    hw_write32(HW_TM0CNT_L, (HW_TIMER_ON | TIMER_RAISES_IRQ) << 16 | (0x10000 - INTERRUPT_CYCLES));
    hw_write16(HW_IE, TIMER_0_IRQ);
    hw_write16(HW_IME, 1);
    for (unsigned number = 0; number < SCENES; number++)
        scene_play(&scene, &mixer, number, (uint32_t *)SCENE_RESULTS + number * SCENE_FRAMES);
    hw_write32(SCENE_INTERRUPTS, interrupts);
    hw_write32(SCENE_DONE, 1);
    for (;;)
        hw_halt();
}
