#include "emu/probe/profile/group.h"

#include "base/memory.h"

#include <stdlib.h>

void group_clear(Group *group) {
    free(group->members);
    free(group->nodes);
    *group = (Group){0};
}

static bool counts_call(const Group *group, FunctionId function, FunctionId caller) {
    for (size_t i = 0; i < group->member_count; i++) {
        GroupMember member = group->members[i];
        if (member.function == function && (member.caller == FUNCTION_NONE || member.caller == caller))
            return true;
    }
    return false;
}

bool group_add(Group *group, GroupMember member) {
    if (counts_call(group, member.function, member.caller))
        return false;
    *ARRAY_APPEND(group->members, group->member_count) = member;
    return true;
}

bool group_has_function(const Group *group, FunctionId function) {
    for (size_t i = 0; i < group->member_count; i++)
        if (group->members[i].function == function)
            return true;
    return false;
}

static bool counts_node(const Group *group, const Tree *tree, uint32_t index) {
    const TreeNode *node = &tree->nodes[index];
    return counts_call(group, node->function, tree_caller(tree, node));
}

bool group_covers(const Group *group, const Tree *tree, uint32_t index) {
    for (; index != TREE_ROOT; index = tree->nodes[index].parent)
        if (counts_node(group, tree, index))
            return true;
    return false;
}

void group_offer_node(Group *group, const Tree *tree, uint32_t index) {
    if (counts_node(group, tree, index) && !group_covers(group, tree, tree->nodes[index].parent))
        *ARRAY_APPEND(group->nodes, group->node_count) = index;
}

void group_find_nodes(Group *group, const Tree *tree) {
    group->node_count = 0;
    for (uint32_t index = TREE_ROOT + 1; index < tree->count; index++)
        group_offer_node(group, tree, index);
}

uint32_t group_frame_cycles(const Group *group, const Tree *tree) {
    uint32_t cycles = 0;
    for (size_t i = 0; i < group->node_count; i++) {
        const TreeNode *node = &tree->nodes[group->nodes[i]];
        cycles += node->stamp == tree->stamp ? node->total : 0;
    }
    return cycles;
}

void group_recount(const Group *group, const Tree *tree, const CallHistory *history, uint32_t *per_frame,
                   uint32_t frames) {
    bool *inside = memory_allocate(tree->count, sizeof *inside);
    for (size_t i = 0; i < group->node_count; i++)
        inside[group->nodes[i]] = true;
    for (uint32_t index = TREE_ROOT + 1; index < tree->count; index++)
        inside[index] |= inside[tree->nodes[index].parent];
    for (uint32_t frame = 0; frame < frames; frame++) {
        HistoryReader reader = history_frame(history, frame);
        if (reader.next != reader.end)
            per_frame[frame] = 0;
        for (NodeCost cost; history_next(&reader, &cost);)
            per_frame[frame] += inside[cost.node] ? cost.self : 0;
    }
    free(inside);
}
