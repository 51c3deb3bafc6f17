// panic: the program has entered an assertion or abort routine. The routines of the usual libraries are known
// by their names. Any other, and any in a ROM without symbols, is known by what it does: it is given the name
// of a source file and a line, and then neither returns nor reads the keys.
#pragma once

#include "emu/probe/program/vitals.h"
#include "emu/probe/verdict/reporter.h"

typedef struct PanicCall {
    uint64_t time;
    uint32_t frame; // its index in the call stack; 0 if there is no call
    FunctionId routine;
    Blame blame;
    char details[FINDING_MESSAGE_SIZE];
} PanicCall;

typedef struct Panic {
    Reporter *reporter;
    const Vitals *vitals;
    PanicCall suspect; // a call of an unknown routine, which may yet return
} Panic;

// The function on top of the call stack has just been entered.
void panic_check_entry(Panic *panic, const GbaJump *jump);
// Judges a suspect that was called before `time`.
void panic_settle(Panic *panic, uint64_t time);
