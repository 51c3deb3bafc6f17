#include "emu/probe/profile/tree.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_LINK_SLOTS = 1024,
    FIRST_ROOM = 1 << 15, // nodes; it costs nothing until it is used, while moving them does
    // Up to this depth, functions that call each other get a node for each turn.
    MUTUAL_RECURSION_DEPTH = 24,
};

static TreeNode *append_node(Tree *tree) {
    if (tree->count == tree->room) {
        tree->room = MAX(2 * tree->room, (uint32_t)FIRST_ROOM);
        tree->nodes = memory_resize(tree->nodes, tree->room, sizeof *tree->nodes);
        tree->active = memory_resize(tree->active, tree->room, sizeof *tree->active);
    }
    return &tree->nodes[tree->count++];
}

void tree_init(Tree *tree) {
    *tree = (Tree){.links = memory_allocate(FIRST_LINK_SLOTS, sizeof(TreeLink)),
                   .link_mask = FIRST_LINK_SLOTS - 1};
    *append_node(tree) = (TreeNode){.function = FUNCTION_NONE};
    tree_begin_frame(tree);
}

void tree_free(Tree *tree) {
    free(tree->nodes);
    free(tree->links);
    free(tree->active);
}

static void double_links(Tree *tree) {
    TreeLink *old = tree->links;
    uint32_t slots = tree->link_mask + 1;
    tree->links = memory_allocate(2 * slots, sizeof(TreeLink));
    tree->link_mask = 2 * slots - 1;
    for (uint32_t i = 0; i < slots; i++)
        if (old[i].child != TREE_ROOT)
            *tree_link(tree, old[i].parent, old[i].function) = old[i];
    free(old);
}

static uint32_t add_link(Tree *tree, uint32_t parent, FunctionId function, uint32_t child) {
    if (++tree->link_count > tree->link_mask / 2)
        double_links(tree);
    *tree_link(tree, parent, function) = (TreeLink){parent, child, function};
    return child;
}

// The nearest of a node and its ancestors that runs `function`, or TREE_ROOT.
static uint32_t find_above(const Tree *tree, uint32_t index, FunctionId function) {
    while (index != TREE_ROOT && tree->nodes[index].function != function)
        index = tree->nodes[index].parent;
    return index;
}

static uint32_t outermost_of(const Tree *tree, uint32_t index) {
    while (tree->nodes[index].depth > 1)
        index = tree->nodes[index].parent;
    return index;
}

uint32_t tree_add_child(Tree *tree, uint32_t parent, NewCall call) {
    FunctionId function = call.function;
    TreeNode above = tree->nodes[parent];
    uint32_t same = find_above(tree, parent, function);
    bool full = tree->link_count >= TREE_NODES_MAX;
    if (same != TREE_ROOT && (same == parent || above.depth >= MUTUAL_RECURSION_DEPTH || full))
        return full ? same : add_link(tree, parent, function, same);
    if ((full || above.depth >= TREE_DEPTH_MAX) && above.depth > 1) {
        uint32_t root = outermost_of(tree, parent), known = tree_child(tree, root, function);
        return known != TREE_ROOT
                   ? known
                   : tree_add_child(tree, root, (NewCall){function, call.address, 0, call.inlined});
    }
    uint32_t index = tree->count;
    *append_node(tree) = (TreeNode){.holder = call.inlined ? above.holder : index,
                                    .address = call.address,
                                    .lowest_sp = UINT32_MAX,
                                    .parent = parent,
                                    .call_site = call.call_site,
                                    .function = function,
                                    .depth = above.depth + !call.inlined,
                                    .in_interrupt = above.in_interrupt || function == FUNCTION_IRQ,
                                    .recursive = same != TREE_ROOT};
    return add_link(tree, parent, function, index);
}

// Inlined into itself, it would save every register for the sake of a rare case.
__attribute__((noinline)) void tree_activate(Tree *tree, uint32_t index) {
    TreeNode *node = &tree->nodes[index];
    tree_visit(tree, node->parent);
    memset(node, 0, offsetof(TreeNode, address));
    node->stamp = tree->stamp;
    tree->active[tree->active_count++] = index;
}

void tree_begin_frame(Tree *tree) {
    tree->active_count = 0;
    tree->nodes[TREE_ROOT].stamp = ++tree->stamp;
    tree->nodes[TREE_ROOT].total = 0;
}
