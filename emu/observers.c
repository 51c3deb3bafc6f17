// Attaching observers, and the watches and tracing that they ask for.
#include "emu/jump.h"

static void add_listener(Listeners listeners, const GbaObserver *observer) {
    while (*listeners)
        listeners++;
    *listeners = observer;
}

static void list_listeners(Gba *gba) {
    memset((void *)gba->listeners, 0, sizeof gba->listeners);
    memset((void *)gba->io_listeners, 0, sizeof gba->io_listeners);
    for (unsigned i = 0; i < gba->observer_count; i++) {
        void *slots[OBSERVER_SLOTS];
        memcpy((void *)slots, &gba->observers[i], sizeof slots);
        for (unsigned slot = 0; slot < OBSERVER_SLOTS; slot++)
            if (slots[slot])
                add_listener(gba->listeners[slot], &gba->observers[i]);
        uint64_t blocks = gba->observers[i].io_blocks ? gba->observers[i].io_blocks : UINT64_MAX;
        for (unsigned block = 0; block < GBA_IO_BLOCKS && gba->observers[i].io_write; block++)
            if (blocks >> block & 1)
                add_listener(gba->io_listeners[block], &gba->observers[i]);
    }
}

// Decoded branches remember what `is_entry` said of them.
bool gba_attach(Gba *gba, const GbaObserver *observer) {
    if (gba->observer_count == GBA_MAX_OBSERVERS)
        return false;
    gba->observers[gba->observer_count++] = *observer;
    list_listeners(gba);
    if (observer->is_entry || observer->jump || observer->first_run)
        code_cache_flush(gba);
    return true;
}

void gba_detach(Gba *gba, const void *context) {
    unsigned kept = 0;
    for (unsigned i = 0; i < gba->observer_count; i++) {
        if (gba->observers[i].context != context)
            gba->observers[kept++] = gba->observers[i];
        else if (gba->observers[i].is_entry)
            code_cache_flush(gba);
    }
    gba->observer_count = kept;
    list_listeners(gba);
}

__attribute__((noinline)) void jump_report_to_others(Gba *gba) {
    NOTIFY_SOME(LISTENERS(gba, jump) + 1, jump, &gba->reported_jump);
}

bool console_is_entry(const Gba *gba, uint32_t address) {
    for (const GbaObserver *const *observer = LISTENERS(gba, is_entry); *observer; observer++) {
        if ((*observer)->is_entry((*observer)->context, address))
            return true;
    }
    return false;
}

static uint8_t with_owner(uint8_t owners, GbaOwner owner, bool on) {
    return (owners & ~(1U << owner)) | on << owner;
}

void gba_watch_ram(Gba *gba, GbaOwner owner, uint32_t address, uint32_t size, bool on) {
    uint64_t end = earlier((uint64_t)address + size, GBA_IO);
    for (uint32_t word = later(address, GBA_EWRAM) & ~3U; size && word < end; word += 4) {
        uint8_t *marks = &gba->marks[bus_ram_offset(word) / 4];
        *marks = with_owner(*marks, owner, on);
    }
}

void gba_watch_video(Gba *gba, GbaOwner owner, bool on) {
    gba->video_watchers = with_owner(gba->video_watchers, owner, on);
}

void gba_trace(Gba *gba, GbaOwner owner, bool on) {
    gba->tracers = with_owner(gba->tracers, owner, on);
    console_update_deadline(gba);
}

Stopwatch *gba_stopwatch(Gba *gba) {
    return &gba->stopwatch;
}

uint64_t gba_stopwatch_reading(const Gba *gba) {
    const Totals *totals = &gba->totals;
    uint64_t cpu_time = earlier(gba->now, gba->dma_summary.running_since);
    return stopwatch_pack(cpu_time - totals->dma - totals->halted, totals->executed * STOPWATCH_STEPS_A_CYCLE,
                          totals->stalled);
}
