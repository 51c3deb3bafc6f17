#include "emu/probe/program/dma_race.h"

#include "emu/probe/program/culprit.h"

enum {
    // Stores that lie further apart than this, interrupts aside, are not one set-up. A program may well leave
    // part of a channel's registers for its interrupt handler to fill in.
    SETUP_CYCLES = GBA_LINE_CYCLES,
    COUNT_HALFWORD = 4,
};

_Static_assert(CALL_STACK_LEVELS *DMA_CHANNEL_COUNT <= 32, "DmaRace.open has a bit for each set-up");

static uint32_t register_address(unsigned channel, unsigned halfword) {
    return IO_DMA0SAD + channel * IO_DMA_STRIDE + 2 * halfword;
}

static uint32_t open_bit(uint32_t level, unsigned channel) {
    return 1U << (level * DMA_CHANNEL_COUNT + channel);
}

static void report_jam(Reporter *reporter, unsigned channel) {
    Blame blame;
    Occurrence occurrence = occurrence_here(reporter, FINDING_DMA_RACE, &blame);
    occurrence.fix =
        "Stop the FIFO's timer a few cycles before you turn its DMA off. To restart a buffer, do so at a "
        "fixed time after the timer's overflow, well away from the FIFO's requests.";
    reporter_add(
        reporter, occurrence,
        "%s turned DMA%u off just as its FIFO's request was starting a transfer, which freezes a console",
        blame_name(reporter, &blame), channel);
}

static void report_race(Reporter *reporter, unsigned channel, const DmaSetup *setup, unsigned halfword) {
    static const char *const PARTS[] = {"source", "destination", "count"};
    Blame blame;
    Occurrence occurrence = occurrence_here(reporter, FINDING_DMA_RACE, &blame);
    unsigned size = halfword == COUNT_HALFWORD ? 2 : 4;
    uint32_t value = gba_peek(reporter->gba, register_address(channel, halfword), size);
    reporter_add(
        reporter, occurrence,
        "%s was setting DMA%u up when %s used the same channel, in the %s interrupt; the transfer then "
        "started with that interrupt's %s, 0x%0*X",
        blame_name(reporter, &blame), channel, reporter_name(reporter, setup->intruder),
        irq_source_name(__builtin_ctz(setup->sources | 1 << IRQ_CARTRIDGE)), PARTS[halfword / 2], 2 * size,
        value);
}

// An interrupt that puts the registers back as it found them has done no harm. The top bits of an address do
// not exist, and neither do those of most counts.
static void check_setup(Reporter *reporter, unsigned channel, const DmaSetup *setup,
                        const GbaAccess *access) {
    static const uint16_t EXISTING[DMA_SETUP_HALFWORDS] = {0xFFFF, 0x07FF, 0xFFFF, 0x07FF, 0x3FFF};
    for (unsigned halfword = 0; halfword < DMA_SETUP_HALFWORDS; halfword++) {
        uint32_t address = register_address(channel, halfword);
        if (setup->written >> halfword & 1 && !written_mask(access, address) &&
            (gba_peek(reporter->gba, address, 2) ^ setup->values[halfword]) & EXISTING[halfword]) {
            report_race(reporter, channel, setup, halfword);
            return;
        }
    }
}

static void note_intrusion(DmaRace *race, unsigned channel) {
    const CallStack *stack = race->reporter->stack;
    for (uint32_t level = 0; level < stack->level; level++) {
        if (!(race->open & open_bit(level, channel)))
            continue;
        DmaSetup *setup = &race->setups[level][channel];
        setup->intruded = true;
        setup->intruder = reporter_running(race->reporter);
        setup->sources = call_level_sources(&stack->levels[stack->level]);
    }
}

static void note_values(DmaSetup *setup, unsigned channel, const GbaAccess *access) {
    unsigned halfword = (access->address - register_address(channel, 0)) / 2;
    for (unsigned i = 0; i < access->size / 2U && halfword + i < DMA_SETUP_HALFWORDS; i++) {
        setup->values[halfword + i] = access->value >> 16 * i;
        setup->written |= 1 << (halfword + i);
    }
    setup->written_at = access->time;
}

void dma_race_write(DmaRace *race, unsigned channel, const GbaAccess *access) {
    Reporter *reporter = race->reporter;
    uint32_t level = reporter->stack->level, control = dma_control_address(channel);
    uint64_t began = reporter->stack->levels[level].began;
    DmaSetup *setup = &race->setups[level][channel];
    if (setup->level_began != began || access->time > setup->written_at + SETUP_CYCLES)
        *setup = (DmaSetup){.level_began = began};
    if (level && race->open)
        note_intrusion(race, channel);
    note_values(setup, channel, access);
    if (written_bits(access, control) & DMACNT_ENABLE) {
        if (setup->intruded)
            check_setup(reporter, channel, setup, access);
        setup->written = setup->intruded = false;
    } else if (written_mask(access, control) & DMACNT_ENABLE && gba_dma_info(reporter->gba, channel).jams) {
        report_jam(reporter, channel);
    }
    race->open =
        setup->written ? race->open | open_bit(level, channel) : race->open & ~open_bit(level, channel);
}

void dma_race_irq_leave(DmaRace *race, uint64_t time) {
    const CallStack *stack = race->reporter->stack;
    uint32_t level = stack->level;
    uint64_t began = stack->levels[level].began;
    for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++) {
        DmaSetup *setup = &race->setups[level - 1][channel];
        race->open &= ~open_bit(level, channel);
        if (began > setup->written_at + SETUP_CYCLES)
            race->open &= ~open_bit(level - 1, channel);
        else
            setup->written_at += time - began;
    }
}
