// Between the fast loop's registers and the console's state: entering and leaving, and crossing from one of
// the loops to another.
#pragma once

#include "emu/fast/clock.h"

// Takes over the console's prefetch buffer, unless it is in a state that `ready` cannot describe.
CPU_INLINE bool enter_prefetch(CpuPort *port) {
    Gba *gba = port->gba;
    const Prefetch *prefetch = &gba->prefetch;
    unsigned halfword = fetching(port)->halfword, second_half = fetching(port)->second_half;
    if (!fetching(port)->last_cycles ||
        (prefetch->head && prefetch->head != gba->cpu.pc + 2 * opcode_size(port)))
        return false;
    state(port)->restarted_at = 0;
    state(port)->halfwords_left = PREFETCH_HALFWORDS;
    if (prefetch->arrival && prefetch->arrival <= port->now)
        prefetch_catch_up(gba);
    if (!prefetch->arrival) {
        state(port)->halfwords_left = prefetch->count;
        port->ready = port->now - fetching(port)->full_lead;
        return !(prefetch->count & opcode_size(port) / 4);
    }
    port->ready = prefetch->arrival - prefetch->count * halfword + second_half;
    if (prefetch->unstarted_at != port->now && !state(port)->data_end)
        state(port)->data_end = 1;
    return prefetch->arrival <= port->now + halfword;
}

CPU_INLINE void leave_prefetch(CpuPort *port, uint32_t head) {
    Prefetch *prefetch = &port->gba->prefetch;
    unsigned second_half = fetching(port)->second_half;
    if (buffer_is_full(port))
        *prefetch =
            (Prefetch){.head = state(port)->halfwords_left ? head : 0, .count = state(port)->halfwords_left};
    else if (state(port)->data_end == port->now && state(port)->restarted_at == port->now)
        *prefetch = (Prefetch){0};
    else
        *prefetch = (Prefetch){port->ready - second_half, buffer_has_started(port) ? 0 : port->now, head, 0};
}

// Leaving now and then bounds the stack, should a compiler not turn the handlers' last calls into jumps.
CPU_INLINE bool enter(CpuPort *port) {
    enum { LONGEST_STAY = 8192 };
    Gba *gba = port->gba;
    uint32_t pc = gba->cpu.pc;
    port->op = op_at(port, pc);
    if (TIMING == FAST_ZERO_WAIT)
        state(port)->latched = port->op - 1;
    take_clock(port);
    state(port)->leave_at = port->now + LONGEST_STAY;
    if (TIMING != FAST_ZERO_WAIT) {
        state(port)->fetching = gba->costs.fetching[pc >> 24][opcode_size(port) / 4];
        state(port)->data_end = gba->pipeline.sequential ? 0 : port->now;
        port->ready =
            port->now + (gba->pipeline.sequential ? fetching(port)->step : fetching(port)->first_step);
    }
    if (TIMING == FAST_PREFETCHED && !enter_prefetch(port))
        return false;
    take_deadline(port);
    return true;
}

CPU_INLINE bool is_thumb_in_iwram(const CpuPort *port) {
    return TIMING == FAST_ZERO_WAIT && opcode_size(port) == 2 && window(port)->start >> 24 == REGION_IWRAM;
}

// Puts in IWRAM's latch the fetches made by the operations up to the running one, or the one before it. Only
// the last two can matter.
CPU_INLINE void latch_fetches(CpuPort *port, bool fetched) {
    const CodeOp *last = port->op - !fetched;
    for (int back = 1; back >= 0; back--) {
        uint32_t address = port->op->address + 2 * (1 + fetched - back);
        if (last - back > state(port)->latched)
            memcpy(port->gba->bus.iwram_latch + address % 4, code_at(port, address), 2);
    }
    state(port)->latched = last;
}

// Brings IWRAM's latch or the BIOS's up to the last fetch.
CPU_INLINE void latch_last_fetch(CpuPort *port, bool fetched) {
    if (TIMING != FAST_ZERO_WAIT)
        return;
    Gba *gba = port->gba;
    uint32_t address = port->op->address + (1 + fetched) * opcode_size(port);
    if (gba->bus.in_bios)
        gba->bus.bios_latch = bus_get(code_at(port, address & ~3U), 4);
    else if (is_thumb_in_iwram(port))
        latch_fetches(port, fetched);
}

CPU_INLINE void restore_opcodes(CpuPort *port, bool fetched, unsigned size) {
    uint32_t *opcodes = port->gba->pipeline.opcodes;
    const uint8_t *code = code_at(port, port->op->address);
    for (unsigned i = !fetched; i < 3; i++)
        opcodes[i] = bus_get(code + (i - !fetched) * size, size);
    if (fetched)
        bus_drive(&port->gba->bus, size, opcodes[2]);
}

// Hands the pipeline back, before the running operation or after its fetch.
CPU_INLINE void leave(CpuPort *port, bool fetched) {
    Gba *gba = port->gba;
    fast_settle_carry(&gba->cpu, &gba->fast);
    publish(port, fetched, false);
    if (opcode_size(port) == 2)
        restore_opcodes(port, fetched, 2);
    else
        restore_opcodes(port, fetched, 4);
    gba->pipeline.sequential = TIMING == FAST_ZERO_WAIT || state(port)->data_end != port->now;
    latch_last_fetch(port, fetched);
    if (fetched && is_thumb_in_iwram(port))
        gba->bus.latch = bus_get(gba->bus.iwram_latch, 4);
    if (TIMING == FAST_PREFETCHED)
        leave_prefetch(port, gba->cpu.pc + (2 + fetched) * opcode_size(port));
}

// The window of a jump's target, if that is in this loop with these wait states, and misses the prefetch
// buffer.
CPU_INLINE const CodeWindow *find_neighbour(const CpuPort *port, uint32_t target) {
    bool alike = TIMING == FAST_ZERO_WAIT ? target >> 24 == REGION_IWRAM || target >> 24 == REGION_BIOS
                                          : (target ^ port->op->address) >> 24 == 0;
    if (!alike)
        return NULL;
    if (TIMING == FAST_PREFETCHED && target == port->op->address + FETCHES_A_JUMP * opcode_size(port))
        return NULL;
    unsigned variant =
        (cpu_is_thumb(&port->gba->cpu) ? CODE_THUMB : 0) | (TIMING == FAST_PREFETCHED ? CODE_PREFETCHED : 0);
    const CodeWindow *next = fast_page_window(port->gba, target, variant);
    return next && fast_window_holds(next, target) ? next : NULL;
}

// Makes the refill of a jump to such a window and moves there, if there is time.
CPU_INLINE bool cross(CpuPort *port, uint32_t target, const CodeWindow *next) {
    Gba *gba = port->gba;
    bool resized = TIMING != FAST_ZERO_WAIT && next->opcode_size != opcode_size(port);
    const BusFetching *there =
        resized ? &gba->costs.fetching[target >> 24][next->opcode_size / 4] : fetching(port);
    latch_last_fetch(port, true);
    if (!refill_for(port, there->refill, true))
        return false;
    if (TIMING == FAST_ZERO_WAIT)
        gba->bus.in_bios = target < GBA_BIOS_SIZE;
    if (resized) {
        state(port)->fetching = *there;
        port->ready = port->now + there->step;
    }
    state(port)->window = *next;
    return true;
}

// Makes the refill of a jump out of the window and brings the console's clock up to it, if there is time.
CPU_INLINE bool depart(CpuPort *port, uint32_t target, const CodeWindow *next) {
    Gba *gba = port->gba;
    const BusFetching *there = &gba->costs.fetching[target >> 24][next->opcode_size / 4];
    uint32_t head = TIMING == FAST_PREFETCHED ? port->op->address + FETCHES_A_JUMP * opcode_size(port)
                                              : gba->prefetch.head;
    uint64_t cycles = there->refill;
    if (port->now + cycles + 1 >= gba->deadline ||
        (target >= GBA_ROM && (target == head || !there->last_cycles)))
        return false;
    latch_last_fetch(port, true);
    publish(port, true, false);
    if (TIMING != FAST_PREFETCHED)
        cycles += target >= GBA_ROM ? prefetch_discard(gba) : 0;
    else if (target >= GBA_ROM)
        cycles += buffer_has_started(port) && !buffer_is_full(port) && is_in_last_cycle(port);
    else
        leave_prefetch(port, head);
    gba->now = port->now + cycles;
    gba->totals.executed += 2;
    return true;
}

// The other half of depart(), in the target's loop and window.
CPU_INLINE void land(CpuPort *port, uint32_t target) {
    port->gba->bus.in_bios = TIMING == FAST_ZERO_WAIT && target < GBA_BIOS_SIZE;
    port->op = op_at(port, target);
    take_clock(port);
    reset_limit(port);
    if (TIMING == FAST_ZERO_WAIT) {
        state(port)->latched = NULL;
        return;
    }
    state(port)->fetching = port->gba->costs.fetching[target >> 24][opcode_size(port) / 4];
    state(port)->data_end = 0;
    state(port)->halfwords_left = PREFETCH_HALFWORDS;
    restart_fetching(port, port->now + fetching(port)->step);
}
