// The fast loop's working state. None of it outlives a run of the loop.
#pragma once

#include "cpu/booth.h"
#include "emu/code_cache.h"

// An LDM or STM whose words cannot be moved in place.
typedef struct FastBlock {
    uint32_t address;
    unsigned count;
    uint64_t end;
    uint64_t ends[16]; // of each word of video memory, unless `whole`
    bool whole;        // nothing can tell its words apart
    uint8_t words[16 * 4];
} FastBlock;

// What Cpu's `carry` holds from a MULS until something needs to read it, or the loop ends.
enum { FAST_CARRY_OWED = 2 };

typedef struct FastState {
    uint64_t limit; // the earlier of the deadline and `leave_at`, or 0 while a full prefetch buffer drains
    uint64_t leave_at;
    CodeWindow window;
    const CodeOp *jump; // with its outcome, on the way from one handler to the next
    CpuOutcome outcome;
    uint32_t missed; // the address of a transfer, on the way to the handler for its memory
    CodeOp *target;  // these two are kept here while observers hear of a jump
    uint64_t ready;
    uint64_t executed; // totals.executed in the units of progress(), less that

    BusFetching fetching;
    uint64_t op_began; // before the running operation's fetch, for the stopwatch
    uint64_t data_end; // of the latest data access or internal cycle

    uint64_t restarted_at;   // when the prefetch buffer was last emptied
    unsigned halfwords_left; // while it is full

    const CodeOp *latched; // in IWRAM, the last operation whose fetch is in the latch; null after a jump
    CpuFactors factors;    // of that MULS
    FastBlock block;
} FastState;

static inline void fast_settle_carry(Cpu *cpu, const FastState *state) {
    if (__builtin_expect(cpu->carry == FAST_CARRY_OWED, 0))
        cpu->carry = cpu_booth_low_carry(state->factors);
}
