// The memory map: what each access costs, what it reaches, and what is left on the bus afterwards.
#pragma once

#include "emu/gba.h"
#include "ppu/ppu.h"

#include <string.h>

#define BUS_INLINE static inline __attribute__((always_inline))

// An address's top byte.
enum {
    REGION_BIOS = 0x0,
    REGION_EWRAM = 0x2,
    REGION_IWRAM = 0x3,
    REGION_IO = 0x4,
    REGION_PALETTE = 0x5,
    REGION_VRAM = 0x6,
    REGION_OAM = 0x7,
    REGION_ROM = 0x8,
    REGION_SAVE = 0xE,
    REGIONS = 0x10,
};

enum {
    // Gba's `ram` is IWRAM, then EWRAM.
    BUS_EWRAM_OFFSET = GBA_IWRAM_SIZE,
    BUS_RAM_SIZE = GBA_IWRAM_SIZE + GBA_EWRAM_SIZE,
    // The cartridge counts addresses itself within a page, so a burst cannot cross into the next.
    BUS_ROM_PAGE = 128 << 10,
    BUS_ROM_HEADER = 0xCC, // takes in the GPIO registers
    // Gba's `marks` has these for each word of RAM.
    MARK_OWNERS = (1 << GBA_OWNERS) - 1, // a bit for each GbaOwner that watches it
    MARK_UNDEFINED = 0x40,               // it has undefined bits
    MARK_CODE = 0x80,
};

typedef struct Bus {
    uint32_t latch;         // what an unanswered read returns: the last value carried
    uint8_t iwram_latch[4]; // IWRAM drives all four lanes, the unused ones with what they last carried
    uint32_t bios_latch;    // the last word fetched from the BIOS, which is all that others can read of it
    uint32_t memory_control;
    uint16_t waitcnt;
    uint8_t postflg;
    uint8_t in_bios; // the last fetch was from the BIOS
} Bus;

// The fetches of one size of opcode from one region, in the fast loop's terms (see fast/clock.h).
typedef struct BusFetching {
    uint64_t step, first_step; // a sequential and a non-sequential fetch
    uint64_t refill;           // both together
    int64_t full_lead;         // the prefetch buffer is full once `now` is this far past `ready`
    uint64_t last_cycles; // bit (now - ready) % 64 is set if a halfword is in its last cycle; 0 if unknown
    uint32_t halfword;    // a sequential one
    uint32_t second_half; // the rest of `step`
} BusFetching;

typedef struct BusCosts {
    uint8_t cycles[REGIONS][2][2]; // by region, whether it is a word, and whether it is sequential
    bool prefetching;
    bool remapped; // the memory control register has moved RAM or the BIOS; only the stepper follows that
    BusFetching fetching[REGIONS][2]; // by region, and whether it is ARM
} BusCosts;

BUS_INLINE unsigned bus_cost(const BusCosts *costs, uint32_t address, unsigned size, bool sequential) {
    return address >> 24 < REGIONS ? costs->cycles[address >> 24][size == 4][sequential] : 1;
}

BUS_INLINE bool bus_is_ram(uint32_t address) {
    return address >> 25 == REGION_EWRAM >> 1;
}

BUS_INLINE bool bus_is_video(uint32_t address) {
    return address - GBA_PALETTE < GBA_ROM - GBA_PALETTE;
}

BUS_INLINE bool bus_is_rom(uint32_t address) {
    return address - GBA_ROM < GBA_SAVE - GBA_ROM;
}

BUS_INLINE bool bus_is_cartridge(uint32_t address) {
    return address >> 27 == REGION_ROM >> 3;
}

BUS_INLINE bool bus_starts_rom_page(uint32_t address) {
    return address % BUS_ROM_PAGE < 2;
}

BUS_INLINE uint32_t bus_ram_offset(uint32_t address) {
    return address >> 24 == REGION_IWRAM ? address % GBA_IWRAM_SIZE
                                         : BUS_EWRAM_OFFSET + address % GBA_EWRAM_SIZE;
}

// Whether an address is in the first mirror of the ROM image, where no device can hide it.
BUS_INLINE bool bus_rom_is_plain(uint32_t rom_span, uint32_t address) {
    return address - (GBA_ROM + BUS_ROM_HEADER) < rom_span;
}

BUS_INLINE uint32_t bus_get(const uint8_t *bytes, unsigned size) {
    uint16_t half;
    uint32_t word;
    if (size == 1)
        return *bytes;
    memcpy(size == 2 ? (void *)&half : (void *)&word, bytes, size == 2 ? 2 : 4);
    return size == 2 ? half : word;
}

BUS_INLINE void bus_put(uint8_t *bytes, unsigned size, uint32_t value) {
    if (size == 1)
        *bytes = value;
    else if (size == 2)
        memcpy(bytes, &(uint16_t){value}, 2);
    else
        memcpy(bytes, &value, 4);
}

// The `size` bytes of a word that an address selects.
BUS_INLINE uint32_t bus_lanes(uint32_t word, uint32_t address, unsigned size) {
    return size == 4 ? word : word >> 8 * (address & (4 - size)) & ((1U << 8 * size) - 1);
}

BUS_INLINE uint16_t bus_merge(uint16_t old, uint16_t value, uint16_t mask) {
    return (old & ~mask) | (value & mask);
}

// A byte or a halfword is repeated across the bus.
BUS_INLINE uint32_t bus_drive(Bus *bus, unsigned size, uint32_t value) {
    bus->latch = size == 4 ? value : value * (size == 2 ? 0x00010001 : 0x01010101);
    return value;
}

BUS_INLINE uint32_t bus_fold_ram(uint32_t address) {
    return address & (0xFF000000 | (address >> 24 == REGION_IWRAM ? GBA_IWRAM_SIZE - 1 : GBA_EWRAM_SIZE - 1));
}

// An address as observers are told it.
BUS_INLINE uint32_t bus_fold(uint32_t address, unsigned size) {
    return (bus_is_ram(address) ? bus_fold_ram(address) : address) & -size;
}

typedef struct BusWrite {
    uint32_t address; // not yet aligned
    uint32_t value;   // of `size` bytes
    uint32_t source;  // where DMA read the value
    uint8_t size;
    int8_t master;
} BusWrite;

BUS_INLINE BusWrite bus_cpu_write(uint32_t address, unsigned size, uint32_t value) {
    return (BusWrite){address, bus_lanes(value, 0, size), 0, size, GBA_MASTER_CPU};
}

// When an access to video memory that starts at `start` ends.
// The PPU wins each cycle of a port; each half of a word waits by itself (hw-test ppu/ram-access-timing).
BUS_INLINE uint64_t bus_video_access_end(Ppu *ppu, uint64_t start, uint32_t address, unsigned size) {
    uint64_t end = start + ppu_stall(ppu, start, address) + 1;
    if (size == 4 && address >> 24 != REGION_OAM)
        end += ppu_stall(ppu, end, address) + 1;
    return end;
}

void bus_init(Gba *gba);
// The address that answers to this one, as the memory control register has it.
uint32_t bus_remap(const Gba *gba, uint32_t address);
// Rebuilds `costs` from the registers.
void bus_update_costs(Gba *gba);
void bus_write_waitcnt(Gba *gba, uint16_t value, uint16_t mask);
void bus_write_memory_control(Gba *gba, unsigned half, uint16_t value, uint16_t mask);

// Each of these three spends the access's time, then makes it.
uint32_t bus_fetch(Gba *gba, uint32_t address, unsigned size, bool sequential);
// The value is that of the aligned address.
uint32_t bus_read(Gba *gba, uint32_t address, unsigned size, bool sequential, int master);
void bus_write(Gba *gba, BusWrite *write, bool sequential);

// What a fetch leaves on the bus, without its time.
uint32_t bus_take_opcode(Gba *gba, uint32_t address, unsigned size);
// A write's effect, without its time.
void bus_store(Gba *gba, const BusWrite *write);
// The ROM image, and past its end the address that the cartridge's shared pins still hold.
uint32_t bus_rom_image(const Gba *gba, uint32_t address, unsigned size);
