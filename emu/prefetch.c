#include "emu/console.h"

static unsigned halfword_cost(const Gba *gba, uint32_t address, bool sequential) {
    return bus_cost(&gba->costs, address, 2, sequential);
}

// Once full it stops until it has been drained. At the edge of a 128 KiB page it reads on without gaining.
void prefetch_catch_up(Gba *gba) {
    Prefetch *prefetch = &gba->prefetch;
    unsigned step = halfword_cost(gba, prefetch->head, true);
    bool long_since = prefetch->arrival && prefetch->arrival + PREFETCH_HALFWORDS * step <= gba->now;
    if (long_since && gba->costs.prefetching &&
        (prefetch->head - 2) % BUS_ROM_PAGE < BUS_ROM_PAGE - 2 * PREFETCH_HALFWORDS) {
        prefetch->count = PREFETCH_HALFWORDS;
        prefetch->arrival = 0;
    }
    while (prefetch->arrival && prefetch->arrival <= gba->now) {
        if (bus_starts_rom_page(prefetch->head + 2 * prefetch->count))
            prefetch->arrival += (gba->now - prefetch->arrival) / step * step + step;
        else if (++prefetch->count >= PREFETCH_HALFWORDS || !gba->costs.prefetching)
            prefetch->arrival = 0;
        else
            prefetch->arrival += step;
    }
}

// A halfword in its last cycle cannot be cut short.
unsigned prefetch_discard(Gba *gba) {
    if (!gba->prefetch.head)
        return 0;
    prefetch_catch_up(gba);
    unsigned lost = gba->prefetch.arrival == gba->now + 1;
    gba->prefetch = (Prefetch){0};
    return lost;
}

void prefetch_restart(Gba *gba, uint32_t head) {
    if (gba->costs.prefetching)
        gba->prefetch = (Prefetch){gba->now + halfword_cost(gba, head - 2, true), gba->now, head, 0};
}

// A buffer that has drained or been discarded starts again with a non-sequential access.
static void fetch_directly(Gba *gba, uint32_t address, unsigned size, bool sequential) {
    if (bus_starts_rom_page(address & -size) || (gba->costs.prefetching && !gba->prefetch.head))
        sequential = false;
    unsigned lost = prefetch_discard(gba);
    gba->now += lost + bus_cost(&gba->costs, address, size, sequential);
    prefetch_restart(gba, address + size);
}

// Returns when the halfword at the head is there, given that the one before it was there at `previous`.
static uint64_t take_halfword(Gba *gba, uint64_t previous) {
    Prefetch *prefetch = &gba->prefetch;
    uint32_t address = prefetch->head;
    uint64_t arrival = prefetch->arrival;
    prefetch->head += 2;
    if (prefetch->count) {
        prefetch->count--;
        return previous;
    }
    if (arrival) {
        prefetch->arrival = gba->costs.prefetching ? arrival + halfword_cost(gba, address, true) : 0;
        return arrival;
    }
    // Half an ARM opcode is all that a stopped buffer has left (alyosha-tas unsafe).
    if (gba->costs.prefetching)
        console_crash(gba, "locked up on half an ARM opcode in the prefetch buffer");
    return previous + halfword_cost(gba, address, false);
}

// ARM code that runs with bit 1 of the PC set never hits (alyosha-tas prefetcher_branch_thumb_arm_3).
void prefetch_fetch(Gba *gba, uint32_t address, unsigned size, bool sequential) {
    Prefetch *prefetch = &gba->prefetch;
    if (address != prefetch->head || address & (size - 1) || bus_starts_rom_page(address)) {
        fetch_directly(gba, address, size, sequential);
        return;
    }
    prefetch_catch_up(gba);
    bool unstarted = prefetch->unstarted_at == gba->now;
    uint64_t there = take_halfword(gba, gba->now);
    gba->now = later(gba->now + 1, size == 4 ? take_halfword(gba, there) : there);
    prefetch->unstarted_at = unstarted ? gba->now : 0;
    if (!prefetch->count && !prefetch->arrival)
        *prefetch = (Prefetch){0};
}

// A jump to the head still hits, unless the buffer has not yet had a cycle to itself.
void prefetch_jump(Gba *gba, uint32_t target) {
    if (target == gba->prefetch.head && gba->prefetch.unstarted_at == gba->now)
        gba->prefetch = (Prefetch){0};
}

// When it is turned off, a halfword that has begun still arrives.
void prefetch_reconfigure(Gba *gba, bool enabled) {
    Prefetch *prefetch = &gba->prefetch;
    prefetch_catch_up(gba);
    if (!enabled && prefetch->arrival == gba->now + halfword_cost(gba, prefetch->head, true))
        prefetch->arrival = 0;
    if (!prefetch->count && !prefetch->arrival)
        *prefetch = (Prefetch){0};
}
