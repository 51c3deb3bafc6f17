#include "emu/probe/program/overflow.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "emu/probe/program/culprit.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PROLOGUE_CYCLES = 4096, // time enough for the function that has just been entered to make its frame
    DAMAGE_CYCLES = GBA_FRAME_CYCLES / 2,
    PROOF_CYCLES = 3 * GBA_FRAME_CYCLES,
    IWRAM_WORDS = GBA_IWRAM_SIZE / 4,
};

typedef struct Trace {
    Reporter view; // of the replay
    StackBounds bounds;
    Crossing crossing;
    uint32_t from_sp; // a bit for each of r0 to r14 that holds an address computed from this stack's SP
    bool beneath;     // SP has grown past the limit, and is still there
    uint64_t time;    // when the latest instruction began
    uint32_t address; // of that instruction
    uint32_t sp;      // as it began
    Blame blame;
    uint64_t crossed_at;
    // The highest and lowest words beneath the limit whose values the stack changed; 0 if there are none.
    uint32_t highest_victim, lowest_victim;
    uint32_t used_victim; // one that the program then read or ran
    FunctionId user;
    bool victims[IWRAM_WORDS];
} Trace;

static uint32_t stack_pointer(const Trace *trace) {
    return gba_register(trace->view.gba, stack_kind_mode(trace->bounds.kind), REGISTER_SP);
}

static bool is_in_its_mode(const Trace *trace) {
    return stack_kind_of_mode(gba_cpsr(trace->view.gba) & CPU_MODE_MASK) == trace->bounds.kind;
}

static uint32_t follow_sources(uint32_t from_sp, const CpuOp *op) {
    if (op->kind == CPU_KIND_LDM)
        return from_sp & ~op->value;
    if (cpu_op_is_transfer(op))
        return cpu_op_stores(op) ? from_sp : from_sp & ~(1U << op->rd);
    if (!cpu_op_is_alu(op) || cpu_alu_only_tests(cpu_op_alu(op)))
        return from_sp;
    return from_sp & cpu_op_alu_sources(op) ? from_sp | 1U << op->rd : from_sp & ~(1U << op->rd);
}

// A stack that is empty loses nothing to another.
static bool is_harmful(const Trace *trace) {
    const StackBounds *bounds = &trace->bounds;
    return bounds->neighbour == STACK_KIND_COUNT ||
           gba_register(trace->view.gba, stack_kind_mode(bounds->neighbour), REGISTER_SP) < bounds->limit;
}

static void follow_stack_pointer(Trace *trace) {
    Crossing *crossing = &trace->crossing;
    uint32_t sp = stack_pointer(trace);
    if (sp >= (trace->beneath ? crossing->lowest : trace->bounds.limit) && sp <= trace->bounds.top)
        trace->from_sp |= 1U << REGISTER_SP;
    trace->beneath = sp < trace->bounds.limit && trace->from_sp >> REGISTER_SP & 1 && is_harmful(trace);
    if (!trace->beneath || (crossing->happened && sp >= crossing->lowest))
        return;
    if (!crossing->happened) {
        blame_instruction(&trace->view, &trace->blame);
        trace->blame.path.addresses[0] = trace->address;
        if (trace->blame.function == FUNCTION_IRQ && trace->blame.path.depth > 1) // it came on top of another
            trace->blame.function = trace->blame.path.functions[1];
        trace->crossed_at = trace->time;
        gba_request_stop(trace->view.gba);
    }
    crossing->happened = true;
    crossing->lowest = sp;
    crossing->function = reporter_running(&trace->view);
}

static void note_use(Trace *trace, uint32_t address) {
    if (trace->used_victim || address - GBA_IWRAM >= GBA_IWRAM_SIZE ||
        !trace->victims[(address - GBA_IWRAM) / 4])
        return;
    trace->used_victim = address;
    trace->user = reporter_running(&trace->view);
}

static void on_instruction(void *context, uint64_t time, uint32_t address, bool thumb) {
    Trace *trace = context;
    follow_stack_pointer(trace);
    note_use(trace, address);
    trace->time = time;
    trace->address = address;
    trace->sp = stack_pointer(trace);
    CpuOp op = gba_decode(trace->view.gba, address, thumb);
    if (is_in_its_mode(trace))
        trace->from_sp = follow_sources(trace->from_sp, &op);
}

static void note_write(Trace *trace, const GbaAccess *access) {
    follow_stack_pointer(trace); // a push moves SP before it stores
    bool by_stack =
        trace->beneath && access->master == GBA_MASTER_CPU && access->address >= stack_pointer(trace);
    bool *victim = &trace->victims[(access->address - GBA_IWRAM) / 4];
    *victim = by_stack && (*victim || access_changes(trace->view.gba, access));
    if (!*victim)
        return;
    trace->highest_victim = MAX(trace->highest_victim, access->address);
    trace->lowest_victim =
        trace->lowest_victim ? MIN(trace->lowest_victim, access->address) : access->address;
}

// While the stack is beneath its limit, a read there may be its own.
static void on_access(void *context, const GbaAccess *access) {
    Trace *trace = context;
    if (access->address < GBA_IWRAM || access->address >= trace->bounds.limit)
        return;
    if (access->write)
        note_write(trace, access);
    else if (trace->sp >= trace->bounds.limit && access->master == GBA_MASTER_CPU)
        note_use(trace, access->address);
}

typedef struct Victims {
    char text[3 * sizeof(PlaceName)];
} Victims;

// The function in whose frame an address on the stack lies: the innermost that returns with a higher SP.
static const char *owner_of_frame(const Trace *trace, uint32_t address) {
    const CallStack *stack = trace->view.stack;
    uint32_t index = 0;
    for (uint32_t i = 1; i < stack->depth; i++)
        if (stack->frames[i].sp > address && stack->frames[i].sp <= trace->bounds.limit &&
            stack->frames[i].level == 0)
            index = i;
    return reporter_name(&trace->view, stack->frames[index].function);
}

static Victims describe_victims(const Trace *trace) {
    const StackBounds *bounds = &trace->bounds;
    const Reporter *view = &trace->view;
    uint32_t highest = trace->highest_victim ? trace->highest_victim : bounds->limit - 1;
    Victims victims;
    if (bounds->neighbour == STACK_USER)
        snprintf(victims.text, sizeof victims.text, "the user stack, over the frame of %.200s",
                 owner_of_frame(trace, highest));
    else if (bounds->neighbour != STACK_KIND_COUNT)
        snprintf(victims.text, sizeof victims.text, "the %s stack", stack_kind_title(bounds->neighbour));
    else if (!bounds->certain && trace->used_victim)
        snprintf(victims.text, sizeof victims.text,
                 "other memory, and overwrote 0x%08X, which %.200s then used", trace->used_victim,
                 reporter_name(view, trace->user));
    else if (!trace->highest_victim)
        snprintf(victims.text, sizeof victims.text, "other memory, so that its frames cover %s",
                 place_name(view, highest).text);
    else if (trace->lowest_victim == highest)
        snprintf(victims.text, sizeof victims.text, "other memory, and overwrote %s",
                 place_name(view, highest).text);
    else
        snprintf(victims.text, sizeof victims.text, "other memory, and overwrote it from %s down to %s",
                 place_name(view, highest).text, place_name(view, trace->lowest_victim).text);
    return victims;
}

static const char *fix_for(StackKind kind) {
    if (kind == STACK_IRQ)
        return "The IRQ stack has only 160 bytes by default. Switch to System mode before calling other "
               "functions, as "
               "the dispatchers of libtonc and libgba do, or move the user stack down.";
    return kind == STACK_SUPERVISOR
               ? "The supervisor stack has room for four BIOS calls inside each other. Make "
                 "fewer from nested interrupts, or move the IRQ stack down."
               : NULL;
}

static void report(Reporter *reporter, const Trace *trace) {
    Occurrence occurrence =
        lasting_occurrence(reporter, FINDING_STACK_OVERFLOW, trace->crossed_at, &trace->blame);
    occurrence.fix = fix_for(trace->bounds.kind);
    reporter_add(reporter, occurrence, "in %s the %s stack grew %u bytes into %s",
                 blame_name(reporter, &trace->blame), stack_kind_title(trace->bounds.kind),
                 trace->bounds.limit - trace->crossing.lowest, describe_victims(trace).text);
}

// The first crossing stops the run, so that the time for its damage can be counted from there.
static void follow(Trace *trace, uint64_t now) {
    Gba *gba = trace->view.gba;
    gba_attach(gba, &(GbaObserver){.context = trace, .instruction = on_instruction, .access = on_access});
    gba_trace(gba, OWNER_PROGRAM, true);
    gba_run_until(gba, now + PROLOGUE_CYCLES);
    if (trace->crossing.happened)
        gba_run_until(gba, gba_time(gba) + (trace->bounds.certain ? DAMAGE_CYCLES : PROOF_CYCLES));
    gba_trace(gba, OWNER_PROGRAM, false);
    gba_detach(gba, trace);
}

Crossing overflow_examine(Reporter *reporter, StackBounds bounds) {
    uint64_t now = gba_time(reporter->gba);
    Replay replay = replay_open(reporter->config.replayer, now - MIN(now, GBA_FRAME_CYCLES), REPLAY_CALLS);
    Trace *trace = memory_allocate(1, sizeof *trace);
    trace->view = reporter_of_replay(reporter, replay);
    trace->bounds = bounds;
    follow(trace, now);
    Crossing crossing = trace->crossing;
    crossing.proved =
        crossing.happened && (bounds.certain || trace->used_victim || crossing.lowest < GBA_IWRAM);
    if (crossing.proved)
        report(reporter, trace);
    replay_close(reporter->config.replayer, replay, false);
    free(trace);
    return crossing;
}
