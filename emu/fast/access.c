// The fast loop's accesses to I/O, video memory, watched RAM and the BIOS, made without leaving it.
#include "emu/bus_store.h"
#include "emu/fast/run.h"
#include "emu/odd_access.h"

__attribute__((noinline)) static uint64_t load_io_after_events(Gba *gba, uint32_t address, unsigned size) {
    events_run(gba);
    return io_read(gba, address, size);
}

__attribute__((noinline)) static uint64_t load_video(Gba *gba, uint32_t address, unsigned size) {
    uint64_t end;
    if (!fast_time_video_load(gba, gba->now, address, size, bus_cost(&gba->costs, address, size, false),
                              &end))
        return FAST_REFUSED;
    gba->now = end;
    return ppu_read(&gba->ppu, address, size);
}

// The internal cycle after a load must start before the deadline too.
uint64_t fast_load_other(Gba *gba, uint32_t address, unsigned size) {
    if (gba->now + 1 >= gba->deadline)
        return FAST_REFUSED;
    if (address >> 24 == REGION_IO)
        return ++gba->now >= gba->next_due ? load_io_after_events(gba, address, size)
                                           : io_read(gba, address, size);
    if (bus_is_video(address))
        return load_video(gba, address, size);
    if (address >= GBA_BIOS_SIZE || !gba->bus.in_bios)
        return FAST_REFUSED;
    gba->now++;
    return bus_get(gba->config.bios + address, size);
}

BUS_INLINE void store_video(Gba *gba, uint32_t address, uint32_t value, unsigned size) {
    if (size == 1)
        odd_access_check(gba, address, 1, value & UINT8_MAX, true);
    uint64_t end = bus_video_access_end(&gba->ppu, gba->now, address, size);
    gba->totals.stalled += end - gba->now - (size == 4 && address >> 24 != REGION_OAM ? 2 : 1);
    gba->now = end;
    BusWrite write = bus_cpu_write(address, size, value);
    bus_store_video(gba, &write);
}

BUS_INLINE void store_ram(Gba *gba, uint32_t address, uint32_t value, unsigned size) {
    BusWrite write = bus_cpu_write(address, size, value);
    gba->now += bus_cost(&gba->costs, address, size, false);
    bus_store_ram(gba, &write);
}

BUS_INLINE void store_io(Gba *gba, uint32_t address, uint32_t value, unsigned size) {
    BusWrite write = bus_cpu_write(address, size, value);
    gba->now++;
    bus_store_io(gba, &write);
}

// With nobody to tell and no event due, the write is the last act, and no register need be saved.
BUS_INLINE void store_io_quietly(Gba *gba, uint32_t address, uint32_t value, unsigned size,
                                 FastStore *loudly) {
    if (gba->now + 1 >= gba->next_due || gba->io_listeners[gba_io_block(address)][0])
        loudly(gba, address, value);
    else
        store_io(gba, address, value, size);
}

// clang-format off
#define DEFINE_STORES(size) \
    void fast_store_video_##size(Gba *gba, uint32_t address, uint32_t value) { store_video(gba, address, value, size); } \
    void fast_store_ram_##size(Gba *gba, uint32_t address, uint32_t value) { store_ram(gba, address, value, size); } \
    __attribute__((noinline)) static void store_io_##size(Gba *gba, uint32_t address, uint32_t value) { \
        store_io(gba, address, value, size); } \
    void fast_store_io_##size(Gba *gba, uint32_t address, uint32_t value) { \
        store_io_quietly(gba, address, value, size, store_io_##size); }

DEFINE_STORES(1)
DEFINE_STORES(2)
DEFINE_STORES(4)
// clang-format on

static void time_words(Gba *gba, FastBlock *block, uint64_t start) {
    PpuPort port = ppu_port(&gba->ppu, block->address);
    if (port != PPU_PORT_OAM && port == ppu_port(&gba->ppu, block->address + 4 * (block->count - 1)))
        ppu_time_words(&gba->ppu, start, port, block->count, block->ends);
    else
        for (unsigned i = 0; i < block->count; i++)
            start = block->ends[i] = bus_video_access_end(&gba->ppu, start, block->address + 4 * i, 4);
    block->end = block->ends[block->count - 1];
}

bool fast_load_block(Gba *gba, FastBlock *block, uint64_t start) {
    uint32_t address = block->address;
    if (!bus_is_video(address) || address >> 24 != (address + 4 * (block->count - 1)) >> 24)
        return false;
    time_words(gba, block, start);
    if (block->end >= gba->deadline)
        return false;
    bool in_plain_vram = address - GBA_VRAM <= PPU_VRAM_SIZE - sizeof block->words;
    if (in_plain_vram)
        memcpy(block->words, gba->ppu.vram + (address - GBA_VRAM), sizeof block->words);
    for (unsigned i = 0; i < block->count && !in_plain_vram; i++)
        bus_put(block->words + 4 * i, 4, ppu_read(&gba->ppu, address + 4 * i, 4));
    gba->totals.stalled += block->end - start - block->count * bus_cost(&gba->costs, address, 4, false);
    gba->spin.valid_until = 0;
    return true;
}

// A write to OAM can change the stalls of the next, so there the whole block must be free of them.
static bool plan_video_block(Gba *gba, FastBlock *block, uint64_t start) {
    uint32_t address = block->address, last = address + 4 * (block->count - 1);
    uint64_t end = start + block->count * bus_cost(&gba->costs, address, 4, false);
    block->whole = address / PPU_PALETTE_SIZE == last / PPU_PALETTE_SIZE && !gba->video_watchers &&
                   ppu_free_until(&gba->ppu, start, address) >= end;
    if (block->whole) {
        block->end = end;
        return true;
    }
    time_words(gba, block, start);
    return address >> 24 != REGION_OAM;
}

bool fast_plan_block(Gba *gba, FastBlock *block, uint64_t start) {
    uint32_t address = block->address;
    if (address >> 24 != (address + 4 * (block->count - 1)) >> 24)
        return false;
    if (bus_is_ram(address)) {
        for (unsigned i = 0; i < block->count; i++) {
            if (fast_is_code(gba, address + 4 * i))
                return false;
        }
        block->whole = false;
        block->end = start + block->count * bus_cost(&gba->costs, address, 4, false);
    } else if (!bus_is_video(address) || !plan_video_block(gba, block, start)) {
        return false;
    }
    return block->end < earlier(gba->deadline, gba->next_due);
}

void fast_store_block(Gba *gba, const FastBlock *block) {
    if (block->whole) {
        gba->now = block->end;
        ppu_write_block(&gba->ppu, block->end, block->address, block->words, 4 * block->count);
        return;
    }
    if (block->address >> 24 == REGION_VRAM && !gba->video_watchers) {
        gba->totals.stalled += block->end - gba->now - 2 * block->count;
        gba->now = block->end;
        if (ppu_is_unread_until(&gba->ppu, block->end, block->address, 4 * block->count)) {
            ppu_write_block(&gba->ppu, block->end, block->address, block->words, 4 * block->count);
            return;
        }
        for (unsigned i = 0; i < block->count; i++)
            ppu_write(&gba->ppu, block->ends[i], GBA_VRAM | (block->address + 4 * i) % PPU_VRAM_MIRROR, 4,
                      bus_get(block->words + 4 * i, 4));
        return;
    }
    for (unsigned i = 0; i < block->count; i++) {
        gba->totals.executed++;
        if (bus_is_ram(block->address))
            store_ram(gba, block->address + 4 * i, bus_get(block->words + 4 * i, 4), 4);
        else
            fast_store_video_4(gba, block->address + 4 * i, bus_get(block->words + 4 * i, 4));
    }
}
