// The one rule of blame for lateness: compare with a usual frame, and name what grew or was left out.
//
// Each call's usual cost is its median over the last few usual frames. What it took beyond that is its
// growth, which adds up the call tree. The culprit is the deepest call that still holds half of all growth,
// so work that is spread over many small functions is blamed on the one that asked for it.
#include "base/memory.h"
#include "emu/probe/verdict/reporter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Growth of less than a scanline is noise.
enum { LEAST_GROWTH = GBA_LINE_CYCLES };
// A frame with this many interrupts has a raster effect, whose handler is paid for on every line.
enum { RASTER_INTERRUPTS = GBA_VISIBLE_LINES / 2 };
// In an interrupt, the depth of the function that the program's dispatcher calls.
enum { CALLBACK_DEPTH = 3 };

typedef struct Tally {
    uint32_t samples[USUAL_FRAMES]; // its own work in each usual frame
    uint32_t median;                // of those
    uint32_t usual_runs;            // the usual frames in which it ran
    uint32_t runs;                  // the compared frames in which it ran
    uint32_t cycles, usual, grown;  // its own, and then with its callees'
    uint32_t own_growth;
    uint32_t heir; // the callee that grew most
    uint32_t node;
} Tally;

// The frames since some time beside the usual ones before it.
typedef struct Comparison {
    const Reporter *reporter;
    const Tree *tree;
    const FrameCosts *frames[RECENT_FRAMES + 1], *usual[USUAL_FRAMES];
    size_t frame_count, usual_count;
    bool raster_effect; // it holds a third of all growth, and so is blamed before the program that it slowed
    // A tree may have far more nodes than run in a few frames, so only those have a tally, parents first. The
    // first tally stays empty, and stands for the rest.
    Tally *tallies;
    uint32_t tally_count;
    uint32_t *places; // by node, in `tallies`
    Tally channels[DMA_CHANNEL_COUNT];
} Comparison;

static Tally *tally_of(const Comparison *comparison, uint32_t node) {
    return &comparison->tallies[comparison->places[node]];
}

static Tally *open_tally(Comparison *comparison, uint32_t node) {
    if (!comparison->places[node]) {
        comparison->places[node] = comparison->tally_count;
        comparison->tallies[comparison->tally_count++] = (Tally){.node = node};
    }
    return tally_of(comparison, node);
}

static void free_comparison(Comparison *comparison) {
    free(comparison->tallies);
    free(comparison->places);
}

static uint32_t usual_work(const Comparison *comparison, const Tally *tally) {
    size_t count = comparison->usual_count;
    for (size_t i = 0; tally->usual_runs && i < count; i++) {
        size_t below = 0, equal = 0;
        for (size_t j = 0; j < count; j++) {
            below += tally->samples[j] < tally->samples[i];
            equal += tally->samples[j] == tally->samples[i];
        }
        if (below <= count / 2 && count / 2 < below + equal)
            return tally->samples[i];
    }
    return 0;
}

static void add_sample(Tally *tally, size_t index, uint32_t work) {
    tally->samples[index] = work;
    tally->usual_runs++;
}

static void add_work(const Comparison *comparison, Tally *tally, uint32_t work) {
    if (!tally->runs++)
        tally->median = usual_work(comparison, tally);
    uint32_t usual = tally->median;
    tally->cycles += work;
    tally->usual += usual;
    tally->own_growth = tally->grown += work > usual ? work - usual : 0;
}

static void add_usual_frames(Comparison *comparison) {
    for (size_t i = 0; i < comparison->usual_count; i++) {
        const FrameCosts *frame = comparison->usual[i];
        for (const CallCost *call = frame->calls; call < frame->calls + frame->count; call++)
            add_sample(open_tally(comparison, call->node), i, call->work);
        for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++)
            add_sample(&comparison->channels[channel], i, frame->triggered_dma[channel]);
    }
}

static void add_frames(Comparison *comparison) {
    for (size_t i = 0; i < comparison->frame_count; i++) {
        const FrameCosts *frame = comparison->frames[i];
        comparison->raster_effect |= frame->interrupts >= RASTER_INTERRUPTS;
        for (const CallCost *call = frame->calls; call < frame->calls + frame->count; call++)
            add_work(comparison, open_tally(comparison, call->node), call->work);
        for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++)
            add_work(comparison, &comparison->channels[channel], frame->triggered_dma[channel]);
    }
}

// Of callees that grew alike, the one that was first seen in the run is the heir.
static void add_up_callees(Comparison *comparison) {
    Tally *root = tally_of(comparison, TREE_ROOT);
    for (const Tally *tally = comparison->tallies + comparison->tally_count; --tally > root;) {
        if (!tally->runs)
            continue;
        Tally *parent = tally_of(comparison, comparison->tree->nodes[tally->node].parent);
        parent->cycles += tally->cycles;
        parent->usual += tally->usual;
        parent->grown += tally->grown;
        uint32_t most = tally_of(comparison, parent->heir)->grown;
        if (parent->heir == TREE_ROOT || tally->grown > most ||
            (tally->grown == most && tally->node < parent->heir))
            parent->heir = tally->node;
    }
    uint32_t interrupts = tree_child(comparison->tree, TREE_ROOT, FUNCTION_IRQ);
    comparison->raster_effect &= 3 * (uint64_t)tally_of(comparison, interrupts)->grown > root->grown;
    if (comparison->raster_effect)
        root->heir = interrupts;
}

static Comparison compare(const Reporter *reporter, uint64_t from, bool with_usual) {
    RecentFrames *recent = reporter->config.recent;
    Comparison comparison = {.reporter = reporter, .tree = recent->tree};
    comparison.frames[comparison.frame_count++] = recent_present(recent);
    for (size_t i = 0; i < RECENT_FRAMES && recent->frames[i].end > from; i++)
        comparison.frames[comparison.frame_count++] = &recent->frames[i];
    uint64_t before = comparison.frames[comparison.frame_count - 1]->end - 1;
    comparison.usual_count = with_usual ? recent_usual_frames(recent, before, comparison.usual) : 0;
    size_t room = 2;
    for (size_t i = 0; i < comparison.frame_count; i++)
        room += comparison.frames[i]->count;
    for (size_t i = 0; i < comparison.usual_count; i++)
        room += comparison.usual[i]->count;
    comparison.places = memory_allocate(recent->tree->count, sizeof *comparison.places);
    comparison.tallies = memory_resize(NULL, room, sizeof(Tally));
    comparison.tallies[comparison.tally_count++] = (Tally){0};
    open_tally(&comparison, TREE_ROOT);
    add_usual_frames(&comparison);
    add_frames(&comparison);
    add_up_callees(&comparison);
    return comparison;
}

// Blames a node, or the caller that answers for it, and gives the one that it chose.
static uint32_t blame_node(const Comparison *comparison, Blame *blame, uint32_t index, uint32_t address) {
    const TreeNode *nodes = comparison->tree->nodes;
    CallPath *path = &blame->path;
    path->depth = 0;
    for (uint32_t i = index; i != TREE_ROOT && path->depth < FINDING_STACK_DEPTH; i = nodes[i].parent) {
        path->functions[path->depth] = nodes[i].function;
        path->addresses[path->depth++] = address;
        address = nodes[i].call_site;
    }
    blame->master = GBA_MASTER_CPU;
    blame->function = call_path_culprit(comparison->reporter, path);
    while (nodes[index].function != blame->function)
        index = nodes[index].parent;
    return index;
}

static bool is_callback(const Comparison *comparison, uint32_t index) {
    const TreeNode *node = &comparison->tree->nodes[index];
    return node->depth >= CALLBACK_DEPTH &&
           roles_get(comparison->reporter->roles, node->function) == ROLE_ORDINARY;
}

// `main` and the way into an interrupt are passed through, unless they grew more than any of their callees.
static uint32_t find_culprit(const Comparison *comparison) {
    uint32_t index = TREE_ROOT, whole = 0;
    for (uint32_t heir; (heir = tally_of(comparison, index)->heir) != TREE_ROOT; index = heir) {
        if (comparison->raster_effect && is_callback(comparison, index))
            break;
        uint32_t grown = tally_of(comparison, heir)->grown;
        bool passed_through =
            index == TREE_ROOT ||
            (roles_get(comparison->reporter->roles, comparison->tree->nodes[index].function) == ROLE_TOP &&
             grown > tally_of(comparison, index)->own_growth);
        if (passed_through)
            whole = grown;
        else if (grown <= whole / 2)
            break;
    }
    return index;
}

static Growth blame_compared(Comparison *comparison, Blame *blame) {
    const Tally *root = tally_of(comparison, TREE_ROOT), *culprit = tally_of(comparison, root->heir);
    uint32_t grown = root->grown;
    for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++) {
        grown += comparison->channels[channel].grown;
        culprit =
            comparison->channels[channel].grown > culprit->grown ? &comparison->channels[channel] : culprit;
    }
    if (culprit == root) {
        blame_running(comparison->reporter, blame);
    } else if (culprit != tally_of(comparison, root->heir)) {
        blame_channel(comparison->reporter, blame, culprit - comparison->channels);
    } else {
        uint32_t index = find_culprit(comparison);
        culprit = tally_of(comparison,
                           blame_node(comparison, blame, index, comparison->tree->nodes[index].address));
    }
    Growth growth = {culprit->cycles, culprit->usual, grown};
    free_comparison(comparison);
    return growth;
}

Growth blame_growth(const Reporter *reporter, Blame *blame, uint64_t from) {
    Comparison comparison = compare(reporter, from, true);
    Growth growth = blame_compared(&comparison, blame);
    if (!comparison.usual_count)
        growth.usual = growth.cycles;
    if (growth.grown >= LEAST_GROWTH)
        return growth;
    comparison = compare(reporter, from, false);
    uint32_t cycles = blame_compared(&comparison, blame).cycles;
    return (Growth){cycles, cycles, growth.grown};
}

void blame_describe_growth(char clause[CLAUSE_SIZE], const Reporter *reporter, const Blame *blame,
                           Growth growth) {
    const char *name = blame_name(reporter, blame);
    if (growth.usual < growth.cycles)
        snprintf(clause, CLAUSE_SIZE, "%.128s took %u cycles, against %u in a usual frame", name,
                 growth.cycles, growth.usual);
    else
        snprintf(clause, CLAUSE_SIZE, "%.128s took the most time, %u cycles", name, growth.cycles);
}

static bool ran_in(const FrameCosts *frame, uint32_t node) {
    for (const CallCost *call = frame->calls; call < frame->calls + frame->count; call++)
        if (call->node == node)
            return true;
    return false;
}

// The outermost call on the way to `index` that a frame lacks though its caller ran, or TREE_ROOT.
static uint32_t find_missing_call(const Tree *tree, const FrameCosts *frame, uint32_t index) {
    if (ran_in(frame, index))
        return TREE_ROOT;
    while (index != TREE_ROOT && !ran_in(frame, tree->nodes[index].parent))
        index = tree->nodes[index].parent;
    return index;
}

// Whole frames are searched first, since the one under way may yet make the call.
bool blame_skipped_call(const Reporter *reporter, Blame *blame, FunctionId function, uint64_t from) {
    Comparison comparison = compare(reporter, from, true);
    const Tree *tree = comparison.tree;
    uint32_t missing = TREE_ROOT;
    for (uint32_t index = 1; index < tree->count && missing == TREE_ROOT; index++) {
        bool usually_runs = 2 * tally_of(&comparison, index)->usual_runs > comparison.usual_count;
        if (tree->nodes[index].function == function && usually_runs)
            for (size_t i = comparison.frame_count; i-- && missing == TREE_ROOT;)
                missing = find_missing_call(tree, comparison.frames[i], index);
    }
    if (missing != TREE_ROOT)
        blame_node(&comparison, blame, tree->nodes[missing].parent, tree->nodes[missing].call_site);
    free_comparison(&comparison);
    return missing != TREE_ROOT;
}
