#include "emu/probe/program/endless.h"

#include "base/memory.h"

#include <stdlib.h>

enum { LEAST_REPEATS = 3 };

static uint32_t mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B1;
    return hash ^ hash >> 15;
}

static uint32_t hash_operands(const CpuOp *op, const uint32_t *registers, uint32_t address) {
    uint32_t hash = mix(0, address);
    if (cpu_alu_reads_rn(cpu_op_alu(op)) && op->rn < CPU_PC)
        hash = mix(hash, registers[op->rn]);
    if (cpu_op_operand(op) != CPU_OPERAND_IMMEDIATE && op->rm < CPU_PC)
        hash = mix(hash, registers[op->rm]);
    return hash;
}

bool endless_follow(Endless *endless, Gba *gba, uint32_t address, const CpuOp *op) {
    if (op->condition != CPU_ALWAYS && endless->count < ENDLESS_DECISIONS)
        endless->decisions[endless->count++] = endless->compared;
    if (cpu_op_is_alu(op) && cpu_op_sets_flags(op))
        endless->compared = hash_operands(op, gba_registers(gba), address);
    return endless->count < ENDLESS_DECISIONS;
}

// A sequence's shortest period is its length less its longest border, which is a proper prefix that is also a
// suffix. The borders are found as in the Knuth-Morris-Pratt search.
static uint32_t shortest_period(const uint32_t *items, uint32_t count) {
    uint32_t *borders = memory_allocate(count, sizeof *borders), border = 0;
    for (uint32_t i = 1; i < count; i++) {
        while (border && items[i] != items[border])
            border = borders[border - 1];
        borders[i] = border += items[i] == items[border];
    }
    free(borders);
    return count - border;
}

// The first few decisions may test flags that were set before the trace began.
bool endless_repeats(const Endless *endless) {
    enum { SKIPPED = 8 };
    if (endless->count <= SKIPPED)
        return !endless->count;
    uint32_t count = endless->count - SKIPPED;
    return shortest_period(endless->decisions + SKIPPED, count) * LEAST_REPEATS <= count;
}
