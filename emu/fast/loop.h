// The fast loop's handlers, and its entries. The file that includes it defines TIMING, and the entries'
// names FAST_RUN and FAST_LAND. The macros only list handlers, each a call of an inlined function with
// constants.
#pragma once

#include "emu/fast/block_port.h"
#include "emu/fast/flow.h"

#include "cpu/execute.h"

enum { TRANSFER_KINDS = CPU_ADDRESSINGS * CPU_TRANSFERS };

static Handler *const by_kind[CPU_KINDS];
static Handler *const transfers[FAST_ANY_MEMORY][TRANSFER_KINDS];
static Handler *const trusting_transfers[FAST_ANY_MEMORY][TRANSFER_KINDS];
static Handler *const watched_stores[2][CPU_ADDRESSINGS][CPU_TRANSFERS - CPU_STR]; // to IWRAM, and to EWRAM

CPU_INLINE void process(CpuPort *port, CpuAlu alu, bool sets_flags, CpuOperand operand, bool jumps) {
    if (lacked_carry(port, (alu >= CPU_ADC && alu <= CPU_RSC) || (jumps && sets_flags)))
        return;
    conclude(port, cpu_process(port, running(port), alu, sets_flags, operand, jumps),
             sets_flags ? AFTER_STATE_CHANGE : AFTER_NOTHING, by_stepper);
}

CPU_INLINE CpuOutcome transfer_in(CpuPort *port, FastMemory memory, CpuTransfer transfer,
                                  CpuAddressing addressing, bool jumps) {
    port->memory = memory;
    return cpu_transfer(port, running(port), transfer, addressing, jumps);
}

// Nearly every load and store goes to the same memory each time. So it is given the handler for the memory
// that it last reached, and tries no other unless its address is elsewhere.
CPU_INLINE FastMemory memory_at(uint32_t address) {
    static const uint8_t memories[REGION_ROM] = {FAST_OUTSIDE, FAST_OUTSIDE, FAST_EWRAM, FAST_IWRAM,
                                                 FAST_IO,      FAST_OUTSIDE, FAST_VRAM,  FAST_OUTSIDE};
    return address < GBA_ROM ? memories[address >> 24] : FAST_ROM;
}

CPU_INLINE bool is_in_memory(uint32_t address, FastMemory memory) {
    static const uint8_t regions[] = {[FAST_IWRAM] = REGION_IWRAM,
                                      [FAST_EWRAM] = REGION_EWRAM,
                                      [FAST_VRAM] = REGION_VRAM,
                                      [FAST_IO] = REGION_IO};
    return memory == FAST_ROM ? address >= GBA_ROM : address >> 24 == regions[memory];
}

CPU_INLINE Handler *transfer_handler(const Gba *gba, unsigned kind, FastMemory memory) {
    Handler *trusting =
        gba->tracks_undefined ? NULL : trusting_transfers[memory][kind - CPU_KIND_FIRST_TRANSFER];
    return trusting ? trusting : transfers[memory][kind - CPU_KIND_FIRST_TRANSFER];
}

// The state's `missed` is the address that the operation's handler was not made for.
HANDLER(move_to_other_memory) {
    op->handler = (CodeHandler)transfer_handler(gba, op->decoded.kind, memory_at(gba->fast.missed));
    run(PORT);
}

CPU_INLINE void transfer_as_before(CpuPort *port, FastMemory memory, CpuTransfer transfer,
                                   CpuAddressing addressing, Handler *outside) {
    if (likely(transfer_in(port, memory, transfer, addressing, false) == CPU_NEXT)) {
        dispatch_next(port);
    } else if (is_in_memory(port->tried, memory)) {
        bool may_be_watched = transfer >= CPU_STR && (memory == FAST_IWRAM || memory == FAST_EWRAM);
        go(port,
           may_be_watched ? watched_stores[memory == FAST_EWRAM][addressing][transfer - CPU_STR] : outside);
    } else {
        state(port)->missed = port->tried;
        go(port, move_to_other_memory);
    }
}

// The handler for the BIOS, the palette and OAM.
CPU_INLINE void transfer_elsewhere(CpuPort *port, CpuAddressing addressing, Handler *outside) {
    state(port)->missed = cpu_address(port, running(port), addressing).accessed;
    go(port, memory_at(state(port)->missed) == FAST_OUTSIDE ? outside : move_to_other_memory);
}

// For an operation whose own handler is taken, as by its condition.
CPU_INLINE void transfer_anywhere(CpuPort *port, CpuTransfer transfer, CpuAddressing addressing) {
    if (likely(transfer_in(port, FAST_IWRAM, transfer, addressing, false) == CPU_NEXT))
        dispatch_next(port);
    else
        go(port, transfers[memory_at(port->tried)]
                          [CPU_TRANSFER_KIND(transfer, addressing) - CPU_KIND_FIRST_TRANSFER]);
}

// The commonest loads have a second handler, which saves looking for undefined RAM while none is tracked.
CPU_INLINE CpuPort *trusting(CpuPort *port) {
    port->trusts_ram = true;
    return port;
}

CPU_INLINE void transfer_only(CpuPort *port, FastMemory memory, CpuTransfer transfer,
                              CpuAddressing addressing, Handler *otherwise) {
    conclude(port, transfer_in(port, memory, transfer, addressing, false), AFTER_NOTHING, otherwise);
}

HANDLER(jump_after_load) {
    jump(PORT, CPU_JUMPED, AFTER_DATA);
}

CPU_INLINE void transfer_block(CpuPort *port, FastMemory memory, unsigned count, bool store,
                               Handler *otherwise) {
    port->memory = memory;
    CpuOutcome outcome = cpu_transfer_block(port, running(port), count, store);
    if (outcome == CPU_JUMPED)
        go(port, jump_after_load);
    else
        conclude(port, outcome, AFTER_DATA, otherwise);
}

// Compilers write `*pointer++` as an LDMIA or STMIA of one register. In VRAM that is quicker as an LDR or
// STR.
CPU_INLINE void transfer_block_anywhere(CpuPort *port, unsigned count, bool store) {
    const CpuOp *op = running(port);
    if (count == 1 && !op->rm && !(op->flags & CPU_OP_WRITES_PC)) {
        CpuOp single = {.value = (int8_t)op->rs, .rd = __builtin_ctz(op->value), .rn = op->rn};
        port->memory = FAST_VRAM;
        if (cpu_transfer(port, &single, store ? CPU_STR : CPU_LDR, CPU_ADDRESS_POST_INDEXED, false) ==
            CPU_NEXT) {
            dispatch_next(port);
            return;
        }
    }
    transfer_block(port, FAST_ANY_MEMORY, count, store, by_stepper);
}

CPU_INLINE void run_if(CpuPort *port, CpuCondition condition) {
    if (cpu_condition_holds(&port->gba->cpu, condition))
        go(port, by_kind[running(port)->kind]);
    else
        dispatch_next(port);
}

// A mask, since the condition is often as good as random.
CPU_INLINE void add_if(CpuPort *port, CpuCondition condition) {
    Cpu *cpu = port_cpu(port);
    const CpuOp *op = running(port);
    uint32_t sum = cpu->r[op->rn] + cpu->r[op->rm] + op->value,
             mask = -(uint32_t)cpu_condition_holds(cpu, condition);
    cpu->r[op->rd] ^= (cpu->r[op->rd] ^ sum) & mask;
    dispatch_next(port);
}

CPU_INLINE void test_and_branch(CpuPort *port, CpuAlu alu, CpuOperand operand, CpuCondition condition) {
    if (lacked_carry(port, alu == CPU_TST && condition_reads_carry(condition)))
        return;
    cpu_process(port, running(port), alu, true, operand, false);
    if (begin_next(port))
        branch_if(port, condition);
}

CPU_INLINE void show_pc(CpuPort *port) {
    port_cpu(port)->r[CPU_PC] = port->op->address + 2 * opcode_size(port);
}

HANDLER(general) {
    CpuPort *port = PORT;
    port->memory = FAST_ANY_MEMORY;
    fast_settle_carry(&gba->cpu, &gba->fast);
    show_pc(port);
    bool runs = cpu_condition_holds(&gba->cpu, running(port)->condition);
    conclude(port, runs ? cpu_execute(port, running(port)) : CPU_NEXT, AFTER_ANYTHING, by_stepper);
}

// For one of FAST_EACH_JUMP. If this is false, the loop has been run to its end.
CPU_INLINE bool begin_jump(CpuPort *port) {
    CpuCondition condition = running(port)->condition;
    show_pc(port);
    if (likely(condition == CPU_ALWAYS))
        return true;
    if (lacked_carry(port, true))
        return false;
    if (cpu_condition_holds(port_cpu(port), condition))
        return true;
    dispatch_next(port);
    return false;
}

CPU_INLINE void load_pc(CpuPort *port, CpuTransfer transfer, CpuAddressing addressing) {
    if (!begin_jump(port))
        return;
    if (transfer_in(port, FAST_IWRAM, transfer, addressing, true) == CPU_JUMPED ||
        transfer_in(port, FAST_ROM, transfer, addressing, true) == CPU_JUMPED)
        jump(port, CPU_JUMPED, AFTER_DATA);
    else
        go(port, general);
}

// clang-format off
#define EACH_ALU_FORM(X, alu, flags) \
    X(alu, flags, IMMEDIATE) X(alu, flags, REGISTER) X(alu, flags, LSL) X(alu, flags, LSR) X(alu, flags, ASR) \
    X(alu, flags, SHIFTED) X(alu, flags, BY_REGISTER)
#define EACH_ALU_WRITING(X, alu) EACH_ALU_FORM(X, alu, 0) EACH_ALU_FORM(X, alu, 1)
#define EACH_ALU(X) \
    EACH_ALU_WRITING(X, AND) EACH_ALU_WRITING(X, EOR) EACH_ALU_WRITING(X, SUB) EACH_ALU_WRITING(X, RSB) \
    EACH_ALU_WRITING(X, ADD) EACH_ALU_WRITING(X, ADC) EACH_ALU_WRITING(X, SBC) EACH_ALU_WRITING(X, RSC) \
    EACH_ALU_FORM(X, TST, 1) EACH_ALU_FORM(X, TEQ, 1) EACH_ALU_FORM(X, CMP, 1) EACH_ALU_FORM(X, CMN, 1) \
    EACH_ALU_WRITING(X, ORR) EACH_ALU_WRITING(X, MOV) EACH_ALU_WRITING(X, BIC) EACH_ALU_WRITING(X, MVN)

#define EACH_ADDRESSING(X, transfer) \
    X(transfer, OFFSET) X(transfer, PRE_INDEXED) X(transfer, POST_INDEXED) X(transfer, LSL) X(transfer, LSR) \
    X(transfer, SHIFTED)
#define EACH_LOAD(X) \
    EACH_ADDRESSING(X, LDR) EACH_ADDRESSING(X, LDRH) EACH_ADDRESSING(X, LDRB) EACH_ADDRESSING(X, LDRSH) \
    EACH_ADDRESSING(X, LDRSB)
#define EACH_RAM(X, ...) X(IWRAM, __VA_ARGS__) X(EWRAM, __VA_ARGS__)
#define EACH_MEMORY(X, ...) EACH_RAM(X, __VA_ARGS__) X(ROM, __VA_ARGS__) X(VRAM, __VA_ARGS__) X(IO, __VA_ARGS__)
#define EACH_STORE(X) EACH_ADDRESSING(X, STR) EACH_ADDRESSING(X, STRH) EACH_ADDRESSING(X, STRB)
#define EACH_TRANSFER(X) EACH_LOAD(X) EACH_STORE(X)

// The other kinds: how each is run, and what it may have done when it jumps.
#define EACH_OTHER(X) \
    X(MUL, cpu_multiply(port, running(port), false, false), AFTER_NOTHING) \
    X(MULS, cpu_multiply(port, running(port), false, true), AFTER_NOTHING) \
    X(MLA, cpu_multiply(port, running(port), true, false), AFTER_NOTHING) \
    X(MLAS, cpu_multiply(port, running(port), true, true), AFTER_NOTHING) \
    X(MULTIPLY_LONG, cpu_multiply_long(port, running(port)), AFTER_NOTHING) \
    X(LDM, cpu_transfer_block(port, running(port), running(port)->rd, false), AFTER_DATA) \
    X(STM, cpu_transfer_block(port, running(port), running(port)->rd, true), AFTER_DATA) \
    X(BRANCH, cpu_branch(port, running(port)), AFTER_NOTHING) \
    X(CALL, cpu_call(port, running(port), false), AFTER_NOTHING) \
    X(CALL_SUFFIX, cpu_call(port, running(port), true), AFTER_NOTHING) \
    X(BX, cpu_branch_exchange(port, running(port)), AFTER_STATE_CHANGE) \
    X(MRS, cpu_read_status(port, running(port), false), AFTER_NOTHING) \
    X(MSR, cpu_write_status(port, running(port)), AFTER_NOTHING)

#define EACH_CONDITION(X, ...) \
    X(EQ, __VA_ARGS__) X(NE, __VA_ARGS__) X(CS, __VA_ARGS__) X(CC, __VA_ARGS__) X(MI, __VA_ARGS__) \
    X(PL, __VA_ARGS__) X(VS, __VA_ARGS__) X(VC, __VA_ARGS__) X(HI, __VA_ARGS__) X(LS, __VA_ARGS__) \
    X(GE, __VA_ARGS__) X(LT, __VA_ARGS__) X(GT, __VA_ARGS__) X(LE, __VA_ARGS__)

#define DEFINE_ALU(alu, flags, operand) \
    HANDLER(run_##alu##_##flags##_##operand) { process(PORT, CPU_##alu, flags, CPU_OPERAND_##operand, false); }
#define DEFINE_TRANSFER_IN(memory, prefix, port, transfer, addressing) \
    HANDLER(prefix##_##transfer##_##addressing##_##memory) { \
        transfer_as_before(port, FAST_##memory, CPU_##transfer, CPU_ADDRESS_##addressing, \
                           run_##transfer##_##addressing##_outside); }
#define DEFINE_TRANSFER(transfer, addressing) \
    HANDLER(run_##transfer##_##addressing##_outside) { \
        transfer_only(PORT, FAST_OUTSIDE, CPU_##transfer, CPU_ADDRESS_##addressing, \
                      CPU_##transfer >= CPU_STR ? by_stepper : general); } \
    HANDLER(run_##transfer##_##addressing##_OUTSIDE) { \
        transfer_elsewhere(PORT, CPU_ADDRESS_##addressing, run_##transfer##_##addressing##_outside); } \
    EACH_MEMORY(DEFINE_TRANSFER_IN, run, PORT, transfer, addressing) \
    HANDLER(run_##transfer##_##addressing) { transfer_anywhere(PORT, CPU_##transfer, CPU_ADDRESS_##addressing); }
#define DEFINE_WATCHED_IN(memory, transfer, addressing) \
    HANDLER(watch_##transfer##_##addressing##_##memory) { \
        transfer_only(PORT, FAST_WATCHED_##memory, CPU_##transfer, CPU_ADDRESS_##addressing, \
                      run_##transfer##_##addressing##_outside); }
#define DEFINE_WATCHED_STORE(transfer, addressing) EACH_RAM(DEFINE_WATCHED_IN, transfer, addressing)
#define DEFINE_TRUSTING_LOAD(transfer, addressing) \
    EACH_RAM(DEFINE_TRANSFER_IN, trust, trusting(PORT), transfer, addressing)
#define DEFINE_TRUSTING_BLOCK(length, unused) \
    HANDLER(trust_LDM_##length) { transfer_block(trusting(PORT), FAST_IWRAM, length, false, run_LDM_##length##_anywhere); }
#define DEFINE_OTHER(kind, call, after) \
    HANDLER(run_##kind) { \
        CpuPort *port = PORT; \
        port->memory = FAST_ANY_MEMORY; \
        if (!lacked_carry(port, CPU_KIND_##kind == CPU_KIND_MRS)) conclude(port, call, after, by_stepper); }
#define DEFINE_ALU_JUMP(alu, flags, operand) \
    HANDLER(jump_##alu##_##flags##_##operand) { \
        if (begin_jump(PORT)) process(PORT, CPU_##alu, flags, CPU_OPERAND_##operand, true); }
#define DEFINE_LOAD_JUMP(transfer, addressing) \
    HANDLER(jump_##transfer##_##addressing) { load_pc(PORT, CPU_##transfer, CPU_ADDRESS_##addressing); }
#define DEFINE_SHORT_BLOCK(length, kind) \
    HANDLER(run_##kind##_##length##_anywhere) { \
        transfer_block_anywhere(PORT, length, CPU_KIND_##kind == CPU_KIND_STM); } \
    HANDLER(run_##kind##_##length) { \
        transfer_block(PORT, FAST_IWRAM, length, CPU_KIND_##kind == CPU_KIND_STM, run_##kind##_##length##_anywhere); }
#define ONCE_CARRY_IS_KNOWN(act, condition) \
    if (!lacked_carry(PORT, condition_reads_carry(condition))) act(PORT, condition)
#define DEFINE_CONDITIONAL(condition, unused) \
    HANDLER(if_##condition) { ONCE_CARRY_IS_KNOWN(run_if, CPU_##condition); } \
    HANDLER(sum_##condition) { ONCE_CARRY_IS_KNOWN(add_if, CPU_##condition); } \
    HANDLER(branch_##condition) { ONCE_CARRY_IS_KNOWN(branch_if, CPU_##condition); }
#define DEFINE_TEST_AND_BRANCH(condition, alu, operand) \
    HANDLER(test_##alu##_##operand##_##condition) { test_and_branch(PORT, CPU_##alu, CPU_OPERAND_##operand, CPU_##condition); }
#define DEFINE_TEST(alu, operand) EACH_CONDITION(DEFINE_TEST_AND_BRANCH, alu, operand)

EACH_ALU(DEFINE_ALU)
EACH_TRANSFER(DEFINE_TRANSFER)
EACH_OTHER(DEFINE_OTHER)
FAST_EACH_JUMP(DEFINE_LOAD_JUMP, DEFINE_ALU_JUMP)
FAST_EACH_LENGTH(DEFINE_SHORT_BLOCK, LDM)
FAST_EACH_LENGTH(DEFINE_SHORT_BLOCK, STM)
EACH_LOAD(DEFINE_TRUSTING_LOAD)
EACH_STORE(DEFINE_WATCHED_STORE)
FAST_EACH_LENGTH(DEFINE_TRUSTING_BLOCK, 0)
EACH_CONDITION(DEFINE_CONDITIONAL, 0)
FAST_EACH_TEST(DEFINE_TEST)
// clang-format on

HANDLER(branch) {
    branch_if(PORT, CPU_ALWAYS);
}

HANDLER(rom_literal) {
    CpuPort *port = PORT;
    port->memory = FAST_LITERAL;
    uint32_t value;
    if (unlikely(!load_plain_rom(port, running(port)->value, 4, &value))) {
        go(port, general);
        return;
    }
    gba->cpu.r[running(port)->rd] = value;
    dispatch_next(port);
}

HANDLER(reading_pc) {
    show_pc(PORT);
    go(PORT, by_kind[op->decoded.kind]);
}

// Like any unusual list, it leaves copies of SP and LR in their bank, where the state hash sees them.
HANDLER(storing_pc) {
    CpuPort *port = PORT;
    port->memory = FAST_ANY_MEMORY;
    gba->cpu.r[CPU_PC] = op->address + 3 * opcode_size(port);
    CpuOutcome outcome = cpu_transfer_block(port, running(port), running(port)->rd, true);
    if (outcome == CPU_NEXT)
        cpu_set_control(&gba->cpu, gba->cpu.control);
    conclude(port, outcome, AFTER_DATA, by_stepper);
}

HANDLER(change_mode) {
    CpuPort *port = PORT;
    const CpuOp *msr = running(port);
    CpuOp known = {.value = msr->value, .rn = CPU_FIELD_CONTROL, .rm = msr->rm};
    conclude(port, cpu_write_status(port, &known), AFTER_NOTHING, by_stepper);
}

HANDLER(long_call) {
    CpuPort *port = PORT;
    gba->cpu.r[CPU_LR] = running(port)->value;
    if (begin_next(port))
        jump(port, cpu_call(port, running(port), true), AFTER_NOTHING);
}

HANDLER(latching) {
    CpuPort *port = PORT;
    latch_fetches(port, true);
    go(port, by_kind[running(port)->kind]);
}

// clang-format off
#define LIST_ALU(alu, flags, operand) \
    [CPU_ALU_KIND(CPU_##alu, flags, CPU_OPERAND_##operand)] = run_##alu##_##flags##_##operand,
#define LIST_TRANSFER(transfer, addressing) \
    [CPU_TRANSFER_KIND(CPU_##transfer, CPU_ADDRESS_##addressing)] = run_##transfer##_##addressing,
#define LIST_TRANSFER_IN(memory, prefix, transfer, addressing) \
    [FAST_##memory][CPU_TRANSFER_KIND(CPU_##transfer, CPU_ADDRESS_##addressing) - CPU_KIND_FIRST_TRANSFER] = \
        prefix##_##transfer##_##addressing##_##memory,
#define LIST_MEMORIES(transfer, addressing) \
    EACH_MEMORY(LIST_TRANSFER_IN, run, transfer, addressing) LIST_TRANSFER_IN(OUTSIDE, run, transfer, addressing)
#define LIST_TRUSTING_LOAD(transfer, addressing) EACH_RAM(LIST_TRANSFER_IN, trust, transfer, addressing)
#define LIST_WATCHED_STORE(transfer, addressing) \
    [0][CPU_ADDRESS_##addressing][CPU_##transfer - CPU_STR] = watch_##transfer##_##addressing##_IWRAM, \
    [1][CPU_ADDRESS_##addressing][CPU_##transfer - CPU_STR] = watch_##transfer##_##addressing##_EWRAM,
#define LIST_TRUSTING_BLOCK(length, unused) trust_LDM_##length,
#define LIST_OTHER(kind, call, after) [CPU_KIND_##kind] = run_##kind,
#define LIST_ALU_JUMP(alu, flags, operand) jump_##alu##_##flags##_##operand,
#define LIST_LOAD_JUMP(transfer, addressing) jump_##transfer##_##addressing,
#define LIST_SHORT_BLOCK(length, kind) run_##kind##_##length,
#define LIST_CONDITION(condition, prefix) [CPU_##condition] = prefix##_##condition,
#define LIST_TEST(alu, operand) {EACH_CONDITION(LIST_CONDITION, test_##alu##_##operand)},

static Handler *const by_kind[CPU_KINDS] = {
    EACH_ALU(LIST_ALU) EACH_TRANSFER(LIST_TRANSFER) EACH_OTHER(LIST_OTHER)};

static Handler *const transfers[FAST_ANY_MEMORY][TRANSFER_KINDS] = {EACH_TRANSFER(LIST_MEMORIES)};
static Handler *const trusting_transfers[FAST_ANY_MEMORY][TRANSFER_KINDS] = {EACH_LOAD(LIST_TRUSTING_LOAD)};
static Handler *const watched_stores[2][CPU_ADDRESSINGS][CPU_TRANSFERS - CPU_STR] = {EACH_STORE(LIST_WATCHED_STORE)};
static Handler *const trusting_blocks[FAST_LONGEST_LIST] = {FAST_EACH_LENGTH(LIST_TRUSTING_BLOCK, 0)};

static Handler *const conditionals[FAST_BY_STEPPER][CPU_NEVER] = {
    [FAST_BY_KIND]         = {EACH_CONDITION(LIST_CONDITION, if)},
    [FAST_CONDITIONAL_SUM] = {EACH_CONDITION(LIST_CONDITION, sum)},
    [FAST_NEAR_BRANCH]     = {EACH_CONDITION(LIST_CONDITION, branch) [CPU_ALWAYS] = branch}};

static Handler *const by_route[FAST_TEST_AND_BRANCH] = {
    [FAST_BY_STEPPER]  = by_stepper,
    [FAST_GENERAL]     = general,
    [FAST_ROM_LITERAL] = rom_literal,
    [FAST_LATCHING]    = latching,
    [FAST_LONG_CALL]   = long_call,
    [FAST_READING_PC]  = reading_pc,
    [FAST_STORING_PC]  = storing_pc,
    [FAST_MODE_CHANGE] = change_mode,
    [FAST_JUMP]        = FAST_EACH_JUMP(LIST_LOAD_JUMP, LIST_ALU_JUMP)
    [FAST_SHORT_LDM]   = FAST_EACH_LENGTH(LIST_SHORT_BLOCK, LDM)
    [FAST_SHORT_STM]   = FAST_EACH_LENGTH(LIST_SHORT_BLOCK, STM)};

static Handler *const tests[FAST_TESTS][CPU_ALWAYS] = {FAST_EACH_TEST(LIST_TEST)};
// clang-format on

CPU_INLINE Handler *choose_handler(const Gba *gba, const CodeOp *op, FastRoute route) {
    if (route >= FAST_TEST_AND_BRANCH)
        return tests[route - FAST_TEST_AND_BRANCH][op[1].decoded.condition];
    if (route >= FAST_SHORT_LDM && route < FAST_SHORT_STM && !gba->tracks_undefined)
        return trusting_blocks[route - FAST_SHORT_LDM];
    if (route >= FAST_BY_STEPPER)
        return by_route[route];
    if (route != FAST_BY_KIND || op->decoded.condition != CPU_ALWAYS)
        return conditionals[route][op->decoded.condition];
    return by_kind[op->decoded.kind];
}

// An operation that begins one of the stopwatch's stretches has no room for its own handler as well. So it
// gets the timing handler of its route, which finds the other again.
CPU_INLINE void run_timed(CpuPort *port, FastRoute route) {
    Stopwatch *stopwatch = &port->gba->stopwatch;
    if (likely(stopwatch_covers(stopwatch, port->op->address)))
        stopwatch_enter(stopwatch, port->op->address, reading_before_fetch(port));
    go(port, choose_handler(port->gba, port->op, route));
}

// clang-format off
#define EACH_OF_SIX(X, sixes) X(sixes, 0) X(sixes, 1) X(sixes, 2) X(sixes, 3) X(sixes, 4) X(sixes, 5)
#define EACH_ROUTE(X) \
    EACH_OF_SIX(X, 0) EACH_OF_SIX(X, 1) EACH_OF_SIX(X, 2) EACH_OF_SIX(X, 3) EACH_OF_SIX(X, 4) EACH_OF_SIX(X, 5)
#define DEFINE_TIMED(sixes, ones) HANDLER(timed_##sixes##_##ones) { run_timed(PORT, 6 * (sixes) + (ones)); }
#define LIST_TIMED(sixes, ones) timed_##sixes##_##ones,

EACH_ROUTE(DEFINE_TIMED)
static Handler *const timed[] = {EACH_ROUTE(LIST_TIMED)};
_Static_assert(sizeof timed / sizeof *timed == FAST_ROUTES, "each route has a timing handler");
// clang-format on

HANDLER(decode) {
    CpuPort *port = PORT;
    FastRoute route = fast_decode(gba, op, code_at(port, op->address));
    bool is_timed = stopwatch_begins_stretch(&gba->stopwatch, op->address);
    Handler *handler = is_timed ? timed[route] : choose_handler(gba, op, route);
    if (cpu_op_is_transfer(&op->decoded) && handler == by_kind[op->decoded.kind])
        handler = transfer_handler(gba, op->decoded.kind, FAST_IWRAM);
    op->handler = (CodeHandler)handler;
    run(port);
}

bool FAST_RUN(Gba *gba) {
    CpuPort *port = &(CpuPort){.gba = gba};
    if (!enter(port))
        return false;
    dispatch(port);
    return true;
}

void FAST_LAND(Gba *gba, uint32_t target) {
    CpuPort *port = &(CpuPort){.gba = gba};
    land(port, target);
    arrive(port, gba->fast.jump, gba->fast.outcome);
}
