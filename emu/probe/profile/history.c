#include "emu/probe/profile/history.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { NODE_MAX_BYTES = 3 * sizeof(uint32_t), LENGTH_BITS = 2 };

// A number of up to 30 bits takes one, two or four bytes, and the lowest two bits say how many. Four are
// always written and read, so that no branch depends on whether it is one or two.
static uint8_t *put_number(uint8_t *out, uint32_t number) {
    uint32_t packed = number << LENGTH_BITS;
    size_t extra_bytes = packed > 0xFFFF ? 3 : packed > 0xFF;
    packed |= extra_bytes;
    memcpy(out, &packed, sizeof packed);
    return out + 1 + extra_bytes;
}

static uint32_t take_number(HistoryReader *reader) {
    uint32_t packed;
    memcpy(&packed, reader->next, sizeof packed);
    unsigned extra_bytes = packed % (1 << LENGTH_BITS);
    reader->next += 1 + extra_bytes;
    return (packed & UINT32_MAX >> 8 * (3 - extra_bytes)) >> LENGTH_BITS;
}

// Nodes mostly run in the order in which they were made, so each is stored as a step from the one before,
// with the sign in the lowest bit.
static uint32_t step_between(uint32_t from, uint32_t to) {
    return 2 * (to - from) ^ -(uint32_t)(to < from);
}

static uint32_t after_step(uint32_t from, uint32_t step) {
    return from + (step / 2 ^ -(step % 2));
}

static void pack_frame(CallHistory *history, const Tree *tree) {
    size_t needed = history->size + (size_t)tree->active_count * NODE_MAX_BYTES + sizeof(uint32_t);
    if (needed > history->capacity) {
        history->capacity = needed + needed / 2;
        history->bytes = memory_resize(history->bytes, history->capacity, 1);
    }
    uint8_t *out = history->bytes + history->size;
    const TreeNode *nodes = tree->nodes;
    uint32_t last = TREE_ROOT;
    for (const uint32_t *index = tree->active, *end = index + tree->active_count; index < end; index++) {
        const TreeNode *node = &nodes[*index];
        out = put_number(out, step_between(last, *index));
        last = *index;
        out = put_number(out, node->calls);
        out = put_number(out, node->cycles + node->dma);
    }
    history->size = out - history->bytes;
}

void history_add_frame(CallHistory *history, const Tree *tree, bool sets_record) {
    if (history->size < (size_t)HISTORY_BYTES + (sets_record ? HISTORY_RESERVE_BYTES : 0))
        pack_frame(history, tree);
    *ARRAY_APPEND(history->ends, history->frames) = history->size;
}

HistoryReader history_frame(const CallHistory *history, uint32_t frame) {
    return (HistoryReader){history->bytes + (frame ? history->ends[frame - 1] : 0),
                           history->bytes + history->ends[frame], TREE_ROOT};
}

bool history_next(HistoryReader *reader, NodeCost *cost) {
    if (reader->next == reader->end)
        return false;
    cost->node = reader->last = after_step(reader->last, take_number(reader));
    cost->calls = take_number(reader);
    cost->self = take_number(reader);
    return true;
}

void call_history_destroy(CallHistory *history) {
    if (!history)
        return;
    free(history->bytes);
    free(history->ends);
    free(history->names);
    free(history);
}

// Item 0 is the tree's root.
typedef struct Item {
    CallTreeNode node;
    uint32_t parent;
    uint32_t size; // of its subtree
    uint32_t next; // where its next callee goes in the finished tree
} Item;

typedef struct ItemOrder {
    const Item *item;
} ItemOrder;

static Item *gather_items(const CallHistory *history, const NodeCost *costs, size_t count) {
    Item *items = memory_allocate(count + 1, sizeof *items);
    uint32_t *item_of = memory_allocate(history->node_count, sizeof *item_of);
    for (size_t i = 0; i < count; i++) {
        NodeName name = history->names[costs[i].node];
        uint32_t parent = item_of[name.parent];
        items[i + 1] = (Item){.node = {.function = name.function,
                                       .depth = parent ? items[parent].node.depth + 1 : 0,
                                       .calls = costs[i].calls,
                                       .self = costs[i].self,
                                       .total = costs[i].self},
                              .parent = parent,
                              .size = 1};
        item_of[costs[i].node] = i + 1;
    }
    free(item_of);
    for (size_t i = count; i > 0; i--) {
        items[items[i].parent].node.total += items[i].node.total;
        items[items[i].parent].size += items[i].size;
    }
    return items;
}

static int compare_items(const void *left, const void *right) {
    const Item *a = ((const ItemOrder *)left)->item, *b = ((const ItemOrder *)right)->item;
    if (a->parent != b->parent)
        return COMPARE(a->parent, b->parent);
    return a->node.total != b->node.total ? COMPARE(b->node.total, a->node.total) : COMPARE(a, b);
}

CallTree history_call_tree(const CallHistory *history, const NodeCost *costs, size_t count) {
    Item *items = gather_items(history, costs, count);
    ItemOrder *order = memory_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i].item = &items[i + 1];
    array_sort(order, count, sizeof *order, compare_items);
    CallTree tree = {memory_allocate(count, sizeof(CallTreeNode)), count};
    for (size_t i = 0; i < count; i++) {
        Item *item = &items[order[i].item - items], *parent = &items[item->parent];
        tree.nodes[parent->next] = item->node;
        item->next = parent->next + 1;
        parent->next += item->size;
    }
    free(order);
    free(items);
    return tree;
}
