#include "emu/probe/program/taint.h"

#include "cpu/arithmetic.h"

#define FLAG_N (1U << 31)
#define FLAG_Z (1U << 30)
#define FLAG_C (1U << 29)
#define FLAG_V (1U << 28)

typedef struct Operand {
    uint32_t value;
    Tainted tainted;
    bool sets_carry, carry_undefined;
} Operand;

static Tainted either(Tainted a, Tainted b) {
    return (Tainted){a.bits | b.bits, a.bits ? a.origin : b.origin};
}

// A carry takes the doubt about one bit to all those above it.
static uint32_t smear_upwards(uint32_t bits) {
    return bits | -bits;
}

static uint32_t flags_tested(CpuCondition condition) {
    static const uint32_t FLAGS[] = {
        FLAG_Z, FLAG_C, FLAG_N, FLAG_V, FLAG_C | FLAG_Z, FLAG_N | FLAG_V, FLAG_N | FLAG_V | FLAG_Z, 0};
    return FLAGS[condition / 2];
}

static Operand second_operand(const Taint *taint, const Cpu *cpu, const CpuOp *op) {
    CpuOperand kind = cpu_op_operand(op);
    if (kind == CPU_OPERAND_IMMEDIATE)
        return (Operand){.value = op->value, .sets_carry = op->rs};
    Tainted tainted = taint->registers[op->rm];
    CpuShift shift = kind >= CPU_OPERAND_SHIFTED ? op->value : kind - CPU_OPERAND_LSL;
    unsigned amount = kind == CPU_OPERAND_REGISTER      ? 0
                      : kind == CPU_OPERAND_BY_REGISTER ? cpu->r[op->rs] & 0xFF
                                                        : op->rs;
    CpuShifted bits = cpu_shift(tainted.bits, shift, amount, 0);
    tainted.bits = bits.value;
    if (kind == CPU_OPERAND_BY_REGISTER && taint->registers[op->rs].bits & 0xFF)
        tainted = (Tainted){UINT32_MAX, taint->registers[op->rs].origin};
    return (Operand){cpu_shift(cpu->r[op->rm], shift, amount, cpu->carry).value, tainted, amount != 0,
                     bits.carry};
}

// A defined 0 decides a bit of an AND, and a defined 1 a bit of an OR.
static uint32_t undefined_result(CpuAlu alu, Operand a, Operand b) {
    uint32_t first = a.tainted.bits, second = b.tainted.bits;
    switch (alu) {
    case CPU_AND:
    case CPU_TST:
        return (first & second) | (first & b.value) | (second & a.value);
    case CPU_BIC:
        return (first & second) | (first & ~b.value) | (second & a.value);
    case CPU_ORR:
        return (first & second) | (first & ~b.value) | (second & ~a.value);
    case CPU_EOR:
    case CPU_TEQ:
    case CPU_MOV:
    case CPU_MVN:
        return first | second;
    default:
        return smear_upwards(first | second);
    }
}

// One defined bit that differs is enough to tell two values apart, or a result from zero.
static uint32_t undefined_flags(CpuAlu alu, Operand a, Operand b, uint32_t result, uint32_t bits) {
    bool subtracts = alu == CPU_CMP || alu == CPU_SUB || alu == CPU_RSB;
    uint32_t known = subtracts ? (a.value ^ b.value) & ~(a.tainted.bits | b.tainted.bits) : result & ~bits;
    uint32_t flags = (bits & FLAG_N) | (bits && !known ? FLAG_Z : 0);
    if (cpu_alu_is_arithmetic(alu))
        return flags | (bits ? FLAG_C | FLAG_V : 0);
    return flags | (b.carry_undefined ? FLAG_C : 0);
}

static void step_alu(Taint *taint, Cpu *cpu, const CpuOp *op) {
    CpuAlu alu = cpu_op_alu(op);
    bool moves = !cpu_alu_reads_rn(alu);
    Operand a =
        moves ? (Operand){0} : (Operand){.value = cpu->r[op->rn], .tainted = taint->registers[op->rn]};
    Operand b = second_operand(taint, cpu, op);
    bool cancels = cpu_op_operand(op) == CPU_OPERAND_REGISTER && op->rn == op->rm &&
                   (alu == CPU_EOR || alu == CPU_SUB || alu == CPU_SBC || alu == CPU_CMP);
    if (cancels)
        a.tainted.bits = b.tainted.bits = 0;
    Tainted result = {undefined_result(alu, a, b), either(a.tainted, b.tainted).origin};
    if (alu >= CPU_ADC && alu <= CPU_RSC && taint->flags.bits & FLAG_C)
        result = (Tainted){UINT32_MAX, taint->flags.origin};
    if (cpu_op_sets_flags(op)) {
        uint32_t kept = cpu_alu_is_arithmetic(alu) ? 0 : FLAG_V | (b.sets_carry ? 0 : FLAG_C);
        uint32_t flags =
            undefined_flags(alu, a, b, cpu_compute(cpu, alu, a.value, b.value, false), result.bits);
        taint->flags =
            either((Tainted){flags, result.origin}, (Tainted){taint->flags.bits & kept, taint->flags.origin});
    }
    if (!cpu_alu_only_tests(alu))
        taint->registers[op->rd] = result;
}

static void step_multiply(Taint *taint, const Cpu *cpu, const CpuOp *op) {
    Tainted first = taint->registers[op->rm], second = taint->registers[op->rs],
            product = either(first, second);
    bool by_zero = (!first.bits && !cpu->r[op->rm]) || (!second.bits && !cpu->r[op->rs]);
    product.bits = by_zero ? 0 : product.bits;
    if (op->kind == CPU_KIND_MLA || op->kind == CPU_KIND_MLAS)
        product = either(product, taint->registers[op->rn]);
    product.bits = smear_upwards(product.bits);
    taint->registers[op->rd] = product;
    if (op->kind == CPU_KIND_MULTIPLY_LONG)
        taint->registers[op->rn] = product;
    else if (op->kind == CPU_KIND_MULS || op->kind == CPU_KIND_MLAS)
        taint->flags = (Tainted){product.bits ? FLAG_N | FLAG_Z : 0, product.origin};
}

static TaintStep step_access(Taint *taint, const CpuOp *op) {
    bool single = cpu_op_is_transfer(op);
    Tainted address = taint->registers[op->rn];
    if (single && cpu_op_addressing(op) >= CPU_ADDRESS_LSL) {
        Tainted index = taint->registers[op->rm];
        index.bits = cpu_op_addressing(op) == CPU_ADDRESS_LSR ? index.bits >> op->rs : index.bits;
        address = either(address, index);
    }
    if (address.bits)
        return (TaintStep){TAINT_DECIDES_ADDRESS, address.origin, 0};
    uint16_t list = single ? 1U << op->rd : op->value;
    if (cpu_op_stores(op))
        return (TaintStep){.stored = list};
    for (; list; list &= list - 1)
        taint->registers[__builtin_ctz(list)].bits = 0;
    return (TaintStep){0};
}

TaintStep taint_step(Taint *taint, Gba *gba, const CpuOp *op) {
    if (taint->flags.bits & flags_tested(op->condition))
        return (TaintStep){TAINT_DECIDES_BRANCH, taint->flags.origin, 0};
    Cpu cpu = {0};
    cpu_set_flags(&cpu, gba_cpsr(gba));
    if (!cpu_condition_holds(&cpu, op->condition))
        return (TaintStep){0};
    if (cpu_op_accesses_data(op))
        return step_access(taint, op);
    for (unsigned i = 0; i < CPU_PC; i++)
        cpu.r[i] = gba_registers(gba)[i];
    if (cpu_op_is_alu(op))
        step_alu(taint, &cpu, op);
    else if (op->kind >= CPU_KIND_MUL && op->kind <= CPU_KIND_MULTIPLY_LONG)
        step_multiply(taint, &cpu, op);
    else if (op->kind == CPU_KIND_BX)
        taint->registers[CPU_PC] = taint->registers[op->rm];
    else if (op->kind == CPU_KIND_CALL || op->kind == CPU_KIND_CALL_SUFFIX)
        taint->registers[CPU_LR].bits = 0;
    else if (op->kind == CPU_KIND_MRS || op->kind == CPU_KIND_SWAP)
        taint->registers[op->rd].bits = 0;
    Tainted target = taint->registers[CPU_PC];
    return (TaintStep){target.bits ? TAINT_DECIDES_BRANCH : TAINT_UNUSED, target.origin, 0};
}

// The base register has already been written back. If it has also been loaded, the place in the list is lost.
static void load_from_list(Taint *taint, const uint32_t *registers, const CpuOp *op, uint32_t address,
                           Tainted loaded) {
    uint32_t first = registers[op->rn] - (int8_t)op->rs + (int8_t)op->rm, list = op->value;
    uint32_t place = (address - (first & ~3U)) % GBA_IWRAM_SIZE / 4;
    for (; place && list; place--)
        list &= list - 1;
    if (list)
        taint->registers[__builtin_ctz(list)] = loaded;
}

void taint_load(Taint *taint, Gba *gba, const CpuOp *op, const GbaAccess *access, Tainted loaded) {
    if (op->kind == CPU_KIND_LDM) {
        load_from_list(taint, gba_registers(gba), op, access->address, loaded);
    } else if (cpu_op_is_transfer(op)) {
        CpuTransfer transfer = cpu_op_transfer(op);
        loaded.bits = transfer == CPU_LDRSB   ? (uint32_t)(int8_t)loaded.bits
                      : transfer == CPU_LDRSH ? (uint32_t)(int16_t)loaded.bits
                                              : loaded.bits;
        taint->registers[op->rd] = loaded;
    }
}

bool taint_is_clear(const Taint *taint) {
    uint32_t bits = taint->flags.bits;
    for (unsigned i = 0; i <= CPU_PC; i++)
        bits |= taint->registers[i].bits;
    return !bits;
}
