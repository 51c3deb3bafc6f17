// DMA on the bus: priority, the cycles around a burst, and moving one unit at a time.
#include "emu/bus_store.h"
#include "emu/dma_burst.h"

enum { NO_CHANNEL = DMA_CHANNELS };

// Four channels that each move all they can through the slowest memory take a third of this.
enum { LONGEST_HOLD = 60 * GBA_FRAME_CYCLES };

static inline unsigned ready_channel(Gba *gba) {
    console_catch_up(gba);
    if (gba->dma_summary.next_start > gba->now)
        return NO_CHANNEL;
    unsigned index = 0;
    while (index < NO_CHANNEL && gba->dma[index].start > gba->now)
        index++;
    return index;
}

static int step_of(uint16_t control, unsigned shift, unsigned size) {
    DmaStep step = control >> shift & 3;
    if (step == DMA_FIXED || (step == DMA_RELOAD && shift == DMACNT_SOURCE_SHIFT))
        return 0;
    return step == DMA_DECREMENT ? -(int)size : (int)size;
}

static void report_burst(const Gba *gba, const Burst *burst, bool resumed) {
    const DmaChannel *channel = burst->channel;
    if (!HAS_LISTENERS(gba, dma_begin))
        return;
    GbaDmaBurst report = {.time = gba->now,
                          .requested = dma_requested_at(gba, burst->index),
                          .source = channel->source,
                          .destination = channel->destination,
                          .count = dma_control(channel) & DMACNT_ENABLE ? channel->count : 0,
                          .control = dma_control(channel),
                          .channel = burst->index,
                          .size = burst->size,
                          .timing = dma_timing(channel),
                          .resumed = resumed};
    NOTIFY(gba, dma_begin, &report);
}

// It fills in the caller's Burst, since copying one that has just been written field by field stalls the
// host.
static void begin_burst(Gba *gba, Burst *burst, unsigned index, bool resumed) {
    DmaChannel *channel = &gba->dma[index];
    uint16_t control = dma_control(channel);
    bool sound = dma_feeds_sound(channel, index);
    unsigned size = sound || control & DMACNT_WORDS ? 4 : 2;
    if (sound)
        channel->count = earlier(channel->count, DMA_SOUND_BURST);
    channel->source &= -size;
    channel->destination &= -size;
    if (index == DMA_CAPTURE_CHANNEL && !resumed && bus_is_rom(channel->destination))
        cartridge_dma_begins(&gba->cartridge, channel->destination, channel->count);
    *burst = (Burst){.channel = channel,
                     .index = index,
                     .size = size,
                     .source_step = step_of(control, DMACNT_SOURCE_SHIFT, size),
                     .destination_step = sound ? 0 : step_of(control, DMACNT_DESTINATION_SHIFT, size),
                     .rom_next = bus_is_rom(channel->source) ? channel->source : 0};
    report_burst(gba, burst, resumed);
}

// The access after one to the end of a page is non-sequential, even if the address goes down or stays
// (hw-test bus/128kb-boundary; alyosha-tas DMA).
static void note_rom_access(Burst *burst, uint32_t address) {
    burst->rom_open = !bus_starts_rom_page(address + burst->size);
}

// The BIOS and the addresses beside it do not answer DMA, which then writes its last value again.
static inline __attribute__((always_inline)) uint32_t read_unit(Gba *gba, Burst *burst) {
    DmaChannel *channel = burst->channel;
    uint32_t address = channel->source;
    if (channel->holds_unit) {
        channel->holds_unit = false;
        burst->rom_next += bus_is_rom(address) ? burst->size : 0;
        return channel->latch;
    }
    if (address < GBA_EWRAM) {
        gba->now++;
        return bus_lanes(channel->latch, channel->destination, burst->size);
    }
    bool sequential = burst->rom_open;
    if (bus_is_rom(address)) {
        note_rom_access(burst, address);
        address = burst->rom_next ? burst->rom_next : address;
        burst->rom_next = address + burst->size;
    }
    uint32_t value = bus_read(gba, address, burst->size, sequential, burst->index);
    channel->latch = burst->size == 4 ? value : value * 0x00010001;
    return value;
}

static void move_unit(Gba *gba, Burst *burst) {
    DmaChannel *channel = burst->channel;
    uint32_t value = read_unit(gba, burst), source = channel->source, destination = channel->destination;
    bool sequential = burst->rom_open;
    if (bus_is_rom(destination)) {
        burst->rom_open = true;
        if (!bus_is_rom(source))
            burst->rom_next = destination + burst->size;
    }
    // The write may reach this channel's own registers, so the counters move first.
    burst_advance(burst, 1);
    bus_write(gba, &(BusWrite){destination, value, source, burst->size, burst->index}, sequential);
}

// Returns true if the channel finished, and false if a higher one wants the bus.
__attribute__((noinline)) static bool move_units(Gba *gba, Burst *burst) {
    enum { WORTH_BULK = 8 };
    DmaChannel *channel = burst->channel;
    while (channel->count && dma_control(channel) & DMACNT_ENABLE) {
        bool tries_bulk = channel->count >= WORTH_BULK && channel->destination >> 24 != REGION_IO;
        if (!tries_bulk || !dma_move_several(gba, burst))
            move_unit(gba, burst);
        if (ready_channel(gba) < burst->index)
            break;
        if (unlikely(gba->now - gba->dma_summary.running_since > LONGEST_HOLD)) {
            console_crash(gba, "DMA%u never gave the bus back", burst->index);
            return true;
        }
    }
    return !channel->count || !(dma_control(channel) & DMACNT_ENABLE);
}

static bool run_burst(Gba *gba, Burst *burst) {
    const DmaChannel *channel = burst->channel;
    bool moved = channel->destination >> 24 == REGION_IO && dma_control(channel) & DMACNT_ENABLE &&
                 dma_move_to_io(gba, burst);
    return moved || move_units(gba, burst);
}

// A sound request that falls due in the very cycle in which its burst ends gets as far as reading a word.
// The next burst writes that word in place of its opening idle cycle. No document describes this: it is
// fitted to the three times that alyosha-tas fifo_dma/fifo records.
static void read_ahead(Gba *gba, Burst *burst) {
    DmaChannel *channel = burst->channel;
    if (channel->restart != gba->now || !dma_feeds_sound(channel, burst->index) ||
        !(dma_control(channel) & DMACNT_ENABLE))
        return;
    read_unit(gba, burst);
    channel->holds_unit = true;
}

// One idle cycle comes before the first unit and one after the last; channels that follow each other
// directly share them.
static void hold_bus(Gba *gba, unsigned index) {
    unsigned pre_empted = 0;
    bool first = true;
    do {
        Burst burst;
        begin_burst(gba, &burst, index, pre_empted >> index & 1);
        gba->now += first && !burst.channel->holds_unit;
        first = false;
        if (run_burst(gba, &burst)) {
            dma_finish(gba, index);
            read_ahead(gba, &burst);
            pre_empted &= ~(1U << index);
        } else {
            pre_empted |= 1 << index;
        }
        index = ready_channel(gba);
    } while (index != NO_CHANNEL && !gba->crash.time);
    gba->now++;
}

void dma_run(Gba *gba) {
    uint64_t began = gba->now;
    gba->irq.held_line = (Level){began, level_from(&gba->irq.line, began)};
    gba->dma_summary.running_since = began;
    for (unsigned index; (index = ready_channel(gba)) != NO_CHANNEL && !gba->crash.time;)
        hold_bus(gba, index);
    NOTIFY(gba, dma_release, gba->now);
    gba->dma_summary.running_since = GBA_NEVER;
    gba->totals.dma += gba->now - began;
    stepper_resume_after_dma(gba, gba->now - began);
}
