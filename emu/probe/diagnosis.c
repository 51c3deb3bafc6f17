#include "emu/probe/diagnosis.h"

#include "base/memory.h"
#include "emu/probe/picture/picture.h"
#include "emu/probe/program/emulator_calls.h"
#include "emu/probe/program/lag.h"
#include "emu/probe/program/watch.h"
#include "emu/probe/sound/audio.h"
#include "ppu/registers.h"

#include <stdlib.h>

// One observer serves every probe, so that each event costs one indirect call.
struct Diagnosis {
    Reporter reporter;
    Picture picture;
    Lag lag;
    // These have observers of their own.
    Audio *audio;
    ProgramWatch *program;
};

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    Diagnosis *diagnosis = context;
    (void)frame;
    picture_frame_end(&diagnosis->picture, time);
    lag_frame_end(&diagnosis->lag, time);
}

static void on_halt(void *context, uint64_t time, bool halted) {
    Diagnosis *diagnosis = context;
    diagnosis->reporter.bus.halted = halted;
    if (!halted && diagnosis->reporter.slept_until == GBA_NEVER)
        diagnosis->reporter.slept_until = time;
    picture_waited(&diagnosis->picture, time);
    lag_halt(&diagnosis->lag, time, halted);
}

static void on_spin(void *context, uint64_t from, uint64_t until, uint32_t cycles) {
    Diagnosis *diagnosis = context;
    (void)cycles;
    picture_waited(&diagnosis->picture, until);
    lag_wait(&diagnosis->lag, from, until);
}

static void on_swi(void *context, uint64_t time, unsigned number) {
    Diagnosis *diagnosis = context;
    emulator_calls_check(&diagnosis->reporter, time, number);
}

static void on_irq_raise(void *context, uint64_t time, unsigned source, bool merged) {
    Diagnosis *diagnosis = context;
    (void)merged;
    picture_irq_raise(&diagnosis->picture, time, source);
}

static void on_irq_acknowledge(void *context, uint64_t time, uint16_t sources) {
    Diagnosis *diagnosis = context;
    handlers_acknowledge(&diagnosis->picture.raster, time, sources);
}

static void on_irq_enter(void *context, uint64_t began) {
    Diagnosis *diagnosis = context;
    picture_irq_enter(&diagnosis->picture, began);
    lag_irq_enter(&diagnosis->lag, began);
}

static void on_irq_leave(void *context, uint64_t time) {
    Diagnosis *diagnosis = context;
    picture_irq_leave(&diagnosis->picture, time);
    lag_irq_leave(&diagnosis->lag, time);
}

static void on_left(void *context, const CallFrame *frame, uint64_t time) {
    Diagnosis *diagnosis = context;
    if (handlers_may_end_with(&diagnosis->picture.raster, frame))
        handlers_return(&diagnosis->picture.raster, frame, time);
}

static void end_bus_hold(Diagnosis *diagnosis, uint64_t time) {
    int8_t master = bus_log_release(&diagnosis->reporter.bus, time);
    if (master != GBA_MASTER_CPU)
        raster_bus_held(&diagnosis->picture.raster, master);
}

static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    Diagnosis *diagnosis = context;
    end_bus_hold(diagnosis, burst->time);
    if (burst->timing == GBA_DMA_HBLANK)
        transfers_begin(&diagnosis->picture.raster, burst);
    else if (burst->timing == GBA_DMA_IMMEDIATE)
        lag_copy(&diagnosis->lag);
    bus_log_take(&diagnosis->reporter.bus, burst);
}

static void on_dma_release(void *context, uint64_t time) {
    Diagnosis *diagnosis = context;
    end_bus_hold(diagnosis, time);
    transfers_release(&diagnosis->picture.raster);
}

static void on_video_write(void *context, const GbaAccess *access) {
    Diagnosis *diagnosis = context;
    picture_write(&diagnosis->picture, access);
}

static void on_dma_write(Diagnosis *diagnosis, const GbaAccess *access) {
    unsigned offset = access->address - IO_DMA0SAD, channel = offset / IO_DMA_STRIDE;
    bool control =
        offset % IO_DMA_STRIDE + access->size == IO_DMA_STRIDE; // the enable bit is a channel's last
    bool enable = control && access->value >> (8 * access->size - 1) & 1;
    if (enable)
        picture_dma_enabled(&diagnosis->picture, channel, access);
}

static void on_io_write(void *context, const GbaAccess *access) {
    Diagnosis *diagnosis = context;
    if (access->address < IO_DMA0SAD)
        picture_write(&diagnosis->picture, access);
    else if (access->address < IO_POSTFLG)
        on_dma_write(diagnosis, access);
    else if (written_bits(access, IO_POSTFLG) & HALTCNT_STOP &&
             gba_pc(diagnosis->reporter.gba) < GBA_BIOS_SIZE)
        reporter_note_sleep(&diagnosis->reporter, access->time);
}

static void on_access(void *context, const GbaAccess *access) {
    Diagnosis *diagnosis = context;
    lag_access(&diagnosis->lag, access);
}

static void on_instruction(void *context, uint64_t time, uint32_t address, bool thumb) {
    Diagnosis *diagnosis = context;
    (void)time;
    (void)thumb;
    lag_instruction(&diagnosis->lag, address);
}

Diagnosis *diagnosis_create(const DiagnosisConfig *config) {
    Diagnosis *diagnosis = memory_allocate(1, sizeof *diagnosis);
    reporter_init(&diagnosis->reporter, config);
    picture_init(&diagnosis->picture, &diagnosis->reporter);
    lag_init(&diagnosis->lag, &diagnosis->reporter);
    call_stack_listen(config->stack, &(CallListener){.context = diagnosis,
                                                     .irq_enter = on_irq_enter,
                                                     .irq_leave = on_irq_leave,
                                                     .left = on_left});
    uint64_t io_blocks = gba_io_blocks(IO_DISPCNT, IO_DISPCNT + PPU_REGISTERS_END) |
                         gba_io_blocks(IO_DMA0SAD, dma_control_address(DMA_CHANNEL_COUNT - 1)) |
                         gba_io_blocks(IO_POSTFLG, IO_POSTFLG);
    gba_attach(config->stack->gba, &(GbaObserver){
                                       .context = diagnosis,
                                       .io_blocks = io_blocks,
                                       .frame_end = on_frame_end,
                                       .halt = on_halt,
                                       .spin = on_spin,
                                       .swi = on_swi,
                                       .irq_raise = on_irq_raise,
                                       .irq_acknowledge = on_irq_acknowledge,
                                       .dma_begin = on_dma_begin,
                                       .dma_release = on_dma_release,
                                       .io_write = on_io_write,
                                       .video_write = on_video_write,
                                       .instruction = on_instruction,
                                       .access = on_access,
                                   });
    diagnosis->audio = audio_create(&diagnosis->reporter);
    diagnosis->program = program_watch_create(&diagnosis->reporter);
    return diagnosis;
}

const BusLog *diagnosis_bus(const Diagnosis *diagnosis) {
    return &diagnosis->reporter.bus;
}

void diagnosis_cut_off(Diagnosis *diagnosis) {
    diagnosis->reporter.cut_off = true;
}

void diagnosis_finish(Diagnosis *diagnosis) {
    picture_finish(&diagnosis->picture);
    lag_finish(&diagnosis->lag);
    audio_finish(diagnosis->audio);
    program_watch_finish(diagnosis->program);
    gba_detach(diagnosis->reporter.gba, diagnosis);
    reporter_finish(&diagnosis->reporter);
    free(diagnosis);
}
