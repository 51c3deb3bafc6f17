#include "emu/probe/verdict/roles.h"

#include "emu/probe/branches.h"
#include "emu/probe/registers.h"

#include <string.h>

enum { DELAY_LOOP_BYTES = 64 };

static bool is_library(const Function *function) {
    static const char *const PREFIXES[] = {"__aeabi_", "__agbabi_mem", "__div",       "__udiv",
                                           "__mod",    "__umod",       "memcpy",      "memmove",
                                           "memset",   "std::",        "__gnu_cxx::", "core::"};
    if (function->bios_call >= 0 || function->trampoline)
        return true;
    for (size_t i = 0; (function->symbol || function->inlined) && i < sizeof PREFIXES / sizeof *PREFIXES; i++)
        if (strncmp(function->name, PREFIXES[i], strlen(PREFIXES[i])) == 0)
            return true;
    return false;
}

bool op_has_effect(const CpuOp *op) {
    return (cpu_op_stores(op) && op->rn != REGISTER_SP) || op->kind == CPU_KIND_CALL ||
           op->kind == CPU_KIND_CALL_SUFFIX || op->kind == CPU_KIND_SWI;
}

static bool reads_r0(const CpuOp *op) {
    if (cpu_op_is_alu(op))
        return cpu_op_alu_sources(op) & 1;
    return cpu_op_is_transfer(op) && cpu_op_stores(op) && op->rd == 0;
}

// A delay loop is a few instructions that count with their argument, and neither store nor call anything. How
// long it takes is its caller's choice.
static bool is_delay_loop(const Symbol *symbol) {
    if (!symbol || !symbol->bytes || symbol->size > DELAY_LOOP_BYTES)
        return false;
    bool has_argument = true, uses_argument = false;
    for (uint32_t offset = 0, width = symbol->thumb ? 2 : 4; offset + width <= symbol->size;
         offset += width) {
        CpuOp op = linked_op_at(symbol, offset);
        if (op_has_effect(&op))
            return false;
        uses_argument |= has_argument && reads_r0(&op);
        has_argument &= !((cpu_op_is_alu(&op) || cpu_op_is_transfer(&op)) && op.rd == 0);
        if (op.kind == CPU_KIND_BX && op.condition == CPU_ALWAYS) // its literal pool may follow
            break;
    }
    return uses_argument;
}

Role roles_find(const Functions *functions, FunctionId function) {
    const Function *entry = &functions->list[function];
    if (function == FUNCTION_IRQ || strcmp(entry->name, "main") == 0)
        return ROLE_TOP;
    if (is_library(entry))
        return ROLE_LIBRARY;
    return entry->helper || is_delay_loop(entry->symbol) ? ROLE_HELPER : ROLE_ORDINARY;
}
