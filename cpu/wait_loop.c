#include "cpu/wait_loop.h"

// Sets of registers, with the flags as further members.
enum { NZ = 1 << 17, CARRY = 1 << 18, OVERFLOW = 1 << 19 };
enum { REFILL_CYCLES = 2 };

typedef struct Use {
    uint32_t reads, writes;
    unsigned cycles; // 0: not allowed in a wait loop
} Use;

static uint32_t condition_reads(CpuCondition condition) {
    static const uint32_t reads[] = {NZ, CARRY, NZ, OVERFLOW, NZ | CARRY, NZ | OVERFLOW, NZ | OVERFLOW, 0};
    return reads[condition / 2];
}

static Use alu_use(const CpuOp *op) {
    CpuAlu alu = cpu_op_alu(op);
    CpuOperand operand = cpu_op_operand(op);
    if (operand >= CPU_OPERAND_SHIFTED || (alu >= CPU_ADC && alu <= CPU_RSC))
        return (Use){0};
    Use use = {.cycles = 1};
    use.reads = cpu_op_alu_sources(op);
    use.writes = cpu_alu_only_tests(alu) ? 0 : 1 << op->rd;
    if (cpu_op_sets_flags(op))
        use.writes |= NZ | (cpu_op_sets_carry(op) ? CARRY : 0) | (cpu_alu_is_arithmetic(alu) ? OVERFLOW : 0);
    return use;
}

static Use load_use(const CpuOp *op) {
    CpuAddressing addressing = cpu_op_addressing(op);
    if (cpu_op_stores(op) || (addressing != CPU_ADDRESS_OFFSET && addressing != CPU_ADDRESS_LSL))
        return (Use){0};
    return (Use){1 << op->rn | (addressing == CPU_ADDRESS_LSL ? 1 << op->rm : 0), 1 << op->rd, 3};
}

// `after` is the number of the loop's instructions from this one on.
static Use use_of(const CpuOp *op, int before, int after) {
    if (op->kind == CPU_KIND_BRANCH) {
        bool leaves = op->distance >= after || op->distance < -before;
        return (Use){.reads = condition_reads(op->condition), .cycles = leaves || after == 1};
    }
    if (op->flags || op->condition != CPU_ALWAYS)
        return (Use){0};
    if (cpu_op_is_alu(op))
        return alu_use(op);
    return cpu_op_is_transfer(op) ? load_use(op) : (Use){0};
}

unsigned cpu_wait_loop_cycles(const CpuOp *ops, unsigned count) {
    uint32_t written = 0, inherited = 0;
    unsigned cycles = REFILL_CYCLES;
    for (unsigned i = 0; i < count; i++) {
        Use use = use_of(&ops[i], i, count - i);
        if (use.cycles == 0)
            return 0;
        inherited |= use.reads & ~written;
        written |= use.writes;
        cycles += use.cycles;
    }
    return inherited & written ? 0 : cycles;
}
