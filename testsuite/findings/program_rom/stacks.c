// Scenes that use a great deal of stack.
#include "testsuite/findings/program_rom/stage.h"

// This file is linked last, so its variables are the highest in IWRAM, about 5 KB below the stack's top.
enum { LEVEL_WORDS = 6400, ROOM = 4000, TOO_MUCH = 7000, SMALL_STACK_WORDS = 64 };
static volatile struct {
    uint32_t small_stack[SMALL_STACK_WORDS];
    uint32_t tiles[LEVEL_WORDS];
} level;

NAMED static void fill(volatile uint8_t *bytes, uint32_t count) {
    while (count--)
        bytes[count] = 0xEE;
}

NAMED static void draw_level(void) {
    for (unsigned i = LEVEL_WORDS - 256; i < LEVEL_WORDS; i++)
        sink = level.tiles[i];
}

NAMED static uint32_t flood_fill(uint32_t depth) {
    volatile uint32_t locals[12];
    for (unsigned i = 0; i < 12; i++)
        locals[i] = depth + 1;
    return depth ? flood_fill(depth - 1) + locals[1] : 0;
}

void scene_recurse(bool faulty) {
    sink = flood_fill((faulty ? TOO_MUCH : ROOM) / 56);
    draw_level();
}

NAMED static void unpack_too_much(void) {
    uint8_t buffer[TOO_MUCH];
    fill(buffer, 16);
}

NAMED static void unpack(void) {
    uint8_t buffer[ROOM];
    fill(buffer, 16);
}

void scene_make_big_frame(bool faulty) {
    (faulty ? unpack_too_much : unpack)();
}

void scene_make_variable_array(bool faulty) {
    unsigned count = (faulty ? TOO_MUCH : ROOM) / 4;
    volatile uint32_t *words = __builtin_alloca(4 * count);
    for (unsigned i = 0; i < count; i++)
        words[i] = i;
    sink = words[0];
}

NAMED static void format_score(void) {
    uint8_t text[144];
    fill(text, sizeof text);
}

NAMED static void format_digit(void) {
    uint8_t text[64];
    fill(text, sizeof text);
}

void scene_overflow_irq_stack(bool faulty) {
    handling.callback = faulty ? format_score : format_digit;
    for (;;)
        next_frame();
}

// Each interrupt halts with interrupts enabled, so that the next comes inside its BIOS call.
FAST static void halt_in_system_mode(void) {
    static unsigned depth;
    if (depth++ >= sink)
        return;
    __asm__ volatile("mrs r2, spsr\n msr cpsr_c, #0x1F\n push {r2, lr}\n swi 0x20000\n"
                     "pop {r2, lr}\n msr cpsr_c, #0x92\n msr spsr, r2" ::
                         : "r0", "r1", "r2", "r3", "r12", "lr", "memory");
}

FAST static void set_stack_of_mode(uint32_t mode, uint32_t sp) {
    __asm__ volatile("mov r0, %1\n msr cpsr_c, %0\n mov sp, r0\n msr cpsr_c, #0x1F" ::"r"(mode), "r"(sp)
                     : "r0");
}

// The supervisor stack is cut down to two calls, so that the IRQ stack beneath it is not the first to
// overflow.
void scene_nest_bios_calls(bool faulty) {
    set_stack_of_mode(0x93, 0x03007FC0);
    sink = faulty ? 2 : 1;
    handling.callback = halt_in_system_mode;
    for (;;)
        next_frame();
}

FAST static void call_on_stack(void (*function)(void), const volatile void *top) {
    __asm__ volatile("mov r4, sp\n mov sp, %1\n mov lr, pc\n bx %0\n mov sp, r4" ::"r"(function), "r"(top)
                     : "r0", "r1", "r2", "r3", "r4", "r12", "lr", "memory");
}

// Only after running on a stack among the variables and on one in EWRAM does the faulty one overflow.
void scene_run_on_other_stacks(bool faulty) {
    call_on_stack(format_digit, level.small_stack + SMALL_STACK_WORDS);
    call_on_stack(unpack_too_much, (void *)0x02040000);
    if (faulty)
        unpack_too_much();
    sink++;
}
