// Gives inlined calls their nodes and their cycles.
//
// As it runs, a function is charged with all of its code, and meanwhile the console's stopwatch splits the
// same cycles by stretch. When a frame ends, the inlined calls' shares move from the function's node to
// theirs.
#include "base/memory.h"
#include "emu/probe/profile/state.h"

#include <stdlib.h>

// Past this many tallies, the inlined code of further nodes stays with them.
enum { TALLIES_MAX = 8 << 20 };

void profiler_prepare_inlined(Profiler *profiler, uint32_t index) {
    TreeNode *node = &profiler->tree.nodes[index];
    const Function *function = &profiler->stack->functions->list[node->function];
    FunctionTally *tally = &profiler->tallies[node->function];
    if (!tally->stretches && function->symbol)
        tally->stretches = stretches_create(profiler->stack->functions->symbols, function->symbol);
    const Stretches *stretches = tally->stretches;
    if (!stretches || profiler->stopwatch_tallies + stretches->tally_count > TALLIES_MAX)
        return;
    profiler->stopwatch_tallies += stretches->tally_count;
    node->inlined =
        memory_allocate(1, sizeof(InlinedCosts) + stretches->tally_count * sizeof(StopwatchTally));
    node->inlined->start = function->address - function->offset;
    node->inlined->size = stretches->inlines->size;
    node->inlined->marks = stretches->marks;
    node->inlined->stretches = stretches;
    node->inlined->nodes = memory_allocate(stretches->inlines->count, sizeof(uint32_t));
    node->inlined->nodes[0] = index;
}

void profiler_free_inlined(Profiler *profiler) {
    *profiler->stopwatch = (Stopwatch){0};
    for (TreeNode *node = profiler->tree.nodes; node < profiler->tree.nodes + profiler->tree.count; node++)
        if (node->inlined) {
            free(node->inlined->nodes);
            free(node->inlined->used);
            free(node->inlined);
        }
    for (size_t i = 0; i < profiler->tally_count; i++)
        stretches_destroy(profiler->tallies[i].stretches);
}

uint32_t profiler_add_inlined_node(Profiler *profiler, InlinedCosts *costs, uint16_t index) {
    const InlinedCall *call = &costs->stretches->inlines->calls[index];
    uint32_t parent = profiler_inlined_node(profiler, costs, call->parent);
    uint32_t address = costs->start + costs->stretches->first_bytes[index];
    FunctionId function = functions_inlined(profiler->stack->functions, call, address);
    uint32_t child = tree_child(&profiler->tree, parent, function);
    if (child == TREE_ROOT)
        child = profiler_add_child(profiler, parent,
                                   (NewCall){function, address, .call_site = address, .inlined = true});
    return costs->nodes[index] = child;
}

static uint32_t move_up_to(uint32_t *from, uint32_t *to, uint32_t amount) {
    amount = MIN(amount, *from);
    *from -= amount;
    *to += amount;
    return amount;
}

// The stopwatch can be ahead of what the function has been charged, and then the rest waits for the next
// time.
static void move_cycles(TreeNode *holder, TreeNode *node, StopwatchTally *tally) {
    StopwatchCycles timed = stopwatch_unpack(tally->reading);
    uint32_t cycles = move_up_to(&holder->cycles, &node->cycles, timed.cycles);
    uint32_t executed = move_up_to(&holder->executed, &node->executed, timed.executed);
    uint32_t stalled = move_up_to(&holder->stalled, &node->stalled, timed.stalled);
    move_up_to(&holder->spun, &node->spun, MIN(tally->spun, cycles));
    tally->reading -= stopwatch_pack(cycles, (uint64_t)executed * STOPWATCH_STEPS_A_CYCLE, stalled);
}

static TreeNode *visit_call(Profiler *profiler, InlinedCosts *costs, uint16_t call) {
    return tree_visit(&profiler->tree, profiler_inlined_node(profiler, costs, call));
}

static void share_tally(Profiler *profiler, InlinedCosts *costs, uint32_t index) {
    const Stretches *stretches = costs->stretches;
    StopwatchTally *tally = &costs->tallies[index];
    uint16_t owner = stretches_tally_owner(stretches, index);
    if (owner) {
        TreeNode *node = visit_call(profiler, costs, owner);
        move_cycles(&profiler->tree.nodes[costs->nodes[0]], node, tally);
    } else {
        tally->reading = 0;
    }
    if (index >= stretches->inlines->count && tally->runs)
        for (uint16_t call = stretches->entries[index - stretches->inlines->count].entered; call;
             call = stretches->also_entered[call])
            visit_call(profiler, costs, call)->calls += tally->runs;
    tally->runs = tally->spun = 0;
}

static void list_used_tallies(InlinedCosts *costs) {
    uint16_t *old = costs->used;
    uint32_t old_count = costs->used_count;
    costs->used = NULL;
    costs->used_count = 0;
    for (uint32_t index = 0, passed = 0; index < costs->stretches->tally_count; index++) {
        bool was_used = passed < old_count && old[passed] == index;
        passed += was_used;
        if (was_used || costs->tallies[index].reading)
            *ARRAY_APPEND(costs->used, costs->used_count) = index;
    }
    free(old);
}

// Most of a large function's inlined calls never run. The tallies of the rest account for all its time until
// another does, so only then are they all looked through.
static void share_costs(Profiler *profiler, InlinedCosts *costs) {
    uint64_t accounted = 0;
    for (uint32_t i = 0; i < costs->used_count; i++)
        accounted += costs->tallies[costs->used[i]].reading;
    if (accounted != costs->unshared)
        list_used_tallies(costs);
    costs->unshared = 0;
    for (uint32_t i = 0; i < costs->used_count; i++) {
        const StopwatchTally *tally = &costs->tallies[costs->used[i]];
        if (tally->reading)
            share_tally(profiler, costs, costs->used[i]);
        costs->unshared += tally->reading;
    }
}

void profiler_share_inlined(void *context) {
    Profiler *profiler = context;
    const Tree *tree = &profiler->tree;
    Stopwatch *stopwatch = profiler->stopwatch;
    if (stopwatch->size) {
        stopwatch_advance(stopwatch, gba_stopwatch_reading(profiler->stack->gba));
        profiler->timed->unshared += stopwatch->reading;
    }
    for (uint32_t i = 0, count = tree->active_count; i < count; i++) {
        InlinedCosts *costs = tree->nodes[tree->active[i]].inlined;
        if (costs && costs->unshared)
            share_costs(profiler, costs);
    }
    if (stopwatch->size)
        profiler->timed->unshared -= stopwatch->reading;
}

uint32_t profiler_running_call(const Profiler *profiler) {
    const InlinedCosts *costs = profiler->running->inlined;
    if (!costs || profiler->stopwatch->tallies != costs->tallies)
        return profiler->running - profiler->tree.nodes;
    uint16_t call = stretches_tally_owner(costs->stretches, profiler->stopwatch->current - costs->tallies);
    while (!costs->nodes[call])
        call = costs->stretches->inlines->calls[call].parent;
    return costs->nodes[call];
}
