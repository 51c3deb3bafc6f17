// stack_overflow, second half: traces a replay to see whether a stack really grew past its limit, and what it
// overwrote.
//
// A stack grows when SP is computed from its own old value. A coroutine's stack, or any other that the
// program moves to, comes into SP from memory or from a constant, and so is no overflow wherever it lies.
#pragma once

#include "emu/probe/verdict/reporter.h"

typedef struct StackBounds {
    StackKind kind;
    uint32_t top, limit;
    StackKind neighbour; // the stack whose top is the limit, or STACK_KIND_COUNT if data lies there
    // Otherwise the limit is a guess, and the proof is that the program goes on to use what was overwritten.
    bool certain;
} StackBounds;

typedef struct Crossing {
    bool happened, proved;
    uint32_t lowest;
    FunctionId function; // the one that went lowest
} Crossing;

// Looks at the present frame and a little beyond, and reports an overflow that it can prove.
Crossing overflow_examine(Reporter *reporter, StackBounds bounds);
