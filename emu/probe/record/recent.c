#include "emu/probe/record/recent.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void recent_free(RecentFrames *recent) {
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        free(recent->frames[i].calls);
    for (size_t i = 0; i < USUAL_FRAMES; i++)
        free(recent->usual[i].calls);
    free(recent->present.calls);
}

static const FrameCosts *read_tree(RecentFrames *recent) {
    const Tree *tree = recent->tree;
    FrameCosts *frame = &recent->present;
    if (frame->room < tree->active_count) {
        frame->room = 2 * tree->active_count;
        frame->calls = memory_resize(frame->calls, frame->room, sizeof *frame->calls);
    }
    frame->count = tree->active_count;
    for (uint32_t i = 0; i < tree->active_count; i++)
        frame->calls[i] = (CallCost){tree->active[i], tree_node_work(&tree->nodes[tree->active[i]])};
    memcpy(frame->triggered_dma, recent->triggered_dma, sizeof frame->triggered_dma);
    const TreeNode *irq = &tree->nodes[tree_child(tree, TREE_ROOT, FUNCTION_IRQ)];
    frame->interrupts = irq->stamp == tree->stamp ? irq->calls : 0;
    frame->unusual = recent->unusual;
    frame->end = GBA_NEVER;
    return frame;
}

const FrameCosts *recent_present(RecentFrames *recent) {
    recent->update_tree(recent->profiler);
    return read_tree(recent);
}

// Puts a frame at the front of a list, and gives the one that falls off its end.
static FrameCosts push(FrameCosts *list, size_t count, FrameCosts frame) {
    FrameCosts oldest = list[count - 1];
    memmove(list + 1, list, (count - 1) * sizeof *list);
    list[0] = frame;
    return oldest;
}

void recent_end_frame(RecentFrames *recent, uint64_t time) {
    read_tree(recent);
    recent->present.end = time;
    FrameCosts old = push(recent->frames, RECENT_FRAMES, recent->present);
    recent->present = old.end && !old.unusual ? push(recent->usual, USUAL_FRAMES, old) : old;
    recent->unusual = false;
    memset(recent->triggered_dma, 0, sizeof recent->triggered_dma);
}

void recent_note_lag(RecentFrames *recent) {
    recent->frames[0].unusual = recent->unusual = true;
}

void recent_note_overwork(RecentFrames *recent, uint64_t time) {
    if (time < recent->frames[0].end)
        recent->frames[0].unusual = true;
    else
        recent->unusual = true;
}

void recent_note_start_up(RecentFrames *recent) {
    for (size_t i = 0; i < RECENT_FRAMES; i++)
        recent->frames[i].unusual = true;
    for (size_t i = 0; i < USUAL_FRAMES; i++)
        recent->usual[i].unusual = true;
}

size_t recent_usual_frames(const RecentFrames *recent, uint64_t time, const FrameCosts *list[USUAL_FRAMES]) {
    size_t count = 0;
    for (size_t i = 0; i < RECENT_FRAMES + USUAL_FRAMES && count < USUAL_FRAMES; i++) {
        const FrameCosts *frame = i < RECENT_FRAMES ? &recent->frames[i] : &recent->usual[i - RECENT_FRAMES];
        if (frame->end && frame->end <= time && !frame->unusual)
            list[count++] = frame;
    }
    return count;
}
