// What a Profiler holds, for the files that implement it: profiler.c charges cycles as events come, frame.c
// sums each frame up, and summary.c and hints.c complete the profile.
#pragma once

#include "emu/probe/profile/choice.h"
#include "emu/probe/profile/detail.h"
#include "emu/probe/profile/group.h"
#include "emu/probe/profile/profiler.h"
#include "emu/probe/profile/stack_use.h"
#include "emu/probe/registers.h"

typedef struct Tracker {
    Choice choice;
    Group group;
    uint32_t most; // in any frame that counts
} Tracker;

typedef struct FunctionTally {
    FunctionProfile sums;
    uint32_t frame; // the last in which it ran
    uint32_t frame_total;
    bool grouped;
} FunctionTally;

// A plain call that has been followed before, from a node to an address.
enum { KNOWN_CALLS = 2048 };
typedef struct KnownCall {
    uint32_t parent, address;
    uint32_t child;
} KnownCall;

struct Profiler {
    // All cycles up to `time` have been charged; `charged` has the console's totals then, except `waited`.
    uint64_t time;
    GbaCycles charged;
    TreeNode *running;
    CallStack *stack;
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
    FunctionTally *tallies;      // by FunctionId, up to the last that has a node
    size_t tally_count;
    StackMeter stack_meter;
    Detail *detail; // may be null
    Profile *profile;
    KnownCall known_calls[KNOWN_CALLS];
};

// Puts a node that the tree has just gained, and its function, into their groups.
void profiler_group_node(Profiler *profiler, uint32_t index);
// Adds the frame that ends at `profiler->time` to the profile, and begins the next.
void profiler_sum_frame(Profiler *profiler);
void profiler_summarise(Profiler *profiler);
void profile_add_hints(Profile *profile, uint16_t waitcnt);
