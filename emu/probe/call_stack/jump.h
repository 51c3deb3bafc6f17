// Following jumps, for an observer that has its own work to do on each and cannot afford a second callback.
#pragma once

#include "emu/probe/call_stack/frames.h"
#include "emu/probe/registers.h"

// call_stack_attach() without the `jump` callback; the caller passes each jump to call_stack_jump().
void call_stack_attach_without_jumps(CallStack *stack);
// Follows a jump of any kind.
void call_stack_jump(CallStack *stack, const GbaJump *jump);

// Programs enter the FIQ, Abort and Undefined modes to have more registers, so SP and LR may hold anything.
static inline bool jump_is_stackless(const GbaJump *jump) {
    return (1U << CPU_MODE_FIQ | 1U << CPU_MODE_ABORT | 1U << CPU_MODE_UNDEFINED) >> jump->mode & 1;
}

// BL, or a jump with LR pointing at the next instruction.
static inline bool jump_is_call(const GbaJump *jump) {
    uint32_t link = jump->lr & ~1u;
    return jump->kind == GBA_JUMP_CALL || (jump->kind == GBA_JUMP_INDIRECT && link != jump->to &&
                                           (link - jump->from == 2 || link - jump->from == 4));
}

// A function without a symbol that jumps away within this many bytes is taken for a veneer.
enum { VENEER_SIZE = 12 };

// Whether the top frame's function only passes control on, and is doing so.
static inline bool call_stack_is_passing_through(const CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (jump->sp != top->sp || (jump->lr & ~1u) != top->return_address || top->kind == CALL_ROOT ||
        top->kind == CALL_BIOS)
        return false;
    const Function *function = call_stack_function(stack, top);
    if (function->trampoline)
        return true;
    uint32_t size = function->symbol ? 0 : VENEER_SIZE;
    return jump->kind == GBA_JUMP_INDIRECT && jump->from - function->address <= size &&
           jump->to - function->address > VENEER_SIZE;
}

static inline bool call_stack_leaves_trampoline(const CallStack *stack, const GbaJump *jump) {
    return call_stack_is_passing_through(stack, jump) && jump->to != (jump->lr & ~1u) &&
           jump->to - call_stack_function(stack, call_stack_top(stack))->address > VENEER_SIZE;
}

// Whether the jump goes on elsewhere with the top frame's return address still in LR.
static inline bool call_stack_keeps_link(const CallStack *stack, const GbaJump *jump) {
    uint32_t return_address = call_stack_top(stack)->return_address;
    return (jump->lr & ~1u) == return_address && jump->to != return_address;
}

// The commonest jumps can be followed without a call. Each of these does nothing and gives null if the jump
// is anything else, and otherwise gives the new top frame.

static inline CallFrame *call_stack_plain_return(CallStack *stack, const GbaJump *jump) {
    CallFrame *top = &stack->frames[stack->depth - 1];
    if (jump->to != top->return_address || jump->sp != top->sp || jump->kind != GBA_JUMP_INDIRECT ||
        top->kind != CALL_PLAIN || frames_top_is_watched(stack))
        return NULL;
    stack->depth--;
    stack->last_lr = jump->lr;
    return top - 1;
}

// Whether a call from outside the BIOS just adds a frame. One with the same SP and return address would be
// one that never returned.
static inline bool call_stack_has_room(const CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (stack->depth == CALL_STACK_DEPTH || top->kind == CALL_ROOT)
        return false;
    return jump->sp < top->sp || (jump->sp < top[-1].sp && (jump->lr & ~1u) != top->return_address);
}

static inline CallFrame *call_stack_add_call(CallStack *stack, const GbaJump *jump, FunctionId function) {
    CallFrame *frame = &stack->frames[stack->depth];
    frame->entered = jump->time;
    frame->return_address = jump->lr & ~1u;
    frame->sp = jump->sp;
    frame->call_site = jump->from;
    frame->tag = 0;
    frame->function = function;
    frame->kind = CALL_PLAIN;
    frame->level = stack->level;
    stack->depth++;
    stack->last_lr = jump->lr;
    return frame;
}

// Thumb's B reaches only 2 KB, so a longer function branches within itself by BL.
static inline bool call_stack_is_far_branch(const CallStack *stack, const GbaJump *jump, FunctionId target) {
    const Function *function = &stack->functions->list[target];
    return target == call_stack_top(stack)->function && jump->to != function->address && jump->thumb &&
           jump->kind == GBA_JUMP_CALL && function->symbol && function->symbol->sized;
}

static inline CallFrame *call_stack_plain_call(CallStack *stack, const GbaJump *jump) {
    const FunctionCacheEntry *callee = functions_cache_entry(stack->functions, jump->to);
    if (!jump_is_call(jump) || callee->address != jump->to || jump->from < GBA_BIOS_SIZE ||
        !call_stack_has_room(stack, jump) || call_stack_is_far_branch(stack, jump, callee->function))
        return NULL;
    return call_stack_add_call(stack, jump, callee->function);
}

// The function takes the place of the trampoline that led to it.
static inline CallFrame *call_stack_plain_pass(CallStack *stack, const GbaJump *jump) {
    CallFrame *top = &stack->frames[stack->depth - 1];
    if (jump->kind != GBA_JUMP_INDIRECT || !call_stack_leaves_trampoline(stack, jump) || jump_is_call(jump) ||
        frames_top_is_watched(stack))
        return NULL;
    const FunctionCacheEntry *callee = functions_cache_entry(stack->functions, jump->to);
    if (callee->address != jump->to)
        return NULL;
    top->function = callee->function;
    top->entered = jump->time;
    top->tag = 0;
    stack->last_lr = jump->lr;
    return top;
}
