// Examines a program that has shown no sign of life for a while. All of it happens on a replay, which runs on
// past the present: the proof that nothing can end a wait is that nothing does, whichever keys are pressed.
#pragma once

#include "emu/probe/program/vitals.h"
#include "emu/probe/verdict/reporter.h"

typedef enum StallKind {
    STALL_NONE,    // it goes on, or was not meant to
    STALL_LOOP,    // a loop that has no way out
    STALL_POLL,    // a loop whose condition never changes
    STALL_RUNAWAY, // a loop that goes on counting, and never gets to its end
    STALL_HALT,    // Halt or Stop
    STALL_FLAG,    // IntrWait or VBlankIntrWait
    STALL_STARVED, // interrupts leave it no time
    // These two show signs of life: see rut.h.
    STALL_WAIT, // for a condition that never holds
    STALL_DEAF, // and never read the keys again
} StallKind;

typedef struct Stall {
    StallKind kind;
    uint64_t since;
    Blame blame;     // the code that is stuck or, if that is starved, the handler that takes most time
    uint32_t polled; // for STALL_POLL and STALL_WAIT, the address that it keeps reading; 0 if not just one
    bool reads_hardware;
    uint16_t served; // the interrupts that went on being served
    bool masked;     // by CPSR, for the code that is stuck
    // For STALL_STARVED: the interrupt that takes most time, and how often it comes in a frame.
    unsigned source;
    uint32_t interrupts;
    bool unacknowledged; // its handler leaves its bit in IF set
} Stall;

Stall stall_examine(Reporter *reporter, const Vitals *vitals);
