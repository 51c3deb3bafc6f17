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
        recorder->calls[recorder->depth] =
            (OpenCall){.slice = {.start = time,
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

static void on_jump(void *context, const GbaJump *jump) {
    follow_stack(context, jump->began);
}

static void on_dma_release(void *context, uint64_t time) {
    TimelineRecorder *recorder = context;
    close_slice(recorder, &recorder->dma, time);
}

static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    TimelineRecorder *recorder = context;
    on_dma_release(recorder, burst->time);
    recorder->dma =
        (Slice){.start = burst->time, .name = dma_channel_name(burst->channel), .kind = SLICE_DMA};
}

static void on_halt(void *context, uint64_t time, bool halted) {
    TimelineRecorder *recorder = context;
    close_slice(recorder, &recorder->halt, time);
    if (halted)
        recorder->halt = (Slice){.start = time, .name = "halt", .kind = SLICE_HALT};
}

TimelineRecorder *timeline_record(const CallStack *stack, FrameRange frames, Timeline *timeline) {
    TimelineRecorder *recorder = memory_allocate(1, sizeof *recorder);
    recorder->stack = stack;
    recorder->timeline = timeline;
    recorder->from = frames.first ? gba_frame_end(frames.first - 1) : 0;
    recorder->until = gba_frame_end(frames.first) + ((uint64_t)frames.count - 1) * GBA_FRAME_CYCLES;
    timeline->slices = memory_allocate(TIMELINE_MAX_SLICES, sizeof(Slice));
    follow_stack(recorder, gba_time(stack->gba));
    gba_attach(stack->gba, &(GbaObserver){.context = recorder,
                                          .jump = on_jump,
                                          .halt = on_halt,
                                          .dma_begin = on_dma_begin,
                                          .dma_release = on_dma_release});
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
    gba_detach(gba, recorder);
    free(recorder);
}

void timeline_free(Timeline *timeline) {
    free(timeline->slices);
    *timeline = (Timeline){0};
}
