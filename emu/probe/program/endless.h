// Tells from a trace whether code is going round in circles or is getting somewhere.
//
// Code that gets somewhere compares a counter or a pointer that keeps changing, as any long load or delay
// does. Code is in an endless loop if the values that its conditions test come round again and again in the
// same order. Values that it never tests, such as a count of its turns, make no difference.
#pragma once

#include "cpu/op.h"
#include "emu/gba.h"

enum { ENDLESS_DECISIONS = 1 << 14 };

typedef struct Endless {
    uint32_t compared; // a hash of the latest instruction that set the flags, and of its operands; or 0
    uint32_t count;
    uint32_t decisions[ENDLESS_DECISIONS]; // `compared` at each conditional instruction
} Endless;

// The instruction `op` at `address` is about to run. This is false once enough has been seen.
bool endless_follow(Endless *endless, Gba *gba, uint32_t address, const CpuOp *op);
// Whether the decisions so far repeat; true if there were none.
bool endless_repeats(const Endless *endless);
