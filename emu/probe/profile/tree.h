// The calling-context tree: one node for each chain of calls that has run. Cycles are charged to nodes as
// a frame goes by, and every other figure of the profile is a sum over them.
#pragma once

#include "emu/probe/functions.h"

enum {
    TREE_ROOT = 0, // stands above the program's entry and the interrupts' root
    // Past either limit, a new chain is cut down to its last function, directly under its level's root.
    TREE_NODES_MAX = 200000,
    TREE_DEPTH_MAX = 512,
};

// A node's parent has a lower index.
typedef struct TreeNode {
    // In the frame that `stamp` names.
    uint32_t stamp;
    uint32_t cycles; // the CPU's
    uint32_t executed, stalled;
    uint32_t calls;
    uint32_t dma, spun;
    uint32_t total;
    int32_t fetch_waits; // of its function's code, with what is inlined there

    uint32_t address; // its function's
    uint32_t lowest_sp;
    uint32_t parent;
    struct InlinedCosts *inlined; // null unless calls are inlined into its function
    FunctionId function;
    FunctionId answerable; // `function` or, for a helper, the nearest caller that is none
    uint16_t depth;        // inlined calls add nothing
    bool in_interrupt;
    bool recursive;     // its function is also an ancestor's
    uint32_t holder;    // the node of the function that it is inlined into, or else its own
    uint32_t call_site; // the first that was seen

    struct {
        uint64_t calls, cycles, executed, stalled, dma, spun;
        int64_t fetch_waits;
    } run; // the sums over all frames that count
} TreeNode;

typedef struct TreeLink {
    uint32_t parent;
    uint32_t child; // TREE_ROOT in a free slot
    FunctionId function;
} TreeLink;

typedef struct Tree {
    TreeNode *nodes; // moves as it grows
    uint32_t count, room;
    uint32_t stamp;
    TreeLink *links; // open addressing
    uint32_t link_mask, link_count;
    uint32_t *active; // the nodes that have run in this frame and their ancestors, parents first
    uint32_t active_count;
} Tree;

typedef struct NewCall {
    FunctionId function;
    uint32_t address, call_site;
    bool inlined;
} NewCall;

void tree_init(Tree *tree);
void tree_free(Tree *tree);
// For when tree_child() knows of none. Recursion leads back to a node that is already there.
uint32_t tree_add_child(Tree *tree, uint32_t parent, NewCall call);
// Clears the node's figures and puts it, and its ancestors, among the active ones.
void tree_activate(Tree *tree, uint32_t index);
void tree_begin_frame(Tree *tree);

static inline TreeLink *tree_link(const Tree *tree, uint32_t parent, FunctionId function) {
    for (uint32_t slot = (parent * 0x9E3779B1u + function * 0x85EBCA6Bu) >> 12;; slot++) {
        TreeLink *link = &tree->links[slot & tree->link_mask];
        if ((link->parent == parent && link->function == function) || link->child == TREE_ROOT)
            return link;
    }
}

// TREE_ROOT if this call has not been seen.
static inline uint32_t tree_child(const Tree *tree, uint32_t parent, FunctionId function) {
    return tree_link(tree, parent, function)->child;
}

// The node, ready to be charged.
static inline TreeNode *tree_visit(Tree *tree, uint32_t index) {
    if (tree->nodes[index].stamp != tree->stamp)
        tree_activate(tree, index);
    return &tree->nodes[index];
}

// The function whose code made a call.
static inline FunctionId tree_caller(const Tree *tree, const TreeNode *node) {
    return tree->nodes[tree->nodes[node->parent].holder].function;
}

// A node's own cycles in this frame, less those in which it only polled.
static inline uint32_t tree_node_work(const TreeNode *node) {
    return node->dma + (node->cycles > node->spun ? node->cycles - node->spun : 0);
}
