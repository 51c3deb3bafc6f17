#include "emu/probe/verdict/reporter.h"

#include <string.h>

const char *reporter_name(const Reporter *reporter, FunctionId function) {
    return reporter->stack->functions->list[function].name;
}

const char *blame_name(const Reporter *reporter, const Blame *blame) {
    return blame->master == GBA_MASTER_CPU ? reporter_name(reporter, blame->function)
                                           : dma_channel_name(blame->master);
}

const char *blame_callee_name(const Reporter *reporter, const Blame *blame) {
    for (uint32_t i = 1; i < blame->path.depth && blame->master == GBA_MASTER_CPU; i++) {
        const Function *callee = &reporter->stack->functions->list[blame->path.functions[i - 1]];
        if (blame->path.functions[i] == blame->function)
            return callee->symbol && !callee->trampoline ? callee->name : NULL;
    }
    return NULL;
}

void call_path_extend(CallPath *path, const Reporter *reporter, uint32_t from, uint32_t to) {
    const CallStack *stack = reporter->stack;
    uint32_t depth = path->depth, address = call_stack_address(stack, from - 1, gba_pc(reporter->gba));
    for (; from > to && depth < FINDING_STACK_DEPTH; depth++) {
        const CallFrame *frame = &stack->frames[--from];
        path->functions[depth] = frame->function;
        path->addresses[depth] = address;
        address = frame->call_site;
    }
    path->depth = depth;
}

void blame_function(const Reporter *reporter, Blame *blame, FunctionId function) {
    blame->master = GBA_MASTER_CPU;
    blame->function = function;
    blame->path.depth = 0;
    call_path_extend(&blame->path, reporter, reporter->stack->depth, 0);
}

FunctionId call_path_culprit(const Reporter *reporter, const CallPath *path) {
    uint32_t index = 0;
    while (index + 1 < path->depth &&
           roles_serves(reporter->roles, path->functions[index], path->functions[index + 1]))
        index++;
    return path->functions[index];
}

// The innermost call that is inlined at `address` and answers for its own work, or else the function.
static FunctionId inlined_culprit(const Reporter *reporter, FunctionId function, uint32_t address) {
    Functions *functions = reporter->stack->functions;
    const Inlines *inlines;
    FunctionId found = function;
    for (uint16_t call = functions_inlined_call(functions, function, address, &inlines); call;
         call = inlines->calls[call].parent) {
        FunctionId inlined = functions_inlined(functions, &inlines->calls[call], address);
        if (roles_get(reporter->roles, inlined) == ROLE_ORDINARY)
            return inlined;
        found = roles_serves(reporter->roles, inlined, function) ? found : inlined;
    }
    return found;
}

void blame_running(const Reporter *reporter, Blame *blame) {
    blame_function(reporter, blame, FUNCTION_NONE);
    FunctionId culprit = call_path_culprit(reporter, &blame->path);
    uint32_t index = 0;
    while (blame->path.functions[index] != culprit)
        index++;
    blame->function = inlined_culprit(reporter, culprit, blame->path.addresses[index]);
}

void blame_channel(const Reporter *reporter, Blame *blame, unsigned channel) {
    blame_function(reporter, blame, FUNCTION_NONE);
    blame->master = (int8_t)channel;
}

static void add_innermost(const Reporter *reporter, CallPath *path, FunctionId function) {
    path->depth += path->depth < FINDING_STACK_DEPTH;
    memmove(path->functions + 1, path->functions, (path->depth - 1) * sizeof *path->functions);
    memmove(path->addresses + 1, path->addresses, (path->depth - 1) * sizeof *path->addresses);
    path->functions[0] = function;
    path->addresses[0] = reporter->stack->functions->list[function].address;
}

bool call_path_has(const CallPath *path, FunctionId function) {
    for (uint32_t i = 0; i < path->depth; i++)
        if (path->functions[i] == function)
            return true;
    return false;
}

void blame_absent(const Reporter *reporter, Blame *blame, FunctionId function) {
    blame_function(reporter, blame, function);
    if (call_path_has(&blame->path, function))
        return;
    blame->path.depth = 0;
    add_innermost(reporter, &blame->path, function);
}

static FunctionId answerable_for(const Reporter *reporter, FunctionId worker) {
    FunctionId handler = reporter->stack->levels[reporter->stack->level].handler;
    return roles_serves(reporter->roles, worker, handler) ? handler : worker;
}

FunctionId reporter_worker(const Reporter *reporter, uint64_t time) {
    return answerable_for(reporter, call_stack_level_worker(reporter->stack, reporter->stack->level, time));
}

// As a handler returns, the PC is already the BIOS's.
void blame_worker(const Reporter *reporter, Blame *blame, uint64_t time) {
    CallPath *path = &blame->path;
    FunctionId worker = call_stack_level_worker(reporter->stack, reporter->stack->level, time);
    blame_function(reporter, blame, answerable_for(reporter, worker));
    if (path->addresses[0] < GBA_BIOS_SIZE)
        path->addresses[0] = reporter->stack->functions->list[path->functions[0]].address;
    if (!call_path_has(path, worker))
        add_innermost(reporter, path, worker);
}

bool blame_mask(const Reporter *reporter, Blame *blame, unsigned source, uint64_t time, uint32_t cycles) {
    MaskedStretch stretch = interrupts_masked(reporter->config.interrupts, source);
    if (stretch.end != GBA_NEVER || stretch.holder == FUNCTION_NONE || stretch.start + cycles > time)
        return false;
    blame_function(reporter, blame, stretch.holder);
    return true;
}
