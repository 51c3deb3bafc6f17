#include "cpu/booth.h"

enum { DIGITS_PER_CYCLE = 4, ADDER_BITS = 33, LAST_ROW_WEIGHT = 31 };

// Digit n is made of the multiplier's bits 2n to 2n + 2 and weighs 2^(2n + 1). Bit 0 has a row of its own,
// which starts the carry vector. A negative row is inverted, and its +1 enters the carry vector's free bit.
static const uint8_t magnitudes[8] = {0, 1, 1, 2, 2, 1, 1, 0};
static const int8_t inversions[8] = {0, 0, 0, 0, -1, -1, -1, 0};

static uint64_t row(uint64_t multiplicand, unsigned digit) {
    return multiplicand * magnitudes[digit] ^ (uint64_t)inversions[digit];
}

static uint64_t majority(uint64_t a, uint64_t b, uint64_t c) {
    return (a & b) | (c & (a ^ b));
}

// Bits that have left the adders, and the rows' +1, cannot ripple as far as bit 31 in twelve rows.
uint8_t cpu_booth_low_carry(CpuFactors factors) {
    uint32_t multiplicand = factors.multiplicand, multiplier = factors.multiplier, cycles = factors.cycles;
    if (cycles == CPU_BOOTH_MAX_CYCLES)
        return inversions[(int32_t)multiplier >> 30 & 7] & 1;
    uint32_t sum = factors.accumulator, carries = multiplier & 1 ? ~multiplicand : 0;
    for (; cycles > 0; cycles--) {
#pragma GCC unroll 4
        for (unsigned i = 0; i < DIGITS_PER_CYCLE; i++) {
            uint32_t addend = row(multiplicand << (2 * i + 1), multiplier >> 2 * i & 7);
            uint32_t next_carries = majority(sum, carries, addend) << 1;
            sum ^= carries ^ addend;
            carries = next_carries;
        }
        multiplicand <<= 2 * DIGITS_PER_CYCLE;
        multiplier >>= 2 * DIGITS_PER_CYCLE;
    }
    return carries >> 31;
}

// Every bit is kept at its own weight, and the carry vector is a signed number. A row's adders cover 33
// columns from the row's weight, and the vector's sign lies two columns above them, where it is the inverse
// of the accumulator's bit. The sum vector need not be followed: a carry-save adder loses nothing, so it is
// always the total so far less the carries. C is the carry from column 62 in the last row.
uint8_t cpu_booth_high_carry(uint64_t multiplicand, uint64_t multiplier, uint64_t accumulator) {
    uint64_t carries = multiplier & 1 ? ~multiplicand : 0, total = accumulator + carries;
    for (unsigned weight = 1;; weight += 2) {
        uint64_t addend = row(multiplicand, multiplier >> (weight - 1) & 7) << weight;
        uint64_t made = majority(total - carries, carries, addend) << 1;
        if (weight == LAST_ROW_WEIGHT)
            return made >> 63;
        uint64_t sign = 2ULL << (weight + ADDER_BITS);
        carries = (made & (sign - 1)) - (~accumulator & sign);
        total += addend;
    }
}
