// The multiplier array's effect on time and on the carry flag.
//
// It takes eight bits of the multiplier a cycle, as four radix-4 Booth digits, and stops early once the
// rest is only sign. Partial products go through carry-save adders, and C is left holding the top bit of
// their carry vector (the mGBA suite's "Multiply long" cases). That the array is built so is a finding of
// zaydlang and calc84maniac, published at https://github.com/zaydlang/multiplication-algorithm.
#pragma once

#include "cpu/cpu.h"

enum { CPU_BOOTH_MAX_CYCLES = 4 };

CPU_INLINE unsigned cpu_booth_cycles(uint32_t multiplier, bool is_signed) {
    if (is_signed)
        multiplier ^= (int32_t)multiplier >> 31;
    return 4 - (multiplier < 1 << 8) - (multiplier < 1 << 16) - (multiplier < 1 << 24);
}

typedef struct CpuFactors {
    uint32_t multiplicand, multiplier, accumulator;
    uint32_t cycles;
} CpuFactors;

// For a 32-bit result, or a 64-bit one that stopped early.
uint8_t cpu_booth_low_carry(CpuFactors factors);
// For a 64-bit result that took every cycle. The operands are already extended to 64 bits.
uint8_t cpu_booth_high_carry(uint64_t multiplicand, uint64_t multiplier, uint64_t accumulator);
