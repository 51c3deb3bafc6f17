// The CPU's stacks, and how much room each had left.
#pragma once

#include "emu/clock.h"

#include <stdbool.h>

typedef enum StackKind { STACK_USER, STACK_IRQ, STACK_SUPERVISOR, STACK_KIND_COUNT } StackKind;

typedef struct StackMargin {
    // The bytes between its lowest point and what lies beneath it. This is negative after an overflow, and
    // MARGIN_UNMEASURED for a stack that was not used or is not in IWRAM.
    int32_t least_free;
    bool estimated; // from the contents of memory, for want of symbols
    GbaMoment least_free_at;
    const char *function; // the one that went lowest
} StackMargin;

// "user", "irq" or "supervisor", as in reports.
const char *stack_kind_name(StackKind kind);
// The same, as in a sentence.
const char *stack_kind_title(StackKind kind);
// STACK_KIND_COUNT for a CPU mode whose stack is not followed.
StackKind stack_kind_of_mode(unsigned mode);
unsigned stack_kind_mode(StackKind kind);
