// Turns the tallies and the calling-context tree of a finished run into the profile's lists.
#include "base/memory.h"
#include "bios/bios.h"
#include "emu/probe/profile/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct Ranked {
    uint64_t self;
    FunctionId function;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    return a->self != b->self ? COMPARE(b->self, a->self) : COMPARE(a->function, b->function);
}

// A frame's edge can fall inside an access, whose kind of cycle is then only known to within its length.
static void split_cycles(FunctionProfile *function) {
    uint64_t cpu = function->self - function->dma;
    function->executed = function->executed < cpu ? function->executed : cpu;
    cpu -= function->executed;
    function->stalled = function->stalled < cpu ? function->stalled : cpu;
    function->waited = cpu - function->stalled;
}

static FunctionProfile describe(const Profiler *profiler, FunctionId id) {
    const Functions *functions = profiler->stack->functions;
    const Function *function = &functions->list[id];
    FunctionProfile described = profiler->tallies[id].sums;
    described.frames = profiler->frames[id].count;
    described.max = profiler->frames[id].worst_total;
    described.worst_frame = profiler->frames[id].worst;
    described.name = function->name;
    described.raw_name = function->symbol    ? function->symbol->raw_name
                         : function->inlined ? function->inlined->raw_name
                                             : function->name;
    described.helper = function->helper;
    described.inlined = function->inlined;
    described.address = function->address;
    described.size = function->size;
    described.known = functions;
    described.id = id;
    described.mixer = group_has_function(&profiler->mixer, id);
    described.approximate = function->bios_call >= 0 && symbols_has_builtin_bios(functions->symbols) &&
                            !bios_call(function->bios_call)->exact_timing;
    split_cycles(&described);
    return described;
}

// Gives each FunctionId's index in the list, or UINT32_MAX if it did not run in a frame that counts.
static uint32_t *list_functions(const Profiler *profiler) {
    Profile *profile = profiler->profile;
    size_t known = FUNCTIONS_MAX;
    uint32_t *index_of = memset(memory_allocate(known, sizeof *index_of), 0xFF, known * sizeof *index_of);
    Ranked *ranked = memory_allocate(profiler->tally_count, sizeof *ranked);
    for (size_t id = 0; id < profiler->tally_count; id++)
        if (profiler->frames[id].count)
            ranked[profile->function_count++] = (Ranked){profiler->tallies[id].sums.self, id};
    array_sort(ranked, profile->function_count, sizeof *ranked, compare_ranked);
    profile->functions = memory_allocate(profile->function_count, sizeof(FunctionProfile));
    for (size_t i = 0; i < profile->function_count; i++) {
        index_of[ranked[i].function] = i;
        profile->functions[i] = describe(profiler, ranked[i].function);
        profile->approximate += profile->functions[i].approximate ? profile->functions[i].self : 0;
    }
    free(ranked);
    return index_of;
}

static uint64_t run_self(const TreeNode *node) {
    return node->run.cycles + node->run.dma;
}

static uint64_t *run_totals(const Tree *tree) {
    uint64_t *totals = memory_allocate(tree->count, sizeof *totals);
    for (uint32_t index = tree->count - 1; index != TREE_ROOT; index--) {
        totals[index] += run_self(&tree->nodes[index]);
        totals[tree->nodes[index].parent] += totals[index];
    }
    return totals;
}

static void tally_functions(Profiler *profiler, const uint64_t *totals) {
    const Tree *tree = &profiler->tree;
    FunctionTally *tallies = profiler->tallies = memory_allocate(profiler->tally_count, sizeof *tallies);
    for (uint32_t index = TREE_ROOT + 1; index < tree->count; index++) {
        const TreeNode *node = &tree->nodes[index];
        FunctionProfile *sums = &tallies[node->function].sums;
        sums->calls += node->run.calls;
        sums->self += run_self(node);
        sums->total += node->recursive ? 0 : totals[index];
        sums->executed += node->run.executed;
        sums->stalled += node->run.stalled;
        sums->dma += node->run.dma;
        sums->spun += node->run.spun;
        tallies[node->answerable].sums.own += run_self(node) - node->run.spun;
        FunctionTally *holder = &tallies[tree->nodes[node->holder].function];
        holder->fetch_waits += node->run.fetch_waits;
        holder->code_cycles += node->run.cycles;
        holder->code_spun += node->run.spun;
    }
}

static void build_run_tree(const Profiler *profiler, const uint64_t *totals, const uint32_t *index_of) {
    const Tree *tree = &profiler->tree;
    CallHistory *history = profiler->profile->history;
    history->node_count = tree->count;
    history->names = memory_allocate(tree->count, sizeof(NodeName));
    NodeCost *costs = memory_allocate(tree->count, sizeof *costs);
    size_t count = 0;
    for (uint32_t index = TREE_ROOT + 1; index < tree->count; index++) {
        const TreeNode *node = &tree->nodes[index];
        history->names[index] = (NodeName){node->parent, index_of[node->function]};
        if (totals[index])
            costs[count++] = (NodeCost){index, node->run.calls, run_self(node)};
    }
    profiler->profile->tree = history_call_tree(history, costs, count);
    free(costs);
}

typedef struct NodeEdge {
    uint32_t caller, callee, node;
} NodeEdge;

static int compare_edges(const void *left, const void *right) {
    const NodeEdge *a = left, *b = right;
    if (a->caller != b->caller)
        return COMPARE(a->caller, b->caller);
    return a->callee != b->callee ? COMPARE(a->callee, b->callee) : COMPARE(a->node, b->node);
}

static void add_edge(const Profiler *profiler, NodeEdge found, uint64_t total) {
    Profile *profile = profiler->profile;
    const TreeNode *node = &profiler->tree.nodes[found.node];
    CallEdge *edge = profile->edge_count ? &profile->edges[profile->edge_count - 1] : NULL;
    if (!edge || edge->caller != found.caller || edge->callee != found.callee) {
        const Function *functions = profiler->stack->functions->list,
                       *holder = &functions[tree_caller(&profiler->tree, node)];
        edge = ARRAY_APPEND(profile->edges, profile->edge_count);
        *edge = (CallEdge){.caller = found.caller,
                           .callee = found.callee,
                           .call_site = node->call_site,
                           .holder = holder->symbol,
                           .offset = node->call_site - holder->address + holder->offset,
                           .inlined = functions[node->function].inlined};
    }
    edge->calls += node->run.calls;
    edge->total += total;
}

static void list_edges(const Profiler *profiler, const uint64_t *totals) {
    const NodeName *names = profiler->profile->history->names;
    NodeEdge *edges = memory_allocate(profiler->tree.count, sizeof *edges);
    size_t count = 0;
    for (uint32_t index = TREE_ROOT + 1; index < profiler->tree.count; index++)
        if (totals[index] && names[index].parent != TREE_ROOT)
            edges[count++] = (NodeEdge){names[names[index].parent].function, names[index].function, index};
    array_sort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++)
        add_edge(profiler, edges[i], totals[edges[i].node]);
    free(edges);
}

static void summarise_frames(const Profiler *profiler) {
    Profile *profile = profiler->profile;
    profile->skip = profile->skip < profile->frames ? profile->skip : profile->frames;
    group_recount(&profiler->mixer, &profiler->tree, profile->history, profile->per_frame[FIGURE_MIXER],
                  profiler->mixer_settled_from);
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        profile->statistics[figure] =
            statistics_of(profile->per_frame[figure], profile->skip, profile->frames);
    if (!profile->statistics[FIGURE_MIXER].max)
        profile->mixer_found_by = MIXER_NONE;
    for (size_t i = 0; i < profile->tracked_count; i++)
        profile->tracked[i].ran = profiler->trackers[i].most;
}

void profiler_summarise(Profiler *profiler) {
    Profile *profile = profiler->profile;
    summarise_frames(profiler);
    uint64_t *totals = run_totals(&profiler->tree);
    tally_functions(profiler, totals);
    uint32_t *index_of = list_functions(profiler);
    build_run_tree(profiler, totals, index_of);
    list_edges(profiler, totals);
    profile->worst_frame_tree = profile_frame_tree(profile, profile->statistics[FIGURE_BUSY].worst_frame);
    if (profiler->detail)
        detail_finish(profiler->detail, profiler, index_of);
    for (StackKind kind = 0; kind < STACK_KIND_COUNT; kind++)
        profile->stacks[kind] = stack_meter_read(&profiler->stack_meter, kind);
    uint16_t waitcnt = gba_peek(profiler->stack->gba, IO_WAITCNT, 2);
    profiler_plan_iwram(profiler, index_of, waitcnt);
    profiler_add_hints(profiler, index_of, waitcnt);
    free(totals);
    free(index_of);
}
