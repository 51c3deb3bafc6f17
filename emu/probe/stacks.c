#include "emu/probe/stacks.h"

#include "emu/probe/registers.h"

static const struct {
    const char *name, *title;
    unsigned mode;
} KINDS[STACK_KIND_COUNT] = {{"user", "user", CPU_MODE_SYSTEM},
                             {"irq", "IRQ", CPU_MODE_IRQ},
                             {"supervisor", "supervisor", CPU_MODE_SUPERVISOR}};

const char *stack_kind_name(StackKind kind) {
    return KINDS[kind].name;
}

const char *stack_kind_title(StackKind kind) {
    return KINDS[kind].title;
}

StackKind stack_kind_of_mode(unsigned mode) {
    StackKind kind = STACK_USER;
    while (mode != CPU_MODE_USER && kind < STACK_KIND_COUNT && KINDS[kind].mode != mode)
        kind++;
    return kind;
}

unsigned stack_kind_mode(StackKind kind) {
    return KINDS[kind].mode;
}
