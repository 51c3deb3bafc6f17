// The debugger's observer: it keeps the call stack and the registers that exceptions and calls hide, and
// passes events on to the triggers.
#include "emu/debug/state.h"
#include "emu/probe/call_stack/jump.h"
#include "emu/probe/registers.h"

#include <string.h>

enum { FURTHEST_LINK = 1024 }; // from the jump, where a call is made with `adr lr`

static void save_context(SavedContext *saved, const Gba *gba, uint32_t cpsr, uint32_t pc, unsigned key_mode) {
    unsigned unbanked = (cpsr & CPU_MODE_MASK) == CPU_MODE_FIQ ? CPU_FIRST_FIQ_REGISTER : REGISTER_SP;
    memcpy(saved->registers, gba_registers(gba), REGISTER_SP * sizeof *saved->registers);
    for (unsigned i = unbanked; i < DEBUGGER_PC; i++)
        saved->registers[i] = gba_register(gba, cpsr & CPU_MODE_MASK, i);
    saved->registers[DEBUGGER_PC] = pc;
    saved->cpsr = cpsr;
    saved->key = gba_register(gba, key_mode, REGISTER_SP);
}

static void on_irq_entered(Debugger *debugger, const GbaJump *jump) {
    Tracked *tracked = &debugger->tracked;
    uint32_t level = tracked->stack.level;
    save_context(&tracked->interrupted[level], debugger->gba, gba_spsr(debugger->gba, CPU_MODE_IRQ),
                 jump->from, CPU_MODE_IRQ);
    triggers_irq(debugger, BREAK_IRQ_ENTRY, jump->began, tracked->stack.levels[level].pending);
}

static void on_irq_leave(void *context, uint64_t time) {
    Debugger *debugger = context;
    const CallStack *stack = &debugger->tracked.stack;
    triggers_irq(debugger, BREAK_IRQ_EXIT, time, call_level_sources(&stack->levels[stack->level]));
}

static void save_call(Debugger *debugger, const GbaJump *jump) {
    SavedCall *call = &debugger->tracked.calls[debugger->tracked.stack.depth - 1];
    call->entered = jump->time;
    call->link = jump->lr;
    call->sp = jump->sp;
    memcpy(call->kept, gba_registers(debugger->gba) + FIRST_KEPT_REGISTER, sizeof call->kept);
}

static void follow_jump(Debugger *debugger, const GbaJump *jump) {
    call_stack_jump(&debugger->tracked.stack, jump);
    if (jump->kind == GBA_JUMP_IRQ)
        on_irq_entered(debugger, jump);
    else if (jump->kind == GBA_JUMP_SWI)
        triggers_swi(debugger, jump);
    else if (call_stack_top(&debugger->tracked.stack)->entered == jump->time)
        save_call(debugger, jump);
}

static void on_jump(void *context, const GbaJump *jump) {
    Debugger *debugger = context;
    if (call_stack_plain_call(&debugger->tracked.stack, jump))
        save_call(debugger, jump);
    else if (!call_stack_plain_return(&debugger->tracked.stack, jump))
        follow_jump(debugger, jump);
    if (debugger->stop_if_near && !goal_is_far(&debugger->goal, &debugger->tracked.stack))
        gba_request_stop(debugger->gba);
}

static void on_swi(void *context, uint64_t time, unsigned number) {
    (void)time;
    Debugger *debugger = context;
    Tracked *tracked = &debugger->tracked;
    uint32_t cpsr = gba_cpsr(debugger->gba);
    debugger->swi_number = number;
    save_context(&tracked->bios_callers[tracked->stack.level], debugger->gba, cpsr,
                 gba_pc(debugger->gba) + (cpsr & CPU_THUMB ? 2 : 4), CPU_MODE_SYSTEM);
}

static void on_halt(void *context, uint64_t time, bool halted) {
    (void)time;
    Debugger *debugger = context;
    if (!halted && debugger->stop_on_wake)
        gba_request_stop(debugger->gba);
}

void tracking_attach(Debugger *debugger) {
    CallStack *stack = &debugger->tracked.stack;
    call_stack_init(stack, debugger->gba, functions_create(debugger->gba, debugger->config.symbols));
    call_stack_listen(stack, &(CallListener){.context = debugger, .irq_leave = on_irq_leave});
    call_stack_attach_without_jumps(stack);
    gba_attach(debugger->gba,
               &(GbaObserver){.context = debugger, .jump = on_jump, .swi = on_swi, .halt = on_halt});
}

void tracking_detach(Debugger *debugger) {
    gba_detach(debugger->gba, debugger);
    gba_detach(debugger->gba, &debugger->tracked.stack);
    functions_destroy(debugger->tracked.stack.functions);
}

const SavedContext *debugger_interrupted(const Debugger *debugger, unsigned level) {
    return &debugger->tracked.interrupted[level];
}

const SavedContext *debugger_bios_caller(const Debugger *debugger, unsigned level) {
    const CallStack *stack = &debugger->tracked.stack;
    for (uint32_t i = stack->levels[level].base; i < stack->depth && stack->frames[i].level == level; i++)
        if (stack->frames[i].kind == CALL_BIOS)
            return &debugger->tracked.bios_callers[level];
    return NULL;
}

// A jump into another function, with LR left as it was, also makes a plain frame.
static bool is_call_of(const SavedCall *call, const CallFrame *frame) {
    return frame->kind == CALL_PLAIN && call->entered == frame->entered && call->sp == frame->sp &&
           (call->link & ~1U) == frame->return_address &&
           frame->return_address - frame->call_site + FURTHEST_LINK < 2 * FURTHEST_LINK;
}

bool debugger_caller(const Debugger *debugger, uint32_t index, SavedContext *caller) {
    const SavedCall *call = &debugger->tracked.calls[index];
    *caller = (SavedContext){
        .registers = {
            [REGISTER_SP] = call->sp, [DEBUGGER_LR] = call->link, [DEBUGGER_PC] = call->link & ~1U}};
    memcpy(caller->registers + FIRST_KEPT_REGISTER, call->kept, sizeof call->kept);
    return is_call_of(call, &debugger->tracked.stack.frames[index]);
}

// Code can run on out of the function that was called, and all of a BIOS call is one frame.
size_t debugger_frame_calls(const Debugger *debugger, uint32_t index, Location *calls, size_t capacity) {
    const CallStack *stack = &debugger->tracked.stack;
    uint32_t address = call_stack_address(stack, index, gba_pc(debugger->gba));
    FunctionId id = stack->frames[index].function;
    const Function *function = call_stack_function(stack, &stack->frames[index]);
    if (address >= GBA_BIOS_SIZE && address - function->address >= function->size) {
        FunctionId containing = functions_containing(stack->functions, address);
        id = containing == FUNCTION_NONE ? id : containing;
    }
    return functions_locate_calls(stack->functions, id, address, calls, capacity);
}

Location debugger_location(const Debugger *debugger) {
    Location innermost;
    debugger_frame_calls(debugger, debugger->tracked.stack.depth - 1, &innermost, 1);
    return innermost;
}
