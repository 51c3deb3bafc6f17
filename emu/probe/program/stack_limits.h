// stack_overflow, first half: how far each stack may grow, and how far it has grown. A stack that seems to
// pass its limit is examined on a replay (overflow.h). Only stacks in IWRAM are followed.
#pragma once

#include "emu/probe/verdict/reporter.h"

typedef struct GuestStack {
    uint32_t top;    // the highest SP that a function was entered with; 0 until it has been used
    uint32_t lowest; // how far down it is known to have grown
    // What lies beneath it, from the symbols: where data ends that is always there, and where overlays end.
    uint32_t data_end, overlay_end;
    uint32_t occupied_end; // the end of the highest other memory beneath it that was seen to be in use
    uint32_t looked_at;    // `lowest` when that was last looked for
    bool switches;         // SP has been seen beneath the limit on a stack of its own, such as a coroutine's
    bool overflowed;
} GuestStack;

typedef struct StackLimits {
    Reporter *reporter;
    bool has_symbols;
    GuestStack stacks[STACK_KIND_COUNT];
    unsigned examinations;
    // The watched word just beneath the user stack's limit, which catches growth that no prologue announces.
    uint32_t guard;
    unsigned guard_writes; // in this frame
} StackLimits;

void stack_limits_init(StackLimits *limits, Reporter *reporter);
// See CallListener.deepen.
void stack_limits_deepen(StackLimits *limits, const GbaJump *jump, uint32_t lowest);
// The word at `guard` is being written.
void stack_limits_guard_written(StackLimits *limits);
void stack_limits_frame_end(StackLimits *limits);
// Completes the margins.
void stack_limits_finish(StackLimits *limits);
