#include "emu/debug/snapshots.h"

#include "base/memory.h"
#include "emu/probe/record/pages.h"
#include "emu/times.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SNAPSHOTS = 2048 };

typedef struct Entry {
    uint64_t time;
    Page **pages;
    bool edit;
} Entry;

struct Snapshots {
    PageStore store;
    size_t budget;
    size_t count, edits;
    Entry entries[MOST_SNAPSHOTS + 1];
};

Snapshots *snapshots_create(size_t size, size_t budget) {
    Snapshots *snapshots = memory_allocate(1, sizeof *snapshots);
    snapshots->store.size = size;
    snapshots->budget = budget;
    return snapshots;
}

static void remove_entry(Snapshots *snapshots, size_t index) {
    Entry *entry = &snapshots->entries[index];
    pages_free(&snapshots->store, entry->pages);
    snapshots->edits -= entry->edit;
    memmove(entry, entry + 1, (--snapshots->count - index) * sizeof *entry);
}

void snapshots_forget_after(Snapshots *snapshots, uint64_t time) {
    while (snapshots->count && snapshots->entries[snapshots->count - 1].time > time)
        remove_entry(snapshots, snapshots->count - 1);
}

void snapshots_destroy(Snapshots *snapshots) {
    while (snapshots->count)
        remove_entry(snapshots, snapshots->count - 1);
    free(snapshots);
}

static uint64_t entry_time(const void *entries, size_t index) {
    return ((const Entry *)entries)[index].time;
}

static size_t entries_until(const Snapshots *snapshots, uint64_t time) {
    return count_until(snapshots->entries, snapshots->count, entry_time, time);
}

static const Entry *entry_before(const Snapshots *snapshots, uint64_t time) {
    size_t count = entries_until(snapshots, time);
    return &snapshots->entries[count ? count - 1 : 0];
}

// The snapshot that leaves the smallest gap for its distance from `focus`, or 0 if none can go.
static size_t least_needed(const Snapshots *snapshots, uint64_t focus) {
    const Entry *entries = snapshots->entries;
    size_t best = 0;
    double best_loss = 0;
    for (size_t i = 1; i + 1 < snapshots->count; i++) {
        if (entries[i].edit || entries[i].time == focus)
            continue;
        uint64_t distance = entries[i].time < focus ? focus - entries[i].time : entries[i].time - focus;
        double loss = (double)(entries[i + 1].time - entries[i - 1].time) / (double)distance;
        if (!best || loss < best_loss) {
            best = i;
            best_loss = loss;
        }
    }
    return best;
}

// Edits are only added at the end of history, so if they crowd out the rest its beginning can go.
static void thin(Snapshots *snapshots, uint64_t focus) {
    while (snapshots_bytes(snapshots) > snapshots->budget || snapshots->count > MOST_SNAPSHOTS) {
        size_t index = least_needed(snapshots, focus);
        bool first_can_go = snapshots->entries[0].time < focus;
        if (first_can_go && (!index || snapshots->edits > snapshots->count / 2))
            remove_entry(snapshots, 0);
        else if (index)
            remove_entry(snapshots, index);
        else
            return;
    }
}

void snapshots_add(Snapshots *snapshots, uint64_t time, const uint8_t *snapshot, bool edit) {
    Page **pages = pages_copy(&snapshots->store, snapshot,
                              snapshots->count ? entry_before(snapshots, time)->pages : NULL);
    size_t index = entries_until(snapshots, time);
    if (index && snapshots->entries[index - 1].time == time) {
        edit |= snapshots->entries[--index].edit;
        remove_entry(snapshots, index);
    }
    Entry *entry = &snapshots->entries[index];
    memmove(entry + 1, entry, (snapshots->count++ - index) * sizeof *entry);
    *entry = (Entry){time, pages, edit};
    snapshots->edits += edit;
    thin(snapshots, time);
}

uint64_t snapshots_before(const Snapshots *snapshots, uint64_t time) {
    return entry_before(snapshots, time)->time;
}

uint64_t snapshots_next_edit(const Snapshots *snapshots, uint64_t time) {
    for (size_t i = entries_until(snapshots, time); snapshots->edits && i < snapshots->count; i++)
        if (snapshots->entries[i].edit)
            return snapshots->entries[i].time;
    return UINT64_MAX;
}

void snapshots_load(const Snapshots *snapshots, uint64_t time, uint8_t *snapshot, size_t size) {
    pages_read(entry_before(snapshots, time)->pages, snapshot, size);
}

size_t snapshots_count(const Snapshots *snapshots) {
    return snapshots->count;
}

size_t snapshots_bytes(const Snapshots *snapshots) {
    return sizeof *snapshots + snapshots->store.bytes;
}
