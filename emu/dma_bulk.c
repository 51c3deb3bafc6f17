// Shortcuts that move many units of a burst at once, where nothing could tell the difference.
#include "emu/bus_store.h"
#include "emu/dma_burst.h"

// Plain memory from an address up, to the end of its mirror or page.
typedef struct Span {
    const uint8_t *bytes;
    uint32_t size;
} Span;

static Span ram_span(Gba *gba, uint32_t address) {
    uint32_t size = address >> 24 == REGION_IWRAM ? GBA_IWRAM_SIZE : GBA_EWRAM_SIZE;
    return (Span){gba->ram + bus_ram_offset(address), size - address % size};
}

// Empty unless the address is in plain ROM.
static Span rom_span(const Gba *gba, uint32_t address) {
    if (!bus_rom_is_plain(gba->rom_span, address))
        return (Span){0};
    uint32_t to_end = GBA_ROM + BUS_ROM_HEADER + gba->rom_span - address;
    return (Span){gba->config.rom + (address - GBA_ROM),
                  earlier(to_end, BUS_ROM_PAGE - address % BUS_ROM_PAGE)};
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
        !bus_rom_is_plain(gba->rom_span, address) || bus_starts_rom_page(next))
        return (Source){0};
    Span span = rom_span(gba, next);
    return (Source){span.bytes, span.size >> shift, burst->size};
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
    Span span = in_ram ? ram_span(gba, source) : rom_span(gba, source);
    if (in_ram ? span.size < SIZE : !burst->source_step || span.size <= SIZE)
        return false;
    GbaFifoBurst writes = {.time = gba->now + bus_cost(&gba->costs, source, 4, false) + 1,
                           .interval = bus_cost(&gba->costs, source, 4, true) + 1,
                           .fifo = index,
                           .channel = burst->index};
    unsigned rest = (DMA_SOUND_BURST - 1) * writes.interval;
    if (writes.time + 1 + rest >= earlier(undisturbed_until(gba, burst), gba->apu.due))
        return false;
    for (size_t i = 0; i < DMA_SOUND_BURST; i++)
        writes.words[i] = bus_get(span.bytes + i * burst->source_step, 4);
    if (!in_ram) {
        writes.time += prefetch_discard(gba);
        burst->rom_open = true;
        burst->rom_next = source + SIZE;
    }
    channel->latch = gba->bus.latch = writes.words[DMA_SOUND_BURST - 1];
    if (source >> 24 == REGION_IWRAM)
        bus_put(gba->bus.iwram_latch, 4, channel->latch);
    gba->now = writes.time + rest;
    burst_advance(burst, DMA_SOUND_BURST);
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
        burst_advance(burst, 1);
        if (gba->io_listeners[gba_io_block(write.address)][0])
            bus_report_io(gba, &write);
        for (unsigned done = 0; done < size; done += 2)
            ppu_write_register(&gba->ppu, gba->now, write.address - GBA_IO + done, value >> 8 * done,
                               UINT16_MAX);
    }
    return true;
}

bool dma_move_to_io(Gba *gba, Burst *burst) {
    if (dma_feeds_sound(burst->channel, burst->index))
        return move_to_fifo(gba, burst);
    return burst->size == 4 ? move_to_registers(gba, burst, 4) : move_to_registers(gba, burst, 2);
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
    burst_advance(burst, moved);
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
    burst_advance(burst, units);
}

// A move in bulk leaves the last two units to go singly, which puts the right values in the latches.
bool dma_move_several(Gba *gba, Burst *burst) {
    enum { SINGLE_UNITS = 2, LEAST_BULK = 16, LONGEST_CONTENDED = 64 };
    DmaChannel *channel = burst->channel;
    uint64_t until = undisturbed_until(gba, burst);
    Source source = burst->destination_step > 0 && until > gba->now ? plain_source(gba, burst) : (Source){0};
    if (source.units <= SINGLE_UNITS)
        return false;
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
        return true;
    }
    if (units > SINGLE_UNITS)
        move_bulk(gba, burst, source, units - SINGLE_UNITS, cost);
    return false;
}
