// A function's code, cut into the stretches that the console's stopwatch times (see emu/stopwatch.h) so that
// each inlined call gets its own cycles and its count of calls.
//
// Tally N is that of inlined call N. The stretch at which calls are entered has a further tally to itself,
// whose runs count those calls.
#pragma once

#include "emu/probe/symbols.h"

typedef struct EntryTally {
    uint16_t owner;   // the call that its instructions belong to
    uint16_t entered; // the first of the calls that are entered here
} EntryTally;

typedef struct Stretches {
    const Inlines *inlines;
    uint16_t *marks;
    uint32_t tally_count;
    EntryTally *entries;    // for the tallies from `inlines->count` on
    uint16_t *also_entered; // for each call, the next that is entered at the same place, or 0
    uint32_t *first_bytes;  // for each call, the offset of its first instruction
} Stretches;

// Null if nothing is inlined into the function.
Stretches *stretches_create(Symbols *symbols, const Symbol *function);
void stretches_destroy(Stretches *stretches);

// The inlined call that a tally's cycles belong to.
static inline uint16_t stretches_tally_owner(const Stretches *stretches, uint32_t tally) {
    return tally < stretches->inlines->count ? tally
                                             : stretches->entries[tally - stretches->inlines->count].owner;
}

// The inlined call that the instruction `offset` bytes into the function is charged to.
static inline uint16_t stretches_owner(const Stretches *stretches, uint32_t offset) {
    return offset < stretches->inlines->size
               ? stretches_tally_owner(stretches, stretches->marks[offset / 2] / 2)
               : 0;
}
