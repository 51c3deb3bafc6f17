// The frame loop and the interrupt handler.
#include "testsuite/findings/program_rom/stage.h"

#define LIST_SCENE(name) scene_##name,

extern const volatile SceneChoice choice;
volatile Handling handling;
volatile uint32_t sink;

FAST static void on_irq(void) {
    uint16_t flags = IE & IF;
    if (!handling.forgets_if)
        IF = flags;
    if (!handling.forgets_bios_flag)
        BIOS_IF |= flags;
    if (handling.callback)
        handling.callback();
}

NAMED void wait_for_vblank(void) {
    SWI(5);
}

NAMED void next_frame(void) {
    wait_for_vblank();
    (void)KEYINPUT;
}

NAMED static unsigned current_line(void) {
    return VCOUNT;
}

static void poll_for_vblank(void) {
    while (current_line() == VISIBLE_LINES) {
    }
    while (current_line() != VISIBLE_LINES) {
    }
}

int main(void) {
    static void (*const PLAYS[])(bool) = {SCENES(LIST_SCENE)};
    IRQ_VECTOR = on_irq;
    DISPCNT = 0;
    DISPSTAT = 8 << VBLANK;
    IE = 1 << VBLANK;
    IME = 1;
    for (uint32_t frames = 2;; frames++) { // start-up takes frames 0 and 1
        if (choice.scene == SCENE_spin_after_polling)
            poll_for_vblank();
        else
            wait_for_vblank();
        if (choice.scene != SCENE_end_demo && choice.scene != SCENE_idle_with_library_keys)
            sink = KEYINPUT;
        if (frames != SCENE_FRAME)
            continue;
        PLAYS[choice.scene](choice.faulty);
        if (choice.scene == SCENE_end_demo)
            break;
    }
    for (;;) {
    }
}
