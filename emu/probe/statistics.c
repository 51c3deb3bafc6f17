#include "emu/probe/statistics.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *left, const void *right) {
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static uint32_t *sorted_copy(const uint32_t *values, uint32_t count) {
    uint32_t *sorted = memory_copy(values, count, sizeof *values);
    array_sort(sorted, count, sizeof *sorted, compare_values);
    return sorted;
}

uint64_t statistics_rank(uint64_t count, double percent) {
    // Keeps a product such as 1000 x 99.9%, which is whole in decimal, from being rounded up.
    const double rounding_error = 1e-7;
    double rank = ceil((double)count * percent / 100 - rounding_error);
    return rank >= (double)count ? count : rank > 1 ? (uint64_t)rank : 1;
}

uint32_t statistics_percentile(const uint32_t *values, uint32_t first, uint32_t end, double percent) {
    if (first >= end)
        return 0;
    uint32_t *sorted = sorted_copy(values + first, end - first);
    uint32_t value = sorted[statistics_rank(end - first, percent) - 1];
    free(sorted);
    return value;
}

Statistics statistics_of(const uint32_t *values, uint32_t first, uint32_t end) {
    if (first >= end)
        return (Statistics){0};
    uint32_t count = end - first, worst = first;
    uint64_t sum = 0;
    for (uint32_t frame = first; frame < end; frame++) {
        sum += values[frame];
        worst = values[frame] > values[worst] ? frame : worst;
    }
    uint32_t *sorted = sorted_copy(values + first, count);
    Statistics statistics = {.mean = (double)sum / count,
                             .min = sorted[0],
                             .p50 = sorted[statistics_rank(count, 50) - 1],
                             .p99 = sorted[statistics_rank(count, 99) - 1],
                             .max = values[worst],
                             .worst_frame = worst};
    free(sorted);
    return statistics;
}
