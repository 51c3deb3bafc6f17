// Chooses the functions whose move to IWRAM would save most, and predicts the saving.
//
// In IWRAM a function no longer waits for its instructions and literals, but waits for its data as before.
// The profiler has measured those apart. Two corrections come from the calls between functions:
// - A jump refills the pipeline from where it leads, so those waits are charged to the function that jumps
//   but depend on where its target is.
// - BL can neither reach from one memory to another nor switch between ARM and Thumb, so the linker adds a
//   veneer, which costs cycles at each call.
#include "base/memory.h"
#include "emu/probe/branches.h"
#include "emu/probe/profile/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    CANDIDATES_MAX = 64,
    WORTH_MOVING = GBA_FRAME_CYCLES / 1000, // cycles a frame
    VENEER_BYTES = 16,
    STACK_MARGIN = 256, // for calls deeper than any in this run
    USER_STACK_TOP = 0x03007F00,
    ROUNDS = 4,
};

typedef uint64_t Choices; // a bit for each candidate

typedef struct Candidate {
    FunctionId function;
    uint32_t words; // with the veneers for its own calls
    double waits;   // in the whole run
} Candidate;

// The calls from one function to another, at least one of which is a candidate.
typedef struct Link {
    const Function *caller, *callee;
    Choices caller_bit, callee_bit;
    double calls;
    bool direct; // by B or BL
} Link;

typedef struct Planner {
    const Profiler *profiler;
    uint16_t waitcnt;
    Candidate *candidates;
    size_t count;
    Link *links;
    size_t link_count;
} Planner;

// The cycles of a 16-bit access that follows a jump, and of one that follows another.
typedef struct AccessCycles {
    unsigned first, next;
    bool wide; // it gives 32 bits in the same time
} AccessCycles;

static AccessCycles cycles_at(const Planner *planner, uint32_t address) {
    if (address >= GBA_ROM) {
        RomWaits waits = rom_waits(planner->waitcnt);
        return (AccessCycles){waits.first + 1, waits.second + 1, false};
    }
    return address >> 24 == GBA_EWRAM >> 24 ? (AccessCycles){3, 3, false} : (AccessCycles){1, 1, true};
}

static unsigned refill_waits(const Planner *planner, const Function *function, uint32_t address) {
    AccessCycles memory = cycles_at(planner, address);
    bool one_access = memory.wide || !function->symbol || function->symbol->thumb;
    return memory.first + (one_access ? 1 : 3) * memory.next - 2;
}

static bool needs_veneer(const Link *link, uint32_t from, uint32_t to) {
    const Symbol *callee = link->callee->symbol;
    return link->direct &&
           (from >> 24 != to >> 24 || (callee && callee->thumb != link->caller->symbol->thumb));
}

// The jump to the veneer, then `bx pc` for Thumb callers. To ARM code it goes on by `b`, or by `ldr pc` if
// that is in another memory, and to Thumb code by `ldr ip` with `bx ip`.
static unsigned veneer_cycles(const Planner *planner, const Link *link, uint32_t from, uint32_t to) {
    bool from_thumb = link->caller->symbol->thumb, is_far = from >> 24 != to >> 24;
    bool to_thumb = link->callee->symbol && link->callee->symbol->thumb;
    AccessCycles memory = cycles_at(planner, from);
    unsigned first = memory.wide ? 1 : memory.first + memory.next, next = memory.wide ? 1 : 2 * memory.next;
    unsigned to_arm = from_thumb ? memory.next + first + next : 0;
    unsigned load = is_far || to_thumb ? first + 1 : 0;
    return refill_waits(planner, link->caller, from) + to_arm + next + load + (to_thumb ? first : 0) + 2;
}

// What a link's calls and returns cost beyond the waits that moving their functions is taken to remove.
static double link_cost(const Planner *planner, const Link *link, Choices moved) {
    uint32_t from = moved & link->caller_bit ? GBA_IWRAM : link->caller->address;
    uint32_t to = moved & link->callee_bit ? GBA_IWRAM : link->callee->address;
    double cycles = refill_waits(planner, link->callee, to) + refill_waits(planner, link->caller, from);
    if (moved & link->caller_bit) {
        // The caller was charged for the refill where its BL led, which may have been a veneer beside it.
        bool had_veneer = needs_veneer(link, link->caller->address, link->callee->address);
        const Function *target = had_veneer ? link->caller : link->callee;
        cycles += refill_waits(planner, target, target->address);
    }
    if (moved & link->callee_bit)
        cycles += refill_waits(planner, link->caller, link->caller->address);
    if (needs_veneer(link, from, to))
        cycles += veneer_cycles(planner, link, from, to);
    return cycles * link->calls;
}

static double saving_of(const Planner *planner, Choices moved) {
    double saving = 0;
    for (size_t i = 0; i < planner->count; i++)
        saving += moved >> i & 1 ? planner->candidates[i].waits : 0;
    for (size_t i = 0; i < planner->link_count; i++) {
        const Link *link = &planner->links[i];
        if (moved & (link->caller_bit | link->callee_bit))
            saving += link_cost(planner, link, 0) - link_cost(planner, link, moved);
    }
    return saving;
}

// What one candidate adds to the saving of the others.
static double gain_of(const Planner *planner, Choices others, size_t index) {
    Choices bit = (Choices)1 << index;
    return saving_of(planner, others | bit) - saving_of(planner, others & ~bit);
}

static int compare_addresses(const void *left, const void *right) {
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

// Each function that it calls needs a veneer beside it, whether or not the call ever ran.
static uint32_t words_to_move(Symbols *symbols, const Symbol *function) {
    uint32_t *targets = NULL, bytes = function->size;
    size_t count = 0;
    for (uint32_t offset = 0; offset < function->size; offset += function->thumb ? 2 : 4) {
        uint32_t target = direct_branch_at(function, offset).target;
        if (target >= GBA_EWRAM && target - function->address >= function->size &&
            symbols_is_entry(symbols, target))
            *ARRAY_APPEND(targets, count) = target;
    }
    array_sort(targets, count, sizeof *targets, compare_addresses);
    for (size_t i = 0; i < count; i++)
        bytes += !i || targets[i] != targets[i - 1] ? VENEER_BYTES : 0;
    free(targets);
    return (bytes + 3) / 4;
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    return a->waits != b->waits ? COMPARE(b->waits, a->waits) : COMPARE(a->function, b->function);
}

static bool can_move(const Function *function) {
    const Symbol *symbol = function->symbol;
    return symbol && symbol->sized && symbol->kind == SYMBOL_FUNCTION &&
           symbol->address == function->address && !function->trampoline &&
           runs_with_waits(function->address);
}

static void list_candidates(Planner *planner, double least) {
    const Functions *functions = planner->profiler->stack->functions;
    for (size_t id = 0; id < planner->profiler->tally_count; id++) {
        double waits = tally_useful_fetch_waits(&planner->profiler->tallies[id]);
        if (waits >= least && can_move(&functions->list[id]))
            *ARRAY_APPEND(planner->candidates, planner->count) = (Candidate){.function = id, .waits = waits};
    }
    array_sort(planner->candidates, planner->count, sizeof(Candidate), compare_candidates);
    planner->count = MIN(planner->count, CANDIDATES_MAX);
    for (size_t i = 0; i < planner->count; i++)
        planner->candidates[i].words =
            words_to_move(functions->symbols, functions->list[planner->candidates[i].function].symbol);
}

static Choices bit_of(const Planner *planner, FunctionId function) {
    for (size_t i = 0; i < planner->count; i++)
        if (planner->candidates[i].function == function)
            return (Choices)1 << i;
    return 0;
}

// A call through a pointer, which Thumb code makes by a BL to a lone `bx`, reaches any memory as it is.
static bool is_direct_call(Symbols *symbols, const Function *caller, const TreeNode *node) {
    if (!caller->symbol)
        return false;
    uint32_t offset = node->call_site - caller->address + caller->offset;
    uint32_t target = direct_branch_at(caller->symbol, offset).target;
    if (!target && caller->symbol->thumb && offset)
        target = direct_branch_at(caller->symbol, offset - 2).target;
    const Symbol *stop = target ? symbols_at(symbols, NULL, target) : NULL;
    return target == node->address ||
           (stop && (strstr(stop->raw_name, "veneer") || strstr(stop->raw_name, "_from_")));
}

static void add_link(Planner *planner, Link link) {
    for (size_t i = 0; i < planner->link_count; i++) {
        Link *known = &planner->links[i];
        if (known->caller == link.caller && known->callee == link.callee && known->direct == link.direct) {
            known->calls += link.calls;
            return;
        }
    }
    *ARRAY_APPEND(planner->links, planner->link_count) = link;
}

static void list_links(Planner *planner) {
    const Functions *functions = planner->profiler->stack->functions;
    const Tree *tree = &planner->profiler->tree;
    for (uint32_t index = TREE_ROOT + 1; index < tree->count; index++) {
        const TreeNode *node = &tree->nodes[index];
        const Function *callee = &functions->list[node->function];
        if (node->parent == TREE_ROOT || !node->run.calls || callee->inlined || callee->trampoline)
            continue;
        FunctionId caller = tree_caller(tree, node);
        Link link = {&functions->list[caller], callee,
                     bit_of(planner, caller),  bit_of(planner, node->function),
                     (double)node->run.calls,  false};
        if (!link.caller_bit && !link.callee_bit)
            continue;
        link.direct = is_direct_call(functions->symbols, link.caller, node);
        add_link(planner, link);
    }
}

// The knapsack problem, with each candidate valued as if `assumed` were the others that move.
static Choices fill(const Planner *planner, Choices assumed, uint32_t words, double least) {
    struct {
        double saving;
        Choices moved;
    } *best = memory_allocate(words + 1, sizeof *best);
    for (size_t i = 0; i < planner->count; i++) {
        double gain = gain_of(planner, assumed, i);
        uint32_t size = planner->candidates[i].words;
        for (uint32_t room = words; gain >= least && room >= size; room--)
            if (best[room - size].saving + gain > best[room].saving) {
                best[room].saving = best[room - size].saving + gain;
                best[room].moved = best[room - size].moved | (Choices)1 << i;
            }
    }
    Choices moved = best[words].moved;
    free(best);
    return moved;
}

// A function's worth depends on whether its callers and callees move too, so each choice values the next.
// This starts once from moving none and once from moving all.
static Choices choose(const Planner *planner, uint32_t words, double least) {
    Choices best = 0;
    for (unsigned from_all = 0; from_all < 2; from_all++) {
        Choices moved = from_all ? UINT64_MAX : 0;
        for (unsigned round = 0; round < ROUNDS; round++) {
            moved = fill(planner, moved, words, least);
            best = saving_of(planner, moved) > saving_of(planner, best) ? moved : best;
        }
    }
    return best;
}

static void measure_room(const Profiler *profiler, IwramPlan *plan) {
    uint32_t top = USER_STACK_TOP;
    for (StackKind kind = 0; kind < STACK_KIND_COUNT; kind++)
        if (profiler->profile->stacks[kind].lowest > GBA_IWRAM)
            top = MIN(top, profiler->profile->stacks[kind].lowest);
    uint32_t used = symbols_sections_end(profiler->stack->functions->symbols, GBA_IWRAM, top);
    plan->used = used - GBA_IWRAM;
    plan->free = top > used + STACK_MARGIN ? (top - used - STACK_MARGIN) & ~3U : 0;
}

// Each move is given what it adds to those before it, so that any first few add up to their joint saving.
static void list_moves(const Planner *planner, Choices moved, const uint32_t *index_of, IwramPlan *plan) {
    for (Choices listed = 0; listed != moved;) {
        size_t next = __builtin_ctzll(moved & ~listed);
        for (size_t i = 0; i < planner->count; i++)
            if ((moved & ~listed) >> i & 1 && gain_of(planner, listed, i) > gain_of(planner, listed, next))
                next = i;
        const Candidate *candidate = &planner->candidates[next];
        IwramMove move = {index_of[candidate->function], 4 * candidate->words,
                          (int64_t)gain_of(planner, listed, next)};
        *ARRAY_APPEND(plan->moves, plan->count) = move;
        plan->bytes += move.bytes;
        plan->saving += move.saving;
        listed |= (Choices)1 << next;
    }
}

void profiler_plan_iwram(const Profiler *profiler, const uint32_t *index_of, uint16_t waitcnt) {
    Profile *profile = profiler->profile;
    IwramPlan *plan = &profile->iwram;
    plan->known =
        symbols_program_count(profiler->stack->functions->symbols) && profile->frames > profile->skip;
    if (!plan->known)
        return;
    measure_room(profiler, plan);
    double least = (double)WORTH_MOVING * (profile->frames - profile->skip);
    Planner planner = {.profiler = profiler, .waitcnt = waitcnt};
    list_candidates(&planner, least);
    list_links(&planner);
    list_moves(&planner, choose(&planner, plan->free / 4, least), index_of, plan);
    free(planner.candidates);
    free(planner.links);
}
