#include "emu/console.h"

enum { ALL_KEYS = 0x3FF, INTERRUPTS = 1 << 14, NEEDS_ALL = 1 << 15 };

static void check_interrupt(Gba *gba, uint64_t time) {
    unsigned keycnt = gba->keypad.keycnt, chosen = keycnt & ALL_KEYS, held = gba->keypad.pressed & chosen;
    if (keycnt & INTERRUPTS && (keycnt & NEEDS_ALL ? held == chosen : held != 0))
        irq_raise(gba, IRQ_KEYPAD, time);
}

void keypad_begin_frame(Gba *gba, uint32_t frame, uint64_t time) {
    uint16_t before = gba->keypad.pressed;
    gba->keypad.pressed = gba->config.keys ? gba->config.keys(gba->config.keys_context, frame) & ALL_KEYS : 0;
    NOTIFY(gba, keys, frame, gba->keypad.pressed);
    if (gba->keypad.pressed != before)
        check_interrupt(gba, time);
}

uint16_t keypad_read_keys(const Gba *gba) {
    return ~gba->keypad.pressed & ALL_KEYS;
}

void keypad_write_control(Gba *gba, uint16_t value, uint16_t mask) {
    gba->keypad.keycnt = bus_merge(gba->keypad.keycnt, value, mask) & (ALL_KEYS | INTERRUPTS | NEEDS_ALL);
    check_interrupt(gba, gba->now);
}
