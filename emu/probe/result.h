// The one value that a run produces. Every report and every budget reads this and nothing else.
// It needs the run's Symbols to stay alive, but not its console.
#pragma once

#include "emu/probe/debug_output.h"
#include "emu/probe/findings.h"
#include "emu/probe/profile.h"
#include "emu/probe/record/interrupts.h"
#include "emu/probe/record/timeline.h"

enum { CRASH_STACK_DEPTH = 16 };

typedef struct Crash {
    bool happened;
    GbaCrash cause;
    Location stack[CRASH_STACK_DEPTH]; // innermost first; the first is the instruction at fault
    size_t stack_depth;
} Crash;

typedef struct Result {
    Profile profile; // with the number of frames
    Findings findings;
    IrqMargins irqs[IRQ_SOURCES];
    Log log; // with how a test ROM ended the run, if it did
    Crash crash;
    Timeline timeline;    // empty unless it was asked for
    Functions *functions; // owns the names above
} Result;

void result_destroy(Result *result);
