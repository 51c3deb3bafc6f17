// A decoded instruction. ARM and Thumb decode to the same operations.
#pragma once

#include "cpu/cpu.h"

typedef enum CpuAlu {
    CPU_AND,
    CPU_EOR,
    CPU_SUB,
    CPU_RSB,
    CPU_ADD,
    CPU_ADC,
    CPU_SBC,
    CPU_RSC,
    CPU_TST,
    CPU_TEQ,
    CPU_CMP,
    CPU_CMN,
    CPU_ORR,
    CPU_MOV,
    CPU_BIC,
    CPU_MVN,
    CPU_ALUS,
} CpuAlu;

// The second operand of a data-processing operation.
typedef enum CpuOperand {
    CPU_OPERAND_IMMEDIATE, // `value`; `rs` is 1 if it was rotated, which sets the carry
    CPU_OPERAND_REGISTER,  // rm
    CPU_OPERAND_LSL,       // rm shifted by the number `rs`, 1 to 31
    CPU_OPERAND_LSR,
    CPU_OPERAND_ASR,
    CPU_OPERAND_SHIFTED,     // rm through the CpuShift in `value`, by the number `rs`
    CPU_OPERAND_BY_REGISTER, // the same by the register rs
    CPU_OPERANDS,
} CpuOperand;

typedef enum CpuShift { CPU_LSL, CPU_LSR, CPU_ASR, CPU_ROR, CPU_RRX } CpuShift;

typedef enum CpuTransfer {
    CPU_LDR,
    CPU_LDRH,
    CPU_LDRB,
    CPU_LDRSH,
    CPU_LDRSB,
    CPU_STR,
    CPU_STRH,
    CPU_STRB,
    CPU_TRANSFERS,
} CpuTransfer;

typedef enum CpuAddressing {
    CPU_ADDRESS_OFFSET,       // [rn, #value]
    CPU_ADDRESS_PRE_INDEXED,  // [rn, #value]!
    CPU_ADDRESS_POST_INDEXED, // [rn], #value
    CPU_ADDRESS_LSL,          // [rn, rm, lsl #rs]
    CPU_ADDRESS_LSR,          // [rn, rm, lsr #rs], rs being 1 to 31
    CPU_ADDRESS_SHIFTED,      // any other register offset: `value` is a CpuShift and the bits below
    CPU_ADDRESSINGS,
} CpuAddressing;

enum {
    CPU_INDEX_SHIFT_MASK = 7,
    CPU_INDEX_SUBTRACT = 8,
    CPU_INDEX_POST = 16,
    CPU_INDEX_WRITE_BACK = 32,
};

#define CPU_ALU_KIND(alu, sets_flags, operand) (((operand)*2 + (sets_flags)) * CPU_ALUS + (alu))
#define CPU_TRANSFER_KIND(transfer, addressing) \
    (CPU_KIND_FIRST_TRANSFER + (addressing)*CPU_TRANSFERS + (transfer))

typedef enum CpuKind {
    CPU_KIND_FIRST_TRANSFER = CPU_OPERANDS * 2 * CPU_ALUS,
    // rd = rm * rs, plus rn for MLA
    CPU_KIND_MUL = CPU_KIND_FIRST_TRANSFER + CPU_ADDRESSINGS * CPU_TRANSFERS,
    CPU_KIND_MULS,
    CPU_KIND_MLA,
    CPU_KIND_MLAS,
    CPU_KIND_MULTIPLY_LONG, // rd:rn = rm * rs; `value` has the CPU_LONG bits
    // `value` is the list and `rd` its length. The first address is rn + (int8_t)rm, and rn moves by
    // (int8_t)rs.
    CPU_KIND_LDM,
    CPU_KIND_STM,
    CPU_KIND_BRANCH,      // to `value`
    CPU_KIND_CALL,        // to `value`, with `link`
    CPU_KIND_CALL_SUFFIX, // the second half of Thumb's BL: to LR + `value`, with `link`
    CPU_KIND_BX,          // to rm
    CPU_KIND_MRS,
    CPU_KIND_MSR, // of rm + `value` to the fields in `rn`
    CPU_KIND_SWI, // number `value`
    // The kinds from here on are always CPU_OP_UNUSUAL.
    CPU_KIND_UNDEFINED,
    CPU_KIND_SWAP,        // of `value` bytes
    CPU_KIND_BX_ALIAS,    // BX with other bits where it should have ones; its fields are MSR's, and rd
    CPU_KIND_MSR_SHIFTED, // MSR of a CPU_OPERAND_SHIFTED
    CPU_KIND_MRC,
    CPU_KIND_MCR,
    CPU_KINDS,
} CpuKind;

enum { CPU_FIELD_CONTROL = 1, CPU_FIELD_FLAGS = 8 };
enum { CPU_LONG_SETS_FLAGS = 1, CPU_LONG_ACCUMULATES = 2, CPU_LONG_SIGNED = 4 };

enum {
    CPU_OP_READS_PC = 1,  // needs r[CPU_PC]
    CPU_OP_WRITES_PC = 2, // a data-processing operation or a load that jumps
    CPU_OP_UNUSUAL = 4,   // only cpu_execute_unusual() runs it
    CPU_OP_SPSR = 8,      // MRS and MSR of the SPSR; LDM and STM with ^
};

typedef struct CpuOp {
    uint32_t value;
    union {
        struct {
            uint8_t rd, rn, rm, rs;
        };
        uint32_t link;
        int32_t distance; // of a CPU_KIND_BRANCH, in instructions
    };
    uint16_t kind;
    uint8_t condition;
    uint8_t flags;
} CpuOp;

// How running one ends.
typedef enum CpuOutcome {
    CPU_NEXT,
    CPU_REFUSED,
    // The rest jump to r[CPU_PC].
    CPU_BRANCHED,
    CPU_CALLED,
    CPU_JUMPED,
    CPU_RETURNED_FROM_EXCEPTION,
    CPU_TRAPPED_SWI,
    CPU_TRAPPED_UNDEFINED,
} CpuOutcome;

CpuOp cpu_decode_arm(uint32_t opcode, uint32_t address);
CpuOp cpu_decode_thumb(uint16_t opcode, uint32_t address);

static inline CpuOp cpu_decode(uint32_t opcode, uint32_t address, bool thumb) {
    return thumb ? cpu_decode_thumb(opcode, address) : cpu_decode_arm(opcode, address);
}

static inline bool cpu_op_is_alu(const CpuOp *op) {
    return op->kind < CPU_KIND_FIRST_TRANSFER;
}

static inline CpuAlu cpu_op_alu(const CpuOp *op) {
    return op->kind % CPU_ALUS;
}

static inline bool cpu_op_sets_flags(const CpuOp *op) {
    return op->kind / CPU_ALUS % 2;
}

static inline CpuOperand cpu_op_operand(const CpuOp *op) {
    return op->kind / CPU_ALUS / 2;
}

static inline bool cpu_alu_only_tests(CpuAlu alu) {
    return alu >= CPU_TST && alu <= CPU_CMN;
}

static inline bool cpu_alu_reads_rn(CpuAlu alu) {
    return alu != CPU_MOV && alu != CPU_MVN;
}

// A bit for each of rn and rm that a data-processing operation reads. A shift's register is left out.
static inline uint32_t cpu_op_alu_sources(const CpuOp *op) {
    return (cpu_alu_reads_rn(cpu_op_alu(op)) ? 1U << op->rn : 0) |
           (cpu_op_operand(op) == CPU_OPERAND_IMMEDIATE ? 0 : 1U << op->rm);
}

static inline bool cpu_alu_is_arithmetic(CpuAlu alu) {
    return (alu >= CPU_SUB && alu <= CPU_RSC) || alu == CPU_CMP || alu == CPU_CMN;
}

// Whether the shifter gives a carry of its own, or may.
static inline bool cpu_operand_has_carry(const CpuOp *op, CpuOperand operand) {
    return operand == CPU_OPERAND_IMMEDIATE ? op->rs : operand != CPU_OPERAND_REGISTER;
}

// Whether a data-processing operation replaces C, whatever its registers hold.
static inline bool cpu_op_sets_carry(const CpuOp *op) {
    CpuOperand operand = cpu_op_operand(op);
    return cpu_op_sets_flags(op) && (cpu_alu_is_arithmetic(cpu_op_alu(op)) ||
                                     (operand < CPU_OPERAND_SHIFTED && cpu_operand_has_carry(op, operand)));
}

static inline bool cpu_op_is_transfer(const CpuOp *op) {
    return op->kind >= CPU_KIND_FIRST_TRANSFER && op->kind < CPU_KIND_MUL;
}

static inline CpuTransfer cpu_op_transfer(const CpuOp *op) {
    return (unsigned)(op->kind - CPU_KIND_FIRST_TRANSFER) % CPU_TRANSFERS;
}

static inline CpuAddressing cpu_op_addressing(const CpuOp *op) {
    return (unsigned)(op->kind - CPU_KIND_FIRST_TRANSFER) / CPU_TRANSFERS;
}

static inline bool cpu_op_stores(const CpuOp *op) {
    return op->kind == CPU_KIND_STM || (cpu_op_is_transfer(op) && cpu_op_transfer(op) >= CPU_STR);
}

static inline bool cpu_op_accesses_data(const CpuOp *op) {
    return cpu_op_is_transfer(op) || op->kind == CPU_KIND_LDM || op->kind == CPU_KIND_STM;
}
