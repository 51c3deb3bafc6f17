// The B and BL instructions in a function's code, as its ELF file has it.
#pragma once

#include "emu/probe/symbols.h"

typedef struct DirectBranch {
    uint32_t target; // 0 if the instruction is no branch
    bool links;      // it is a BL
} DirectBranch;

// A constant among the code can look like a branch too; symbols_code_state() tells them apart.
DirectBranch direct_branch_at(const Symbol *function, uint32_t offset);
