#include "emu/debug/scout.h"

#include "base/memory.h"
#include "emu/times.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOKAHEAD = 12 * GBA_FRAME_CYCLES,
    SLICE = 8 * GBA_FRAME_CYCLES,
    MOST_OCCURRENCES = 1 << 17, // of one kind; past this the older half is forgotten
};

typedef struct Occurrences {
    Occurrence *list; // in time order
    size_t count;
} Occurrences;

struct Scout {
    const DebuggerConfig *config;
    const Snapshots *history;
    Gba *gba;
    Session *session;
    uint64_t lookahead;
    uint64_t now; // the debugged console's
    uint32_t keys_frame;
    uint16_t keys;
    Occurrences kinds[FINDING_KIND_COUNT];
    size_t cause_count;
    Finding causes[FINDINGS_MAX];
};

static const Finding *keep_cause(Scout *scout, const Finding *finding) {
    for (size_t i = 0; i < scout->cause_count; i++)
        if (findings_alike(&scout->causes[i], finding))
            return &scout->causes[i];
    scout->cause_count += scout->cause_count < FINDINGS_MAX;
    scout->causes[scout->cause_count - 1] = *finding;
    return &scout->causes[scout->cause_count - 1];
}

static void note_occurrence(void *context, const Finding *finding, GbaMoment moment) {
    Scout *scout = context;
    Occurrences *kind = &scout->kinds[finding->kind];
    uint64_t time = gba_moment_time(moment);
    if (gba_time(scout->gba) > scout->now + scout->lookahead)
        time = later(time, scout->now + 1);
    if (!kind->list)
        kind->list = memory_allocate(MOST_OCCURRENCES, sizeof *kind->list);
    if (kind->count == MOST_OCCURRENCES) {
        kind->count /= 2;
        memmove(kind->list, kind->list + kind->count, kind->count * sizeof *kind->list);
    }
    size_t index = kind->count++;
    for (; index && kind->list[index - 1].time > time; index--)
        kind->list[index] = kind->list[index - 1];
    kind->list[index] = (Occurrence){time, keep_cause(scout, finding)};
}

static uint16_t keys_of(const Scout *scout, uint32_t frame) {
    const GbaConfig *console = &scout->config->console;
    return console->keys ? console->keys(console->keys_context, frame) : 0;
}

static uint16_t take_keys(void *context, uint32_t frame) {
    Scout *scout = context;
    scout->keys_frame = frame;
    return scout->keys = keys_of(scout, frame);
}

static void restore(Scout *scout, uint64_t time) {
    size_t size = gba_snapshot_size(scout->gba);
    uint8_t *snapshot = memory_allocate(size, 1);
    snapshots_load(scout->history, time, snapshot, size);
    gba_restore(scout->gba, snapshot, size);
    free(snapshot);
}

Scout *scout_create(const DebuggerConfig *config, const Snapshots *history) {
    Scout *scout = memory_allocate(1, sizeof *scout);
    scout->config = config;
    scout->history = history;
    scout->lookahead = config->live_keys ? 0 : LOOKAHEAD;
    GbaConfig console = config->console;
    console.keys = take_keys;
    console.keys_context = scout;
    scout->gba = gba_create(&console);
    if (!scout->gba)
        abort();
    restore(scout, 0);
    gba_set_output(scout->gba, false, false);
    SessionOptions options = config->probes;
    options.for_debugger = true;
    options.on_finding = note_occurrence;
    options.finding_context = scout;
    scout->session = session_create(scout->gba, config->symbols, &options);
    return scout;
}

void scout_destroy(Scout *scout) {
    if (!scout)
        return;
    result_destroy(session_finish(scout->session));
    gba_destroy(scout->gba);
    for (unsigned kind = 0; kind < FINDING_KIND_COUNT; kind++)
        free(scout->kinds[kind].list);
    free(scout);
}

bool scout_is_astray(const Scout *scout) {
    return keys_of(scout, scout->keys_frame) != scout->keys;
}

bool scout_advance(Scout *scout, uint64_t now, uint64_t until) {
    Gba *gba = scout->gba;
    uint64_t goal = until + scout->lookahead, slice_end = earlier(goal, gba_time(gba) + SLICE);
    scout->now = now;
    while (gba_time(gba) < slice_end && !gba_crash(gba)) {
        uint64_t edit = snapshots_next_edit(scout->history, gba_time(gba));
        gba_run_until(gba, earlier(slice_end, edit));
        if (gba_time(gba) >= edit)
            restore(scout, edit);
    }
    return gba_time(gba) >= goal || gba_crash(gba);
}

static uint64_t occurrence_time(const void *list, size_t index) {
    return ((const Occurrence *)list)[index].time;
}

static const Occurrence *first_after(const Occurrences *kind, uint64_t time) {
    size_t past = count_until(kind->list, kind->count, occurrence_time, time);
    return past < kind->count ? &kind->list[past] : NULL;
}

const Occurrence *scout_next(const Scout *scout, uint32_t kinds, uint64_t time) {
    const Occurrence *first = NULL;
    for (unsigned kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        const Occurrence *next = kinds >> kind & 1 ? first_after(&scout->kinds[kind], time) : NULL;
        if (next && (!first || next->time < first->time))
            first = next;
    }
    return first;
}
