// The I/O and CPU registers that probes look at, and how to read one out of a write of any width.
#pragma once

#include "emu/gba.h"

enum {
    IO_DISPCNT = GBA_IO + 0x000,
    IO_DISPSTAT = GBA_IO + 0x004,
    IO_VCOUNT = GBA_IO + 0x006,
    IO_SOUND1CNT_L = GBA_IO + 0x060,
    IO_SOUNDCNT_L = GBA_IO + 0x080,
    IO_SOUNDCNT_H = GBA_IO + 0x082,
    IO_SOUNDCNT_X = GBA_IO + 0x084,
    IO_SOUNDBIAS = GBA_IO + 0x088,
    IO_FIFO_A = GBA_IO + 0x0A0,
    IO_DMA0SAD = GBA_IO + 0x0B0,
    IO_DMA0CNT_H = GBA_IO + 0x0BA,
    IO_DMA_STRIDE = 12,
    IO_TM0CNT_L = GBA_IO + 0x100,
    IO_TM0CNT_H = GBA_IO + 0x102,
    IO_TIMER_STRIDE = 4,
    IO_KEYINPUT = GBA_IO + 0x130,
    IO_KEYCNT = GBA_IO + 0x132,
    IO_IE = GBA_IO + 0x200,
    IO_IF = GBA_IO + 0x202,
    IO_WAITCNT = GBA_IO + 0x204,
    IO_IME = GBA_IO + 0x208,
    IO_POSTFLG = GBA_IO + 0x300,
};

enum {
    DMA_CHANNEL_COUNT = 4,
    TIMER_COUNT = 4,
    DMACNT_SOURCE_CONTROL = 3 << 7, // 0 counts up
    DMACNT_SOURCE_FIXED = 1 << 8,
    DMACNT_REPEAT = 1 << 9,
    DMACNT_WORDS = 1 << 10,
    DMACNT_IRQ = 1 << 14,
    DMACNT_ENABLE = 1 << 15,
    TMCNT_CASCADE = 1 << 2,
    TMCNT_IRQ = 1 << 6,
    TMCNT_ENABLE = 1 << 7,
    SOUNDCNT_X_MASTER = 1 << 7,
    // FIFO A's bits of SOUNDCNT_H; FIFO B's are SOUNDCNT_H_STRIDE higher.
    SOUNDCNT_H_OUTPUTS = 3 << 8,
    SOUNDCNT_H_TIMER = 1 << 10,
    SOUNDCNT_H_RESET = 1 << 11,
    SOUNDCNT_H_STRIDE = 4,

    FIFO_WORD = 4,
    SOUND_TIMERS = 2,
};

enum {
    CPSR_MODE = 0x1F,
    CPSR_MODE_USER = 0x10,
    CPSR_MODE_FIQ = 0x11,
    CPSR_MODE_IRQ = 0x12,
    CPSR_MODE_SUPERVISOR = 0x13,
    CPSR_MODE_ABORT = 0x17,
    CPSR_MODE_UNDEFINED = 0x1B,
    CPSR_MODE_SYSTEM = 0x1F,
    CPSR_IRQ_MASKED = 0x80,
    REGISTER_SP = 13,
    REGISTER_LR = 14,
};

static inline const char *dma_channel_name(unsigned channel) {
    static const char *const names[] = {"DMA0", "DMA1", "DMA2", "DMA3"};
    return names[channel];
}

// A register of the mode that the CPU is in.
static inline uint32_t current_register(const Gba *gba, unsigned index) {
    return gba_register(gba, gba_cpsr(gba) & CPSR_MODE, index);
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
