// ARM and Thumb instructions as text, by capstone.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Disassembly {
    char text[96];    // such as "ldr r0, [r1, #4]"; ".word 0x..." or ".hword 0x..." if it is no instruction
    uint8_t size;     // 2 or 4 bytes; both halves of a Thumb BL are one instruction
    uint32_t target;  // of a direct branch, for the caller to name
    uint32_t literal; // the address that a PC-relative load reads
    bool has_target;
    bool has_literal;
} Disassembly;

typedef struct Disassembler Disassembler;

Disassembler *disassembler_create(void);
void disassembler_destroy(Disassembler *disassembler);
// `opcode` is the four bytes at `address`, the first in the low bits.
Disassembly disassemble(Disassembler *disassembler, uint32_t address, uint32_t opcode, bool thumb);
