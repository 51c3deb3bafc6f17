// What each call cost in the last few frames, and in the last few usual ones, for blame to compare.
// A frame is usual unless the game lagged in it, tore it through extra work, or was still starting up.
#pragma once

#include "emu/probe/profile/tree.h"
#include "emu/probe/registers.h"

enum { RECENT_FRAMES = 4, USUAL_FRAMES = 5 };

typedef struct CallCost {
    uint32_t node; // of the calling-context tree
    uint32_t work; // its own cycles, less those in which it only polled
} CallCost;

typedef struct FrameCosts {
    uint64_t end; // 0 if there is no such frame yet
    bool unusual;
    CallCost *calls; // every node that ran, parents first
    uint32_t count, room;
    uint32_t interrupts;
    uint32_t triggered_dma[DMA_CHANNEL_COUNT]; // cycles of transfers that no call waited for
} FrameCosts;

typedef struct RecentFrames {
    const Tree *tree;                    // has the frame that is under way
    void (*update_tree)(void *profiler); // gives its inlined calls their share, which may add nodes
    void *profiler;
    uint32_t triggered_dma[DMA_CHANNEL_COUNT]; // of that frame
    bool unusual;                              // that frame is
    FrameCosts frames[RECENT_FRAMES];          // the latest first
    FrameCosts usual[USUAL_FRAMES];            // the latest first; all older than `frames`
    FrameCosts present;
} RecentFrames;

void recent_free(RecentFrames *recent);
// Takes in the frame that the tree holds.
void recent_end_frame(RecentFrames *recent, uint64_t time);
// The frame that is under way, so far. This may add nodes to the tree.
const FrameCosts *recent_present(RecentFrames *recent);
// The frame that has just ended overran into this one, so neither is usual.
void recent_note_lag(RecentFrames *recent);
// Extra work made something late in the frame that holds `time`, which is the last or the one under way.
void recent_note_overwork(RecentFrames *recent, uint64_t time);
// The program has only now reached its frame loop, so none of the frames so far is usual.
void recent_note_start_up(RecentFrames *recent);
// Lists the latest usual frames that ended by `time`, and gives their number.
size_t recent_usual_frames(const RecentFrames *recent, uint64_t time, const FrameCosts *list[USUAL_FRAMES]);
