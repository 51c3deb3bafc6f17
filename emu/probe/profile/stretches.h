// A function's code, cut into the stretches that the console's stopwatch times (see emu/stopwatch.h) so that
// each inlined call gets its own cycles and its count of calls.
//
// The stretches of one inlined call share a tally, but a stretch at which calls are entered has a tally to
// itself, whose runs count those calls. Tally 0 is the function's own. The others are numbered in the order
// of their code, so that those which run together lie together in the host's cache.
#pragma once

#include "emu/probe/symbols.h"

typedef struct TallyUse {
    uint16_t owner;   // the call that its instructions belong to
    uint16_t entered; // the first of the calls that are entered here, or 0
} TallyUse;

typedef struct Stretches {
    const Inlines *inlines;
    uint16_t *marks;
    TallyUse *uses;
    uint32_t tally_count;
    uint16_t *also_entered; // for each call, the next that is entered at the same place, or 0
    uint32_t *first_bytes;  // for each call, the offset of its first instruction
} Stretches;

// Null if nothing is inlined into the function.
Stretches *stretches_create(Symbols *symbols, const Symbol *function);
void stretches_destroy(Stretches *stretches);

// The inlined call that the instruction `offset` bytes into the function is charged to.
static inline uint16_t stretches_owner(const Stretches *stretches, uint32_t offset) {
    return offset < stretches->inlines->size ? stretches->uses[stretches->marks[offset / 2] / 2].owner : 0;
}
