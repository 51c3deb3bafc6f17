// Random numbers that depend on their seed alone, on every system. This is the SplitMix64 sequence.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Dice {
    uint64_t state;
} Dice;

static inline uint64_t dice_next(Dice *dice) {
    uint64_t value = dice->state += 0x9E3779B97F4A7C15;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
    value = (value ^ value >> 27) * 0x94D049BB133111EB;
    return value ^ value >> 31;
}

static inline uint32_t dice_between(Dice *dice, uint32_t least, uint32_t most) {
    return least + dice_next(dice) % (most - least + 1);
}

static inline bool dice_chance(Dice *dice, unsigned percent) {
    return dice_next(dice) % 100 < percent;
}

// Folds a value into a hash.
static inline uint64_t dice_mix(uint64_t hash, uint64_t value) {
    return dice_next(&(Dice){hash ^ value});
}
