// The inside of the console, where its units are wired together. Only emu/ includes this.
//
// `now` counts the cycles that have passed. A bus access first moves `now` on by its cost and then takes
// effect. Units with a future of their own keep it as a formula and put the moments that matter in `events`.
#pragma once

#include "apu/apu.h"
#include "cpu/cpu.h"
#include "emu/bus.h"
#include "emu/cartridge/cartridge.h"
#include "emu/code_cache.h"
#include "emu/debug_ports.h"
#include "emu/display.h"
#include "emu/dma.h"
#include "emu/events.h"
#include "emu/fast/state.h"
#include "emu/gba.h"
#include "emu/irq.h"
#include "emu/keypad.h"
#include "emu/prefetch.h"
#include "emu/repeat.h"
#include "emu/serial.h"
#include "emu/spin.h"
#include "emu/stepper.h"
#include "emu/timers.h"
#include "emu/times.h"
#include "emu/undefined.h"
#include "ppu/ppu.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum { OBSERVER_SLOTS = sizeof(GbaObserver) / sizeof(void *) };

typedef const GbaObserver *Listeners[GBA_MAX_OBSERVERS + 1]; // ends with null

// GbaCycles without `waited`, which is whatever the others leave.
typedef struct Totals {
    uint64_t executed, stalled, dma, halted;
    uint64_t origin; // when counting began
} Totals;

struct Gba {
    // Machine state.
    Cpu cpu;
    uint64_t now;
    Totals totals;
    Pipeline pipeline;
    Bus bus;
    Prefetch prefetch;
    Irq irq;
    Display display;
    Keypad keypad;
    Spin spin;
    uint64_t due[EVENTS];
    DmaChannel dma[DMA_CHANNELS];
    Timers timers;
    Serial serial;
    GbaCrash crash; // its time is 0 until there is one

    // Caches.
    uint64_t deadline; // until then the CPU need not look at anything else: see console_update_deadline()
    uint64_t next_due;
    Event next_event;   // the first of those that are due then
    uint32_t scheduled; // a bit for each event that is due at all
    DmaSummary dma_summary;
    BusCosts costs;
    FastState fast;
    CodeCache code;
    SpinMemo spin_memos[SPIN_MEMOS];
    Repeat repeat;

    // The host's.
    GbaConfig config;
    uint32_t rom_span; // see bus_rom_is_plain()
    bool builtin_bios; // then config.bios is bios_image
    uint64_t horizon;  // when the present run is to stop
    GbaStop stop;
    bool edited;                     // since the last run; see GbaObserver.resume
    uint64_t break_time;             // of the latest stop at a breakpoint
    uint8_t video_watchers, tracers; // a bit for each GbaOwner
    bool tracks_undefined;
    uint64_t data_waits, data_waits_at_spin; // see GbaCycles; and as it was at `spin.time`
    uint64_t key_reads;                      // of KEYINPUT, apart from those of skipped turns
    Stopwatch stopwatch;
    GbaJump reported_jump;
    GbaAccess reported_write;
    GbaBeamReads beam_reads;
    unsigned observer_count;
    Listeners listeners[OBSERVER_SLOTS]; // for each callback, the observers that have it
    Listeners io_listeners[GBA_IO_BLOCKS];
    GbaObserver observers[GBA_MAX_OBSERVERS];

    // The large parts. `ram` is machine state, and each unit fences its own.
    uint8_t ram[BUS_RAM_SIZE] __attribute__((aligned(64)));
    uint8_t marks[BUS_RAM_SIZE / 4 + 8]; // see MARK_CODE
    Ppu ppu;
    Apu apu;
    Cartridge cartridge;
    DebugPorts debug_ports;
    DecodedOpcode decoded[STEPPER_DECODED], peeked[STEPPER_DECODED]; // the stepper's, and gba_decode()'s
    uint8_t undefined[BUS_RAM_SIZE];   // for each byte of `ram`, its undefined bits
    uint8_t rom_reads[GBA_ROM_BLOCKS]; // see gba_rom_reads()
};

#define LISTENERS(gba, callback) ((gba)->listeners[offsetof(GbaObserver, callback) / sizeof(void *)])

#define HAS_LISTENERS(gba, callback) (LISTENERS(gba, callback)[0] != NULL)

#define NOTIFY_SOME(listeners, callback, ...)                                   \
    for (const GbaObserver *const *observer = listeners; *observer; observer++) \
    (*observer)->callback((*observer)->context, __VA_ARGS__)

#define NOTIFY(gba, callback, ...) NOTIFY_SOME(LISTENERS(gba, callback), callback, __VA_ARGS__)

// The deadline is the first moment at which a CPU cycle could meet DMA, an IRQ or the end of the run.
static inline void console_update_deadline(Gba *gba) {
    uint64_t deadline =
        earlier(earlier(gba->horizon, gba->next_due + EVENT_LATENCY), gba->dma_summary.next_start);
    if (!(gba->cpu.control & CPU_IRQ_MASKED))
        deadline = earlier(deadline, level_next_high(&gba->irq.line, gba->now));
    gba->deadline =
        gba->pipeline.overlap || gba->tracers || gba->dma_summary.needs_stepper || gba->costs.remapped
            ? 0
            : deadline;
}

// Call this before anything that can see an event's effect, or that observers hear of.
static inline void console_catch_up(Gba *gba) {
    if (unlikely(gba->now >= gba->next_due))
        events_run(gba);
}

typedef struct SavedField {
    size_t offset, size;
} SavedField;

// The members that a snapshot holds, in its order. testsuite/window/format_test.c fails when they change.
const SavedField *snapshot_fields(size_t *count);

// Whether any observer's `is_entry` accepts an address.
bool console_is_entry(const Gba *gba, uint32_t address);
void console_stop(Gba *gba, GbaStop reason);
// Blames the running instruction. Only the first crash counts.
__attribute__((format(printf, 2, 3))) void console_crash(Gba *gba, const char *format, ...);
