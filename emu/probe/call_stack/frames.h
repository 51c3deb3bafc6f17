// The changes that can be made to a call stack's frames; jump.c decides which one a jump calls for.
#pragma once

#include "emu/probe/call_stack.h"

// For each step of following a jump that is the last act of the one before, so that none of them need save
// the host's registers for another's sake.
#define OUT_OF_LINE __attribute__((noinline))

// Indices within an interrupt level.
enum { HANDLER_FRAME = 1, CALLBACK_FRAME = 2 };

// Makes room on a full stack.
void frames_forget_middle(CallStack *stack);
// Takes off the top frame, which frames_top_is_watched().
void frames_pop_watched(CallStack *stack, uint64_t time);
// Leaves `depth` frames, closing the interrupts and parking the coroutine that lay above them.
void frames_unwind(CallStack *stack, uint32_t depth, uint64_t time);
// Takes off frame `index`, all above it, and the frames that it returns for.
void frames_return(CallStack *stack, uint32_t index, uint64_t time);
// Parks the current level's coroutine, if it has one.
void frames_leave_coroutine(CallStack *stack, uint64_t time);
// Goes back to the parked stack that is waiting for this jump. False if there is none.
bool frames_resume(CallStack *stack, const GbaJump *jump);
void frames_enter_interrupt(CallStack *stack, const GbaJump *jump);
// Forgets everything, and starts again in the function at `address`.
void frames_restart(CallStack *stack, uint32_t address, uint32_t sp, uint64_t time);

static inline uint32_t frames_base(const CallStack *stack) {
    return stack->levels[stack->level].base;
}

// Whether the top frame is one of an interrupt's first, whose coming and going its level takes note of.
static inline bool frames_top_is_watched(const CallStack *stack) {
    return stack->level && stack->depth - 1 - frames_base(stack) <= CALLBACK_FRAME;
}

// Fills in the frame's level and tag.
static inline void frames_push(CallStack *stack, CallFrame frame) {
    if (stack->depth == CALL_STACK_DEPTH)
        frames_forget_middle(stack);
    CallLevel *level = &stack->levels[stack->level];
    if (stack->level && stack->depth == level->base + (uint32_t)HANDLER_FRAME) {
        level->handler = frame.function;
        level->handler_began = level->handler_began ? level->handler_began : frame.entered;
    }
    frame.level = stack->level;
    frame.tag = 0;
    stack->frames[stack->depth++] = frame;
}

// Takes off the top frame, and parks nothing.
static inline void frames_pop(CallStack *stack, uint64_t time) {
    if (frames_top_is_watched(stack))
        frames_pop_watched(stack, time);
    else
        stack->depth--;
}
