// The console. It is deterministic: the same configuration and keys give the same run on any host.
// There are no globals, so several consoles can run in one process.
#pragma once

#include "cpu/op.h"
#include "emu/clock.h"
#include "emu/observer.h"
#include "emu/stopwatch.h"

#include <stddef.h>

enum {
    GBA_WIDTH = 240,
    GBA_HEIGHT = 160,
    GBA_SAMPLE_RATE = 32768,
    GBA_BIOS_SIZE = 16 << 10,
    GBA_EWRAM_SIZE = 256 << 10,
    GBA_IWRAM_SIZE = 32 << 10,
    GBA_ROM_MAX = 32 << 20,
    GBA_EWRAM = 0x02000000,
    GBA_IWRAM = 0x03000000,
    GBA_IO = 0x04000000,
    GBA_PALETTE = 0x05000000,
    GBA_VRAM = 0x06000000,
    GBA_OAM = 0x07000000,
    GBA_ROM = 0x08000000,
    GBA_SAVE = 0x0E000000,
};

typedef struct Gba Gba;

typedef struct GbaConfig {
    // Borrowed for the console's life and never written. Up to GBA_ROM_MAX bytes, or GBA_EWRAM_SIZE for
    // multiboot; the allocation must be readable up to the next multiple of four.
    const uint8_t *rom;
    size_t rom_size;
    bool multiboot;      // the image is placed and started at GBA_EWRAM
    const uint8_t *bios; // GBA_BIOS_SIZE bytes, or null for the built-in BIOS
    // The keys held during a frame, as KEYINPUT's bits with 1 for pressed. Called as each frame begins.
    uint16_t (*keys)(void *context, uint32_t frame);
    void *keys_context;
    uint32_t boot_lead;       // enter the ROM this many cycles earlier in the frame, up to 150,000
    uint32_t prescaler_phase; // added to the timers' free-running divider
    uint32_t dirty_ram;       // if not 0, the seed of the junk that EWRAM and IWRAM start with
    bool plain;               // use the plain stepper alone: the oracle for the fast paths
} GbaConfig;

// Returns with the BIOS's boot done and the ROM's first instruction about to run. Null without memory.
Gba *gba_create(const GbaConfig *config);
void gba_destroy(Gba *gba);
// What it was created with.
GbaConfig gba_config(const Gba *gba);
// Replaces the configuration's `keys` and `keys_context`, from the next frame on.
void gba_set_key_source(Gba *gba, uint16_t (*keys)(void *context, uint32_t frame), void *context);

// Running. Each of these returns between instructions, or during a halt.

typedef enum GbaStop {
    GBA_STOP_DONE,       // the frame or time that was asked for
    GBA_STOP_REQUESTED,  // gba_request_stop()
    GBA_STOP_BREAKPOINT, // the instruction at gba_pc() has not run yet; running again goes past it
    GBA_STOP_CRASH,      // see gba_crash(); the console runs no further
} GbaStop;

// Runs to the first instruction boundary at or after `time`.
GbaStop gba_run_until(Gba *gba, uint64_t time);
// Runs to the end of the current frame. A very long DMA can carry it further; gba_frame() tells.
GbaStop gba_run_frame(Gba *gba);
// From an observer: stop once the current instruction is over.
void gba_request_stop(Gba *gba);

typedef struct GbaCrash {
    uint64_t time;
    uint32_t address; // the instruction at fault
    char reason[96];  // a phrase, such as "jumped to unmapped address 0x01000000"
} GbaCrash;

// Null unless the ROM has crashed.
const GbaCrash *gba_crash(const Gba *gba);

uint64_t gba_time(const Gba *gba);
uint32_t gba_frame(const Gba *gba);
GbaCycles gba_cycles(const Gba *gba);
// The keys that are held in this frame, with 1 for pressed.
uint16_t gba_keys(const Gba *gba);
bool gba_halted(const Gba *gba);
// Between runs: whether the instruction at gba_pc() starts next, and not an IRQ entry or more of a halt.
bool gba_starts_instruction(const Gba *gba);

// Output. Both kinds are on at creation; turning them off changes no timing, event or state hash.

void gba_set_output(Gba *gba, bool picture, bool sound);
// GBA_HEIGHT rows of GBA_WIDTH pixels: red in bits 0-4, green in 5-9, blue in 10-14. After a frame has
// run with the picture on from its start, this is that frame.
const uint16_t *gba_picture(Gba *gba);
// The sound made since the last call, as left and right pairs at GBA_SAMPLE_RATE, valid until the console
// next runs. Call it every frame: sound that is not collected for half a second is dropped.
const int16_t *gba_take_sound(Gba *gba, size_t *pairs);

// Looking inside. Nothing here takes emulated time.

// Between instructions, the next one to run; in an observer's callback, the one that is running.
uint32_t gba_pc(const Gba *gba);
uint32_t gba_cpsr(const Gba *gba);
// r0-r14 as seen in `mode` (CPSR's low five bits), whatever the current mode is.
uint32_t gba_register(const Gba *gba, unsigned mode, unsigned index);
// r0-r14 of the current mode, until the console next runs.
const uint32_t *gba_registers(const Gba *gba);
uint32_t gba_spsr(const Gba *gba, unsigned mode);
// For a debugger's user, between instructions. Index 15 moves the PC.
void gba_set_register(Gba *gba, unsigned mode, unsigned index, uint32_t value);
void gba_set_cpsr(Gba *gba, uint32_t value);
void gba_set_spsr(Gba *gba, unsigned mode, uint32_t value);

// Reads 1, 2 or 4 aligned bytes with no side effect. The BIOS is readable, write-only registers give what
// was last written, and unmapped addresses give 0.
uint32_t gba_peek(Gba *gba, uint32_t address, unsigned size);
// The instruction at an address.
CpuOp gba_decode(Gba *gba, uint32_t address, bool thumb);
// The bytes from `address` to the end of its BIOS, RAM or ROM region; null anywhere else.
const uint8_t *gba_memory(const Gba *gba, uint32_t address, size_t *available);
// For a debugger's user: writes RAM, I/O or video memory as the CPU would. False anywhere else.
bool gba_poke(Gba *gba, uint32_t address, unsigned size, uint32_t value);

// Numbered by their bits in IE and IF.
typedef enum IrqSource {
    IRQ_VBLANK,
    IRQ_HBLANK,
    IRQ_VCOUNT,
    IRQ_TIMER_0,
    IRQ_SERIAL = IRQ_TIMER_0 + 4,
    IRQ_DMA_0,
    IRQ_KEYPAD = IRQ_DMA_0 + 4,
    IRQ_CARTRIDGE,
    IRQ_SOURCES,
} IrqSource;

enum { IRQ_ALL_SOURCES = (1 << IRQ_SOURCES) - 1 };

typedef struct GbaIrqInfo {
    uint16_t enabled, flags; // IE and IF
    bool master_enabled;
} GbaIrqInfo;

GbaIrqInfo gba_irq_info(const Gba *gba);

typedef struct GbaDmaInfo {
    uint32_t source; // the live counters, not the registers
    uint32_t destination;
    uint32_t count;
    uint16_t control;
    // For sound DMA, the time of the request that it has yet to serve, or else of the next; or GBA_NEVER.
    uint64_t request;
    bool jams; // turning it off at this moment freezes the console
} GbaDmaInfo;

typedef struct GbaTimerInfo {
    uint64_t next_overflow; // GBA_NEVER if there will be none
    uint64_t period;        // cycles between later overflows, through any cascade; 0 if stopped
    uint16_t counter;
    uint16_t reload;
    uint16_t control;
} GbaTimerInfo;

GbaDmaInfo gba_dma_info(const Gba *gba, unsigned channel);
GbaTimerInfo gba_timer_info(const Gba *gba, unsigned index);
// The samples that FIFO 0 (A) or 1 (B) has yet to play, those of the playing word included.
unsigned gba_fifo_level(Gba *gba, unsigned fifo);

// When the program last read DISPSTAT or VCOUNT, and so knew where the beam was. Snapshots do not hold this.
typedef struct GbaBeamReads {
    uint64_t latest;   // of either
    uint64_t vcount;   // of VCOUNT
    uint64_t new_line; // of VCOUNT, by a read that followed one on the line before
    uint32_t line;     // what VCOUNT last gave
} GbaBeamReads;

// The pointer lasts as long as the console.
const GbaBeamReads *gba_beam_reads(const Gba *gba);

// A byte for each block of the ROM, which the fast loop sets to 1 when it loads data from that block.
// Constants that lie among the code do not count, and blocks that are 8 MB apart share a byte. The caller
// clears the bytes. Snapshots do not hold them.
enum { GBA_ROM_BLOCK_SIZE = 64, GBA_ROM_BLOCKS = 1 << 17 };
uint8_t *gba_rom_reads(Gba *gba);

// For the questions that ppu/ppu.h answers about when video state is used.
struct Ppu *gba_ppu(Gba *gba);

// Observing.

enum { GBA_MAX_OBSERVERS = 16 };

// The observer is copied. Observers are called in the order of attachment. Call these between runs.
// Attaching fails if there are GBA_MAX_OBSERVERS already.
bool gba_attach(Gba *gba, const GbaObserver *observer);
void gba_detach(Gba *gba, const void *context);

// Watches and tracing are kept per owner, so that one user cannot cancel another's. An event that any
// owner asked for goes to every observer, which must expect events that it did not ask for.
// An owner is any number below GBA_OWNERS that the users of one console agree on.
typedef unsigned GbaOwner;
enum { GBA_OWNERS = 6 };

// Marks the words of EWRAM or IWRAM that overlap a range, for `ram_write`. Other stores cost nothing more.
void gba_watch_ram(Gba *gba, GbaOwner owner, uint32_t address, uint32_t size, bool on);
void gba_watch_video(Gba *gba, GbaOwner owner, bool on);
void gba_trace(Gba *gba, GbaOwner owner, bool on);
// The console's one stopwatch, which is off until its owner sets it, and the stopwatch's reading now.
Stopwatch *gba_stopwatch(Gba *gba);
uint64_t gba_stopwatch_reading(const Gba *gba);
// Stops before the instruction at `address`, in either CPU state, without touching guest memory.
// Call it between runs. False without memory.
bool gba_set_breakpoint(Gba *gba, uint32_t address, bool on);

// RAM that the program has never written. This is the host's bookkeeping, and is in no snapshot.

// Marks as undefined all of EWRAM and IWRAM that booting left alone. A write makes bytes defined, and
// restoring a snapshot makes all of them so. Call it before the first run.
void gba_track_undefined(Gba *gba);
// A mask of the undefined bits for each byte from `address` to the end of its RAM; null outside RAM.
const uint8_t *gba_undefined_bits(const Gba *gba, uint32_t address);
// Replaces the masks of 1, 2 or 4 aligned bytes of RAM, while they are tracked.
void gba_set_undefined_bits(Gba *gba, uint32_t address, unsigned size, uint32_t bits);

// Saving.

// A snapshot holds all machine state and nothing of the host's: no observers, watches, picture or ROM.
// Take and restore them between runs, not from a callback.
size_t gba_snapshot_size(const Gba *gba);
void gba_snapshot(Gba *gba, void *buffer);
// False, with the console untouched, if this is not a snapshot that this console can run.
bool gba_restore(Gba *gba, const void *buffer, size_t size);
uint64_t gba_state_hash(Gba *gba);

// The cartridge's save memory as a raw .sav image; `size` is 0 if it has none.
const uint8_t *gba_save_data(const Gba *gba, size_t *size);
// False if the size fits no save chip that this cartridge can have.
bool gba_load_save_data(Gba *gba, const uint8_t *data, size_t size);
