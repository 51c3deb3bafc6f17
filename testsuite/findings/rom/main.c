// Start-up, the interrupt dispatchers, and the faults of the main loop.
#include "testsuite/findings/rom/guest.h"

enum { MODE_SYSTEM = 0x1F, MODE_IRQ_MASKED = 0x92, CPSR_MASKED = 0x80, USUAL_LOGIC_CYCLES = 3000 };

Plant settings;
volatile uint32_t frame;
static void (*callbacks[(1 << (SOURCES - 1)) + 1])(void); // by IF bit
static void (*vblank_callback)(void);

#define CALL_IN_MODE(callback, mode)                                                   \
    __asm__ volatile("mrs r2, spsr\n push {r2, lr}\n msr cpsr_c, %1\n push {r2, lr}\n" \
                     "mov lr, pc\n bx %0\n"                                            \
                     "pop {r2, lr}\n msr cpsr_c, %2\n pop {r2, lr}\n msr spsr, r2"     \
                     :                                                                 \
                     : "r"(callback), "i"(mode), "i"(MODE_IRQ_MASKED)                  \
                     : "r0", "r1", "r2", "r3", "r12", "lr", "cc", "memory")

INLINE unsigned first_source(void) {
    unsigned flags = IE & IF;
    return flags & -flags;
}

INLINE unsigned acknowledge(unsigned sources) {
    IF = sources;
    BIOS_IF |= sources;
    return sources;
}

FAST static void dispatch_in_system_mode(void) {
    IME = 0;
    CALL_IN_MODE(callbacks[acknowledge(first_source())], MODE_SYSTEM);
    IME = 1;
}

FAST static void dispatch_in_irq_mode(void) {
    callbacks[acknowledge(first_source())]();
}

FAST static void dispatch_then_acknowledge(void) {
    unsigned source = first_source();
    callbacks[source]();
    acknowledge(source);
}

FAST static void dispatch_all(void) {
    for (unsigned flags = acknowledge(IE & IF); flags; flags &= flags - 1)
        CALL_IN_MODE(callbacks[flags & -flags], MODE_SYSTEM | CPSR_MASKED);
}

FAST static void dispatch_nested(void) {
    unsigned source = acknowledge(first_source());
    IE ^= source;
    CALL_IN_MODE(callbacks[source], MODE_SYSTEM);
    IE ^= source;
}

void listen_to(unsigned source, void (*callback)(void)) {
    callbacks[1 << source] = callback;
    if (source <= VCOUNT_MATCH)
        DISPSTAT |= 8 << source;
    IE |= 1 << source;
}

NAMED static void on_vblank(void) {
    frame++;
    if (vblank_callback)
        vblank_callback();
    if (frame > settings.onset + 1)
        settings.onset += settings.every;
}

void at_vblank(void (*callback)(void)) {
    vblank_callback = callback;
}

NAMED void wait_for_vblank(void) {
    SWI(5);
}

NAMED void wait_for_line(unsigned line) {
    while (VCOUNT == line) {
    }
    while (VCOUNT != line) {
    }
}

FAST static void delay_cycles(uint32_t cycles) {
    BURN(cycles);
}

FAST void game_logic(void) {
    bool heavy = is_planted(FAULT_HEAVY_LOGIC) || settings.fault == FAULT_ALWAYS_HEAVY;
    delay_cycles(USUAL_LOGIC_CYCLES + (heavy ? settings.amount : 0));
}

FAST static void set_ime(unsigned value) {
    IME = value;
}

FAST static void critical_section(void) {
    unsigned enabled = IE;
    if (settings.fault == FAULT_MASK_BY_IME)
        set_ime(0);
    else if (settings.fault == FAULT_MASK_BY_IE)
        IE = 0;
    else
        __asm__ volatile("msr cpsr_c, %0" ::"i"(MODE_SYSTEM | CPSR_MASKED));
    BURN(settings.amount);
    __asm__ volatile("msr cpsr_c, %0" ::"i"(MODE_SYSTEM));
    IE = enabled;
    IME = 1;
}

// Each unit takes two cycles.
NAMED void long_copy(unsigned channel, uint32_t cycles) {
    static uint32_t from, to;
    start_dma(channel, &from, (uint32_t)&to, cycles / 2, DMA_SOURCE_FIXED | DMA_DESTINATION_FIXED);
}

void misbehave(void) {
    bool masks =
        is_planted(FAULT_MASK_BY_IME) || is_planted(FAULT_MASK_BY_CPSR) || is_planted(FAULT_MASK_BY_IE);
    if (!masks && !is_planted(FAULT_LONG_COPY) && !is_planted(FAULT_DMA0_HOG))
        return;
    wait_for_line(PLANT_LINE);
    if (masks)
        critical_section();
    else
        long_copy(settings.fault == FAULT_LONG_COPY ? 3 : 0, settings.amount);
}

int main(void) {
    static void (*const DISPATCHERS[])(void) = {dispatch_in_system_mode, dispatch_in_irq_mode,
                                                dispatch_then_acknowledge, dispatch_all, dispatch_nested};
    settings = plant;
    if (!settings.onset)
        settings.onset = PLANT_FRAME;
    if (!settings.slots)
        settings.slots = 2;
    IRQ_VECTOR = DISPATCHERS[settings.dispatcher];
    mixer_prepare();
    wait_for_line(PLANT_LINE); // the console enters the ROM below this line, so this is frame 1
    frame = 1;
    listen_to(VBLANK, on_vblank);
    IME = 1;
    if (settings.scene == SCENE_PSG)
        run_psg_scene();
    else if (settings.scene >= SCENE_DOUBLE_BUFFER)
        run_sound_scene();
    else if (settings.scene >= SCENE_WAIT_INTR)
        run_wait_scene();
    else
        run_raster_scene();
    return 0;
}
