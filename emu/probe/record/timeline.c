#include "emu/probe/record/timeline.h"

#include "base/memory.h"
#include "emu/probe/registers.h"

#include <stdlib.h>

// A call that has begun, and what tells its frame from a later one in the same place.
typedef struct OpenCall {
    Slice slice;
    uint64_t entered;
    FunctionId function;
} OpenCall;

struct TimelineRecorder {
    const CallStack *stack;
    const BusLog *bus;
    BusListener listener;
    Timeline *timeline;
    uint64_t from, until;
    Slice dma, halt; // open if they have a name
    uint32_t depth;
    OpenCall calls[CALL_STACK_DEPTH];
};

static void drop_shortest(Timeline *timeline) {
    timeline->shortest += timeline->shortest / 2 + 8;
    size_t kept = 0;
    for (size_t i = 0; i < timeline->count; i++)
        if (timeline->slices[i].end - timeline->slices[i].start >= timeline->shortest)
            timeline->slices[kept++] = timeline->slices[i];
    timeline->count = kept;
}

static void close_slice(TimelineRecorder *recorder, Slice *open, uint64_t time) {
    Timeline *timeline = recorder->timeline;
    Slice slice = *open;
    open->name = NULL;
    slice.start = slice.start > recorder->from ? slice.start : recorder->from;
    slice.end = time < recorder->until ? time : recorder->until;
    if (!slice.name || slice.end <= slice.start)
        return;
    while (timeline->count == TIMELINE_MAX_SLICES)
        drop_shortest(timeline);
    if (slice.end - slice.start >= timeline->shortest)
        timeline->slices[timeline->count++] = slice;
}

static bool is_still_open(const TimelineRecorder *recorder, uint32_t index) {
    const CallFrame *frame = &recorder->stack->frames[index];
    return index < recorder->stack->depth && frame->entered == recorder->calls[index].entered &&
           frame->function == recorder->calls[index].function;
}

static void follow_stack(TimelineRecorder *recorder, uint64_t time) {
    const CallStack *stack = recorder->stack;
    while (recorder->depth && !is_still_open(recorder, recorder->depth - 1))
        close_slice(recorder, &recorder->calls[--recorder->depth].slice, time);
    for (; recorder->depth < stack->depth; recorder->depth++) {
        const CallFrame *frame = &stack->frames[recorder->depth];
        recorder->calls[recorder->depth] = (OpenCall){
            .slice = {.start =
                          frame->kind == CALL_ROOT && frame->level ? stack->levels[frame->level].began : time,
                      .name = call_stack_function(stack, frame)->name,
                      .depth = recorder->depth,
                      .level = frame->level,
                      .kind = SLICE_CALL},
            .entered = frame->entered,
            .function = frame->function};
    }
    const CallLevel *level = &stack->levels[stack->level];
    if (stack->level)
        recorder->calls[level->base].slice.sources = call_level_sources(level);
}

// Unless the wanted slice is already open, ends the open one and begins it. One without a name stays closed.
static void follow_track(TimelineRecorder *recorder, Slice *open, Slice wanted, uint64_t time) {
    if (open->name == wanted.name && open->start >= wanted.start)
        return;
    close_slice(recorder, open, time);
    *open = wanted;
    open->start = time;
}

static void on_change(void *context, uint64_t time) {
    TimelineRecorder *recorder = context;
    const BusLog *bus = recorder->bus;
    Slice dma = {.kind = SLICE_DMA};
    if (bus->master != GBA_MASTER_CPU)
        dma = (Slice){
            .start = bus->holds[bus->master].from, .name = dma_channel_name(bus->master), .kind = SLICE_DMA};
    follow_stack(recorder, time);
    follow_track(recorder, &recorder->dma, dma, time);
    follow_track(recorder, &recorder->halt, (Slice){.name = bus->halted ? "halt" : NULL, .kind = SLICE_HALT},
                 time);
}

TimelineRecorder *timeline_record(const CallStack *stack, const BusLog *bus, FrameRange frames,
                                  Timeline *timeline) {
    TimelineRecorder *recorder = memory_allocate(1, sizeof *recorder);
    recorder->stack = stack;
    recorder->bus = bus;
    recorder->listener = (BusListener){.context = recorder, .changed = on_change};
    recorder->timeline = timeline;
    recorder->from = frames.first ? gba_frame_end(frames.first - 1) : 0;
    recorder->until = gba_frame_end(frames.first) + ((uint64_t)frames.count - 1) * GBA_FRAME_CYCLES;
    timeline->slices = memory_allocate(TIMELINE_MAX_SLICES, sizeof(Slice));
    follow_stack(recorder, gba_time(stack->gba));
    bus_listener_attach(&recorder->listener, stack->gba);
    return recorder;
}

static int compare_slices(const void *left, const void *right) {
    const Slice *a = left, *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->depth, b->depth);
}

void timeline_finish(TimelineRecorder *recorder) {
    Gba *gba = recorder->stack->gba;
    while (recorder->depth)
        close_slice(recorder, &recorder->calls[--recorder->depth].slice, gba_time(gba));
    close_slice(recorder, &recorder->dma, gba_time(gba));
    close_slice(recorder, &recorder->halt, gba_time(gba));
    array_sort(recorder->timeline->slices, recorder->timeline->count, sizeof(Slice), compare_slices);
    gba_detach(gba, &recorder->listener);
    free(recorder);
}

void timeline_free(Timeline *timeline) {
    free(timeline->slices);
    *timeline = (Timeline){0};
}
