// Works out what a jump means: a call, a return, a tail call, a move within a function or to another stack.
#include "emu/probe/call_stack/jump.h"

#include "emu/probe/call_stack/frames.h"
#include "emu/probe/registers.h"

enum {
    // Without symbols: a jump this short stays in its function, and a function that jumps on within its
    // first few bytes is a veneer.
    NEAR_JUMP = 1024,
    // A function is taken to need less stack than this.
    LARGEST_FRAME = 8192,
    NO_FRAME = 0, // frame 0 is never returned from
};

static bool in_bios(uint32_t address) {
    return address < GBA_BIOS_SIZE;
}

static uint32_t distance(uint32_t a, uint32_t b) {
    return a > b ? a - b : b - a;
}

static bool is_near(uint32_t a, uint32_t b) {
    return distance(a, b) < NEAR_JUMP;
}

static uint32_t link_of(const GbaJump *jump) {
    return jump->lr & ~1u;
}

static bool contains(const Function *function, uint32_t address) {
    return address - function->address < function->size;
}

static const Function *top_function(const CallStack *stack) {
    return call_stack_function(stack, call_stack_top(stack));
}

static void push(CallStack *stack, const GbaJump *jump, FunctionId function, CallKind kind) {
    const CallFrame *top = call_stack_top(stack);
    frames_push(stack, (CallFrame){.entered = jump->time,
                                   .return_address = kind == CALL_TAIL ? top->return_address : link_of(jump),
                                   .sp = kind == CALL_TAIL ? top->sp : jump->sp,
                                   .call_site = jump->from,
                                   .function = function,
                                   .kind = kind});
}

// A frame from the same site with the same SP never returned: its BL was a long branch, or was jumped out of.
OUT_OF_LINE static void call(CallStack *stack, const GbaJump *jump) {
    FunctionId function = functions_called(stack->functions, jump->to);
    if (call_stack_is_far_branch(stack, jump, function))
        return;
    for (uint32_t index = stack->depth - 1; index > frames_base(stack); index--) {
        const CallFrame *frame = &stack->frames[index];
        if (frame->sp > jump->sp || frame->kind == CALL_COROUTINE)
            break;
        if (frame->sp == jump->sp && frame->return_address == link_of(jump)) {
            frames_return(stack, index, jump->time);
            break;
        }
    }
    push(stack, jump, function, CALL_PLAIN);
}

// The function takes the place of the trampoline that led to it.
static void replace_top(CallStack *stack, const GbaJump *jump, FunctionId function) {
    CallFrame frame = *call_stack_top(stack);
    frames_pop(stack, jump->time);
    frame.function = function;
    frame.entered = jump->time;
    frames_push(stack, frame);
}

OUT_OF_LINE static void pass_on(CallStack *stack, const GbaJump *jump) {
    replace_top(stack, jump, functions_called(stack->functions, jump->to));
}

// Into a function by something other than a plain call. Functions that jump round in a ring stay in one
// frame each.
static void enter(CallStack *stack, const GbaJump *jump, FunctionId function) {
    if (call_stack_is_passing_through(stack, jump)) {
        replace_top(stack, jump, function);
        return;
    }
    for (uint32_t index = stack->depth; index-- > frames_base(stack);) {
        const CallFrame *frame = &stack->frames[index];
        if (frame->function == function) {
            frames_unwind(stack, index + 1, jump->time);
            return;
        }
        if (frame->kind != CALL_TAIL && (frame->sp != jump->sp || frame->kind != CALL_PLAIN))
            break;
    }
    const CallFrame *top = call_stack_top(stack);
    bool tail = link_of(jump) == top->return_address && top->kind != CALL_ROOT;
    push(stack, jump, function, tail ? CALL_TAIL : CALL_PLAIN);
}

static void start_coroutine(CallStack *stack, const GbaJump *jump) {
    frames_leave_coroutine(stack, jump->time);
    push(stack, jump, functions_called(stack->functions, jump->to), CALL_COROUTINE);
}

static bool try_return(CallStack *stack, const GbaJump *jump) {
    for (uint32_t index = stack->depth - 1; index != NO_FRAME; index--) {
        const CallFrame *frame = &stack->frames[index];
        if (frame->return_address == jump->to && frame->sp == jump->sp && frame->kind != CALL_COROUTINE) {
            frames_return(stack, index, jump->time);
            return true;
        }
    }
    return stack->parked_count && frames_resume(stack, jump);
}

// A return that leaves SP elsewhere, as when the callee takes its arguments off the stack. A lower SP is
// that of a frame which a deep recursion made the stack forget.
static bool try_loose_return(CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (top->return_address != jump->to || top->kind == CALL_ROOT || top->kind == CALL_COROUTINE)
        return false;
    if (jump->sp >= top->sp || !(contains(top_function(stack), jump->to) || is_near(jump->from, jump->to)))
        frames_return(stack, stack->depth - 1, jump->time);
    return true;
}

static bool lands_in_caller(const CallStack *stack, const GbaJump *jump, uint32_t index) {
    const Function *caller = call_stack_function(stack, &stack->frames[index - 1]);
    if (caller->size)
        return contains(caller, jump->to) && jump->to != caller->address;
    return jump->to == link_of(jump) ||
           (stack->frames[index].level == stack->level && jump->sp > call_stack_top(stack)->sp);
}

// Back into a caller with its SP, but not at the return address: longjmp, or a helper for `switch`. Of
// several callers with that SP, it is the one whose call is nearest.
static bool try_long_jump(CallStack *stack, const GbaJump *jump) {
    uint32_t found = NO_FRAME, nearest = UINT32_MAX;
    for (uint32_t index = stack->depth - 1; index != NO_FRAME; index--) {
        const CallFrame *frame = &stack->frames[index];
        if (frame->sp == jump->sp && frame->kind != CALL_TAIL && frame->kind != CALL_COROUTINE &&
            distance(frame->call_site, jump->to) < nearest && lands_in_caller(stack, jump, index)) {
            found = index;
            nearest = distance(frame->call_site, jump->to);
        }
    }
    if (found != NO_FRAME)
        frames_unwind(stack, found, jump->time);
    return found != NO_FRAME;
}

static bool is_on_another_stack(const CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (top->kind == CALL_ROOT || jump->sp == top->sp || jump->sp - GBA_EWRAM >= GBA_IO - GBA_EWRAM)
        return false;
    return jump->to == link_of(jump) || top->sp - jump->sp > LARGEST_FRAME;
}

// Whether the code has just pointed LR at itself, as `adr lr, back` does.
static bool has_fresh_link(const CallStack *stack, const GbaJump *jump) {
    return jump->lr != stack->earlier_lr && is_near(link_of(jump), jump->from) && link_of(jump) != jump->to &&
           link_of(jump) != call_stack_top(stack)->return_address;
}

static bool is_within_top(const CallStack *stack, const GbaJump *jump) {
    const Function *function = top_function(stack);
    return contains(function, jump->to) && jump->to != function->address;
}

// The function that a jump which is no return goes into, or FUNCTION_NONE if it seems to stay in this one.
static FunctionId destination(CallStack *stack, const GbaJump *jump) {
    FunctionId function = functions_entry_at(stack->functions, jump->to);
    if (function == FUNCTION_NONE)
        function = functions_containing(stack->functions, jump->to);
    bool changes_memory = (jump->to ^ jump->from) >> 24;
    if (function == FUNCTION_NONE && (changes_memory || call_stack_is_passing_through(stack, jump)))
        function = functions_called(stack->functions, jump->to);
    return function;
}

// A stack that was started in the middle of a run, or of a call, lacks the callers that were there before.
static bool returns_from_root(const CallStack *stack, const GbaJump *jump) {
    return stack->depth == 1 && (jump->sp > stack->frames[0].sp || jump->to == link_of(jump) ||
                                 jump->kind == GBA_JUMP_EXCEPTION_RETURN);
}

static void follow_unmatched(CallStack *stack, const GbaJump *jump) {
    if (has_fresh_link(stack, jump)) {
        call(stack, jump);
        return;
    }
    bool unnamed_and_near = !top_function(stack)->size && is_near(jump->from, jump->to);
    if (is_on_another_stack(stack, jump) && (jump->to == link_of(jump) || !unnamed_and_near)) {
        start_coroutine(stack, jump);
        return;
    }
    FunctionId function = destination(stack, jump);
    if (function != FUNCTION_NONE)
        enter(stack, jump, function);
}

// A jump table is common enough to be spared the searches. Its function still has its frame on the stack or,
// being a leaf, its return address in LR.
static inline bool is_jump_table(CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    bool unfinished =
        jump->sp == top->sp ? link_of(jump) == top->return_address : top->sp - jump->sp <= LARGEST_FRAME;
    if (!unfinished || jump->to == link_of(jump))
        return false;
    if (top_function(stack)->size)
        return is_within_top(stack, jump);
    return is_near(jump->from, jump->to) && !stack->parked_count && !has_fresh_link(stack, jump) &&
           functions_cache_entry(stack->functions, jump->to)->address != jump->to;
}

OUT_OF_LINE static void search_stack(CallStack *stack, const GbaJump *jump) {
    if (try_return(stack, jump) || try_loose_return(stack, jump) || is_within_top(stack, jump))
        return;
    else if (returns_from_root(stack, jump) ||
             (in_bios(jump->from) && call_stack_top(stack)->kind == CALL_BIOS))
        frames_restart(stack, jump->to, jump->sp, jump->time);
    else if (!try_long_jump(stack, jump))
        follow_unmatched(stack, jump);
}

static inline void follow_indirect(CallStack *stack, const GbaJump *jump) {
    if (!is_jump_table(stack, jump))
        search_stack(stack, jump);
}

// Whether `mov lr, pc` or `adr lr` comes just before an ARM jump.
static bool follows_link_setting(CallStack *stack, const GbaJump *jump) {
    enum { ANY_CONDITION = 0x0FFFFFFF, MOV_LR_PC = 0x01A0E00F };
    enum { ANY_OFFSET = 0x0FFFF000, ADD_LR_PC = 0x028FE000, SUB_LR_PC = 0x024FE000 };
    uint32_t opcode = gba_peek(stack->gba, jump->from - 4, 4);
    return (opcode & ANY_CONDITION) == MOV_LR_PC || (opcode & ANY_OFFSET) == ADD_LR_PC ||
           (opcode & ANY_OFFSET) == SUB_LR_PC;
}

static inline bool seems_within_top(CallStack *stack, const GbaJump *jump) {
    if (top_function(stack)->size)
        return is_within_top(stack, jump);
    return !((jump->to ^ jump->from) >> 24) &&
           functions_cache_entry(stack->functions, jump->to)->address != jump->to;
}

// Only addresses and code count here.
OUT_OF_LINE static void search_without_stack(CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (top->return_address == jump->to && top->kind != CALL_ROOT && top->kind != CALL_COROUTINE) {
        frames_return(stack, stack->depth - 1, jump->time);
    } else if (is_near(link_of(jump), jump->from) && follows_link_setting(stack, jump)) {
        call(stack, jump);
    } else if (call_stack_leaves_trampoline(stack, jump)) {
        pass_on(stack, jump);
    } else if (!seems_within_top(stack, jump) && !try_return(stack, jump)) {
        FunctionId function = destination(stack, jump);
        if (function != FUNCTION_NONE)
            enter(stack, jump, function);
    }
}

static void follow_stackless(CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (top->return_address == jump->to || call_stack_keeps_link(stack, jump) ||
        is_near(link_of(jump), jump->from) || !seems_within_top(stack, jump))
        search_without_stack(stack, jump);
}

// The interrupt ends in another task. A frame that returns to where it began keeps the first one's place.
OUT_OF_LINE static void switch_task(CallStack *stack, const GbaJump *jump) {
    CallFrame place = stack->frames[frames_base(stack)];
    frames_unwind(stack, frames_base(stack), jump->time);
    place.function = call_stack_top(stack)->function;
    place.kind = CALL_PLAIN;
    place.entered = jump->time;
    frames_push(stack, place);
    if (!frames_resume(stack, jump))
        start_coroutine(stack, jump);
}

OUT_OF_LINE static void follow_exception_return(CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (!stack->level && jump->to == stack->earlier_interrupt)
        stack->earlier_interrupt = 0;
    if (top->kind == CALL_ROOT && stack->level && top->return_address == jump->to && top->sp == jump->sp)
        frames_pop(stack, jump->time);
    else if (try_return(stack, jump))
        return;
    else if (call_stack_top(stack)->kind == CALL_BIOS)
        frames_return(stack, stack->depth - 1, jump->time);
    else if (stack->level && !is_near(jump->from, jump->to))
        switch_task(stack, jump);
    else if (!in_bios(jump->to) || stack->depth == 1)
        follow_indirect(stack, jump);
}

OUT_OF_LINE static void follow_branch(CallStack *stack, const GbaJump *jump) {
    for (uint32_t i = 0; i < stack->listener_count; i++)
        if (stack->listeners[i].branch)
            stack->listeners[i].branch(stack->listeners[i].context, jump);
    if (jump->to == top_function(stack)->address)
        return;
    FunctionId function = functions_entry_at(stack->functions, jump->to);
    if (function != FUNCTION_NONE)
        enter(stack, jump, function);
}

OUT_OF_LINE static void call_bios(CallStack *stack, const GbaJump *jump) {
    frames_push(stack, (CallFrame){.entered = jump->time,
                                   .return_address = link_of(jump),
                                   .sp = stack->swi_sp,
                                   .call_site = jump->from,
                                   .function = stack->swi_function,
                                   .kind = CALL_BIOS});
}

static void follow_exception(CallStack *stack, const GbaJump *jump) {
    if (jump->kind == GBA_JUMP_IRQ)
        frames_enter_interrupt(stack, jump);
    else if (jump->kind == GBA_JUMP_EXCEPTION_RETURN)
        follow_exception_return(stack, jump);
    else if (jump->kind == GBA_JUMP_SWI)
        call_bios(stack, jump);
}

static void follow_pointer(CallStack *stack, const GbaJump *jump) {
    const CallFrame *top = call_stack_top(stack);
    if (jump_is_call(jump))
        call(stack, jump);
    else if (top->return_address == jump->to && top->sp == jump->sp && top->kind == CALL_PLAIN)
        frames_pop(stack, jump->time);
    else if (call_stack_leaves_trampoline(stack, jump))
        pass_on(stack, jump);
    else
        follow_indirect(stack, jump);
}

// All of a BIOS call is one frame, whichever BIOS it is.
static inline void follow(CallStack *stack, const GbaJump *jump, bool stackless) {
    if (jump->kind > GBA_JUMP_BRANCH)
        follow_exception(stack, jump);
    else if (in_bios(jump->from | jump->to))
        return;
    else if (jump->kind == GBA_JUMP_INDIRECT && stackless)
        follow_stackless(stack, jump);
    else if (jump->kind == GBA_JUMP_INDIRECT)
        follow_pointer(stack, jump);
    else if (jump->kind == GBA_JUMP_CALL)
        call(stack, jump);
    else
        follow_branch(stack, jump);
}

// Its LR says nothing of the one that the program will have when it leaves the mode.
OUT_OF_LINE static void follow_in_stackless_mode(CallStack *stack, const GbaJump *jump) {
    if (jump->kind == GBA_JUMP_EXCEPTION_RETURN)
        stack->last_lr = gba_register(stack->gba, CPU_MODE_USER, REGISTER_LR);
    follow(stack, jump, true);
}

void call_stack_jump(CallStack *stack, const GbaJump *jump) {
    stack->earlier_lr = stack->last_lr;
    if (jump_is_stackless(jump)) {
        follow_in_stackless_mode(stack, jump);
        return;
    }
    stack->last_lr = jump->lr;
    follow(stack, jump, false);
}
