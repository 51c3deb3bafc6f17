// Sets of visible lines.
#pragma once

#include "emu/clock.h"

#include <stdbool.h>

enum { LINE_SET_WORDS = (GBA_VISIBLE_LINES + 63) / 64 };

typedef struct LineSet {
    uint64_t bits[LINE_SET_WORDS];
} LineSet;

static inline uint64_t line_bits_below(int count) {
    return count <= 0 ? 0 : count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

// Adds those of the lines from `begin` up to `end` that are visible.
static inline void lines_add(LineSet *set, int begin, int end) {
    end = end < GBA_VISIBLE_LINES ? end : GBA_VISIBLE_LINES;
    for (int word = 0; word < LINE_SET_WORDS && begin < end; word++)
        set->bits[word] |= line_bits_below(end - 64 * word) & ~line_bits_below(begin - 64 * word);
}

static inline LineSet lines_union(LineSet a, LineSet b) {
    for (int word = 0; word < LINE_SET_WORDS; word++)
        a.bits[word] |= b.bits[word];
    return a;
}

static inline bool lines_have(const LineSet *set, unsigned line) {
    return set->bits[line / 64] >> line % 64 & 1;
}

static inline unsigned lines_count(const LineSet *set) {
    unsigned count = 0;
    for (int word = 0; word < LINE_SET_WORDS; word++)
        count += __builtin_popcountll(set->bits[word]);
    return count;
}

// The first line in the set from `line` on, or GBA_VISIBLE_LINES.
static inline unsigned lines_next(const LineSet *set, unsigned line) {
    for (; line < GBA_VISIBLE_LINES; line = (line | 63) + 1) {
        uint64_t rest = set->bits[line / 64] >> line % 64;
        if (rest)
            return line + __builtin_ctzll(rest);
    }
    return GBA_VISIBLE_LINES;
}
