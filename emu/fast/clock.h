// The fast loop's registers, and how it times fetches. The file that includes it defines TIMING.
//
// With wait states, everything about fetching comes down to `ready`, the time at which the next opcode is or
// was there. The prefetch buffer has later opcodes ready one `step` apart, until it is full.
#pragma once

#include "emu/fast/run.h"

// A transfer has a handler for each of these, so that each compiles to a straight path. The first five refuse
// any other memory, and whatever is misaligned or watched.
typedef enum FastMemory {
    FAST_IWRAM,
    FAST_ROM,
    FAST_EWRAM,
    FAST_VRAM,
    FAST_IO,
    FAST_OUTSIDE, // whatever takes a call out of the loop
    FAST_ANY_MEMORY,
    FAST_WATCHED_IWRAM, // these two are for stores that observers hear of
    FAST_WATCHED_EWRAM,
    FAST_LITERAL, // in plain ROM
} FastMemory;

// It lives in a handler's locals, and only inlined functions see it.
struct CpuPort {
    Gba *gba;
    CodeOp *op; // the running operation
    uint64_t now;
    uint64_t ready;
    FastMemory memory; // a constant wherever it is read
    bool trusts_ram;   // a constant too: undefined RAM is not being tracked, so loads need not look for it
    uint32_t tried;    // the address of the latest load or store

    uint8_t *block; // the next word of an LDM or STM
    bool block_is_planned;
    bool block_in_iwram;
};

#include "cpu/port.h"

// Handlers pass the port's first members on in the host's registers, each calling the next as its last act.
#if TIMING != FAST_ZERO_WAIT
#define PARAMETERS Gba *gba, CodeOp *op, uint64_t now, uint64_t ready
#define ARGUMENTS(port) (port)->gba, (port)->op, (port)->now, (port)->ready
#define PORT (&(CpuPort){gba, op, now, .ready = ready})
#else
#define PARAMETERS Gba *gba, CodeOp *op, uint64_t now
#define ARGUMENTS(port) (port)->gba, (port)->op, (port)->now
#define PORT (&(CpuPort){gba, op, .now = now})
#endif

typedef void Handler(PARAMETERS);
static Handler decode;

// Makes the compiler finish with a value here, so that it keeps no copy of the old one in another register.
#define SETTLE(variable) __asm__ volatile("" : "+r"(variable))

CPU_INLINE FastState *state(const CpuPort *port) {
    return &port->gba->fast;
}

CPU_INLINE const CodeWindow *window(const CpuPort *port) {
    return &state(port)->window;
}

CPU_INLINE const BusFetching *fetching(const CpuPort *port) {
    return &state(port)->fetching;
}

enum { PROGRESS_A_CYCLE = TIMING == FAST_ZERO_WAIT ? 1 : sizeof(CodeOp) / sizeof(uint64_t) };

// A count that straight code moves on by itself, as fast as totals.executed. With no wait states it takes in
// the running operation's fetch.
CPU_INLINE uint64_t progress(const CpuPort *port) {
    return TIMING == FAST_ZERO_WAIT ? port->now : (uintptr_t)port->op / sizeof(uint64_t);
}

// Moves the clock over `cycles` of the CPU's.
CPU_INLINE void spend(CpuPort *port, uint64_t end, uint64_t cycles) {
    state(port)->executed +=
        TIMING == FAST_ZERO_WAIT ? cycles - (end - port->now) : cycles * PROGRESS_A_CYCLE;
    port->now = end;
}

// Both of these go to a jump's target. Its refill has been timed, and is counted here with its own fetch.
enum { FETCHES_A_JUMP = 3 };

CPU_INLINE void move_by(CpuPort *port, int64_t distance) {
    if (TIMING != FAST_ZERO_WAIT)
        state(port)->executed += (FETCHES_A_JUMP - distance) * PROGRESS_A_CYCLE;
    port->op += distance;
}

CPU_INLINE void move_to(CpuPort *port, CodeOp *target) {
    CpuPort after = {.op = target, .now = port->now};
    if (TIMING != FAST_ZERO_WAIT)
        state(port)->executed += progress(port) - progress(&after) + FETCHES_A_JUMP * PROGRESS_A_CYCLE;
    port->op = target;
}

CPU_INLINE void take_clock(CpuPort *port) {
    port->now = port->gba->now;
    state(port)->executed = port->gba->totals.executed * PROGRESS_A_CYCLE - progress(port);
}

CPU_INLINE unsigned opcode_size(const CpuPort *port) {
    return window(port)->opcode_size;
}

CPU_INLINE const uint8_t *code_at(const CpuPort *port, uint32_t address) {
    return window(port)->code + (address - window(port)->start);
}

// The operation at an address in the window, ready to be run.
CPU_INLINE CodeOp *op_at(const CpuPort *port, uint32_t address) {
    uint32_t offset = (address - window(port)->start) * window(port)->op_scale;
    CodeOp *op = (CodeOp *)((char *)window(port)->ops + offset);
    fast_prepare(op, address, (CodeHandler)decode);
    return op;
}

CPU_INLINE bool is_in_time(const CpuPort *port, uint64_t time) {
    return likely(time < state(port)->limit) || (TIMING == FAST_PREFETCHED && time < port->gba->deadline);
}

CPU_INLINE bool buffer_is_full(const CpuPort *port) {
    return TIMING == FAST_PREFETCHED && (int64_t)(port->now - port->ready) >= fetching(port)->full_lead;
}

// Whether the buffer has had a cycle to itself since it was emptied.
CPU_INLINE bool buffer_has_started(const CpuPort *port) {
    return state(port)->data_end > state(port)->restarted_at;
}

// Brings the console up to date for code outside the loop. If the instruction has made its fetch, it may
// have begun one more cycle.
CPU_INLINE void publish(CpuPort *port, bool fetched, bool accessing) {
    uint64_t executed = (state(port)->executed + progress(port)) / PROGRESS_A_CYCLE;
    port->gba->now = port->now;
    port->gba->totals.executed = executed + (TIMING != FAST_ZERO_WAIT && fetched) + accessing;
    port->gba->cpu.pc = port->op->address;
}

// For a buffer that is not full.
CPU_INLINE void reset_limit(CpuPort *port) {
    state(port)->limit = earlier(port->gba->deadline, state(port)->leave_at);
}

CPU_INLINE void take_deadline(CpuPort *port) {
    reset_limit(port);
    if (buffer_is_full(port))
        state(port)->limit = 0;
}

CPU_INLINE void fetch(CpuPort *port) {
    if (TIMING == FAST_ZERO_WAIT) {
        port->now++;
        return;
    }
    state(port)->op_began = port->now;
    port->now = TIMING == FAST_WAITED ? port->ready : later(port->now + 1, port->ready);
    SETTLE(port->now);
    port->ready += fetching(port)->step;
}

// The buffer has only just started again, so it cannot be ahead.
CPU_INLINE void fetch_after_refill(CpuPort *port) {
    if (TIMING != FAST_ZERO_WAIT)
        state(port)->op_began = port->now;
    port->now = TIMING == FAST_ZERO_WAIT ? port->now + 1 : port->ready;
    port->ready += fetching(port)->step;
}

CPU_INLINE void restart_fetching(CpuPort *port, uint64_t ready) {
    port->ready = ready;
    if (TIMING == FAST_PREFETCHED)
        state(port)->restarted_at = port->now;
}

CPU_INLINE void forget_full_buffer(CpuPort *port) {
    state(port)->halfwords_left = PREFETCH_HALFWORDS;
    reset_limit(port);
}

CPU_INLINE void fetch_from_full_buffer(CpuPort *port) {
    state(port)->op_began = port->now;
    if (state(port)->halfwords_left) {
        state(port)->halfwords_left -= opcode_size(port) / 2;
        port->now++;
        return;
    }
    port->now += fetching(port)->first_step;
    restart_fetching(port, port->now + fetching(port)->step);
    forget_full_buffer(port);
}

// gba_stopwatch_reading() as it was before the running operation's fetch.
CPU_INLINE uint64_t reading_before_fetch(const CpuPort *port) {
    _Static_assert(TIMING == FAST_ZERO_WAIT || (int)PROGRESS_A_CYCLE == STOPWATCH_STEPS_A_CYCLE,
                   "the stopwatch's unit is ours");
    const Totals *totals = &port->gba->totals;
    uint64_t began = TIMING == FAST_ZERO_WAIT ? port->now - 1 : state(port)->op_began;
    uint64_t steps = state(port)->executed + progress(port);
    return stopwatch_pack(began - totals->dma - totals->halted,
                          TIMING == FAST_ZERO_WAIT ? (steps - 1) * STOPWATCH_STEPS_A_CYCLE : steps,
                          totals->stalled);
}

// For IWRAM `waits` is the constant 0, and this compiles to nothing.
CPU_INLINE void count_data_waits(CpuPort *port, uint64_t waits) {
    if (TIMING != FAST_ZERO_WAIT && port->memory != FAST_LITERAL &&
        !(__builtin_constant_p(waits) && !waits) && port->op->decoded.rn != CPU_ZERO)
        port->gba->data_waits += waits;
}

// Ends `cycles` data accesses and internal cycles that have left the cartridge alone.
CPU_INLINE void end_data(CpuPort *port, uint64_t end, unsigned cycles) {
    count_data_waits(port, end - port->now - cycles);
    spend(port, end, cycles);
    if (TIMING != FAST_ZERO_WAIT)
        state(port)->data_end = end;
    if (TIMING == FAST_WAITED)
        port->ready = end + fetching(port)->first_step;
    if (unlikely(buffer_is_full(port)))
        state(port)->limit = 0;
}

// Whether the halfword that is on its way is about to arrive, for a buffer that is not full.
CPU_INLINE bool is_in_last_cycle(const CpuPort *port) {
    return TIMING == FAST_PREFETCHED && fetching(port)->last_cycles >> (port->now - port->ready) % 64 & 1;
}

// Takes the cartridge until `end`, if that and `slack` more are before the deadline. Taking it from a running
// prefetch buffer may put `end` off by a cycle.
CPU_INLINE bool take_cartridge(CpuPort *port, uint64_t *end, unsigned slack, bool may_lose) {
    unsigned lost = may_lose && is_in_last_cycle(port);
    if (likely(*end + lost + slack < state(port)->limit)) {
        *end += lost;
        return true;
    }
    if (!buffer_is_full(port) || *end + slack >= port->gba->deadline)
        return false;
    forget_full_buffer(port);
    return true;
}

// Reads from the cartridge for `cost` cycles and ends with an internal cycle, if there is time.
CPU_INLINE bool read_cartridge(CpuPort *port, unsigned cost, unsigned cycles) {
    uint64_t end = port->now + cost;
    if (!take_cartridge(port, &end, 1, true))
        return false;
    if (TIMING != FAST_PREFETCHED) {
        if (unlikely(port->gba->prefetch.head)) {
            if (port->memory != FAST_ANY_MEMORY)
                return false;
            port->gba->now = port->now;
            uint64_t lost = prefetch_discard(port->gba);
            count_data_waits(port, -lost);
            end += lost;
        }
        end_data(port, end + 1, cycles);
        return true;
    }
    count_data_waits(port, cost + 1 - cycles);
    spend(port, end + 1, cycles);
    state(port)->data_end = port->now;
    restart_fetching(port, port->now + fetching(port)->first_step);
    return true;
}

// A jump's two fetches, which take `cycles`, if there is time. `after_data`: the instruction may have read
// from the cartridge.
CPU_INLINE bool refill_for(CpuPort *port, uint64_t cycles, bool after_data) {
    uint64_t end = port->now + (TIMING == FAST_ZERO_WAIT ? 2 : cycles);
    if (!take_cartridge(port, &end, 0, !after_data || buffer_has_started(port)))
        return false;
    port->now = end;
    if (TIMING == FAST_ZERO_WAIT)
        state(port)->latched = NULL;
    restart_fetching(port, end + fetching(port)->step);
    return true;
}

// For a jump within the window.
CPU_INLINE bool refill(CpuPort *port, bool after_data) {
    return refill_for(port, fetching(port)->refill, after_data);
}

// The same for a jump to the head of a buffer that has started.
CPU_INLINE bool refill_from_buffer(CpuPort *port) {
    if (buffer_is_full(port) || !is_in_time(port, later(port->now + 2, port->ready + fetching(port)->step)))
        return false;
    fetch(port);
    fetch(port);
    return true;
}
