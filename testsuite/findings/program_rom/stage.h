// What the scenes share.
#pragma once

#include "testsuite/findings/program_rom/scenes.h"
#include "testsuite/findings/rom/guest.h"

enum { TIMER_IRQ = 1 << 6, TIMER_ON = 1 << 7 };

#define DECLARE_SCENE(name) NAMED void scene_##name(bool faulty);
SCENES(DECLARE_SCENE)

// How the interrupt handler behaves. It calls `callback` in IRQ mode.
typedef struct Handling {
    bool forgets_if, forgets_bios_flag;
    void (*callback)(void);
} Handling;

extern volatile Handling handling;
extern volatile uint32_t sink;

// Waits for V-blank and reads the keys.
void next_frame(void);

// Hides a value from the optimiser.
#define OPAQUE(value)                        \
    ({                                       \
        __auto_type hidden = (value);        \
        __asm__ volatile("" : "+r"(hidden)); \
        hidden;                              \
    })

INLINE void start_timer(unsigned index, unsigned period, unsigned control) {
    REG32(0x100 + 4 * index) = (0x10000 - period) | (control | TIMER_ON) << 16;
}
