// When each call, interrupt, DMA transfer and halt began and ended, for a chosen range of frames.
#pragma once

#include "emu/probe/call_stack.h"
#include "emu/probe/profile.h"
#include "emu/probe/record/bus_log.h"

// When there are more, the shortest are left out.
enum { TIMELINE_MAX_SLICES = 1 << 18 };

typedef enum SliceKind { SLICE_CALL, SLICE_DMA, SLICE_HALT } SliceKind;

typedef struct Slice {
    uint64_t start, end;
    const char *name; // a function, "DMA0" to "DMA3", or "halt"
    uint16_t depth;   // of a call: its index in the call stack. Calls nest, interrupts included.
    uint16_t sources; // of an interrupt's outermost call: the IF bits that it served
    uint8_t level;    // of a call: how many interrupts were open
    uint8_t kind;     // a SliceKind
} Slice;

typedef struct Timeline {
    Slice *slices; // by start, outer ones first
    size_t count;
    uint64_t shortest; // slices of fewer cycles were left out
} Timeline;

typedef struct TimelineRecorder TimelineRecorder;

// Attaches itself, after whatever keeps `stack` and `bus` up to date, and fills a zeroed `timeline`.
TimelineRecorder *timeline_record(const CallStack *stack, const BusLog *bus, FrameRange frames,
                                  Timeline *timeline);
// Completes the timeline, detaches and frees.
void timeline_finish(TimelineRecorder *recorder);
void timeline_free(Timeline *timeline);
