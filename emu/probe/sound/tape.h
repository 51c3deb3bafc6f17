// The samples that one FIFO has lately been given to play, and when they play. Every verdict is checked
// against them, so that what cannot be heard is not reported, and its damage is measured on them.
#pragma once

#include "base/memory.h"
#include "emu/probe/damage.h"
#include "emu/probe/registers.h"

enum {
    BURST_BYTES = 16,
    FIFO_BYTES = 32,
    TAPE_SAMPLES = 1 << 16,
    // A fault is compared with this many good samples on each side of it.
    NEIGHBOUR_SAMPLES = 64,
    // Samples that stay this close together are silence.
    SILENCE_RANGE = 1,
};

// A sample's place is the number of samples before it. Only the last TAPE_SAMPLES are kept.
typedef struct Tape {
    uint64_t count;
    int8_t samples[TAPE_SAMPLES];
    uint64_t times[TAPE_SAMPLES / FIFO_WORD];
} Tape;

// It is empty if `low` is above `high`.
typedef struct SampleRange {
    int low, high;
} SampleRange;

static inline SampleRange range_with(SampleRange range, int sample) {
    return (SampleRange){MIN(range.low, sample), MAX(range.high, sample)};
}

static inline bool range_is_flat(SampleRange range) {
    return range.high - range.low <= SILENCE_RANGE;
}

static inline int tape_sample(const Tape *tape, uint64_t place) {
    return tape->samples[place % TAPE_SAMPLES];
}

// When the word that holds `place` begins to play.
static inline uint64_t tape_time(const Tape *tape, uint64_t place) {
    return tape->times[place % TAPE_SAMPLES / FIFO_WORD];
}

// Adds a word's four samples, which begin to play at `time`. True unless they go on with a silence.
static inline bool tape_add(Tape *tape, uint32_t word, uint64_t time) {
    int last = tape_sample(tape, tape->count - 1);
    SampleRange range = {last, last};
    uint64_t place = tape->count;
#pragma GCC unroll 4
    for (unsigned byte = 0; byte < FIFO_WORD; byte++)
        range = range_with(range, tape->samples[(place + byte) % TAPE_SAMPLES] = (int8_t)(word >> 8 * byte));
    tape->times[(place + FIFO_WORD - 1) % TAPE_SAMPLES / FIFO_WORD] = time;
    tape->count = place + FIFO_WORD;
    return !range_is_flat(range);
}

// These leave out the places that are not on the tape.
SampleRange tape_range(const Tape *tape, uint64_t from, uint64_t count);
SampleRange tape_range_before(const Tape *tape, uint64_t place, uint64_t count);
// The greatest step between two of these samples that follow each other.
int tape_steepest(const Tape *tape, uint64_t from, uint64_t count);
// The furthest that any of `count` bad samples is from the good ones on either side, in steps of a sample.
int tape_error(const Tape *tape, uint64_t from, uint64_t count);
