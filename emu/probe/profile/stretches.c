#include "emu/probe/profile/stretches.h"

#include "base/memory.h"
#include "cpu/wait_loop.h"
#include "emu/probe/branches.h"

#include <stdlib.h>
#include <string.h>

// A branch that stays in the function. Places are offsets into it.
typedef struct InnerBranch {
    uint32_t from, to;
    bool polls; // it closes a loop that can only wait
} InnerBranch;

typedef struct Cutter {
    const Symbol *function;
    const Inlines *inlines;
    uint32_t step;     // the size of an instruction
    uint16_t *owners;  // of each halfword
    uint16_t *entered; // for each halfword, the first of the calls that are counted there, or 0
    InnerBranch *branches;
    size_t branch_count;
    InnerBranch *loops; // those of them that lead back
    size_t loop_count;
    Stretches *stretches;
} Cutter;

static bool falls_through(const Cutter *cutter, uint32_t offset) {
    CpuOp op = linked_op_at(cutter->function, offset);
    return op.condition != CPU_ALWAYS ||
           (op.kind != CPU_KIND_BRANCH && op.kind != CPU_KIND_BX && !(op.flags & CPU_OP_WRITES_PC));
}

static bool closes_wait_loop(const Cutter *cutter, const CpuOp *branch, uint32_t head) {
    CpuOp ops[CPU_WAIT_LOOP_MAX_OPS];
    if (!cpu_is_short_loop(branch))
        return false;
    unsigned count = 1 - branch->distance;
    for (unsigned i = 0; i < count; i++) {
        if (i + 1 < count && !falls_through(cutter, head + i * cutter->step))
            return false;
        ops[i] = linked_op_at(cutter->function, head + i * cutter->step);
    }
    return cpu_wait_loop_cycles(ops, count);
}

static void list_branches(Cutter *cutter) {
    for (uint32_t offset = 0; offset < cutter->inlines->size; offset += cutter->step) {
        if (!may_be_branch_at(cutter->function, offset))
            continue;
        CpuOp op = linked_op_at(cutter->function, offset);
        uint32_t to = op.value - cutter->function->address;
        if (op.kind != CPU_KIND_BRANCH || to >= cutter->inlines->size)
            continue;
        InnerBranch branch = {offset, to, closes_wait_loop(cutter, &op, to)};
        *ARRAY_APPEND(cutter->branches, cutter->branch_count) = branch;
        if (to <= offset)
            *ARRAY_APPEND(cutter->loops, cutter->loop_count) = branch;
    }
}

// The console skips the turns of a polling loop, so the loop is charged as a whole to the call that closes
// it.
static void join_wait_loops(const Cutter *cutter) {
    for (size_t i = 0; i < cutter->loop_count; i++) {
        const InnerBranch *loop = &cutter->loops[i];
        for (uint32_t offset = loop->to; loop->polls && offset < loop->from; offset += 2)
            cutter->owners[offset / 2] = cutter->owners[loop->from / 2];
    }
}

static bool is_within(const Inlines *inlines, uint16_t call, uint16_t outer) {
    while (call > outer)
        call = inlines->calls[call].parent;
    return call == outer;
}

// Where to count a call. If it begins with a loop of its own, or is inside a polling loop, its first
// instruction runs on every turn, so the one before the loop is taken.
static uint32_t counting_place(const Cutter *cutter, uint16_t call) {
    uint32_t entry = cutter->inlines->calls[call].entry;
    for (size_t i = 0; i < cutter->loop_count; i++) {
        const InnerBranch *loop = &cutter->loops[i];
        if (loop->to > entry || loop->from < entry)
            continue;
        bool is_own = loop->to == entry && is_within(cutter->inlines, cutter->owners[loop->from / 2], call);
        if ((loop->polls || is_own) && loop->to && falls_through(cutter, loop->to - cutter->step))
            return loop->to - cutter->step;
        if (loop->polls)
            return UINT32_MAX;
    }
    return entry;
}

static void place_entries(const Cutter *cutter) {
    for (uint32_t call = 1; call < cutter->inlines->count; call++) {
        uint32_t place = counting_place(cutter, call);
        if (place >= cutter->inlines->size)
            continue;
        cutter->stretches->also_entered[call] = cutter->entered[place / 2];
        cutter->entered[place / 2] = call;
    }
}

static uint16_t add_tally(Stretches *stretches, TallyUse use) {
    stretches->uses[stretches->tally_count] = use;
    return stretches->tally_count++;
}

// An instruction begins a stretch if the one that runs before it can belong to another call. The profiler
// sees to every other kind of jump itself.
static void mark_stretches(const Cutter *cutter) {
    Stretches *stretches = cutter->stretches;
    const uint16_t *owners = cutter->owners;
    uint16_t *tally_of = memory_allocate(cutter->inlines->count, sizeof *tally_of);
    add_tally(stretches, (TallyUse){0});
    for (uint32_t i = 0; i < cutter->inlines->size / 2; i++) {
        TallyUse use = {owners[i], cutter->entered[i]};
        if (!use.entered && use.owner && !tally_of[use.owner])
            tally_of[use.owner] = add_tally(stretches, use);
        uint16_t tally = use.entered ? add_tally(stretches, use) : tally_of[use.owner];
        stretches->marks[i] =
            2 * tally + (use.entered || (i && owners[i] != owners[i - 1]) ? STOPWATCH_BEGINS : 0);
    }
    for (size_t i = 0; i < cutter->branch_count; i++)
        if (owners[cutter->branches[i].from / 2] != owners[cutter->branches[i].to / 2])
            stretches->marks[cutter->branches[i].to / 2] |= STOPWATCH_BEGINS;
    free(tally_of);
}

static void find_first_bytes(const Inlines *inlines, uint32_t *first_bytes) {
    memset(first_bytes, 0xFF, inlines->count * sizeof *first_bytes);
    for (uint32_t offset = 0; offset < inlines->size; offset += 2)
        for (uint16_t call = inlines_owner(inlines, offset); call && first_bytes[call] == UINT32_MAX;
             call = inlines->calls[call].parent)
            first_bytes[call] = offset;
}

Stretches *stretches_create(Symbols *symbols, const Symbol *function) {
    const Inlines *inlines = symbols_inlines(symbols, function);
    if (!inlines)
        return NULL;
    Stretches *stretches = memory_allocate(1, sizeof *stretches);
    *stretches = (Stretches){.inlines = inlines,
                             .marks = memory_allocate(inlines->size / 2, sizeof(uint16_t)),
                             .uses = memory_allocate(2 * (size_t)inlines->count, sizeof(TallyUse)),
                             .also_entered = memory_allocate(inlines->count, sizeof(uint16_t)),
                             .first_bytes = memory_allocate(inlines->count, sizeof(uint32_t))};
    Cutter cutter = {.function = function,
                     .inlines = inlines,
                     .step = function->thumb ? 2 : 4,
                     .owners = memory_copy(inlines->owners, inlines->size, 1),
                     .entered = memory_allocate(inlines->size, 1),
                     .stretches = stretches};
    list_branches(&cutter);
    join_wait_loops(&cutter);
    place_entries(&cutter);
    mark_stretches(&cutter);
    find_first_bytes(inlines, stretches->first_bytes);
    free(cutter.owners);
    free(cutter.entered);
    free(cutter.branches);
    free(cutter.loops);
    return stretches;
}

void stretches_destroy(Stretches *stretches) {
    if (!stretches)
        return;
    free(stretches->marks);
    free(stretches->uses);
    free(stretches->also_entered);
    free(stretches->first_bytes);
    free(stretches);
}
