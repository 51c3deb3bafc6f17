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

// It is empty if `low` is above `high`.
typedef struct SampleRange {
    int low, high;
} SampleRange;

// The samples that were added since this was last zeroed.
typedef struct TapeTotals {
    int64_t count, sum;
    SampleRange range; // with zero
} TapeTotals;

// A sample's place is the number of samples before it. Only the last TAPE_SAMPLES are kept, in whole words.
typedef struct Tape {
    uint64_t count;
    TapeTotals totals;
    int8_t samples[TAPE_SAMPLES];
    uint64_t times[TAPE_SAMPLES / FIFO_WORD];
    uint8_t swings[TAPE_SAMPLES / FIFO_WORD]; // the range of each word with the sample before it
} Tape;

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
    int last = tape_sample(tape, tape->count - 1), sum = 0;
    size_t index = tape->count % TAPE_SAMPLES / FIFO_WORD;
    SampleRange range = {last, last};
#pragma GCC unroll 4
    for (unsigned byte = 0; byte < FIFO_WORD; byte++) {
        int8_t sample = tape->samples[index * FIFO_WORD + byte] = (int8_t)(word >> 8 * byte);
        range = range_with(range, sample);
        sum += sample;
    }
    tape->times[index] = time;
    tape->swings[index] = range.high - range.low;
    tape->count += FIFO_WORD;
    TapeTotals *totals = &tape->totals;
    *totals = (TapeTotals){totals->count + FIFO_WORD,
                           totals->sum + sum,
                           {MIN(totals->range.low, range.low), MAX(totals->range.high, range.high)}};
    return !range_is_flat(range);
}

// Takes back the last `count` samples, in place of which the FIFO holds `held`.
void tape_drop(Tape *tape, unsigned count, int held);
// The last `count` samples have waited in a stopped FIFO, and play from `time` on.
void tape_resume(Tape *tape, unsigned count, uint64_t time);
// Copies `count` samples, at most TAPE_SAMPLES, as tape_sample() gives them.
void tape_read(const Tape *tape, uint64_t from, int8_t *samples, size_t count);
// These leave out the places that are not on the tape.
SampleRange tape_range(const Tape *tape, uint64_t from, uint64_t count);
// The greatest step between two of these samples that follow each other.
int tape_steepest(const Tape *tape, uint64_t from, uint64_t count);
// The furthest that any of `count` bad samples is from the good ones on either side, in steps of a sample.
int tape_error(const Tape *tape, uint64_t from, uint64_t count);
