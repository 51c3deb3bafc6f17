// The barrel shifter and the ALU. They need no memory port, so probes can use them too.
#pragma once

#include "cpu/op.h"

typedef struct CpuShifted {
    uint32_t value;
    uint8_t carry;
} CpuShifted;

CPU_INLINE uint32_t cpu_rotate(uint32_t value, unsigned amount) {
    return value >> (amount & 31) | value << (-amount & 31);
}

// `amount` is 1 to 31.
CPU_INLINE CpuShifted cpu_shift_short(uint32_t value, CpuShift shift, unsigned amount) {
    if (shift == CPU_LSL) {
        uint32_t almost = value << (amount - 1);
        return (CpuShifted){value << amount, almost >> 31};
    }
    uint32_t shifted = shift == CPU_LSR ? value >> amount : (uint32_t)((int32_t)value >> amount);
    return (CpuShifted){shifted, value >> (amount - 1) & 1};
}

// `amount` is 0 to 255.
CPU_INLINE CpuShifted cpu_shift(uint32_t value, CpuShift shift, unsigned amount, uint8_t carry) {
    if (amount == 0)
        return (CpuShifted){value, carry};
    if (shift == CPU_RRX)
        return (CpuShifted){(uint32_t)carry << 31 | value >> 1, value & 1};
    if (shift == CPU_ROR)
        return (CpuShifted){cpu_rotate(value, amount), cpu_rotate(value, amount) >> 31};
    if (amount < 32)
        return cpu_shift_short(value, shift, amount);
    if (shift == CPU_ASR)
        return (CpuShifted){(int32_t)value >> 31, value >> 31};
    return (CpuShifted){0, amount == 32 && (shift == CPU_LSL ? value & 1 : value >> 31)};
}

CPU_INLINE uint32_t cpu_add(Cpu *cpu, uint32_t a, uint32_t b, bool sets_flags) {
    uint32_t sum;
    int32_t signed_sum;
    if (sets_flags) {
        cpu->carry = __builtin_add_overflow(a, b, &sum);
        cpu->overflow = __builtin_add_overflow((int32_t)a, (int32_t)b, &signed_sum);
    }
    return a + b;
}

CPU_INLINE uint32_t cpu_subtract(Cpu *cpu, uint32_t a, uint32_t b, bool sets_flags) {
    int32_t signed_difference;
    if (sets_flags) {
        cpu->carry = a >= b;
        cpu->overflow = __builtin_sub_overflow((int32_t)a, (int32_t)b, &signed_difference);
    }
    return a - b;
}

CPU_INLINE uint32_t cpu_add_with_carry(Cpu *cpu, uint32_t a, uint32_t b, bool sets_flags) {
    uint64_t wide = (uint64_t)a + b + cpu->carry;
    uint32_t sum = wide;
    if (sets_flags) {
        cpu->carry = wide >> 32;
        cpu->overflow = ((a ^ sum) & (b ^ sum)) >> 31;
    }
    return sum;
}

// Arithmetic sets C and V here.
CPU_INLINE uint32_t cpu_compute(Cpu *cpu, CpuAlu alu, uint32_t a, uint32_t b, bool sets_flags) {
    switch (alu) {
    case CPU_AND:
    case CPU_TST:
        return a & b;
    case CPU_EOR:
    case CPU_TEQ:
        return a ^ b;
    case CPU_SUB:
    case CPU_CMP:
        return cpu_subtract(cpu, a, b, sets_flags);
    case CPU_RSB:
        return cpu_subtract(cpu, b, a, sets_flags);
    case CPU_ADD:
    case CPU_CMN:
        return cpu_add(cpu, a, b, sets_flags);
    case CPU_ADC:
        return cpu_add_with_carry(cpu, a, b, sets_flags);
    case CPU_SBC:
        return cpu_add_with_carry(cpu, a, ~b, sets_flags);
    case CPU_RSC:
        return cpu_add_with_carry(cpu, b, ~a, sets_flags);
    case CPU_ORR:
        return a | b;
    case CPU_MOV:
        return b;
    case CPU_BIC:
        return a & ~b;
    default:
        return ~b;
    }
}
