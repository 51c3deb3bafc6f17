// The I/O registers by name, as in GBATEK, with their bit fields.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The interrupt sources, in the order of IrqSource.
// clang-format off
#define IRQ_SOURCE_NAMES(X) \
    X("vblank") X("hblank") X("vcount") X("timer0") X("timer1") X("timer2") X("timer3") X("serial") \
    X("dma0") X("dma1") X("dma2") X("dma3") X("keypad") X("gamepak")
// clang-format on

typedef struct IoRegister {
    const char *name;
    uint16_t offset; // from GBA_IO
    uint8_t size;
    // From bit 0 up, parted by spaces: "name" is one bit, "name:3" three, and ":3" three unused ones.
    // Null for a register that is one number.
    const char *fields;
} IoRegister;

// In the order of their addresses.
const IoRegister *io_registers(size_t *count);
// Ignores case and a leading "REG_". Null if there is none.
const IoRegister *io_register_named(const char *name);
// The register that holds the byte at `address`, or null.
const IoRegister *io_register_at(uint32_t address);
