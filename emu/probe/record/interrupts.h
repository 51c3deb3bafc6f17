// Margins of each interrupt source: how often it came, how long it waited, and who kept it masked.
#pragma once

#include "emu/probe/call_stack.h"

enum { IRQ_GUESSES = 64 };

// A figure in cycles that each interrupt of a source has.
typedef struct IrqCycles {
    uint32_t min, max;
    uint64_t sum;
    GbaMoment max_at;
    // How many interrupts had each figure, in ascending order; see irq_cycles_percentile().
    struct IrqCount *counts;
    size_t count_size;
    uint16_t guesses[IRQ_GUESSES]; // where in `counts` a figure with this remainder last was
} IrqCycles;

typedef struct IrqMargins {
    uint64_t raised; // while enabled in IE
    uint64_t served;
    uint64_t lost;     // raised while the one before was still waiting
    IrqCycles latency; // from the request to the first instruction at the program's IRQ vector
    IrqCycles handler; // from leaving the interrupted code to returning to it, less nested interrupts
    const char *handler_function; // of the longest; null if none was served
    uint32_t longest_masked;      // counted once the source has been served
    GbaMoment longest_masked_at;
    const char *longest_masked_function; // null if it never was
} IrqMargins;

// A time in which CPSR's I bit, IME or IE kept a source from interrupting.
typedef struct MaskedStretch {
    uint64_t start;
    uint64_t end;      // GBA_NEVER while it lasts
    FunctionId holder; // the innermost function that spanned it, or the worker of the interrupt that did
    bool by_interrupt; // it began with an interrupt's entry
} MaskedStretch;

typedef struct Interrupts Interrupts;

// "vblank", "hblank", "vcount", "timer0" to "timer3", "serial", "dma0" to "dma3", "keypad", "gamepak".
const char *irq_source_name(unsigned source);
// IRQ_SOURCES if no source has this name.
unsigned irq_source_named(const char *name);
// The least figure that `percent` of the interrupts do not exceed.
uint32_t irq_cycles_percentile(const IrqCycles *cycles, double percent);
void irq_margins_free(IrqMargins *margins);

// Attaches itself, and fills IRQ_SOURCES zeroed `margins` from frame `skip` on.
Interrupts *interrupts_create(CallStack *stack, IrqMargins *margins, uint32_t skip);
// The stretch that masks `source` now or, if none does, the last one.
MaskedStretch interrupts_masked(const Interrupts *interrupts, unsigned source);
// Completes the margins, detaches and frees.
void interrupts_finish(Interrupts *interrupts);
