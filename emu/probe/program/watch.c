#include "emu/probe/program/watch.h"

#include "base/memory.h"
#include "emu/probe/program/bad_access.h"
#include "emu/probe/program/dma_race.h"
#include "emu/probe/program/freeze.h"
#include "emu/probe/program/hang.h"
#include "emu/probe/program/panic.h"
#include "emu/probe/program/stack_limits.h"
#include "emu/probe/program/uninitialised.h"

#include <stdlib.h>

// Less than a hang's, so that an assertion routine that ends in a bare loop is called a panic.
enum { PANIC_PATIENCE = 4 * GBA_FRAME_CYCLES };

struct ProgramWatch {
    Reporter *reporter;
    Hang hang;
    Panic panic;
    StackLimits stacks;
    DmaRace race;
    BadAccess bad;
    Uninitialised uninitialised;
    uint8_t fresh_channels;            // a bit for each that has had no burst since it was enabled
    Blame starters[DMA_CHANNEL_COUNT]; // who last enabled each channel to wait for a trigger
};

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    (void)frame;
    ProgramWatch *watch = context;
    stack_limits_frame_end(&watch->stacks);
    bad_access_settle(&watch->bad, time - MIN(time, GBA_FRAME_CYCLES));
    uninitialised_frame_end(&watch->uninitialised);
    panic_settle(&watch->panic, time - MIN(time, PANIC_PATIENCE));
    hang_frame_end(&watch->hang);
}

static void on_deepen(void *context, const GbaJump *jump, uint32_t lowest) {
    ProgramWatch *watch = context;
    panic_check_entry(&watch->panic, jump);
    stack_limits_deepen(&watch->stacks, jump, lowest);
}

static void on_irq_leave(void *context, uint64_t time) {
    ProgramWatch *watch = context;
    if (watch->race.open)
        dma_race_irq_leave(&watch->race, time);
}

static void on_dma_write(ProgramWatch *watch, unsigned channel, const GbaAccess *access) {
    dma_race_write(&watch->race, channel, access);
    uint16_t control = written_bits(access, dma_control_address(channel));
    if (!(control & DMACNT_ENABLE))
        return;
    watch->fresh_channels |= 1 << channel;
    if (dma_timing_of(control) != GBA_DMA_IMMEDIATE)
        blame_instruction(watch->reporter, &watch->starters[channel]);
}

static void on_io_write(void *context, const GbaAccess *access) {
    ProgramWatch *watch = context;
    uint32_t channel = (access->address - IO_DMA0SAD) / IO_DMA_STRIDE;
    if (channel >= DMA_CHANNEL_COUNT)
        bad_access_stray_io(&watch->bad, access);
    else if (access->master == GBA_MASTER_CPU)
        on_dma_write(watch, channel, access);
}

// An immediate transfer begins while the code that started it is still running.
static const Blame *starter_of(ProgramWatch *watch, const GbaDmaBurst *burst) {
    Blame *starter = &watch->starters[burst->channel];
    if (burst->timing == GBA_DMA_IMMEDIATE || !starter->path.depth)
        blame_instruction(watch->reporter, starter);
    return starter;
}

// Sound DMA that runs on past its buffer is an audio_overread, so only its first burst is looked at here.
static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    ProgramWatch *watch = context;
    Gba *gba = watch->reporter->gba;
    bool fresh = watch->fresh_channels >> burst->channel & 1;
    watch->fresh_channels &= ~(1U << burst->channel);
    if (fresh && burst->count && bad_access_suspects_dma(gba, burst))
        bad_access_dma(&watch->bad, burst, starter_of(watch, burst));
    if ((fresh || burst->timing != GBA_DMA_SPECIAL) && !burst->resumed &&
        uninitialised_suspects_dma(gba, burst))
        uninitialised_dma(&watch->uninitialised, burst, starter_of(watch, burst));
}

static void on_ram_write(void *context, const GbaAccess *access) {
    ProgramWatch *watch = context;
    if ((access->address ^ watch->stacks.guard) < 4)
        stack_limits_guard_written(&watch->stacks);
}

static void on_odd_access(void *context, const GbaAccess *access, GbaOddity oddity) {
    ProgramWatch *watch = context;
    bad_access_odd(&watch->bad, access, oddity);
}

static void on_undefined_read(void *context, const GbaAccess *access) {
    ProgramWatch *watch = context;
    uninitialised_load(&watch->uninitialised, access);
}

static void on_instruction(void *context, uint64_t time, uint32_t address, bool thumb) {
    ProgramWatch *watch = context;
    if (watch->uninitialised.tracing)
        uninitialised_instruction(&watch->uninitialised, time, address, thumb);
}

static void on_access(void *context, const GbaAccess *access) {
    ProgramWatch *watch = context;
    if (watch->uninitialised.tracing)
        uninitialised_access(&watch->uninitialised, access);
}

ProgramWatch *program_watch_create(Reporter *reporter) {
    ProgramWatch *watch = memory_allocate(1, sizeof *watch);
    watch->reporter = watch->panic.reporter = watch->race.reporter = watch->bad.reporter = reporter;
    hang_init(&watch->hang, reporter);
    watch->panic.vitals = &watch->hang.vitals;
    stack_limits_init(&watch->stacks, reporter);
    uninitialised_init(&watch->uninitialised, reporter);
    call_stack_listen(reporter->config.stack,
                      &(CallListener){.context = watch, .irq_leave = on_irq_leave, .deepen = on_deepen});
    uint64_t dma_blocks = gba_io_blocks(IO_DMA0SAD, dma_control_address(DMA_CHANNEL_COUNT - 1));
    gba_attach(reporter->gba, &(GbaObserver){.context = watch,
                                             .io_blocks = dma_blocks | 1ULL << (GBA_IO_BLOCKS - 1),
                                             .frame_end = on_frame_end,
                                             .dma_begin = on_dma_begin,
                                             .io_write = on_io_write,
                                             .ram_write = watch->stacks.has_symbols ? on_ram_write : NULL,
                                             .odd_access = on_odd_access,
                                             .undefined_read = on_undefined_read,
                                             .instruction = on_instruction,
                                             .access = on_access});
    return watch;
}

// A byte store in the run's last moments may be the first of a harmless pair.
void program_watch_finish(ProgramWatch *watch) {
    Reporter *reporter = watch->reporter;
    bad_access_settle(&watch->bad, gba_time(reporter->gba) - GBA_LINE_CYCLES);
    uninitialised_finish(&watch->uninitialised);
    stack_limits_finish(&watch->stacks);
    panic_settle(&watch->panic, GBA_NEVER);
    hang_finish(&watch->hang);
    freeze_take_blame(reporter->findings);
    gba_detach(reporter->gba, watch);
    free(watch);
}
