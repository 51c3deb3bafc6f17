#include "emu/probe/call_stack/frames.h"

#include "emu/probe/registers.h"

#include <string.h>

enum {
    FORGOTTEN_AT_ONCE = 16,
    // No jump goes to an odd address.
    NEVER_RETURNS = 1,
};

static void remove_frames(CallStack *stack, uint32_t first, uint32_t count) {
    stack->depth -= count;
    memmove(&stack->frames[first], &stack->frames[first + count], (stack->depth - first) * sizeof(CallFrame));
    for (uint32_t level = 1; level <= stack->level; level++)
        if (stack->levels[level].base > first)
            stack->levels[level].base -= count;
}

static uint32_t level_depth(const CallStack *stack, uint32_t level) {
    return (level < stack->level ? stack->levels[level + 1].base : stack->depth) - stack->levels[level].base;
}

void frames_forget_middle(CallStack *stack) {
    _Static_assert(CALL_STACK_DEPTH / CALL_STACK_LEVELS >= 2 * FORGOTTEN_AT_ONCE,
                   "the deepest level has room");
    uint32_t deepest = 0;
    for (uint32_t level = 1; level <= stack->level; level++)
        if (level_depth(stack, level) > level_depth(stack, deepest))
            deepest = level;
    uint32_t kept = (level_depth(stack, deepest) - FORGOTTEN_AT_ONCE) / 2;
    remove_frames(stack, stack->levels[deepest].base + kept, FORGOTTEN_AT_ONCE);
}

static void announce_leave(CallStack *stack, uint64_t time) {
    for (uint32_t i = 0; i < stack->listener_count; i++)
        if (stack->listeners[i].irq_leave)
            stack->listeners[i].irq_leave(stack->listeners[i].context, time);
}

void frames_pop_watched(CallStack *stack, uint64_t time) {
    const CallFrame *frame = call_stack_top(stack);
    CallLevel *level = &stack->levels[stack->level];
    uint32_t index = stack->depth - 1 - level->base;
    for (unsigned rest = index ? stack->left_listeners : 0; rest; rest &= rest - 1) {
        const CallListener *listener = &stack->listeners[__builtin_ctz(rest)];
        listener->left(listener->context, frame, time);
    }
    if (index == CALLBACK_FRAME && time - frame->entered > level->longest_callee) {
        level->longest_callee = time - frame->entered;
        level->callee = frame->function;
    }
    if (!index) {
        announce_leave(stack, time);
        stack->levels[--stack->level].nested += time - level->began;
    }
    stack->depth--;
}

static uint64_t parking_key(uint32_t return_address, uint32_t sp) {
    return (uint64_t)return_address << 32 | sp;
}

static ParkedStack *find_parked(CallStack *stack, uint32_t address, uint32_t sp) {
    for (uint32_t i = 0; i < stack->parked_count; i++)
        if (stack->parked_keys[i] == parking_key(address, sp))
            return &stack->parked[i];
    return NULL;
}

static ParkedStack *parking_slot(CallStack *stack, const CallFrame *top) {
    ParkedStack *slot = find_parked(stack, top->return_address, top->sp);
    if (slot)
        return slot;
    if (stack->parked_count < CALL_STACK_PARKED)
        return &stack->parked[stack->parked_count++];
    ParkedStack *oldest = stack->parked;
    for (slot = stack->parked; slot < stack->parked + CALL_STACK_PARKED; slot++)
        if (slot->frames[0].entered < oldest->frames[0].entered)
            oldest = slot;
    return oldest;
}

// Keeps the frames from `first` up to `end`; of a deep stack, the first and the innermost.
static void park(CallStack *stack, uint32_t first, uint32_t end) {
    ParkedStack *slot = parking_slot(stack, &stack->frames[end - 1]);
    stack->parked_keys[slot - stack->parked] =
        parking_key(stack->frames[end - 1].return_address, stack->frames[end - 1].sp);
    slot->depth = end - first < CALL_STACK_PARKED_DEPTH ? end - first : CALL_STACK_PARKED_DEPTH;
    memcpy(slot->frames, &stack->frames[end - slot->depth], slot->depth * sizeof(CallFrame));
    slot->frames[0] = stack->frames[first];
}

void frames_unwind(CallStack *stack, uint32_t depth, uint64_t time) {
    for (uint32_t end = stack->depth; stack->depth > depth;) {
        CallKind kind = call_stack_top(stack)->kind;
        if (kind == CALL_COROUTINE)
            park(stack, stack->depth - 1, end);
        frames_pop(stack, time);
        if (kind == CALL_ROOT)
            end = stack->depth;
    }
}

void frames_return(CallStack *stack, uint32_t index, uint64_t time) {
    while (stack->frames[index].kind == CALL_TAIL)
        index--;
    if (index && index == stack->depth - 1 && stack->frames[index].kind != CALL_COROUTINE)
        frames_pop(stack, time);
    else
        frames_unwind(stack, index ? index : 1, time);
}

void frames_leave_coroutine(CallStack *stack, uint64_t time) {
    for (uint32_t index = stack->depth - 1; index > frames_base(stack); index--)
        if (stack->frames[index].kind == CALL_COROUTINE) {
            frames_unwind(stack, index, time);
            return;
        }
}

bool frames_resume(CallStack *stack, const GbaJump *jump) {
    ParkedStack *slot = find_parked(stack, jump->to, jump->sp);
    if (!slot)
        return false;
    ParkedStack parked = *slot;
    *slot = stack->parked[--stack->parked_count];
    stack->parked_keys[slot - stack->parked] = stack->parked_keys[stack->parked_count];
    frames_leave_coroutine(stack, jump->time);
    uint32_t returning = parked.depth - 1;
    while (parked.frames[returning].kind == CALL_TAIL)
        returning--;
    for (uint32_t i = 0; i < returning || !i; i++) {
        parked.frames[i].entered = jump->time;
        frames_push(stack, parked.frames[i]);
    }
    return true;
}

// Listeners pair each entry with a leave, and the one that they are told of is the innermost.
static void abandon_oldest_interrupt(CallStack *stack, uint64_t time) {
    announce_leave(stack, time);
    remove_frames(stack, stack->levels[1].base, level_depth(stack, 1));
    stack->level--;
    memmove(&stack->levels[1], &stack->levels[2], stack->level * sizeof(CallLevel));
    for (uint32_t index = stack->levels[1].base; index < stack->depth; index++)
        stack->frames[index].level--;
}

void frames_enter_interrupt(CallStack *stack, const GbaJump *jump) {
    if (stack->level == CALL_STACK_LEVELS - 1)
        abandon_oldest_interrupt(stack, jump->began);
    if (stack->depth == CALL_STACK_DEPTH)
        frames_forget_middle(stack);
    GbaIrqInfo irq = gba_irq_info(stack->gba);
    stack->levels[++stack->level] = (CallLevel){.began = jump->began,
                                                .base = stack->depth,
                                                .pending = irq.enabled & irq.flags,
                                                .handler = FUNCTION_IRQ,
                                                .callee = FUNCTION_IRQ};
    unsigned interrupted_mode = gba_spsr(stack->gba, CPU_MODE_IRQ) & CPU_MODE_MASK;
    frames_push(stack, (CallFrame){.entered = jump->began,
                                   .return_address = jump->from,
                                   .sp = gba_register(stack->gba, interrupted_mode, REGISTER_SP),
                                   .call_site = jump->from,
                                   .function = FUNCTION_IRQ,
                                   .kind = CALL_ROOT});
    for (uint32_t i = 0; i < stack->listener_count; i++)
        if (stack->listeners[i].irq_enter)
            stack->listeners[i].irq_enter(stack->listeners[i].context, jump->began);
}

void frames_restart(CallStack *stack, uint32_t address, uint32_t sp, uint64_t time) {
    frames_unwind(stack, 0, time);
    stack->parked_count = 0;
    FunctionId function = functions_containing(stack->functions, address);
    frames_push(stack, (CallFrame){.entered = time,
                                   .return_address = NEVER_RETURNS,
                                   .sp = sp,
                                   .function = function != FUNCTION_NONE
                                                   ? function
                                                   : functions_called(stack->functions, address),
                                   .kind = CALL_ROOT});
}
