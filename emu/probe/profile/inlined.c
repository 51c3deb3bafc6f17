// Gives inlined calls their nodes and their cycles.
//
// As it runs, a function is charged with all of its code, and meanwhile the console's stopwatch splits the
// same cycles by stretch. When a frame ends, the inlined calls' shares move from the function's node to
// theirs.
#include "base/memory.h"
#include "emu/probe/profile/state.h"

#include <stdlib.h>

// Past this many tallies, the inlined code of further nodes stays with them.
enum { TALLIES_MAX = 4 << 20 };
enum { LOOK_AHEAD = 8 };                                              // tallies
enum { COUNTS_NO_CALLS = INT32_MAX, NOT_LISTED_YET = INT32_MAX - 1 }; // in place of a tally's `entered`

static void make_room_for(Profiler *profiler, size_t tallies) {
    profiler->stopwatch_tallies += tallies;
    if (profiler->stopwatch_tallies < profiler->used_room)
        return;
    size_t used = profiler->used ? profiler->stopwatch->used_end - profiler->used : 0;
    profiler->used_room = 2 * profiler->stopwatch_tallies;
    profiler->used = memory_resize(profiler->used, profiler->used_room, sizeof(StopwatchTally *));
    profiler->stopwatch->used_end = profiler->used + used;
}

void profiler_prepare_inlined(Profiler *profiler, uint32_t index) {
    TreeNode *node = &profiler->tree.nodes[index];
    const Function *function = &profiler->stack->functions->list[node->function];
    FunctionState *state = &profiler->states[node->function];
    if (!state->stretches && function->symbol)
        state->stretches = stretches_create(profiler->stack->functions->symbols, function->symbol);
    const Stretches *stretches = state->stretches;
    if (!stretches || profiler->stopwatch_tallies + stretches->tally_count > TALLIES_MAX)
        return;
    make_room_for(profiler, stretches->tally_count);
    node->inlined =
        memory_allocate(1, sizeof(InlinedCosts) + stretches->tally_count * sizeof(StopwatchTally));
    node->inlined->start = function->address - function->offset;
    node->inlined->size = stretches->inlines->size;
    node->inlined->marks = stretches->marks;
    node->inlined->stretches = stretches;
    node->inlined->nodes = memory_allocate(stretches->inlines->count, sizeof(uint32_t));
    node->inlined->nodes[0] = index;
    for (uint32_t i = 0; i < stretches->tally_count; i++)
        node->inlined->tallies[i] = (StopwatchTally){
            .holder = index, .entered = stretches->uses[i].entered ? NOT_LISTED_YET : COUNTS_NO_CALLS};
}

void profiler_free_inlined(Profiler *profiler) {
    *profiler->stopwatch = (Stopwatch){0};
    for (TreeNode *node = profiler->tree.nodes; node < profiler->tree.nodes + profiler->tree.count; node++)
        if (node->inlined) {
            free(node->inlined->nodes);
            free(node->inlined);
        }
    for (size_t i = 0; i < profiler->tally_count; i++)
        stretches_destroy(profiler->states[i].stretches);
    free(profiler->used);
    free(profiler->entered);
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

static void find_node(Profiler *profiler, StopwatchTally *tally) {
    InlinedCosts *costs = profiler->tree.nodes[tally->holder].inlined;
    tally->node =
        profiler_inlined_node(profiler, costs, costs->stretches->uses[tally - costs->tallies].owner);
}

static void find_entered(Profiler *profiler, StopwatchTally *tally) {
    InlinedCosts *costs = profiler->tree.nodes[tally->holder].inlined;
    const Stretches *stretches = costs->stretches;
    tally->entered = profiler->entered_count;
    for (uint16_t call = stretches->uses[tally - costs->tallies].entered; call;
         call = stretches->also_entered[call]) {
        uint32_t node = profiler_inlined_node(profiler, costs, call);
        *ARRAY_APPEND(profiler->entered, profiler->entered_count) = node;
    }
    *ARRAY_APPEND(profiler->entered, profiler->entered_count) = TREE_ROOT;
}

static void share_tally(Profiler *profiler, StopwatchTally *tally) {
    Tree *tree = &profiler->tree;
    if (!tally->node)
        find_node(profiler, tally);
    if (tally->node == tally->holder)
        tally->reading = 0;
    else
        move_cycles(&tree->nodes[tally->holder], tree_visit(tree, tally->node), tally);
    if (tally->runs && tally->entered != COUNTS_NO_CALLS) {
        if (tally->entered == NOT_LISTED_YET)
            find_entered(profiler, tally);
        for (const uint32_t *node = profiler->entered + tally->entered; *node; node++)
            tree_visit(tree, *node)->calls += tally->runs;
    }
    tally->runs = tally->spun = 0;
}

// Running the frame has pushed the nodes out of the host's cache, so they are asked for ahead of time.
static void fetch_ahead(const Profiler *profiler, size_t index, size_t count) {
    if (index + 2 * LOOK_AHEAD < count)
        __builtin_prefetch(profiler->used[index + 2 * LOOK_AHEAD]);
    if (index + LOOK_AHEAD < count) {
        const TreeNode *node = &profiler->tree.nodes[profiler->used[index + LOOK_AHEAD]->node];
        __builtin_prefetch(node);
        __builtin_prefetch(&node->run);
    }
}

void profiler_share_inlined(void *context) {
    Profiler *profiler = context;
    Stopwatch *stopwatch = profiler->stopwatch;
    if (!profiler->used)
        return;
    if (stopwatch->size)
        stopwatch_advance(stopwatch, gba_stopwatch_reading(profiler->stack->gba));
    size_t count = stopwatch->used_end - profiler->used, kept = 0;
    for (size_t i = 0; i < count; i++) {
        StopwatchTally *tally = profiler->used[i];
        fetch_ahead(profiler, i, count);
        if (tally->reading && profiler->tree.nodes[tally->holder].stamp == profiler->tree.stamp)
            share_tally(profiler, tally);
        tally->listed = tally->reading;
        profiler->used[kept] = tally;
        kept += tally->listed;
    }
    stopwatch->used_end = profiler->used + kept;
    if (stopwatch->size)
        stopwatch_select(stopwatch, stopwatch->current);
}

uint32_t profiler_running_call(const Profiler *profiler) {
    const InlinedCosts *costs = profiler->running->inlined;
    if (!costs || profiler->stopwatch->tallies != costs->tallies)
        return profiler->running - profiler->tree.nodes;
    uint16_t call = costs->stretches->uses[profiler->stopwatch->current - costs->tallies].owner;
    while (!costs->nodes[call])
        call = costs->stretches->inlines->calls[call].parent;
    return costs->nodes[call];
}
