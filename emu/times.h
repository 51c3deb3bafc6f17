// Arithmetic on timestamps, and searching a list by them.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

// Never less than 0.
static inline uint64_t time_before(uint64_t time, uint64_t cycles) {
    return time - earlier(time, cycles);
}

// How many items of a list in order of time, or of any other number, are at or before `time`.
static inline size_t count_until(const void *list, size_t count,
                                 uint64_t (*time_of)(const void *list, size_t index), uint64_t time) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (time_of(list, middle) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
