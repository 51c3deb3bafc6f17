// A function's instructions, and the B and BL among them, as its ELF file has them.
#pragma once

#include "cpu/op.h"
#include "emu/probe/symbols.h"

typedef struct DirectBranch {
    uint32_t target; // 0 if the instruction is no branch
    bool links;      // it is a BL
} DirectBranch;

CpuOp linked_op_at(const Symbol *function, uint32_t offset);
// Whether it has the top bits of a B, which is much quicker to find out than decoding it.
bool may_be_branch_at(const Symbol *function, uint32_t offset);
// A constant among the code can look like a branch too; symbols_code_state() tells them apart.
DirectBranch direct_branch_at(const Symbol *function, uint32_t offset);
