// How probes read the CPU's registers, and an I/O register out of a write of any width.
#pragma once

#include "emu/gba.h"
#include "emu/registers.h"

enum { REGISTER_SP = CPU_SP, REGISTER_LR = CPU_LR };

enum {
    SOUNDCNT_X_MASTER = 1 << 7,
    // FIFO A's bits of SOUNDCNT_H; FIFO B's are SOUNDCNT_H_STRIDE higher.
    SOUNDCNT_H_OUTPUTS = 3 << 8,
    SOUNDCNT_H_TIMER = 1 << 10,
    SOUNDCNT_H_RESET = 1 << 11,
    SOUNDCNT_H_STRIDE = 4,
};

static inline const char *dma_channel_name(unsigned channel) {
    static const char *const names[] = {"DMA0", "DMA1", "DMA2", "DMA3"};
    return names[channel];
}

// A register of the mode that the CPU is in.
static inline uint32_t current_register(const Gba *gba, unsigned index) {
    return gba_register(gba, gba_cpsr(gba) & CPU_MODE_MASK, index);
}

// The bits of the 16-bit register at `address` that a write covers.
static inline uint16_t written_mask(const GbaAccess *access, uint32_t address) {
    uint32_t lanes = ((UINT64_C(1) << 8 * access->size) - 1) << 8 * (access->address & 3);
    return (access->address ^ address) < 4 ? lanes >> 8 * (address & 2) : 0;
}

// Those of them that it sets.
static inline uint16_t written_bits(const GbaAccess *access, uint32_t address) {
    return access->value << 8 * (access->address & 3) >> 8 * (address & 2) & written_mask(access, address);
}

static inline uint32_t access_value(const GbaAccess *access) {
    return access->value & ((UINT64_C(1) << 8 * access->size) - 1);
}

// Whether a write that has not taken effect yet differs from what is there.
static inline bool access_changes(Gba *gba, const GbaAccess *access) {
    return gba_peek(gba, access->address, access->size) != access_value(access);
}

// DISPSTAT or VCOUNT.
static inline bool is_display_status(uint32_t address) {
    return address >= IO_DISPSTAT && address <= IO_VCOUNT + 1;
}

static inline uint32_t dma_control_address(unsigned channel) {
    return IO_DMA0CNT_H + channel * IO_DMA_STRIDE;
}
