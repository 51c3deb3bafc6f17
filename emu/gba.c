// Creating the console and running it.
#include "bios/bios.h"
#include "emu/console.h"
#include "emu/fast/fast.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// Where the console's own BIOS leaves the beam and the timers' prescaler, for the first fetch from ROM
// (alyosha-tas ppu/start_up, timer/timer).
enum { ENTRY_TIME = 126 * GBA_LINE_CYCLES + 827, ENTRY_PRESCALER = 10 };
// The built-in BIOS boots in far fewer cycles.
enum { BOOT_CYCLES = 4000 };

static void report_empty_fifo(void *context, unsigned fifo, uint64_t time, uint32_t count) {
    Gba *gba = context;
    NOTIFY(gba, fifo_empty, fifo, time, count);
}

// The built-in BIOS always does the booting, so a run starts in the same way with the user's own. Its
// last instruction is still in the pipeline's past when the clock is set to the console's phase.
static void boot(Gba *gba, uint64_t entry_time) {
    gba->cpu.control = CPU_MODE_SUPERVISOR | CPU_IRQ_MASKED | CPU_FIQ_MASKED;
    gba->ram[bus_ram_offset(BIOS_ENTRY_FLAG_ADDRESS)] = gba->config.multiboot;
    stepper_fill_pipeline(gba);
    uint64_t last_began = gba->now;
    while (gba->cpu.pc < GBA_BIOS_SIZE && !gba->crash.time) {
        last_began = gba->now;
        stepper_step(gba);
    }
    gba->now = entry_time + (gba->now - last_began - 1);
    gba->totals = (Totals){.origin = gba->now};
}

// calloc() leaves the large parts untouched until they are used, but does not align enough.
static Gba *allocate_console(void) {
    uint8_t *block = calloc(1, sizeof(Gba) + _Alignof(Gba));
    if (!block)
        return NULL;
    Gba *gba = (Gba *)(block + _Alignof(Gba) - (uintptr_t)block % _Alignof(Gba));
    ((void **)gba)[-1] = block;
    return gba;
}

Gba *gba_create(const GbaConfig *config) {
    Gba *gba = allocate_console();
    if (!gba)
        return NULL;
    uint64_t entry_time = ENTRY_TIME - config->boot_lead;
    gba->config = *config;
    gba->now = entry_time - BOOT_CYCLES;
    gba->horizon = gba->break_time = GBA_NEVER;
    gba->builtin_bios = !config->bios;
    gba->config.bios = bios_image;
    bus_init(gba);
    if (!code_cache_init(gba)) {
        gba_destroy(gba);
        return NULL;
    }
    if (config->multiboot)
        memcpy(gba->ram + BUS_EWRAM_OFFSET, config->rom, earlier(config->rom_size, GBA_EWRAM_SIZE));
    dma_init(gba);
    events_init(gba);
    timers_init(gba, ENTRY_PRESCALER + config->prescaler_phase - entry_time);
    ppu_init(&gba->ppu, gba->now);
    apu_init(&gba->apu, gba->now, (ApuListener){gba, report_empty_fifo});
    serial_init(&gba->serial);
    cartridge_init(&gba->cartridge, config->rom, config->rom_size);
    boot(gba, entry_time);
    if (config->dirty_ram)
        undefined_fill_with_junk(gba, config->dirty_ram);
    if (config->bios)
        gba->code.pages[0].code = gba->config.bios = config->bios;
    keypad_begin_frame(gba, 0, gba->now);
    return gba;
}

void gba_destroy(Gba *gba) {
    if (!gba)
        return;
    code_cache_free(&gba->code);
    free(((void **)gba)[-1]);
}

GbaConfig gba_config(const Gba *gba) {
    GbaConfig config = gba->config;
    config.bios = gba->builtin_bios ? NULL : config.bios;
    return config;
}

void gba_set_key_source(Gba *gba, uint16_t (*keys)(void *context, uint32_t frame), void *context) {
    gba->config.keys = keys;
    gba->config.keys_context = context;
}

void console_stop(Gba *gba, GbaStop reason) {
    gba->stop = later(gba->stop, reason);
    gba->horizon = gba->deadline = 0;
}

void gba_request_stop(Gba *gba) {
    console_stop(gba, GBA_STOP_REQUESTED);
}

void console_crash(Gba *gba, const char *format, ...) {
    console_stop(gba, GBA_STOP_CRASH);
    if (gba->crash.time)
        return;
    gba->crash.time = gba->now;
    gba->crash.address = gba->cpu.pc;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(gba->crash.reason, sizeof gba->crash.reason, format, arguments);
    va_end(arguments);
}

static bool stops_at_breakpoint(Gba *gba) {
    const Pipeline *pipeline = &gba->pipeline;
    if (pipeline->fetched || pipeline->irq_sampled || gba->now == gba->break_time ||
        !code_cache_has_breakpoint(&gba->code, gba->cpu.pc))
        return false;
    gba->break_time = gba->now;
    console_stop(gba, GBA_STOP_BREAKPOINT);
    return true;
}

GbaStop gba_run_until(Gba *gba, uint64_t time) {
    NOTIFY(gba, resume, gba->edited);
    gba->edited = false;
    gba->stop = gba->crash.time ? GBA_STOP_CRASH : GBA_STOP_DONE;
    gba->horizon = gba->crash.time ? 0 : time;
    console_update_deadline(gba);
    while (gba->now < gba->horizon) {
        if (unlikely(gba->code.breakpoint_count) && stops_at_breakpoint(gba))
            break;
        if (unlikely((int64_t)gba->totals.executed >= gba->repeat.due) && repeat_look(gba))
            continue;
        if (!fast_run(gba))
            stepper_step(gba);
    }
    console_catch_up(gba);
    return gba->stop;
}

GbaStop gba_run_frame(Gba *gba) {
    return gba_run_until(gba, gba_frame_end(gba_frame(gba)));
}

const GbaCrash *gba_crash(const Gba *gba) {
    return gba->crash.time ? &gba->crash : NULL;
}

uint64_t gba_time(const Gba *gba) {
    return gba->now;
}

uint32_t gba_frame(const Gba *gba) {
    return gba_moment(gba->now).frame;
}

GbaCycles gba_cycles(const Gba *gba) {
    const Totals *totals = &gba->totals;
    uint64_t running_since = gba->dma_summary.running_since;
    GbaCycles cycles = {.executed = totals->executed,
                        .stalled = totals->stalled,
                        .dma = totals->dma + (running_since == GBA_NEVER ? 0 : gba->now - running_since),
                        .halted = totals->halted,
                        .data_waits = gba->data_waits};
    cycles.waited = gba->now - totals->origin - cycles.executed - cycles.stalled - cycles.dma - cycles.halted;
    return cycles;
}

uint16_t gba_keys(const Gba *gba) {
    return gba->keypad.pressed;
}

bool gba_halted(const Gba *gba) {
    return gba->pipeline.halt >= HALT_HALTED;
}

void gba_set_output(Gba *gba, bool picture, bool sound) {
    ppu_set_drawing(&gba->ppu, gba->now, picture);
    apu_set_output(&gba->apu, gba->now, sound);
}

const uint16_t *gba_picture(Gba *gba) {
    return ppu_picture(&gba->ppu);
}

const int16_t *gba_take_sound(Gba *gba, size_t *pairs) {
    return apu_take_sound(&gba->apu, gba->now, pairs);
}

const uint8_t *gba_save_data(const Gba *gba, size_t *size) {
    return cartridge_save_data(&gba->cartridge, size);
}

bool gba_load_save_data(Gba *gba, const uint8_t *data, size_t size) {
    gba->edited = true;
    return cartridge_load_save_data(&gba->cartridge, data, size);
}
