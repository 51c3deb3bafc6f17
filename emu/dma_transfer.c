// DMA on the bus: priority, the cycles around a burst, and moving units singly or in bulk.
#include "emu/bus_store.h"

enum { NO_CHANNEL = DMA_CHANNELS, ADDRESS_MASK = 0x0FFFFFFF };

// Four channels that each move all they can through the slowest memory take a third of this.
enum { LONGEST_HOLD = 60 * GBA_FRAME_CYCLES };

// What a channel keeps from one unit to the next, until it finishes or is pre-empted.
typedef struct Burst {
    DmaChannel *channel;
    unsigned index;
    unsigned size;
    int source_step, destination_step;
    // The cartridge counts addresses by itself after a non-sequential access, always upwards, whichever of
    // source and destination made that access (hw-test dma/burst-into-tears; alyosha-tas DMA/DMA_ROM_Fixed).
    bool rom_open;
    uint32_t rom_next;
} Burst;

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
    if (step == DMA_FIXED || (step == DMA_RELOAD && shift == DMA_SOURCE_STEP_SHIFT))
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
                          .count = dma_control(channel) & DMA_ENABLED ? channel->count : 0,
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
    unsigned size = sound || control & DMA_WORDS ? 4 : 2;
    if (sound)
        channel->count = earlier(channel->count, DMA_SOUND_BURST);
    channel->source &= -size;
    channel->destination &= -size;
    if (index == DMA_CAPTURE_CHANNEL && !resumed && bus_is_rom(channel->destination))
        cartridge_dma_begins(&gba->cartridge, channel->destination, channel->count);
    *burst = (Burst){.channel = channel,
                     .index = index,
                     .size = size,
                     .source_step = step_of(control, DMA_SOURCE_STEP_SHIFT, size),
                     .destination_step = sound ? 0 : step_of(control, DMA_DESTINATION_STEP_SHIFT, size),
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

static void advance(Burst *burst, uint32_t units) {
    DmaChannel *channel = burst->channel;
    channel->source = (channel->source + units * burst->source_step) & ADDRESS_MASK;
    channel->destination = (channel->destination + units * burst->destination_step) & ADDRESS_MASK;
    channel->count -= units;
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
    advance(burst, 1);
    bus_write(gba, &(BusWrite){destination, value, source, burst->size, burst->index}, sequential);
}

// Plain memory from an address up, to the end of its mirror.
typedef struct Span {
    uint8_t *bytes;
    uint32_t size;
} Span;

static Span ram_span(Gba *gba, uint32_t address) {
    uint32_t size = address >> 24 == REGION_IWRAM ? GBA_IWRAM_SIZE : GBA_EWRAM_SIZE;
    return (Span){gba->ram + bus_ram_offset(address), size - address % size};
}

// The next units to read, for as long as they are plain memory at a steady cost.
typedef struct Source {
    const uint8_t *bytes;
    uint32_t units;
    unsigned step; // from one unit's bytes to the next's
} Source;

// The cartridge counts upwards even if the channel's address is fixed.
static Source plain_source(Gba *gba, const Burst *burst) {
    uint32_t address = burst->channel->source, next = burst->rom_next;
    unsigned shift = burst->size / 2;
    if (bus_is_ram(address) && burst->source_step >= 0 && !burst->channel->holds_unit) {
        Span span = ram_span(gba, address);
        return (Source){span.bytes, burst->source_step ? span.size >> shift : UINT32_MAX, burst->source_step};
    }
    if (!burst->rom_open || (burst->source_step && next != address) || burst->source_step < 0 ||
        !bus_rom_is_plain(gba->rom_span, address) || !bus_rom_is_plain(gba->rom_span, next) ||
        bus_starts_rom_page(next))
        return (Source){0};
    uint32_t to_end = GBA_ROM + BUS_ROM_HEADER + gba->rom_span - next;
    return (Source){gba->config.rom + (next - GBA_ROM),
                    earlier(to_end, BUS_ROM_PAGE - next % BUS_ROM_PAGE) >> shift, burst->size};
}

static uint32_t unmarked_bytes(const Gba *gba, uint32_t offset, uint32_t size) {
    uint32_t word = offset / 4;
    while (word * 4 < offset + size && !(gba->marks[word] & ~MARK_UNDEFINED))
        word++;
    return word * 4 > offset ? earlier(word * 4 - offset, size) : 0;
}

// How many of `units` can be written with nobody to see the difference, if each takes `cost` cycles.
static uint32_t bulk_destination(Gba *gba, const Burst *burst, uint32_t units, unsigned cost) {
    enum { VRAM_STRETCH = 16 << 10 }; // no mirror's or port's edge is inside one
    uint32_t address = burst->channel->destination;
    if (bus_is_ram(address)) {
        uint32_t size = earlier(units * burst->size, ram_span(gba, address).size);
        return unmarked_bytes(gba, bus_ram_offset(address), size) / burst->size;
    }
    if (!bus_is_video(address) || gba->video_watchers)
        return 0;
    uint32_t stretch = address >> 24 == REGION_VRAM ? VRAM_STRETCH : PPU_PALETTE_SIZE;
    uint64_t free_cycles = ppu_free_until(&gba->ppu, gba->now, address) - gba->now;
    units = earlier(units, (stretch - address % stretch) >> burst->size / 2);
    return free_cycles >= (uint64_t)units * cost ? units : free_cycles / cost;
}

static void store_bulk(Gba *gba, uint32_t address, const uint8_t *bytes, uint32_t size) {
    if (!bus_is_ram(address)) {
        ppu_write_block(&gba->ppu, gba->now, address, bytes, size);
        return;
    }
    memcpy(gba->ram + bus_ram_offset(address), bytes, size);
    undefined_clear(gba, bus_ram_offset(address), size);
}

static void fill_bulk(Gba *gba, const Burst *burst, const uint8_t *unit, uint32_t size) {
    uint32_t pattern[256], value = bus_get(unit, burst->size) * (burst->size == 2 ? 0x00010001 : 1);
    for (unsigned i = 0; i < sizeof pattern / 4; i++)
        pattern[i] = value;
    for (uint32_t done = 0; done < size; done += sizeof pattern)
        store_bulk(gba, burst->channel->destination + done, (const uint8_t *)pattern,
                   earlier(size - done, sizeof pattern));
}

// The next event, or start of a higher channel.
static uint64_t undisturbed_until(const Gba *gba, const Burst *burst) {
    uint64_t until = gba->next_due;
    for (unsigned i = 0; i < burst->index; i++)
        until = earlier(until, gba->dma[i].start);
    return gba->tracers || gba->config.plain || gba->costs.remapped ? 0 : until;
}

static bool all_take_whole_bursts(const GbaObserver *const *listeners) {
    for (; *listeners; listeners++)
        if (!(*listeners)->fifo_burst)
            return false;
    return true;
}

// Moves all of a burst of sound from RAM or ROM, unless something could come in between.
static bool move_to_fifo(Gba *gba, Burst *burst) {
    enum { SIZE = 4 * DMA_SOUND_BURST };
    DmaChannel *channel = burst->channel;
    uint32_t source = channel->source, index = io_fifo_at(channel->destination);
    const GbaObserver *const *listeners = gba->io_listeners[gba_io_block(channel->destination)];
    if (index >= IO_FIFOS || channel->count != DMA_SOUND_BURST || channel->holds_unit ||
        burst->source_step < 0 || !gba->apu.controls.soundcnt_x ||
        !fifo_has_room(&gba->apu.fifos[index], DMA_SOUND_BURST) || !all_take_whole_bursts(listeners))
        return false;
    bool in_ram = bus_is_ram(source);
    if (in_ram ? ram_span(gba, source).size < SIZE
               : !burst->source_step || !bus_rom_is_plain(gba->rom_span, source) ||
                     !bus_rom_is_plain(gba->rom_span, source + SIZE) ||
                     source % BUS_ROM_PAGE >= BUS_ROM_PAGE - SIZE)
        return false;
    GbaFifoBurst writes = {.time = gba->now + bus_cost(&gba->costs, source, 4, false) + 1,
                           .interval = bus_cost(&gba->costs, source, 4, true) + 1,
                           .fifo = index,
                           .channel = burst->index};
    unsigned rest = (DMA_SOUND_BURST - 1) * writes.interval;
    if (writes.time + 1 + rest >= earlier(undisturbed_until(gba, burst), gba->apu.due))
        return false;
    const uint8_t *bytes = in_ram ? ram_span(gba, source).bytes : gba->config.rom + (source - GBA_ROM);
    for (size_t i = 0; i < DMA_SOUND_BURST; i++)
        writes.words[i] = bus_get(bytes + i * burst->source_step, 4);
    if (!in_ram) {
        writes.time += prefetch_discard(gba);
        burst->rom_open = true;
        burst->rom_next = source + SIZE;
    }
    channel->latch = gba->bus.latch = writes.words[DMA_SOUND_BURST - 1];
    if (source >> 24 == REGION_IWRAM)
        bus_put(gba->bus.iwram_latch, 4, channel->latch);
    gba->now = writes.time + rest;
    advance(burst, DMA_SOUND_BURST);
    NOTIFY_SOME(listeners, fifo_burst, &writes);
    fifo_push_words(&gba->apu.fifos[index], writes.words, DMA_SOUND_BURST);
    dma_schedule_fifo(gba, index);
    return true;
}

// The same for a short burst from RAM to the picture's registers, as most H-blank DMA is.
BUS_INLINE bool move_to_registers(Gba *gba, Burst *burst, unsigned size) {
    DmaChannel *channel = burst->channel;
    uint32_t count = channel->count;
    uint32_t last_source = channel->source + (count - 1) * burst->source_step;
    uint32_t last_destination = channel->destination + (count - 1) * burst->destination_step;
    if (!bus_is_ram(channel->source) || last_source >> 24 != channel->source >> 24 || channel->holds_unit ||
        !io_is_picture(channel->destination) || !io_is_picture(last_destination))
        return false;
    unsigned cost = bus_cost(&gba->costs, channel->source, size, true) + 1;
    if (gba->now + count * cost >= undisturbed_until(gba, burst))
        return false;
    while (channel->count) {
        uint32_t source = channel->source, value = bus_get(gba->ram + bus_ram_offset(source), size);
        BusWrite write = {channel->destination, value, source, size, burst->index};
        if (source >> 24 == REGION_IWRAM)
            bus_put(gba->bus.iwram_latch + (source & (4 - size)), size, value);
        bus_drive(&gba->bus, size, value);
        channel->latch = gba->bus.latch;
        gba->now += cost;
        advance(burst, 1);
        if (gba->io_listeners[gba_io_block(write.address)][0])
            bus_report_io(gba, &write);
        for (unsigned done = 0; done < size; done += 2)
            ppu_write_register(&gba->ppu, gba->now, write.address - GBA_IO + done, value >> 8 * done,
                               UINT16_MAX);
    }
    return true;
}

// Moves units to video memory one by one, while the PPU is using it too or observers are watching it. It
// stops after the first that reaches `until`.
BUS_INLINE void move_between_fetches(Gba *gba, Burst *burst, Source source, uint64_t until, unsigned size) {
    DmaChannel *channel = burst->channel;
    uint32_t from = channel->source, destination = channel->destination, moved = 0, value;
    unsigned cost = bus_cost(&gba->costs, from, size, true);
    for (uint64_t now = gba->now;;
         source.bytes += source.step, from += burst->source_step, destination += size) {
        value = bus_get(source.bytes, size);
        if (from >> 24 == REGION_IWRAM)
            bus_put(gba->bus.iwram_latch + (from & (4 - size)), size, value);
        gba->now = now = bus_video_access_end(&gba->ppu, now + cost, destination, size);
        if (++moved == source.units || now >= until)
            break;
        bus_store_video(gba, &(BusWrite){destination, value, from, size, burst->index});
    }
    burst->rom_next += bus_is_rom(from) ? moved * size : 0;
    advance(burst, moved);
    bus_drive(&gba->bus, size, value);
    channel->latch = gba->bus.latch;
    bus_store_video(gba, &(BusWrite){destination, value, from, size, burst->index});
}

// Moves `units` at once, each of which takes `cost` cycles.
static void move_bulk(Gba *gba, Burst *burst, Source source, uint32_t units, unsigned cost) {
    DmaChannel *channel = burst->channel;
    uint32_t size = units * burst->size;
    if (bus_is_ram(channel->source) && bus_is_ram(channel->destination)) {
        uint32_t from = bus_ram_offset(channel->source), to = bus_ram_offset(channel->destination);
        if (source.step && from < to + size && to < from + size)
            return;
    }
    gba->now += units * cost;
    if (source.step)
        store_bulk(gba, channel->destination, source.bytes, size);
    else
        fill_bulk(gba, burst, source.bytes, size);
    burst->rom_next += bus_is_rom(channel->source) ? size : 0;
    advance(burst, units);
}

// Moves one unit or more, up to the next event or start of a higher channel. A move in bulk leaves the last
// two for move_unit(), which puts the right values in the latches.
static void move_several(Gba *gba, Burst *burst) {
    enum { SINGLE_UNITS = 2, LEAST_BULK = 16, LONGEST_CONTENDED = 64 };
    DmaChannel *channel = burst->channel;
    uint64_t until = undisturbed_until(gba, burst);
    Source source = burst->destination_step > 0 && until > gba->now ? plain_source(gba, burst) : (Source){0};
    if (source.units <= SINGLE_UNITS) {
        move_unit(gba, burst);
        return;
    }
    unsigned cost = bus_cost(&gba->costs, channel->source, burst->size, true) +
                    bus_cost(&gba->costs, channel->destination, burst->size, true);
    source.units = earlier(source.units, channel->count);
    uint32_t units = bulk_destination(gba, burst, earlier(source.units, (until - gba->now) / cost), cost);
    uint32_t contended = earlier(source.units - 1, LONGEST_CONTENDED);
    if (units < LEAST_BULK && bus_is_video(channel->destination) &&
        bus_is_video(channel->destination + contended * burst->size)) {
        source.units = contended;
        if (burst->size == 4)
            move_between_fetches(gba, burst, source, until, 4);
        else
            move_between_fetches(gba, burst, source, until, 2);
        return;
    }
    if (units > SINGLE_UNITS)
        move_bulk(gba, burst, source, units - SINGLE_UNITS, cost);
    move_unit(gba, burst);
}

// Returns true if the channel finished, and false if a higher one wants the bus.
__attribute__((noinline)) static bool move_units(Gba *gba, Burst *burst) {
    enum { WORTH_BULK = 8 };
    DmaChannel *channel = burst->channel;
    while (channel->count && dma_control(channel) & DMA_ENABLED) {
        if (channel->count >= WORTH_BULK && channel->destination >> 24 != REGION_IO)
            move_several(gba, burst);
        else
            move_unit(gba, burst);
        if (ready_channel(gba) < burst->index)
            break;
        if (unlikely(gba->now - gba->dma_summary.running_since > LONGEST_HOLD)) {
            console_crash(gba, "DMA%u never gave the bus back", burst->index);
            return true;
        }
    }
    return !channel->count || !(dma_control(channel) & DMA_ENABLED);
}

static bool run_burst(Gba *gba, Burst *burst) {
    const DmaChannel *channel = burst->channel;
    bool moved = channel->destination >> 24 == REGION_IO && dma_control(channel) & DMA_ENABLED &&
                 (dma_feeds_sound(channel, burst->index) ? move_to_fifo(gba, burst)
                  : burst->size == 4                     ? move_to_registers(gba, burst, 4)
                                                         : move_to_registers(gba, burst, 2));
    return moved || move_units(gba, burst);
}

// A sound request that falls due in the very cycle in which its burst ends gets as far as reading a word.
// The next burst writes that word in place of its opening idle cycle. No document describes this: it is
// fitted to the three times that alyosha-tas fifo_dma/fifo records.
static void read_ahead(Gba *gba, Burst *burst) {
    DmaChannel *channel = burst->channel;
    if (channel->restart != gba->now || !dma_feeds_sound(channel, burst->index) ||
        !(dma_control(channel) & DMA_ENABLED))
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
