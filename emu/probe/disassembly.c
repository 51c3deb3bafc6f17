#include "emu/probe/disassembly.h"

#include "base/memory.h"

#include <capstone/capstone.h>
#include <stdio.h>
#include <stdlib.h>

enum { THUMB_BL_FIRST = 0x1E, THUMB_BL_SECOND = 0x1F, THUMB_UNUSED = 0x1D, THUMB_IT = 0xBF };

struct Disassembler {
    csh engines[2]; // ARM, Thumb
};

Disassembler *disassembler_create(void) {
    Disassembler *disassembler = memory_allocate(1, sizeof *disassembler);
    for (int thumb = 0; thumb < 2; thumb++) {
        csh *engine = &disassembler->engines[thumb];
        cs_open(CS_ARCH_ARM, thumb ? CS_MODE_THUMB : CS_MODE_ARM, engine);
        cs_option(*engine, CS_OPT_DETAIL, CS_OPT_ON);
        cs_option(*engine, CS_OPT_SYNTAX, CS_OPT_SYNTAX_NOREGNAME);
    }
    return disassembler;
}

void disassembler_destroy(Disassembler *disassembler) {
    if (!disassembler)
        return;
    cs_close(&disassembler->engines[0]);
    cs_close(&disassembler->engines[1]);
    free(disassembler);
}

// Capstone knows later processors, whose Thumb-2 instructions the ARM7TDMI does not have.
static size_t decodable_size(uint32_t opcode, bool thumb) {
    unsigned group = opcode >> 11 & 0x1F;
    if (!thumb || (group == THUMB_BL_FIRST && opcode >> 27 == THUMB_BL_SECOND))
        return 4;
    return group >= THUMB_UNUSED || (opcode >> 8 & 0xFF) == THUMB_IT ? 0 : 2;
}

static void note_addresses(Disassembly *out, const cs_insn *instruction, bool thumb) {
    const cs_arm *arm = &instruction->detail->arm;
    uint32_t pc = (instruction->address + (thumb ? 4 : 8)) & ~3u;
    for (const cs_arm_op *operand = arm->operands; operand < arm->operands + arm->op_count; operand++) {
        if (operand->type == ARM_OP_IMM && (instruction->id == ARM_INS_B || instruction->id == ARM_INS_BL)) {
            out->has_target = true;
            out->target = operand->imm;
        } else if (operand->type == ARM_OP_MEM && operand->mem.base == ARM_REG_PC && !operand->mem.index) {
            out->has_literal = true;
            out->literal = pc + operand->mem.disp;
        }
    }
}

Disassembly disassemble(Disassembler *disassembler, uint32_t address, uint32_t opcode, bool thumb) {
    const uint8_t bytes[] = {opcode, opcode >> 8, opcode >> 16, opcode >> 24};
    size_t size = decodable_size(opcode, thumb);
    Disassembly out = {.size = size ? size : 2};
    cs_insn *instruction;
    if (size && cs_disasm(disassembler->engines[thumb], bytes, size, address, 1, &instruction)) {
        snprintf(out.text, sizeof out.text, "%.15s%s%.79s", instruction->mnemonic,
                 instruction->op_str[0] ? " " : "", instruction->op_str);
        note_addresses(&out, instruction, thumb);
        cs_free(instruction, 1);
    } else if (thumb) {
        snprintf(out.text, sizeof out.text, ".hword 0x%04x", opcode & 0xFFFF);
    } else {
        snprintf(out.text, sizeof out.text, ".word 0x%08x", opcode);
    }
    return out;
}
