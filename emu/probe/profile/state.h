// What a Profiler holds, for the files that implement it: profiler.c charges cycles as events come, frame.c
// sums each frame up, inlined.c gives inlined calls their share, and summary.c, hints.c and iwram.c complete
// the profile.
#pragma once

#include "emu/probe/profile/choice.h"
#include "emu/probe/profile/detail.h"
#include "emu/probe/profile/group.h"
#include "emu/probe/profile/profiler.h"
#include "emu/probe/profile/stack_use.h"
#include "emu/probe/profile/stretches.h"
#include "emu/probe/registers.h"

typedef struct Tracker {
    Choice choice;
    Group group;
    uint32_t most; // in any frame that counts
} Tracker;

// What is noted of a function in each frame. It is kept small, as inlining gives a frame hundreds of them.
typedef struct FunctionFrames {
    uint32_t count; // in which it ran
    uint32_t last, last_total;
    uint32_t worst, worst_total;
} FunctionFrames;

// Its figures are summed from the tree when the run is over.
typedef struct FunctionTally {
    FunctionProfile sums;
    // These three cover the code that is inlined into it too.
    int64_t fetch_waits;
    uint64_t code_cycles, code_spun;
} FunctionTally;

typedef struct FunctionState {
    bool grouped;
    Stretches *stretches; // null unless code is inlined into it
} FunctionState;

// The stopwatch's tallies for one node of a function that has inlined calls. In each tally, `holder` is that
// node, `node` is the one that gets the cycles, or TREE_ROOT until it is needed, and `entered` is where the
// nodes whose calls it counts begin in Profiler.entered.
typedef struct InlinedCosts {
    uint32_t start, size;
    const uint16_t *marks;
    const Stretches *stretches;
    uint32_t *nodes; // of each inlined call; TREE_ROOT until it has one
    StopwatchTally tallies[];
} InlinedCosts;

// A plain call that has been followed before, from an instruction in a node to an address.
enum { KNOWN_CALLS = 4096 };
typedef struct KnownCall {
    uint32_t parent, call_site, address;
    uint32_t child;
} KnownCall;

struct Profiler {
    // All cycles up to `time` have been charged; `charged` has the console's totals then, except `waited`.
    uint64_t time;
    GbaCycles charged;
    TreeNode *running;
    CallStack *stack;
    Stopwatch *stopwatch;
    bool unsettled; // DMA or a halt has come since the last jump
    Tree tree;
    uint32_t irq_node; // TREE_ROOT until there is one

    bool halted;
    bool in_dma;
    uint8_t dma_channel;    // of the latest transfer
    uint32_t dma_owner;     // the node that started it if it was immediate, or else TREE_ROOT
    uint32_t last_transfer; // its cycles in this frame
    uint32_t dma_starters[DMA_CHANNEL_COUNT]; // the node that last wrote each channel's control register
    uint64_t frame_began;
    uint32_t frame_dma, frame_halted;
    RecentFrames recent;
    uint32_t most[FIGURE_COUNT]; // in any frame that counts

    Choice *mixer_choices;
    size_t mixer_choice_count;
    Group mixer;
    uint32_t mixer_settled_from; // the frames before this were summed with other members
    Tracker *trackers;           // beside Profile.tracked
    // These three are by FunctionId, up to the last that has a node.
    FunctionState *states;
    FunctionFrames *frames;
    FunctionTally *tallies; // null until the run is over
    size_t tally_count;
    StopwatchTally **used; // see Stopwatch
    size_t used_room, stopwatch_tallies;
    uint32_t *entered; // lists of nodes, each of which ends with TREE_ROOT
    size_t entered_count;
    StackMeter stack_meter;
    Detail *detail; // may be null
    FrameFilter kept_trees;
    Profile *profile;
    KnownCall known_calls[KNOWN_CALLS];
};

// Puts a node that the tree has just gained, and its function, into their groups.
void profiler_group_node(Profiler *profiler, uint32_t index);
// Adds the frame that ends at `profiler->time` to the profile, and begins the next.
void profiler_sum_frame(Profiler *profiler);
void profiler_summarise(Profiler *profiler);
// These two take each FunctionId's index in the profile's list.
void profiler_plan_iwram(const Profiler *profiler, const uint32_t *index_of, uint16_t waitcnt);
void profiler_add_hints(const Profiler *profiler, const uint32_t *index_of, uint16_t waitcnt);

// Adds the node for a call that has not been seen. This may move the nodes.
uint32_t profiler_add_child(Profiler *profiler, uint32_t parent, NewCall call);

// inlined.c
// Gives a new node the tallies for its function's inlined calls, if it has any.
void profiler_prepare_inlined(Profiler *profiler, uint32_t index);
void profiler_free_inlined(Profiler *profiler);
uint32_t profiler_add_inlined_node(Profiler *profiler, InlinedCosts *costs, uint16_t index);
// Moves what inlined calls have cost so far to their own nodes. Its context is the Profiler.
void profiler_share_inlined(void *context);
// The running node, or that of the innermost inlined call in it that has one yet.
uint32_t profiler_running_call(const Profiler *profiler);

// This may move the nodes, as may the next.
static inline uint32_t profiler_inlined_node(Profiler *profiler, InlinedCosts *costs, uint16_t call) {
    return costs->nodes[call] ? costs->nodes[call] : profiler_add_inlined_node(profiler, costs, call);
}

// The node of the inlined call at an address in a node's function, or else that node.
static inline uint32_t profiler_node_at(Profiler *profiler, uint32_t index, uint32_t address) {
    InlinedCosts *costs = profiler->tree.nodes[index].inlined;
    return costs ? profiler_inlined_node(profiler, costs,
                                         stretches_owner(costs->stretches, address - costs->start))
                 : index;
}

static inline bool runs_with_waits(uint32_t address) {
    return (address >= GBA_ROM && address < GBA_SAVE) || (address >= GBA_EWRAM && address < GBA_IWRAM);
}

// Faster polling gains nothing, so its share is left out.
static inline double tally_useful_fetch_waits(const FunctionTally *tally) {
    return tally->code_cycles
               ? (double)tally->fetch_waits * (1 - (double)tally->code_spun / (double)tally->code_cycles)
               : 0;
}

// The wait states that WAITCNT sets for the cartridge at 0x08000000.
typedef struct RomWaits {
    unsigned first, second;
    bool prefetch;
} RomWaits;

RomWaits rom_waits(uint16_t waitcnt);
