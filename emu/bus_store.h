// What a write to RAM, I/O or video memory does, and how observers hear of it, for a caller that knows the
// region. Tracing is left to bus_store().
#pragma once

#include "emu/console.h"
#include "emu/io.h"

// `address` is the write's, aligned and with RAM's mirrors folded.
BUS_INLINE const GbaAccess *bus_describe_write(Gba *gba, const BusWrite *write, uint32_t address) {
    GbaAccess *access = &gba->reported_write;
    access->time = gba->now;
    access->address = address;
    access->value = write->value;
    access->source = write->source;
    access->size = write->size;
    access->master = write->master;
    access->write = true;
    return access;
}

BUS_INLINE void bus_report_ram(Gba *gba, const BusWrite *write, uint32_t address) {
    const GbaAccess *access = bus_describe_write(gba, write, address);
    NOTIFY(gba, ram_write, access);
}

// `offset` is aligned. The bytes that pass to IWRAM also stay on its bus.
BUS_INLINE void bus_put_ram(Gba *gba, uint32_t offset, unsigned size, uint32_t value, bool in_iwram) {
    bus_put(gba->ram + offset, size, value);
    if (in_iwram)
        bus_put(gba->bus.iwram_latch + (offset & (4 - size)), size, value);
}

BUS_INLINE void bus_store_ram(Gba *gba, const BusWrite *write) {
    uint32_t address = bus_fold_ram(write->address & -write->size), offset = bus_ram_offset(address);
    uint8_t marks = gba->marks[offset / 4];
    if (marks & MARK_OWNERS) {
        console_catch_up(gba);
        bus_report_ram(gba, write, address);
    }
    if (marks & MARK_CODE && bus_get(gba->ram + offset, write->size) != write->value)
        code_cache_invalidate(gba, address);
    if (marks & MARK_UNDEFINED)
        undefined_set(gba, offset, write->size, 0);
    bus_put_ram(gba, offset, write->size, write->value, offset < BUS_EWRAM_OFFSET);
}

// Events have been run, and sound has caught up if the register is one of its own or a timer's.
BUS_INLINE void bus_report_io(Gba *gba, const BusWrite *write) {
    const GbaAccess *access = bus_describe_write(gba, write, write->address & -write->size);
    NOTIFY_SOME(gba->io_listeners[gba_io_block(write->address)], io_write, access);
}

// A write to a FIFO, after which the caller must call dma_schedule_fifo().
BUS_INLINE void bus_push_fifo(Gba *gba, unsigned fifo, uint32_t value, uint32_t mask) {
    if (apu_write_fifo(&gba->apu, gba->now, fifo, value, mask))
        NOTIFY(gba, fifo_overflow, fifo, gba->now);
}

// Sound catches up first, so that what it has to report comes before a write that may change it.
BUS_INLINE void bus_store_io(Gba *gba, const BusWrite *write) {
    enum { SOUND_BEGINS = GBA_IO + 0x60, TIMERS_END = GBA_IO + 0x110 };
    bus_drive(&gba->bus, write->size, write->value);
    console_catch_up(gba);
    if (gba->io_listeners[gba_io_block(write->address)][0]) {
        if (write->address >= SOUND_BEGINS && write->address < TIMERS_END)
            apu_run(&gba->apu, gba->now);
        bus_report_io(gba, write);
    }
    io_write(gba, write->address & -write->size, write->size, write->value);
}

BUS_INLINE void bus_store_video(Gba *gba, const BusWrite *write) {
    console_catch_up(gba);
    if (gba->video_watchers) {
        const GbaAccess *access = bus_describe_write(gba, write, write->address & -write->size);
        NOTIFY(gba, video_write, access);
    }
    ppu_write(&gba->ppu, gba->now, write->address, write->size, write->value);
}
