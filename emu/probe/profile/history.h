// What each node of the calling-context tree cost in each frame, packed into a few bytes a node. It gives
// any frame's call tree, and the mixer's cycles in the frames before the mixer was recognised.
#pragma once

#include "emu/probe/profile.h"
#include "emu/probe/profile/tree.h"

enum {
    HISTORY_BYTES = 48 << 20,         // from here on, only frames that set a record are kept
    HISTORY_RESERVE_BYTES = 16 << 20, // and from this much further, none
};

typedef struct NodeCost {
    uint32_t node;
    uint64_t calls, self;
} NodeCost;

// A node of the tree as the finished profile knows it.
typedef struct NodeName {
    uint32_t parent;
    uint32_t function; // an index into Profile.functions
} NodeName;

typedef struct CallHistory {
    uint8_t *bytes;
    size_t size, capacity;
    uint32_t *ends; // of each frame's bytes
    uint32_t frames;
    NodeName *names; // null until the profile is finished
    uint32_t node_count;
} CallHistory;

typedef struct HistoryReader {
    const uint8_t *next, *end;
    uint32_t last; // the node that was read before
} HistoryReader;

// Adds the frame that the tree holds.
void history_add_frame(CallHistory *history, const Tree *tree, bool sets_record);
// A frame that was not kept has no nodes; any other has all the ancestors of its nodes.
HistoryReader history_frame(const CallHistory *history, uint32_t frame);
bool history_next(HistoryReader *reader, NodeCost *cost);
void call_history_destroy(CallHistory *history);

// The call tree of nodes that come after their parents.
CallTree history_call_tree(const CallHistory *history, const NodeCost *costs, size_t count);
