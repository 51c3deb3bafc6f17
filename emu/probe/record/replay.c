#include "emu/probe/record/replay.h"

#include "base/memory.h"
#include "emu/probe/record/pages.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHECKPOINTS = 12,
    // A snapshot costs about half of a light frame. So they grow further apart for as long as nothing is
    // replayed, and one is taken on every frame only while replays keep starting from one that is some way
    // back.
    LEAST_SPACING = 16 * GBA_FRAME_CYCLES,
    MOST_SPACING = 256 * GBA_FRAME_CYCLES,
    QUIET_PER_SPACING = 4,
    CLOSE_SPACING = GBA_FRAME_CYCLES / 2,
    CLOSE_SPACING_LASTS = 8 * GBA_FRAME_CYCLES,
    RECENT = 4 * GBA_FRAME_CYCLES,
};

typedef struct Checkpoint {
    uint64_t time;
    CallStack stack;
    Page **pages;
} Checkpoint;

typedef struct Twin {
    Gba *gba;      // null until it is needed
    bool faithful; // it is where the run once was
    CallStack stack;
} Twin;

struct Replayer {
    const CallStack *stack;
    PageStore store;
    uint8_t *snapshot;                    // room for one, on its way to or from the pages
    Checkpoint *checkpoints[CHECKPOINTS]; // oldest first; there are `count`
    size_t count;
    uint64_t close_spacing_until, quiet_since;
    bool edited; // the console has been changed from outside since the last checkpoint
    uint32_t first_frame;
    uint16_t *keys; // of each frame from `first_frame` on
    size_t key_count;
    Twin twins[REPLAY_CALLS + 1];
};

static void drop_checkpoint(Replayer *replayer, size_t index) {
    Checkpoint **slot = &replayer->checkpoints[index];
    pages_free(&replayer->store, (*slot)->pages);
    free(*slot);
    memmove(slot, slot + 1, (--replayer->count - index) * sizeof(Checkpoint *));
}

static void drop_checkpoints(Replayer *replayer) {
    while (replayer->count)
        drop_checkpoint(replayer, replayer->count - 1);
}

// Frees the checkpoint whose loss leaves the smallest gap for its age. The first and the last always stay.
static void thin_out(Replayer *replayer, uint64_t now) {
    Checkpoint **list = replayer->checkpoints;
    size_t victim = 1;
    double least = 0;
    for (size_t i = 1; i + 1 < CHECKPOINTS; i++) {
        double gap = (double)(list[i + 1]->time - list[i - 1]->time) / (double)(now - list[i + 1]->time + 1);
        if (i == 1 || gap < least) {
            least = gap;
            victim = i;
        }
    }
    drop_checkpoint(replayer, victim);
}

static void take_checkpoint(Replayer *replayer) {
    Gba *gba = replayer->stack->gba;
    if (replayer->count == CHECKPOINTS)
        thin_out(replayer, gba_time(gba));
    gba_snapshot(gba, replayer->snapshot);
    Page *const *previous = replayer->count ? replayer->checkpoints[replayer->count - 1]->pages : NULL;
    Checkpoint *checkpoint = memory_resize(NULL, 1, sizeof *checkpoint);
    checkpoint->time = gba_time(gba);
    checkpoint->stack = *replayer->stack;
    checkpoint->pages = pages_copy(&replayer->store, replayer->snapshot, previous);
    replayer->checkpoints[replayer->count++] = checkpoint;
}

static void on_keys(void *context, uint32_t frame, uint16_t pressed) {
    Replayer *replayer = context;
    while (replayer->first_frame + replayer->key_count <= frame)
        *ARRAY_APPEND(replayer->keys, replayer->key_count) = pressed;
}

static void start_afresh(Replayer *replayer) {
    Gba *gba = replayer->stack->gba;
    drop_checkpoints(replayer);
    replayer->key_count = 0;
    replayer->edited = replayer->twins[REPLAY_PLAIN].faithful = replayer->twins[REPLAY_CALLS].faithful =
        false;
    replayer->first_frame = gba_frame(gba);
    replayer->quiet_since = gba_time(gba);
    on_keys(replayer, replayer->first_frame, 0); // the snapshot has this frame's
    take_checkpoint(replayer);
}

static uint64_t spacing_at(const Replayer *replayer, uint64_t now) {
    uint64_t spacing = (now - replayer->quiet_since) / QUIET_PER_SPACING;
    return now < replayer->close_spacing_until
               ? CLOSE_SPACING
               : MIN(MAX(spacing, (uint64_t)LEAST_SPACING), (uint64_t)MOST_SPACING);
}

// A native program changes its console many times a frame, so a fresh start is made once a frame at most.
static void on_resume(void *context, bool edited) {
    Replayer *replayer = context;
    const Gba *gba = replayer->stack->gba;
    uint64_t now = gba_time(gba), last = replayer->checkpoints[replayer->count - 1]->time;
    replayer->edited |= edited;
    if (replayer->edited && (gba_frame(gba) != replayer->first_frame || now <= last))
        start_afresh(replayer);
    else if (now >= last + spacing_at(replayer, now))
        take_checkpoint(replayer);
}

void replayer_checkpoint(Replayer *replayer) {
    if (gba_time(replayer->stack->gba) > replayer->checkpoints[replayer->count - 1]->time)
        take_checkpoint(replayer);
}

Replayer *replayer_create(const CallStack *stack) {
    Replayer *replayer = memory_allocate(1, sizeof *replayer);
    replayer->stack = stack;
    replayer->store.size = gba_snapshot_size(stack->gba);
    replayer->snapshot = memory_resize(NULL, 1, replayer->store.size);
    start_afresh(replayer);
    gba_attach(stack->gba, &(GbaObserver){.context = replayer, .resume = on_resume, .keys = on_keys});
    return replayer;
}

void replayer_destroy(Replayer *replayer) {
    gba_detach(replayer->stack->gba, replayer);
    drop_checkpoints(replayer);
    free(replayer->snapshot);
    for (size_t i = 0; i < COUNT_OF(replayer->twins); i++)
        gba_destroy(replayer->twins[i].gba);
    free(replayer->keys);
    free(replayer);
}

static uint16_t recorded_keys(void *context, uint32_t frame) {
    const Replayer *replayer = context;
    size_t index = frame - replayer->first_frame;
    return index && index < replayer->key_count ? replayer->keys[index] : gba_keys(replayer->stack->gba);
}

static void create_twin(Replayer *replayer, Twin *twin, ReplayDetail detail) {
    GbaConfig config = gba_config(replayer->stack->gba);
    config.keys = recorded_keys;
    config.keys_context = replayer;
    twin->gba = memory_check(gba_create(&config));
    gba_set_output(twin->gba, false, false);
    twin->stack.gba = twin->gba;
    if (detail == REPLAY_CALLS)
        call_stack_attach(&twin->stack);
}

static const Checkpoint *checkpoint_before(const Replayer *replayer, uint64_t time) {
    size_t index = replayer->count - 1;
    while (index && replayer->checkpoints[index]->time > time)
        index--;
    return replayer->checkpoints[index];
}

static void restore(Replayer *replayer, Twin *twin, const Checkpoint *checkpoint) {
    pages_read(checkpoint->pages, replayer->snapshot, replayer->store.size);
    gba_restore(twin->gba, replayer->snapshot, replayer->store.size);
    twin->stack = checkpoint->stack;
    twin->stack.gba = twin->gba;
}

Replay replay_open(Replayer *replayer, uint64_t time, ReplayDetail detail) {
    Twin *twin = &replayer->twins[detail];
    if (!twin->gba)
        create_twin(replayer, twin, detail);
    const Checkpoint *checkpoint = checkpoint_before(replayer, time);
    uint64_t reached = gba_time(twin->gba), now = gba_time(replayer->stack->gba);
    if (!twin->faithful || reached > time || reached + GBA_FRAME_CYCLES < checkpoint->time)
        restore(replayer, twin, checkpoint);
    replayer->quiet_since = now;
    if (now < time + RECENT)
        replayer->close_spacing_until = now + CLOSE_SPACING_LASTS;
    twin->stack.listener_count = twin->stack.left_listeners = 0;
    if (detail == REPLAY_CALLS) // overlays are told apart by the bytes that are resident
        twin->stack.functions->gba = twin->gba;
    gba_run_until(twin->gba, time);
    return (Replay){twin->gba, detail == REPLAY_CALLS ? &twin->stack : NULL};
}

void replay_close(Replayer *replayer, Replay replay, bool altered) {
    Gba *first = replayer->stack->gba;
    gba_set_output(replay.gba, false, false);
    gba_set_key_source(replay.gba, recorded_keys, replayer);
    replayer->twins[replay.stack ? REPLAY_CALLS : REPLAY_PLAIN].faithful =
        !altered && gba_frame(replay.gba) < replayer->first_frame + replayer->key_count;
    if (replay.stack)
        replay.stack->functions->gba = first;
}
