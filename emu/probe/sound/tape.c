#include "emu/probe/sound/tape.h"

#include <stdlib.h>
#include <string.h>

static bool holds(const Tape *tape, uint64_t place) {
    return place < tape->count && tape->count - place <= TAPE_SAMPLES - FIFO_BYTES;
}

void tape_drop(Tape *tape, unsigned count, int held) {
    tape->count -= MIN(count - count % FIFO_WORD, tape->count);
    for (unsigned back = 1; back <= count % FIFO_WORD; back++)
        tape->samples[(tape->count - back) % TAPE_SAMPLES] = (int8_t)held;
}

void tape_resume(Tape *tape, unsigned count, uint64_t time) {
    for (unsigned back = 1; back <= count; back++)
        tape->times[(tape->count - back) % TAPE_SAMPLES / FIFO_WORD] = time;
}

void tape_read(const Tape *tape, uint64_t from, int8_t *samples, size_t count) {
    size_t start = from % TAPE_SAMPLES, before_end = MIN(count, TAPE_SAMPLES - start);
    memcpy(samples, tape->samples + start, before_end);
    memcpy(samples + before_end, tape->samples, count - before_end);
}

SampleRange tape_range(const Tape *tape, uint64_t from, uint64_t count) {
    SampleRange range = {INT8_MAX, INT8_MIN};
    for (uint64_t place = from + count - MIN(count, TAPE_SAMPLES); place != from + count; place++)
        if (holds(tape, place))
            range = range_with(range, tape_sample(tape, place));
    return range;
}

int tape_steepest(const Tape *tape, uint64_t from, uint64_t count) {
    int steepest = 0;
    for (uint64_t place = from; place + 1 < from + count; place++)
        if (holds(tape, place) && holds(tape, place + 1))
            steepest = MAX(steepest, abs(tape_sample(tape, place + 1) - tape_sample(tape, place)));
    return steepest;
}

int tape_error(const Tape *tape, uint64_t from, uint64_t count) {
    SampleRange bad = tape_range(tape, from, count),
                good = tape_range(tape, from - NEIGHBOUR_SAMPLES, NEIGHBOUR_SAMPLES);
    SampleRange after = tape_range(tape, from + count, NEIGHBOUR_SAMPLES);
    good = (SampleRange){MIN(good.low, after.low), MAX(good.high, after.high)};
    if (good.low > good.high)
        good = (SampleRange){0, 0};
    return MAX(0, MAX(bad.high - good.low, good.high - bad.low));
}
