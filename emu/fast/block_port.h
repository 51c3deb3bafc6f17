// The part of the fast loop's memory port that serves LDM and STM.
#pragma once

#include "emu/fast/port.h"

// Reads at least eight marks whatever the count; `marks` has room for that.
CPU_INLINE bool any_marked(const uint8_t *marks, unsigned count, uint8_t wanted) {
    uint64_t low, high, mask = wanted * 0x0101010101010101U;
    memcpy(&low, marks, 8);
    if (count <= 8)
        return (low & mask) << (64 - 8 * count);
    memcpy(&high, marks + count - 8, 8);
    return (low | high) & mask;
}

CPU_INLINE bool open_planned_block(CpuPort *port, uint32_t address, unsigned count, bool write) {
    FastBlock *block = &state(port)->block;
    block->address = address;
    block->count = count;
    port->block = block->words;
    port->block_is_planned = write;
    if (write)
        return fast_plan_block(port->gba, block, port->now);
    if (!fast_load_block(port->gba, block, port->now))
        return false;
    end_data(port, block->end + 1, count + 1);
    return true;
}

CPU_INLINE bool open_rom_block(CpuPort *port, uint32_t address, unsigned count) {
    Gba *gba = port->gba;
    const uint8_t *costs = gba->costs.cycles[REGION_ROM][1];
    uint32_t last = address + 4 * (count - 1);
    if (!bus_rom_is_plain(gba->rom_span, address) || !bus_rom_is_plain(gba->rom_span, last) ||
        address / BUS_ROM_PAGE != last / BUS_ROM_PAGE)
        return false;
    note_rom_read(gba, address);
    port->block = (uint8_t *)gba->config.rom + (address - GBA_ROM);
    return read_cartridge(port, costs[0] + (count - 1) * costs[1], count + 1);
}

// All of a block's time is taken here, except for a planned one.
CPU_INLINE bool port_open_block(CpuPort *port, uint32_t address, unsigned count, bool write) {
    Gba *gba = port->gba;
    bool iwram_only = port->memory == FAST_IWRAM;
    if (!iwram_only) {
        if (is_reported_as_odd(port, address & 3))
            return false;
        address &= ~3U;
    }
    port->block_is_planned = false;
    port->block_in_iwram = is_aligned_in(address, GBA_IWRAM, 4);
    uint32_t offset = address % GBA_IWRAM_SIZE, end = GBA_IWRAM_SIZE, cost = count;
    if (unlikely(!port->block_in_iwram)) {
        if (iwram_only)
            return false;
        if (address >> 24 != REGION_EWRAM)
            return write || address < GBA_ROM ? open_planned_block(port, address, count, write)
                                              : open_rom_block(port, address, count);
        offset = BUS_EWRAM_OFFSET + address % GBA_EWRAM_SIZE;
        end = BUS_RAM_SIZE;
        cost = count * ewram_cost(gba, 4);
    }
    if (unlikely(offset + 4 * count > end))
        return false;
    if (write && unlikely(any_marked(gba->marks + offset / 4, count, UINT8_MAX)))
        return !iwram_only && open_planned_block(port, address, count, true);
    if (!write && !port->trusts_ram && unlikely(any_marked(gba->marks + offset / 4, count, MARK_UNDEFINED)))
        return false;
    port->block = gba->ram + offset;
    return end_data_in_time(port, port->now + cost - write, count + !write);
}

CPU_INLINE uint32_t port_read_block(CpuPort *port) {
    port->block += 4;
    return bus_get(port->block - 4, 4);
}

CPU_INLINE void port_write_block(CpuPort *port, uint32_t value) {
    bus_put(port->block, 4, value);
    port->block += 4;
}

CPU_INLINE void port_close_block(CpuPort *port, bool write) {
    if (write && unlikely(port->block_is_planned)) {
        publish(port, true, false);
        fast_store_block(port->gba, &state(port)->block);
        end_outside_data(port, 0, state(port)->block.count);
    } else if (port->block_in_iwram) {
        memcpy(port->gba->bus.iwram_latch, port->block - 4, 4);
    }
}
