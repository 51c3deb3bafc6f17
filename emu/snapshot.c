// Snapshots and the state hash. One list of fields drives both.
#include "emu/console.h"

#include <zlib.h>

#define CONSOLE_FIELDS(X) \
    X(now)                \
    X(cpu)                \
    X(totals)             \
    X(pipeline)           \
    X(bus)                \
    X(prefetch)           \
    X(irq)                \
    X(display)            \
    X(keypad)             \
    X(spin)               \
    X(due)                \
    X(dma)                \
    X(timers)             \
    X(crash.time)         \
    X(crash.address)      \
    X(crash.reason)       \
    X(ram)                \
    X(debug_ports)        \
    /* end */

#define FIELD(member) {offsetof(Gba, member), sizeof(((Gba *)0)->member)},
#define SERIAL_FIELD(member) FIELD(serial.member)
#define PPU_FIELD(member) FIELD(ppu.member)
#define APU_FIELD(member) FIELD(apu.member)
#define CARTRIDGE_FIELD(member) FIELD(cartridge.member)

static const SavedField fields[] = {CONSOLE_FIELDS(FIELD) SERIAL_FIELDS(SERIAL_FIELD) PPU_FIELDS(PPU_FIELD)
                                        APU_FIELDS(APU_FIELD) CARTRIDGE_FIELDS(CARTRIDGE_FIELD)};

enum { FIELD_COUNT = sizeof fields / sizeof *fields };

// Two years: frames are counted in 32 bits.
static const uint64_t LATEST_TIME = 1ULL << 50;

// Between instructions some state can no longer affect anything, and the two drivers leave it differently.
static void clear_dead_state(Gba *gba) {
    Pipeline *pipeline = &gba->pipeline;
    gba->cpu.r[CPU_PC] = 0;
    cpu_set_flags(&gba->cpu, cpu_cpsr(&gba->cpu));
    if (!pipeline->fetched)
        pipeline->opcodes[0] = 0;
    if (!pipeline->fetched && !gba->dma_summary.needs_stepper)
        gba->bus.latch = 0;
    if (!bus_is_rom(gba->cpu.pc))
        pipeline->sequential = true;
    if (gba->prefetch.unstarted_at != gba->now)
        gba->prefetch.unstarted_at = 0;
    gba->spin.valid_until = 0;
}

// Makes equal states equal in every byte.
static void settle(Gba *gba) {
    ppu_run(&gba->ppu, gba->now);
    apu_run(&gba->apu, gba->now);
    prefetch_catch_up(gba);
    clear_dead_state(gba);
}

const SavedField *snapshot_fields(size_t *count) {
    *count = FIELD_COUNT;
    return fields;
}

size_t gba_snapshot_size(const Gba *gba) {
    (void)gba;
    size_t size = 0;
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        size += fields[i].size;
    return size;
}

void gba_snapshot(Gba *gba, void *buffer) {
    settle(gba);
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        buffer =
            (uint8_t *)memcpy(buffer, (uint8_t *)gba + fields[i].offset, fields[i].size) + fields[i].size;
}

uint64_t gba_state_hash(Gba *gba) {
    settle(gba);
    uint64_t crc = crc32(0, NULL, 0), adler = adler32(0, NULL, 0);
    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        crc = crc32(crc, (uint8_t *)gba + fields[i].offset, fields[i].size);
        adler = adler32(adler, (uint8_t *)gba + fields[i].offset, fields[i].size);
    }
    return adler << 32 | crc;
}

static void make_cpu_safe(Gba *gba) {
    gba->cpu.r[CPU_ZERO] = 0;
    gba->cpu.carry &= 1;
    gba->cpu.overflow &= 1;
    gba->crash.reason[sizeof gba->crash.reason - 1] = '\0';
    if (gba->pipeline.halt == HALT_NONE || gba->pipeline.halt > HALT_STOPPED)
        gba->pipeline.halt = gba->pipeline.fetched = 0;
    if (!bus_is_rom(gba->prefetch.head) || gba->prefetch.count > PREFETCH_HALFWORDS ||
        gba->prefetch.arrival > gba->now + GBA_LINE_CYCLES)
        gba->prefetch = (Prefetch){0};
    if (gba->spin.time > gba->now || gba->spin.executed > gba->totals.executed)
        gba->spin.branch = 0;
}

// A damaged snapshot may run wrongly, but it must not hang or crash the host.
static void make_safe(Gba *gba) {
    make_cpu_safe(gba);
    irq_restored(&gba->irq);
    for (Event event = 0; event < EVENTS; event++)
        gba->due[event] = later(gba->due[event], gba->now + 1);
    gba->due[EVENT_FRAME_END] = gba_frame_end(gba_frame(gba));
    gba->due[EVENT_SERIAL] = later(serial_next_event(&gba->serial), gba->now + 1);
    for (unsigned i = 0; i < TIMERS; i++)
        gba->timers.timers[i].tick_period = later(gba->timers.timers[i].tick_period, 1);
}

bool gba_restore(Gba *gba, const void *buffer, size_t size) {
    uint64_t time;
    if (size != gba_snapshot_size(gba))
        return false;
    memcpy(&time, buffer, sizeof time);
    if (time == 0 || time > LATEST_TIME)
        return false;
    const uint8_t *bytes = buffer;
    for (unsigned i = 0; i < FIELD_COUNT; bytes += fields[i++].size)
        memcpy((uint8_t *)gba + fields[i].offset, bytes, fields[i].size);
    make_safe(gba);
    gba->edited = true;
    gba->break_time = GBA_NEVER;
    gba->repeat = (Repeat){.paid_at = (int64_t)gba->totals.executed};
    code_cache_forget_ram(gba);
    undefined_clear(gba, 0, BUS_RAM_SIZE);
    bus_update_costs(gba);
    dma_summarise(gba);
    events_rescan(gba);
    ppu_restored(&gba->ppu, time);
    apu_restored(&gba->apu, time);
    cartridge_restored(&gba->cartridge, time);
    return true;
}
