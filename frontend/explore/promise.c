#include "frontend/explore/promise.h"

#include "base/memory.h"

#include <math.h>

enum {
    LAST_STOPS = 3,     // whose data shows where the game is now
    COMMON_READS = 200, // outings, from which data counts as fully common
    COMMON_CODE = 10,   // the same, for an instruction
    HEAD_START = 500,   // frames, so that a game is not written off at power-on
};

// An instruction that has run in n outings counts 1 / n squared.
static double rarity_of_code(const Novelty *novelty, const Outing *outing) {
    double rarity = 1.0 / (COMMON_CODE * COMMON_CODE);
    for (size_t i = 0; i < outing->code_count; i++) {
        double runs = novelty_runs(novelty, outing->code[i]);
        rarity += 1 / (runs * runs);
    }
    return rarity;
}

static uint32_t least_reads(const Novelty *novelty, const Outing *outing) {
    size_t from = outing->stops[OUTING_STOPS - LAST_STOPS - 1].block_end;
    uint32_t least = novelty_least_reads(novelty, outing, from, outing->block_count);
    return MIN(least, (uint32_t)COMMON_READS);
}

unsigned promises_rank(Promises *promises, const Novelty *novelty, const Outing *outing) {
    double depth = outing->last_frame + HEAD_START;
    double promise = depth * sqrt(depth) * rarity_of_code(novelty, outing) / least_reads(novelty, outing);
    size_t count = MIN(promises->added, (size_t)PROMISE_OUTINGS), below = 0;
    for (size_t i = 0; i < count; i++)
        below += promises->latest[i] <= promise;
    promises->latest[promises->added++ % PROMISE_OUTINGS] = promise;
    return count ? 100 * below / count : 100;
}
