// Choosing how the fast loop runs each operation.
#include "cpu/wait_loop.h"
#include "emu/fast/run.h"

static FastRoute route_branch(Gba *gba, CpuOp *op, uint32_t address) {
    enum { DISTANCE_TO_PREFETCH_HEAD = 3 };
    if (HAS_LISTENERS(gba, jump) && console_is_entry(gba, op->value))
        op->flags |= FAST_OP_REPORTED;
    if (cpu_is_short_loop(op) && spin_loop_cycles(gba, op, address))
        op->flags |= FAST_OP_WAITS;
    bool near =
        op->value / CODE_PAGE_SIZE == address / CODE_PAGE_SIZE && code_cache_covers(&gba->code, op->value);
    bool may_hit = bus_is_rom(address) && op->distance == DISTANCE_TO_PREFETCH_HEAD;
    return near && !may_hit && !op->flags ? FAST_NEAR_BRANCH : FAST_BY_KIND;
}

static bool is_rom_literal(const Gba *gba, const CpuOp *op) {
    return op->kind == CPU_TRANSFER_KIND(CPU_LDR, CPU_ADDRESS_OFFSET) && op->rn == CPU_ZERO &&
           op->condition == CPU_ALWAYS && op->value % 4 == 0 && bus_rom_is_plain(gba->rom_span, op->value);
}

// Rewrites a move or a sum that sets no flags as rn + rm + value.
static bool make_sum(CpuOp *op) {
    if (!cpu_op_is_alu(op) || cpu_op_sets_flags(op) || cpu_op_operand(op) > CPU_OPERAND_REGISTER)
        return false;
    CpuAlu alu = cpu_op_alu(op);
    bool immediate = cpu_op_operand(op) == CPU_OPERAND_IMMEDIATE;
    if (alu != CPU_MOV && alu != CPU_ADD && !(immediate && (alu == CPU_MVN || alu == CPU_SUB)))
        return false;
    op->value = !immediate ? 0 : alu == CPU_MVN ? ~op->value : alu == CPU_SUB ? -op->value : op->value;
    op->rn = alu == CPU_MOV || alu == CPU_MVN ? CPU_ZERO : op->rn;
    op->rm = immediate ? CPU_ZERO : op->rm;
    return true;
}

// The PC is known, so an ADR or a copy of it moves a constant.
static void fold_pc(CpuOp *op, uint32_t pc) {
    CpuOp sum = *op;
    if (op->flags != CPU_OP_READS_PC || !make_sum(&sum) || (sum.rn != CPU_ZERO && sum.rm != CPU_ZERO) ||
        (sum.rn != CPU_PC && sum.rm != CPU_PC))
        return;
    *op = (CpuOp){.kind = CPU_ALU_KIND(CPU_MOV, 0, CPU_OPERAND_IMMEDIATE),
                  .condition = op->condition,
                  .rd = op->rd,
                  .value = pc + sum.value};
}

#define LIST_LOAD(transfer, addressing) CPU_TRANSFER_KIND(CPU_##transfer, CPU_ADDRESS_##addressing),
#define LIST_ALU(alu, flags, operand) CPU_ALU_KIND(CPU_##alu, flags, CPU_OPERAND_##operand),

static FastRoute route_with_pc(const CpuOp *op) {
    static const uint16_t jumps[FAST_JUMPS] = {FAST_EACH_JUMP(LIST_LOAD, LIST_ALU)};
    for (unsigned i = 0; i < FAST_JUMPS && op->flags & CPU_OP_WRITES_PC; i++) {
        if (op->kind == jumps[i])
            return FAST_JUMP + i;
    }
    bool stores_pc = cpu_op_stores(op) && op->rd == CPU_PC;
    return op->flags == CPU_OP_READS_PC && op->condition == CPU_ALWAYS && !stores_pc ? FAST_READING_PC
                                                                                     : FAST_GENERAL;
}

static bool only_stores_pc(const CpuOp *op) {
    return op->kind == CPU_KIND_STM && op->flags == CPU_OP_UNUSUAL && op->condition == CPU_ALWAYS &&
           op->rn != CPU_PC && !(op->value >> op->rn & 1);
}

static FastRoute route_block(const CpuOp *op) {
    if (op->condition != CPU_ALWAYS || op->rd > FAST_LONGEST_LIST)
        return FAST_BY_KIND;
    return (op->kind == CPU_KIND_LDM ? FAST_SHORT_LDM : FAST_SHORT_STM) + op->rd - 1;
}

static bool rotates_through_carry(const CpuOp *op) {
    bool shifted = cpu_op_is_alu(op) ? cpu_op_operand(op) == CPU_OPERAND_SHIFTED
                                     : cpu_op_is_transfer(op) && cpu_op_addressing(op) == CPU_ADDRESS_SHIFTED;
    return shifted && (op->value & CPU_INDEX_SHIFT_MASK) == CPU_RRX;
}

// A constant that is moved on a signed comparison most often limits a value, which is seldom needed.
static bool is_clamp(const CpuOp *op) {
    return op->condition >= CPU_GE && (op->kind == CPU_ALU_KIND(CPU_MOV, 0, CPU_OPERAND_IMMEDIATE) ||
                                       op->kind == CPU_ALU_KIND(CPU_MVN, 0, CPU_OPERAND_IMMEDIATE));
}

// The loop fetches before it looks at an operation, so it must not fall into one that it may not start.
static FastRoute route_alone(Gba *gba, CpuOp *op, uint32_t address) {
    unsigned size = cpu_opcode_size(&gba->cpu);
    if (op->kind == CPU_KIND_SWI || op->condition == CPU_NEVER ||
        !code_cache_covers(&gba->code, address + size))
        return FAST_BY_STEPPER;
    if (op->flags & CPU_OP_UNUSUAL)
        return size == 4 && only_stores_pc(op) ? FAST_STORING_PC : FAST_BY_STEPPER;
    if (op->kind == CPU_KIND_BRANCH)
        return route_branch(gba, op, address);
    if (rotates_through_carry(op))
        return FAST_GENERAL;
    if (size == 2 && address >> 24 == REGION_IWRAM && cpu_op_accesses_data(op))
        return FAST_LATCHING;
    if (op->kind == CPU_KIND_LDM || op->kind == CPU_KIND_STM)
        return route_block(op);
    fold_pc(op, address + 2 * size);
    if (op->flags & (CPU_OP_READS_PC | CPU_OP_WRITES_PC))
        return route_with_pc(op);
    if (op->kind == CPU_KIND_MSR && op->rn == CPU_FIELD_CONTROL && !op->flags && op->condition == CPU_ALWAYS)
        return FAST_MODE_CHANGE;
    if (op->condition != CPU_ALWAYS && !is_clamp(op) && make_sum(op))
        return FAST_CONDITIONAL_SUM;
    return is_rom_literal(gba, op) ? FAST_ROM_LITERAL : FAST_BY_KIND;
}

#define LIST_TEST(alu, operand) LIST_ALU(alu, 1, operand)

static FastRoute route_test(const CpuOp *op) {
    static const uint16_t tests[FAST_TESTS] = {FAST_EACH_TEST(LIST_TEST)};
    for (unsigned i = 0; i < FAST_TESTS; i++) {
        if (op->kind == tests[i])
            return FAST_TEST_AND_BRANCH + i;
    }
    return FAST_BY_KIND;
}

// A route that runs on into the next operation decodes that too, and leaves its handler alone.
static FastRoute route_pair(Gba *gba, const CpuOp *op, CodeOp *second, const uint8_t *code) {
    unsigned size = cpu_opcode_size(&gba->cpu);
    bool may_call =
        size == 2 && op->kind == CPU_ALU_KIND(CPU_MOV, 0, CPU_OPERAND_IMMEDIATE) && op->rd == CPU_LR;
    if ((!may_call && route_test(op) == FAST_BY_KIND) ||
        stopwatch_begins_stretch(&gba->stopwatch, second->address))
        return FAST_BY_KIND;
    CpuOp next = cpu_decode(bus_get(code, size), second->address, size == 2);
    code_cache_mark(gba, second->address, size);
    if (next.kind != (may_call ? CPU_KIND_CALL_SUFFIX : CPU_KIND_BRANCH) ||
        (!may_call && next.condition == CPU_ALWAYS) ||
        route_alone(gba, &next, second->address) != (may_call ? FAST_BY_KIND : FAST_NEAR_BRANCH))
        return FAST_BY_KIND;
    second->decoded = next;
    return may_call ? FAST_LONG_CALL : route_test(op);
}

static void prepare_successors(CodeOp *op, bool is_near_branch, unsigned size, CodeHandler decoder) {
    fast_prepare(op + 1, op->address + size, decoder);
    if (is_near_branch)
        fast_prepare(op + op->decoded.distance, op->decoded.value, decoder);
}

FastRoute fast_decode(Gba *gba, CodeOp *op, const uint8_t *code) {
    unsigned size = cpu_opcode_size(&gba->cpu);
    CodeHandler decoder = gba->code.pages[op->address / CODE_PAGE_SIZE].decoder = op->handler;
    NOTIFY(gba, first_run, op->address);
    CpuOp *decoded = &op->decoded;
    *decoded = cpu_decode(bus_get(code, size), op->address, size == 2);
    code_cache_mark(gba, op->address, cpu_op_stores(decoded) ? 3 * size : size);
    FastRoute route = route_alone(gba, decoded, op->address);
    prepare_successors(op, route == FAST_NEAR_BRANCH, size, decoder);
    if (route == FAST_BY_KIND && decoded->condition == CPU_ALWAYS)
        route = route_pair(gba, decoded, op + 1, code + size);
    if (route >= FAST_TEST_AND_BRANCH)
        prepare_successors(op + 1, true, size, decoder);
    return route;
}
