// The ARM7TDMI's registers, modes and exceptions. This folder knows nothing of the GBA: op.h decodes an
// instruction, execute.h runs it, and port.h declares the memory port that a driver supplies.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CPU_INLINE static inline __attribute__((always_inline))

enum { CPU_SP = 13, CPU_LR = 14, CPU_PC = 15, CPU_ZERO = 16 };

enum {
    CPU_MODE_USER = 0x10,
    CPU_MODE_FIQ = 0x11,
    CPU_MODE_IRQ = 0x12,
    CPU_MODE_SUPERVISOR = 0x13,
    CPU_MODE_ABORT = 0x17,
    CPU_MODE_UNDEFINED = 0x1B,
    CPU_MODE_SYSTEM = 0x1F,
    CPU_MODE_MASK = 0x1F,
    CPU_MODE_TOP_BIT = 0x10, // wired to 1, as the ARM7TDMI has no 26-bit modes (alyosha-tas psr)
    CPU_THUMB = 1 << 5,
    CPU_FIQ_MASKED = 1 << 6,
    CPU_IRQ_MASKED = 1 << 7,
};

#define CPU_PSR_FLAGS 0xF0000000U
#define CPU_PSR_CONTROL 0x000000FFU

enum { CPU_VECTOR_RESET = 0x00, CPU_VECTOR_UNDEFINED = 0x04, CPU_VECTOR_SWI = 0x08, CPU_VECTOR_IRQ = 0x18 };

enum { CPU_BANK_USER, CPU_BANK_FIQ, CPU_BANK_IRQ, CPU_BANK_SUPERVISOR, CPU_BANK_ABORT, CPU_BANK_UNDEFINED };
enum { CPU_BANKS = 6, CPU_FIRST_FIQ_REGISTER = 8, CPU_FIQ_REGISTERS = 5 };

// Plain data without padding.
typedef struct Cpu {
    // r[CPU_PC] is what the running instruction reads as the PC, and then the target of its jump.
    // r[CPU_ZERO] is always 0: the base of an address that is known when the instruction is decoded.
    uint32_t r[17];
    uint8_t control; // CPSR's low byte
    uint8_t carry;
    uint8_t overflow;
    uint8_t bank_conflict; // cycles for which LDM^ still has the user bank on the register file's outputs
    int64_t result;        // N is its sign; Z is set if its low word is 0
    uint32_t other_high[CPU_FIQ_REGISTERS]; // r8-r12 of FIQ mode, or in FIQ mode those of the others
    uint32_t banked[CPU_BANKS][2];          // r13 and r14; stale for the bank that is in use
    uint32_t spsr[CPU_BANKS];
    uint32_t pc; // the address of the running instruction, or between instructions of the next
} Cpu;

typedef enum CpuCondition {
    CPU_EQ,
    CPU_NE,
    CPU_CS,
    CPU_CC,
    CPU_MI,
    CPU_PL,
    CPU_VS,
    CPU_VC,
    CPU_HI,
    CPU_LS,
    CPU_GE,
    CPU_LT,
    CPU_GT,
    CPU_LE,
    CPU_ALWAYS,
    CPU_NEVER,
} CpuCondition;

CPU_INLINE bool cpu_condition_holds(const Cpu *cpu, CpuCondition condition) {
    bool zero = (uint32_t)cpu->result == 0;
    uint8_t negative = cpu->result < 0;
    bool inverted = condition & 1;
    switch (condition & ~1) {
    case CPU_EQ:
        return zero != inverted;
    case CPU_CS:
        return (cpu->carry != 0) != inverted;
    case CPU_MI:
        return negative != inverted;
    case CPU_VS:
        return (cpu->overflow != 0) != inverted;
    case CPU_HI:
        return ((cpu->carry != 0) & !zero) != inverted;
    case CPU_GE:
        return (negative == cpu->overflow) != inverted;
    case CPU_GT:
        return (!zero & (negative == cpu->overflow)) != inverted;
    default:
        return !inverted;
    }
}

static inline bool cpu_is_thumb(const Cpu *cpu) {
    return cpu->control & CPU_THUMB;
}

static inline unsigned cpu_opcode_size(const Cpu *cpu) {
    return cpu_is_thumb(cpu) ? 2 : 4;
}

static inline unsigned cpu_mode(const Cpu *cpu) {
    return cpu->control & CPU_MODE_MASK;
}

// In any other mode r13 and r14 read as 0, which a driver sees to, and the SPSR as 0x10 (png183 psr2).
static inline bool cpu_mode_exists(unsigned control) {
    enum {
        MODES = 1 << CPU_MODE_USER % 16 | 1 << CPU_MODE_FIQ % 16 | 1 << CPU_MODE_IRQ % 16 |
                1 << CPU_MODE_SUPERVISOR % 16 | 1 << CPU_MODE_ABORT % 16 | 1 << CPU_MODE_UNDEFINED % 16 |
                1 << CPU_MODE_SYSTEM % 16
    };
    return MODES >> control % 16 & 1;
}

static inline uint32_t cpu_cpsr(const Cpu *cpu) {
    return (uint32_t)(cpu->result < 0) << 31 | (uint32_t)((uint32_t)cpu->result == 0) << 30 |
           (uint32_t)cpu->carry << 29 | (uint32_t)cpu->overflow << 28 | cpu->control;
}

static inline void cpu_set_flags(Cpu *cpu, uint32_t psr) {
    cpu->result = (psr >> 31 ? INT64_MIN : 0) | !(psr >> 30 & 1);
    cpu->carry = psr >> 29 & 1;
    cpu->overflow = psr >> 28 & 1;
}

// Modes that do not exist use the user's r8-r12.
static inline unsigned cpu_bank_of(unsigned mode) {
    static const uint8_t banks[16] = {
        [CPU_MODE_FIQ % 16] = CPU_BANK_FIQ,
        [CPU_MODE_IRQ % 16] = CPU_BANK_IRQ,
        [CPU_MODE_SUPERVISOR % 16] = CPU_BANK_SUPERVISOR,
        [CPU_MODE_ABORT % 16] = CPU_BANK_ABORT,
        [CPU_MODE_UNDEFINED % 16] = CPU_BANK_UNDEFINED,
    };
    return banks[mode % 16];
}

CPU_INLINE void cpu_swap_high_registers(Cpu *cpu) {
#pragma GCC unroll 5
    for (unsigned i = 0; i < CPU_FIQ_REGISTERS; i++) {
        uint32_t other = cpu->other_high[i];
        cpu->other_high[i] = cpu->r[CPU_FIRST_FIQ_REGISTER + i];
        cpu->r[CPU_FIRST_FIQ_REGISTER + i] = other;
    }
}

// Changes the mode, with its registers, and the T, F and I bits.
CPU_INLINE void cpu_set_control(Cpu *cpu, uint8_t control) {
    unsigned from = cpu_bank_of(cpu->control), to = cpu_bank_of(control);
    if (from != CPU_BANK_USER || cpu_mode_exists(cpu->control)) {
        cpu->banked[from][0] = cpu->r[CPU_SP];
        cpu->banked[from][1] = cpu->r[CPU_LR];
    }
    cpu->control = control | CPU_MODE_TOP_BIT;
    cpu->r[CPU_SP] = cpu->banked[to][0];
    cpu->r[CPU_LR] = cpu->banked[to][1];
    if ((from == CPU_BANK_FIQ) != (to == CPU_BANK_FIQ))
        cpu_swap_high_registers(cpu);
}

void cpu_set_cpsr(Cpu *cpu, uint32_t cpsr);

// In a mode without an SPSR, reads give CPSR and writes are lost (alyosha-tas psr).
CPU_INLINE uint32_t cpu_spsr(const Cpu *cpu, unsigned mode) {
    unsigned bank = cpu_bank_of(mode);
    if (bank != CPU_BANK_USER)
        return cpu->spsr[bank] | CPU_MODE_TOP_BIT;
    return cpu_mode_exists(mode) ? cpu_cpsr(cpu) : CPU_MODE_TOP_BIT;
}

CPU_INLINE void cpu_set_spsr(Cpu *cpu, unsigned mode, uint32_t value) {
    unsigned bank = cpu_bank_of(mode);
    if (bank != CPU_BANK_USER)
        cpu->spsr[bank] = value & (CPU_PSR_FLAGS | CPU_PSR_CONTROL);
}

// Where r0-r14 of `mode` are kept at present.
uint32_t *cpu_banked_register(Cpu *cpu, unsigned mode, unsigned index);

// Leaves the vector in r[CPU_PC], for the driver to jump to.
void cpu_enter_exception(Cpu *cpu, unsigned mode, uint32_t vector, uint32_t link);
