// The fast loop's memory port. It refuses whatever would not be over before the deadline.
#pragma once

#include "emu/bus_store.h"
#include "emu/fast/clock.h"

CPU_INLINE Cpu *port_cpu(CpuPort *port) {
    return &port->gba->cpu;
}

CPU_INLINE uint32_t port_register(CpuPort *port, unsigned index) {
    return port->gba->cpu.r[index];
}

CPU_INLINE unsigned ewram_cost(const Gba *gba, unsigned size) {
    return gba->costs.cycles[REGION_EWRAM][size == 4][0];
}

// Ends `cycles` cycles, the last of which starts at `last`.
CPU_INLINE bool end_data_in_time(CpuPort *port, uint64_t last, unsigned cycles) {
    if (!is_in_time(port, last))
        return false;
    end_data(port, last + 1, cycles);
    return true;
}

// After a call out of the loop, which may have moved the clock and the deadline.
CPU_INLINE void end_outside_data(CpuPort *port, unsigned internal_cycles, unsigned cycles) {
    reset_limit(port);
    end_data(port, port->gba->now + internal_cycles, cycles);
}

// This is done whether or not anyone looks, which keeps a branch out of the loop.
CPU_INLINE void note_rom_read(Gba *gba, uint32_t address) {
    gba->rom_reads[address / GBA_ROM_BLOCK_SIZE % GBA_ROM_BLOCKS] = 1;
}

CPU_INLINE bool load_plain_rom(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    Gba *gba = port->gba;
    if (port->memory != FAST_LITERAL)
        note_rom_read(gba, address);
    *value = bus_get(gba->config.rom + (address - GBA_ROM), size);
    return read_cartridge(port, gba->costs.cycles[REGION_ROM][size == 4][0], 2);
}

// In any of its mirrors.
CPU_INLINE bool is_aligned_in(uint32_t address, uint32_t region, unsigned size) {
    if ((address - region) & (0xFF000000 | (size - 1)))
        return false;
    if (address & (size - 1))
        __builtin_unreachable();
    return true;
}

// The stepper makes the reads of undefined RAM and the odd accesses, since observers must hear of them.
CPU_INLINE bool reads_undefined(const CpuPort *port, uint32_t offset, unsigned size) {
    const Gba *gba = port->gba;
    return !port->trusts_ram && unlikely(gba->marks[offset / 4] & MARK_UNDEFINED) &&
           bus_get(gba->undefined + offset, size);
}

CPU_INLINE bool is_reported_as_odd(const CpuPort *port, bool odd) {
    return unlikely(odd) && HAS_LISTENERS(port->gba, odd_access);
}

CPU_INLINE bool load_iwram(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    Gba *gba = port->gba;
    if (reads_undefined(port, address % GBA_IWRAM_SIZE, size) || !end_data_in_time(port, port->now + 1, 2))
        return false;
    *value = bus_get(gba->ram + address % GBA_IWRAM_SIZE, size);
    bus_put(gba->bus.iwram_latch + (address & (4 - size)), size, *value);
    return true;
}

CPU_INLINE bool load_ewram(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    uint32_t offset = BUS_EWRAM_OFFSET + address % GBA_EWRAM_SIZE;
    if (reads_undefined(port, offset, size))
        return false;
    *value = bus_get(port->gba->ram + offset, size);
    return end_data_in_time(port, port->now + ewram_cost(port->gba, size), 2);
}

CPU_INLINE bool load_other(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    publish(port, true, true);
    uint64_t loaded = fast_load_other(port->gba, address, size);
    if (loaded & FAST_REFUSED)
        return false;
    *value = loaded;
    end_outside_data(port, 1, 2);
    return true;
}

CPU_INLINE bool load_vram(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    uint64_t end;
    if (!fast_time_video_load(port->gba, port->now, address, size, size == 4 ? 2 : 1, &end))
        return false;
    *value = ppu_read(&port->gba->ppu, address, size);
    end_data(port, end + 1, 2);
    return true;
}

CPU_INLINE bool port_load(CpuPort *port, uint32_t address, unsigned size, uint32_t *value) {
    port->tried = address;
    switch (port->memory) {
    case FAST_IWRAM:
        return is_aligned_in(address, GBA_IWRAM, size) && load_iwram(port, address, size, value);
    case FAST_ROM:
        return bus_rom_is_plain(port->gba->rom_span, address) && likely(!(address & (size - 1))) &&
               load_plain_rom(port, address, size, value);
    case FAST_EWRAM:
        return is_aligned_in(address, GBA_EWRAM, size) && load_ewram(port, address, size, value);
    case FAST_VRAM:
        return is_aligned_in(address, GBA_VRAM, size) && load_vram(port, address, size, value);
    case FAST_IO:
        return is_aligned_in(address, GBA_IO, size) && load_other(port, address, size, value);
    default:
        break;
    }
    if (is_reported_as_odd(port, address & (size - 1)))
        return false;
    address &= -size;
    if (likely(address >= GBA_IO && address < GBA_ROM) || address < GBA_EWRAM)
        return load_other(port, address, size, value);
    if (port->memory == FAST_OUTSIDE)
        return false;
    if (address >= GBA_ROM)
        return bus_rom_is_plain(port->gba->rom_span, address) && load_plain_rom(port, address, size, value);
    return address >= GBA_IWRAM ? load_iwram(port, address, size, value)
                                : load_ewram(port, address, size, value);
}

CPU_INLINE bool store_ram(CpuPort *port, uint32_t offset, unsigned size, uint32_t value, bool in_iwram) {
    Gba *gba = port->gba;
    if (unlikely(gba->marks[offset / 4]) || !is_in_time(port, port->now))
        return false;
    bus_put_ram(gba, offset, size, value, in_iwram);
    end_data(port, port->now + (in_iwram ? 1 : ewram_cost(gba, size)), 1);
    return true;
}

// Mixers make one of these for every sample, so it has a straight path of its own.
CPU_INLINE bool store_watched_ram(CpuPort *port, uint32_t address, unsigned size, uint32_t value,
                                  uint32_t region) {
    Gba *gba = port->gba;
    if (!is_aligned_in(address, region, size))
        return false;
    address = region | address % (region == GBA_IWRAM ? GBA_IWRAM_SIZE : GBA_EWRAM_SIZE);
    uint32_t offset = address - region + (region == GBA_IWRAM ? 0 : BUS_EWRAM_OFFSET);
    uint64_t end = port->now + (region == GBA_IWRAM ? 1 : ewram_cost(gba, size));
    uint8_t marks = gba->marks[offset / 4];
    if (!marks || marks & ~MARK_OWNERS || !is_in_time(port, port->now) || end >= gba->next_due)
        return false;
    publish(port, true, true);
    gba->now = end;
    BusWrite write = bus_cpu_write(address, size, value);
    bus_report_ram(gba, &write, address);
    bus_put_ram(gba, offset, size, value, region == GBA_IWRAM);
    end_outside_data(port, 0, 1);
    return true;
}

// Nothing that the PPU does concerns the rest of the console.
CPU_INLINE bool store_unwatched_vram(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    Gba *gba = port->gba;
    if (address >> 24 != REGION_VRAM || gba->video_watchers || !is_in_time(port, port->now))
        return false;
    uint64_t end = bus_video_access_end(&gba->ppu, port->now, address, size);
    if (unlikely(end >= gba->next_due))
        return false;
    gba->totals.stalled += end - port->now - (size == 4 ? 2 : 1);
    ppu_write(&gba->ppu, end, address, size, value);
    end_data(port, end, 1);
    return true;
}

#define OF_SIZE(store, size) ((size) == 1 ? store##_1 : (size) == 2 ? store##_2 : store##_4)

CPU_INLINE bool store_other(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    Gba *gba = port->gba;
    if (!is_in_time(port, port->now))
        return false;
    publish(port, true, true);
    if (address >> 24 == REGION_IO && !io_retimes_cpu(address))
        OF_SIZE(fast_store_io, size)(gba, address, value);
    else if (bus_is_video(address))
        OF_SIZE(fast_store_video, size)(gba, address, value);
    else if (bus_is_ram(address) && !fast_is_code(gba, address))
        OF_SIZE(fast_store_ram, size)(gba, address, value);
    else
        return false;
    end_outside_data(port, 0, 1);
    return true;
}

CPU_INLINE bool port_store(CpuPort *port, uint32_t address, unsigned size, uint32_t value) {
    port->tried = address;
    switch (port->memory) {
    case FAST_IWRAM:
        return is_aligned_in(address, GBA_IWRAM, size) &&
               store_ram(port, address % GBA_IWRAM_SIZE, size, value, true);
    case FAST_EWRAM:
        return is_aligned_in(address, GBA_EWRAM, size) &&
               store_ram(port, BUS_EWRAM_OFFSET + address % GBA_EWRAM_SIZE, size, value, false);
    case FAST_WATCHED_IWRAM:
        return store_watched_ram(port, address, size, value, GBA_IWRAM);
    case FAST_WATCHED_EWRAM:
        return store_watched_ram(port, address, size, value, GBA_EWRAM);
    case FAST_ROM:
        return false;
    case FAST_IO:
        return is_aligned_in(address, GBA_IO, size) && store_other(port, address, size, value);
    default:
        break;
    }
    if (is_reported_as_odd(port, size == 1 ? port->memory == FAST_VRAM : address & (size - 1)))
        return false;
    return port->memory == FAST_VRAM ? store_unwatched_vram(port, address, size, value)
                                     : store_other(port, address, size, value);
}

CPU_INLINE bool port_idle(CpuPort *port, unsigned cycles) {
    return end_data_in_time(port, port->now + cycles - 1, cycles);
}

CPU_INLINE void port_set_multiply_carry(CpuPort *port, CpuFactors factors) {
    port_cpu(port)->carry = FAST_CARRY_OWED;
    state(port)->factors = factors;
}

CPU_INLINE bool port_accepts_state_change(CpuPort *port) {
    (void)port;
    return false;
}

CPU_INLINE void port_mode_lost(CpuPort *port) {
    state(port)->limit = state(port)->leave_at = 0;
}

CPU_INLINE void port_mask_changed(CpuPort *port) {
    publish(port, true, false);
    stepper_mask_changed(port->gba);
    take_deadline(port);
}
