// The I/O registers: which unit each halfword belongs to, and which of them can be read.
// Addresses are aligned to `size`, and events have been run up to `now`.
#pragma once

#include "emu/gba.h"
#include "emu/registers.h"

enum { IO_FIFOS = 2 };

// Lanes that nothing answers come from the bus's latch, and then the result also has IO_UNANSWERED.
#define IO_UNANSWERED (UINT64_C(1) << 32)
uint64_t io_read(Gba *gba, uint32_t address, unsigned size);
void io_write(Gba *gba, uint32_t address, unsigned size, uint32_t value);
// Whether the halfword at an address answers a read.
bool io_is_readable(const Gba *gba, uint32_t address);
// With no side effect. Write-only registers give what was last written, and the rest 0.
uint16_t io_peek(const Gba *gba, uint32_t address);

// IO_FIFOS or more if the address is no FIFO's.
static inline uint32_t io_fifo_at(uint32_t address) {
    return (address - IO_FIFO_A) / 4;
}

// The backgrounds', windows' and effects' registers, which no other unit depends on.
static inline bool io_is_picture(uint32_t address) {
    return address >= GBA_IO + 0x008 && address < GBA_IO + 0x058;
}

// Whether a write here can change what the CPU's fetches cost.
static inline bool io_retimes_cpu(uint32_t address) {
    enum { MEMORY_CONTROL = 0x800 };
    return address - IO_WAITCNT < 4 || (address & 0xFFFC) == MEMORY_CONTROL;
}
