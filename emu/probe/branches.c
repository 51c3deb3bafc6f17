#include "emu/probe/branches.h"

#include <string.h>

static uint32_t opcode_at(const Symbol *function, uint32_t offset) {
    uint32_t opcode = 0, size = function->thumb ? 2 : 4;
    if (function->bytes && (uint64_t)offset + size <= function->size)
        memcpy(&opcode, function->bytes + offset, size);
    return opcode;
}

CpuOp linked_op_at(const Symbol *function, uint32_t offset) {
    return cpu_decode(opcode_at(function, offset), function->address + offset, function->thumb);
}

bool may_be_branch_at(const Symbol *function, uint32_t offset) {
    uint32_t opcode = opcode_at(function, offset);
    return function->thumb ? opcode >> 12 == 0xD || opcode >> 12 == 0xE : (opcode >> 24 & 0xF) == 0xA;
}

// Thumb's BL is two instructions: the first puts the high part of the target in LR, and the second adds the
// rest.
DirectBranch direct_branch_at(const Symbol *function, uint32_t offset) {
    CpuOp op = linked_op_at(function, offset);
    if (op.kind == CPU_KIND_BRANCH || op.kind == CPU_KIND_CALL)
        return (DirectBranch){op.value, op.kind == CPU_KIND_CALL};
    if (!function->thumb || op.kind != CPU_ALU_KIND(CPU_MOV, 0, CPU_OPERAND_IMMEDIATE) || op.rd != CPU_LR)
        return (DirectBranch){0};
    CpuOp second = linked_op_at(function, offset + 2);
    return second.kind == CPU_KIND_CALL_SUFFIX ? (DirectBranch){op.value + second.value, true}
                                               : (DirectBranch){0};
}
