#include "emu/console.h"

// From a trigger until the channel may take the bus (hw-test dma/start-delay; alyosha-tas fifo_dma/fifo_2).
enum { START_DELAY = 2, SOUND_START_DELAY = 3 };
// From the last write until the request for an IRQ (alyosha-tas fifo_dma/fifo_6).
enum { INTERRUPT_DELAY = 1 };
enum { JAM_CYCLES = 2 };
enum { HALTCNT_WORD = 0x04000300 };

// The bits that each channel's registers have, a halfword at a time.
static const uint16_t writable[DMA_CHANNELS][DMA_REGISTERS_SIZE / 2] = {
    {0xFFFF, 0x07FF, 0xFFFF, 0x07FF, 0x3FFF, 0xF7E0},
    {0xFFFF, 0x0FFF, 0xFFFF, 0x07FF, 0x3FFF, 0xF7E0},
    {0xFFFF, 0x0FFF, 0xFFFF, 0x07FF, 0x3FFF, 0xF7E0},
    {0xFFFF, 0x0FFF, 0xFFFF, 0x0FFF, 0xFFFF, 0xFFE0},
};

static uint32_t address_register(const DmaChannel *channel, unsigned index) {
    return channel->registers[2 * index] | (uint32_t)channel->registers[2 * index + 1] << 16;
}

static uint32_t count_register(const DmaChannel *channel, unsigned index) {
    if (dma_feeds_sound(channel, index))
        return DMA_SOUND_BURST;
    unsigned largest = writable[index][DMA_COUNT_OFFSET / 2];
    return ((channel->registers[DMA_COUNT_OFFSET / 2] - 1) & largest) + 1;
}

void dma_init(Gba *gba) {
    for (unsigned i = 0; i < DMA_CHANNELS; i++)
        gba->dma[i].start = GBA_NEVER;
    gba->dma_summary.running_since = GBA_NEVER;
    dma_summarise(gba);
}

static bool needs_stepper(const DmaChannel *channel) {
    return channel->source >> 24 == REGION_IO || (channel->destination & ~3U) == HALTCNT_WORD;
}

void dma_summarise(Gba *gba) {
    DmaSummary summary = {.next_start = GBA_NEVER, .running_since = gba->dma_summary.running_since};
    for (unsigned i = 0; i < DMA_CHANNELS; i++) {
        const DmaChannel *channel = &gba->dma[i];
        summary.next_start = earlier(summary.next_start, channel->start);
        if (dma_control(channel) & DMACNT_ENABLE) {
            summary.waiting[dma_timing(channel)] |= 1 << i;
            summary.needs_stepper |= needs_stepper(channel);
        }
    }
    gba->dma_summary = summary;
    console_update_deadline(gba);
}

static unsigned start_delay(const Gba *gba, unsigned index) {
    return dma_feeds_sound(&gba->dma[index], index) ? SOUND_START_DELAY : START_DELAY;
}

uint64_t dma_requested_at(const Gba *gba, unsigned index) {
    return gba->dma[index].start - start_delay(gba, index);
}

// A channel that is pending or running ignores further triggers.
static void trigger(Gba *gba, unsigned index, uint64_t time) {
    DmaChannel *channel = &gba->dma[index];
    if (channel->start != GBA_NEVER) {
        channel->restart = time + start_delay(gba, index);
        return;
    }
    channel->start = time + start_delay(gba, index);
    gba->dma_summary.next_start = earlier(gba->dma_summary.next_start, channel->start);
    console_update_deadline(gba);
}

void dma_request(Gba *gba, GbaDmaTiming timing, uint64_t time) {
    for (unsigned rest = gba->dma_summary.waiting[timing]; rest; rest &= rest - 1)
        trigger(gba, __builtin_ctz(rest), time);
}

static bool waits_for_special(const Gba *gba, unsigned index) {
    return gba->dma_summary.waiting[GBA_DMA_SPECIAL] >> index & 1;
}

void dma_request_capture(Gba *gba, uint64_t time, bool last) {
    if (!waits_for_special(gba, DMA_CAPTURE_CHANNEL))
        return;
    gba->dma[DMA_CAPTURE_CHANNEL].last_capture = last;
    trigger(gba, DMA_CAPTURE_CHANNEL, time);
}

// FIFO A asks DMA1 and B asks DMA2, whatever their destinations are.
void dma_schedule_fifo(Gba *gba, unsigned fifo) {
    bool listens = waits_for_special(gba, DMA_FIRST_SOUND_CHANNEL + fifo);
    events_schedule(gba, EVENT_FIFO_A + fifo, listens ? apu_next_request(&gba->apu, fifo) : GBA_NEVER);
}

void dma_schedule_sound(Gba *gba, uint64_t time) {
    apu_run(&gba->apu, time);
    dma_schedule_fifo(gba, 0);
    dma_schedule_fifo(gba, 1);
}

void dma_request_sound(Gba *gba, unsigned fifo, uint64_t time) {
    trigger(gba, DMA_FIRST_SOUND_CHANNEL + fifo, time);
    apu_run(&gba->apu, time);
    dma_schedule_fifo(gba, fifo);
}

static void update_triggers(Gba *gba) {
    DmaSummary before = gba->dma_summary;
    dma_summarise(gba);
    const uint8_t *waiting = gba->dma_summary.waiting;
    if (waiting[GBA_DMA_HBLANK] != before.waiting[GBA_DMA_HBLANK] ||
        waiting[GBA_DMA_SPECIAL] != before.waiting[GBA_DMA_SPECIAL]) {
        display_schedule_dma(gba);
        dma_schedule_sound(gba, gba->now);
    }
}

uint16_t dma_peek(const Gba *gba, uint32_t offset) {
    return gba->dma[offset / DMA_REGISTERS_SIZE].registers[offset % DMA_REGISTERS_SIZE / 2];
}

// Sound DMA that is turned off in the cycle before it takes the bus, or in that very cycle, never gives the
// bus back (alyosha-tas unsafe/fifo_dma_disable_jam and _jam_2; fifo_dma/fifo_dma_disable_3 to _5 survive).
static bool would_jam(const Gba *gba, unsigned index) {
    const DmaChannel *channel = &gba->dma[index];
    return index != 0 && dma_control(channel) & DMACNT_ENABLE && dma_feeds_sound(channel, index) &&
           channel->start - gba->now < JAM_CYCLES && gba->dma_summary.running_since == GBA_NEVER;
}

// Only a change from disabled to enabled latches or starts anything (alyosha-tas DMA/DMA_Mode_Change).
void dma_write(Gba *gba, uint32_t offset, uint16_t value, uint16_t mask) {
    unsigned index = offset / DMA_REGISTERS_SIZE, slot = offset % DMA_REGISTERS_SIZE / 2;
    DmaChannel *channel = &gba->dma[index];
    uint16_t before = dma_control(channel);
    if (slot == DMA_CONTROL_OFFSET / 2 && mask & ~value & DMACNT_ENABLE && would_jam(gba, index))
        console_crash(gba, "turned DMA%u off just as its FIFO called on it, which freezes a console", index);
    channel->registers[slot] = bus_merge(channel->registers[slot], value, mask) & writable[index][slot];
    if (dma_control(channel) == before)
        return;
    if (dma_control(channel) & ~before & DMACNT_ENABLE) {
        channel->source = address_register(channel, 0);
        channel->destination = address_register(channel, 1);
        channel->count = count_register(channel, index);
        channel->holds_unit = false;
        if (dma_timing(channel) == GBA_DMA_IMMEDIATE)
            trigger(gba, index, gba->now);
    }
    update_triggers(gba);
}

void dma_finish(Gba *gba, unsigned index) {
    DmaChannel *channel = &gba->dma[index];
    uint16_t control = dma_control(channel);
    if (!(control & DMACNT_REPEAT) || dma_timing(channel) == GBA_DMA_IMMEDIATE || channel->last_capture)
        channel->registers[DMA_CONTROL_OFFSET / 2] &= ~DMACNT_ENABLE;
    if ((control >> DMACNT_DESTINATION_SHIFT & 3) == DMA_RELOAD && !dma_feeds_sound(channel, index))
        channel->destination = address_register(channel, 1);
    channel->count = count_register(channel, index);
    channel->start = GBA_NEVER;
    channel->last_capture = false;
    if (control & DMACNT_IRQ) {
        channel->interrupt_due = true;
        events_schedule(gba, EVENT_DMA_IRQ, gba->now + INTERRUPT_DELAY);
    }
    if (dma_control(channel) == control && !needs_stepper(channel) && !gba->dma_summary.needs_stepper)
        gba->dma_summary.next_start = earlier(earlier(gba->dma[0].start, gba->dma[1].start),
                                              earlier(gba->dma[2].start, gba->dma[3].start));
    else
        update_triggers(gba);
}

void dma_interrupt(Gba *gba, uint64_t time) {
    events_schedule(gba, EVENT_DMA_IRQ, GBA_NEVER);
    for (unsigned i = 0; i < DMA_CHANNELS; i++) {
        if (gba->dma[i].interrupt_due)
            irq_raise(gba, IRQ_DMA_0 + i, time);
        gba->dma[i].interrupt_due = false;
    }
}

static uint64_t sound_request(const Gba *gba, unsigned index) {
    unsigned fifo = index - DMA_FIRST_SOUND_CHANNEL;
    if (index < DMA_FIRST_SOUND_CHANNEL || !dma_feeds_sound(&gba->dma[index], index))
        return GBA_NEVER;
    return gba->dma[index].start != GBA_NEVER ? dma_requested_at(gba, index) : gba->due[EVENT_FIFO_A + fifo];
}

GbaDmaInfo gba_dma_info(const Gba *gba, unsigned channel) {
    const DmaChannel *state = &gba->dma[channel];
    return (GbaDmaInfo){state->source,      state->destination,          state->count,
                        dma_control(state), sound_request(gba, channel), would_jam(gba, channel)};
}
