// Counts the CPU's cycles by stretch of code within one function, which no jump or other event could tell
// apart. The profiler uses it for inlined calls, which can change from one instruction to the next.
//
// Its owner points it at the running function after each jump that is reported. Whenever an instruction that
// begins a stretch is about to run, the cycles so far go to the stretch before it. The fast loop remembers
// which instructions those are when it decodes them, so all others cost nothing. The marks of an address must
// therefore not change unless the code there does, or an observer of jumps is attached.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A reading packs three of GbaCycles' totals, so that one addition moves them all: the CPU's cycles, those
// that it executed and those that it was stalled for. A difference of readings can be unpacked if it spans no
// more than a frame. Executed cycles are counted in thirds, as the fast loop counts them.
enum { STOPWATCH_FIELD_BITS = 21, STOPWATCH_STEPS_A_CYCLE = 3 };

typedef struct StopwatchTally {
    uint64_t reading;
    uint32_t runs; // how often the first instruction of one of its stretches has run
    bool listed;   // it is among those that have been used
    // The rest is the owner's, and stands here so that one look at memory finds it all.
    uint32_t spun, holder, node, entered;
} StopwatchTally;

// There is a mark for each halfword: its tally's index times two, plus this if it begins a stretch.
enum { STOPWATCH_BEGINS = 1 };
// Marks and tallies lie in the order of their code, and most are used once a frame. So the host is asked to
// fetch those that come this much further on.
enum { STOPWATCH_MARKS_AHEAD = 32, STOPWATCH_TALLIES_AHEAD = 5 };

typedef struct Stopwatch {
    uint32_t start, size; // of the function; the stopwatch is off while `size` is 0
    const uint16_t *marks;
    StopwatchTally *tallies;
    StopwatchTally *current;
    uint64_t reading; // when `current` was last brought up to date
    // The end of the owner's list of the tallies that have been current. It has room for one more than all.
    StopwatchTally **used_end;
} Stopwatch;

typedef struct StopwatchCycles {
    uint32_t cycles, executed, stalled;
} StopwatchCycles;

static inline uint64_t stopwatch_pack(uint64_t cycles, uint64_t executed_steps, uint64_t stalled) {
    return cycles + (executed_steps << STOPWATCH_FIELD_BITS) + (stalled << 2 * STOPWATCH_FIELD_BITS);
}

static inline StopwatchCycles stopwatch_unpack(uint64_t reading) {
    uint32_t mask = (1 << STOPWATCH_FIELD_BITS) - 1;
    return (StopwatchCycles){reading & mask,
                             (reading >> STOPWATCH_FIELD_BITS & mask) / STOPWATCH_STEPS_A_CYCLE,
                             reading >> 2 * STOPWATCH_FIELD_BITS};
}

static inline bool stopwatch_covers(const Stopwatch *stopwatch, uint32_t address) {
    return address - stopwatch->start < stopwatch->size;
}

// These two are for an address that the stopwatch covers.
static inline unsigned stopwatch_mark(const Stopwatch *stopwatch, uint32_t address) {
    return stopwatch->marks[(address - stopwatch->start) / 2];
}

static inline StopwatchTally *stopwatch_tally(const Stopwatch *stopwatch, uint32_t address) {
    return &stopwatch->tallies[stopwatch_mark(stopwatch, address) / 2];
}

static inline bool stopwatch_begins_stretch(const Stopwatch *stopwatch, uint32_t address) {
    return stopwatch_covers(stopwatch, address) && stopwatch_mark(stopwatch, address) & STOPWATCH_BEGINS;
}

static inline void stopwatch_advance(Stopwatch *stopwatch, uint64_t reading) {
    stopwatch->current->reading += reading - stopwatch->reading;
    stopwatch->reading = reading;
}

// Whether a tally is new to the list cannot be predicted, so this does without a branch.
static inline void stopwatch_select(Stopwatch *stopwatch, StopwatchTally *tally) {
    stopwatch->current = *stopwatch->used_end = tally;
    stopwatch->used_end += !tally->listed;
    tally->listed = true;
    __builtin_prefetch(tally + STOPWATCH_TALLIES_AHEAD);
}

static inline void stopwatch_enter(Stopwatch *stopwatch, uint32_t address, uint64_t reading) {
    StopwatchTally *next = stopwatch_tally(stopwatch, address);
    __builtin_prefetch(stopwatch->marks + (address - stopwatch->start) / 2 + STOPWATCH_MARKS_AHEAD);
    stopwatch_advance(stopwatch, reading);
    stopwatch_select(stopwatch, next);
    next->runs++;
}
