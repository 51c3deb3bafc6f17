#include "engine/ratio.h"

enum { DIGIT_BITS = 8, DIVISOR_BITS = 32 - DIGIT_BITS, INVERSE_BITS = 15 };

// Shifts a value that is not 0 up until its top bit is set, and returns by how much.
static inline int normalise(uint32_t *value) {
    int shift = 0;
#pragma GCC unroll 5
    for (int step = 16; step; step /= 2) {
        if (!(*value >> (32 - step))) {
            *value <<= step;
            shift += step;
        }
    }
    return shift;
}

// A little under 2^(DIVISOR_BITS + INVERSE_BITS) / divisor: a straight line, and two of Newton's steps.
static inline uint32_t inverse_of(uint32_t divisor) {
    enum { LINE_AT_ZERO = 95493 }; // 2.9142, for the least error from a half to one
    uint32_t x = (divisor >> (DIVISOR_BITS - INVERSE_BITS)) + 1, inverse = LINE_AT_ZERO - 2 * x;
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++)
        inverse = inverse * (((2u << 2 * INVERSE_BITS) - x * inverse) >> INVERSE_BITS) >> INVERSE_BITS;
    return inverse;
}

// Long division of `rest` and the `bits` zeros after it by a divisor of DIVISOR_BITS, a byte at a time.
static uint32_t divide(uint32_t rest, int bits, uint32_t divisor) {
    if (bits < 0)
        return bits > -32 ? divide(rest, 0, divisor) >> -bits : 0;
    uint32_t inverse = inverse_of(divisor), quotient = 0;
    for (;;) {
        uint32_t digit = (rest >> 16) * inverse >> (DIVISOR_BITS + INVERSE_BITS - 16);
        for (rest -= digit * divisor; rest >= divisor; rest -= divisor)
            digit++;
        quotient += digit;
        if (!bits)
            return quotient;
        int step = bits < DIGIT_BITS ? bits : DIGIT_BITS;
        if (quotient >> (32 - step))
            return UINT32_MAX;
        quotient <<= step;
        rest <<= step;
        bits -= step;
    }
}

uint32_t snd_ratio(uint32_t dividend, unsigned shift, uint64_t divisor) {
    if (!divisor)
        return UINT32_MAX;
    uint32_t top = divisor >> 32, low = divisor;
    int bits = (int)shift - DIGIT_BITS - (top ? 32 : 0);
    if (!top) {
        top = low;
        low = 0;
    }
    int up = normalise(&top);
    top |= low >> 1 >> (31 - up);
    return divide(dividend, bits + up, (top >> DIGIT_BITS) + (top << DIVISOR_BITS || low << up));
}

// An estimate, and then one digit of long division. What is left over fits a word, though the dividend does
// not.
uint32_t snd_reciprocal(uint32_t divisor) {
    enum { MOST_UP = 16, ESTIMATE_BITS = 32 + INVERSE_BITS };
    uint32_t top = divisor;
    int up = normalise(&top);
    uint32_t inverse = inverse_of(top >> DIGIT_BITS);
    uint32_t quotient = inverse << (MOST_UP + SND_RECIPROCAL_BITS - ESTIMATE_BITS) >> (MOST_UP - up);
    uint32_t rest = -(quotient * divisor), digit = (rest >> INVERSE_BITS) * inverse >> (32 - up);
    for (rest -= digit * divisor; rest >= divisor; rest -= divisor)
        digit++;
    return quotient + digit;
}
