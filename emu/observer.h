// What the console reports to probes and debuggers. Observers never change what the console does, and
// the fast loop and the plain stepper report the same events. Any callback may be null. Events come in
// time order, except `fifo_empty`. A callback may read the console (emu/gba.h), request a stop, change
// watches and turn tracing on or off.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Running totals of where time went. Each cycle since creation is in exactly one of them.
typedef struct GbaCycles {
    uint64_t executed; // one per CPU bus access or internal cycle: the cost in zero-wait memory
    uint64_t waited;   // CPU wait states
    uint64_t stalled;  // the CPU waiting for the PPU to let go of video memory
    uint64_t dma;      // DMA had the bus; internal cycles that ran meanwhile move to `executed` afterwards
    uint64_t halted;
    // The part of `waited` and `stalled` that code in ROM or EWRAM spent on data other than its own literals,
    // and so would spend in IWRAM too. Snapshots do not hold it, so only its growth means anything.
    uint64_t data_waits;
} GbaCycles;

typedef enum GbaJumpKind {
    GBA_JUMP_CALL,             // BL
    GBA_JUMP_INDIRECT,         // BX, or any other write to the PC: a return, indirect call or jump table
    GBA_JUMP_BRANCH,           // a taken B whose target `is_entry` accepts; no other B is reported
    GBA_JUMP_IRQ,              // `from` is the instruction that was about to run
    GBA_JUMP_SWI,              // `from` is the SWI instruction
    GBA_JUMP_UNDEFINED,        // `from` is the undefined instruction
    GBA_JUMP_EXCEPTION_RETURN, // a write to the PC that also restored CPSR
} GbaJumpKind;

// Reported once the pipeline is refilled, just before the instruction at `to` starts. The BIOS's calls and
// returns within itself are left out.
typedef struct GbaJump {
    uint64_t time;
    uint64_t began;    // for GBA_JUMP_IRQ, when the CPU left the interrupted code; otherwise equal to `time`
    uint64_t executed; // GbaCycles' running totals at `time`
    uint64_t stalled;
    uint64_t data_waits;
    uint32_t from; // addresses are without the Thumb bit
    uint32_t to;
    uint32_t lr; // registers after the jump, in the new mode
    uint32_t sp;
    GbaJumpKind kind;
    union {
        uint8_t control; // CPSR's low byte at `to`
        struct {
            uint8_t mode : 5;
            bool thumb : 1;
        };
    };
} GbaJump;

enum { GBA_MASTER_CPU = -1 }; // DMA channels are masters 0 to 3

// A data access. For the CPU, gba_pc() is the instruction that makes it.
typedef struct GbaAccess {
    uint64_t time;    // when it takes effect: the end of its last cycle
    uint32_t address; // aligned to `size`; RAM mirrors are folded onto 0x02000000 and 0x03000000
    uint32_t value;
    uint32_t source; // for a write by DMA, the address that the value was read from
    uint8_t size;    // 1, 2 or 4 bytes
    int8_t master;
    bool write;
} GbaAccess;

// The ways in which an access can fail to do what the instruction says.
typedef enum GbaOddity {
    GBA_ODD_BIOS,       // a write to the BIOS, or a read from outside it, as through a null pointer
    GBA_ODD_UNMAPPED,   // nothing answers at the address
    GBA_ODD_UNREADABLE, // a read of an I/O register that is write-only or does not exist
    GBA_ODD_ROM_WRITE,
    GBA_ODD_VIDEO_BYTE, // a byte store to palette, VRAM or OAM
    GBA_ODD_SAVE_WIDTH, // more than a byte on the save chip's 8-bit bus
    GBA_ODD_MISALIGNED,
} GbaOddity;

typedef enum GbaDmaTiming { GBA_DMA_IMMEDIATE, GBA_DMA_VBLANK, GBA_DMA_HBLANK, GBA_DMA_SPECIAL } GbaDmaTiming;

// A channel taking the bus. The addresses and count are those of the units still to move.
typedef struct GbaDmaBurst {
    uint64_t time;
    uint64_t requested; // when its trigger came
    uint32_t source;
    uint32_t destination;
    uint32_t count;
    uint16_t control; // DMAxCNT_H
    uint8_t channel;
    uint8_t size; // 2 or 4 bytes a unit
    GbaDmaTiming timing;
    bool resumed; // it was pre-empted by a higher channel and now goes on
} GbaDmaBurst;

enum { GBA_FIFO_BURST_WORDS = 4 };

// The writes of one burst of sound DMA.
typedef struct GbaFifoBurst {
    uint64_t time;     // of the first write
    uint32_t interval; // from one to the next
    uint32_t words[GBA_FIFO_BURST_WORDS];
    uint8_t fifo, channel;
} GbaFifoBurst;

// I/O addresses in blocks of 16 bytes, the last of which takes in all the rest.
enum { GBA_IO_BLOCKS = 64 };

static inline unsigned gba_io_block(uint32_t address) {
    uint32_t block = (address & 0xFFFFFF) / 16;
    return block < GBA_IO_BLOCKS ? block : GBA_IO_BLOCKS - 1;
}

// The set of the blocks from one address's to another's.
static inline uint64_t gba_io_blocks(uint32_t first, uint32_t last) {
    return (2ULL << gba_io_block(last)) - (1ULL << gba_io_block(first));
}

typedef struct GbaObserver {
    void *context;
    uint64_t io_blocks; // if not 0, `io_write` is called for these blocks alone

    // A run is about to begin, so this callback alone may take a snapshot. `edited`: since the last run, the
    // console has been restored or its registers or memory set from outside.
    void (*resume)(void *context, bool edited);
    // The keys that are held during `frame`, which is about to begin.
    void (*keys)(void *context, uint32_t frame, uint16_t pressed);

    // V-blank began at `time`, ending `frame`. It may come in the middle of an instruction or a DMA.
    void (*frame_end)(void *context, uint32_t frame, uint64_t time);

    void (*jump)(void *context, const GbaJump *jump);
    // Whether a plain B to this address is worth reporting, as a tail call. The answer is cached, so it
    // must depend on the address alone.
    bool (*is_entry)(void *context, uint32_t address);
    // Just before the GBA_JUMP_SWI of the same instruction. Registers are still the caller's.
    void (*swi)(void *context, uint64_t time, unsigned number);
    void (*halt)(void *context, uint64_t time, bool halted);
    // A store-free loop that only polls memory or I/O went round unchanged from `from` until `until`,
    // for `cycles` of the CPU's time (DMA left out). How a wait is cut into calls is not defined.
    void (*spin)(void *context, uint64_t from, uint64_t until, uint32_t cycles);
    // The CPU has reached the head of such a loop, but not by one unbroken turn of it: the loop has just been
    // entered, or was interrupted. A turn adds `turn` to GbaCycles.executed.
    void (*spin_begin)(void *context, unsigned turn);
    // KEYINPUT has been read `count` times. A `spin` may stand for further reads in the same frame.
    void (*keys_read)(void *context, uint64_t count);

    // A source (its bit number in IF) asked for an interrupt. `merged`: its IF bit was still set.
    void (*irq_raise)(void *context, uint64_t time, unsigned source, bool merged);
    // The CPU leaves the interrupted code; a GBA_JUMP_IRQ follows once the pipeline is refilled.
    void (*irq_begin)(void *context, uint64_t time);
    // CPSR's I bit or IME has begun to mask all interrupts, or neither does any more.
    void (*irq_mask)(void *context, uint64_t time, bool masked);
    // IE has changed.
    void (*irq_enable)(void *context, uint64_t time, uint16_t enabled);
    // These bits were written to IF, which is about to clear them.
    void (*irq_acknowledge)(void *context, uint64_t time, uint16_t sources);

    // The bus is a channel's from `dma_begin` until the next `dma_begin` or `dma_release`.
    void (*dma_begin)(void *context, const GbaDmaBurst *burst);
    void (*dma_release)(void *context, uint64_t time);

    // Any write to 0x04000000-0x04FFFFFF, before it takes effect, so that the old value can be peeked.
    void (*io_write)(void *context, const GbaAccess *access);
    // An observer that has this may get it in place of the `io_write` calls for a whole burst of sound DMA.
    void (*fifo_burst)(void *context, const GbaFifoBurst *burst);
    // A write to palette, VRAM or OAM, before it takes effect. Reported only while gba_watch_video() is on.
    void (*video_write)(void *context, const GbaAccess *access);
    // A write to a word of RAM marked by gba_watch_ram(), before it takes effect.
    void (*ram_write)(void *context, const GbaAccess *access);
    // A write to 0x08000000-0x0DFFFFFF.
    void (*rom_write)(void *context, const GbaAccess *access);

    // An odd access by the CPU: a read once it has its value, a write before it starts. Here the address is
    // as the instruction gave it, neither aligned nor folded. Writes to unused I/O addresses are left out.
    void (*odd_access)(void *context, const GbaAccess *access, GbaOddity oddity);
    // The CPU has read RAM that has undefined bits: see gba_track_undefined().
    void (*undefined_read)(void *context, const GbaAccess *access);

    // `count` overflows of a running timer, the first at `time`, found FIFO 0 (A) or 1 (B) with nothing
    // to play. Sound is computed lazily: this comes late, but always before the next `io_write` to a
    // sound, FIFO or timer register and before `frame_end`.
    void (*fifo_empty)(void *context, unsigned fifo, uint64_t time, uint32_t count);
    // A write to a full FIFO dropped its samples; it follows that write's `io_write`.
    void (*fifo_overflow)(void *context, unsigned fifo, uint64_t time);

    // The fast loop is about to run the instruction at `address` for the first time since it last forgot its
    // code, which it does when this observer is attached. This gives coverage at no cost, but for the few
    // instructions that only the stepper has run. It is the one event that the stepper does not report.
    void (*first_run)(void *context, uint32_t address);

    // These two are reported only while gba_trace() is on, which runs the plain stepper.
    // The instruction at `address` is about to start.
    void (*instruction)(void *context, uint64_t time, uint32_t address, bool thumb);
    // Every data access by the CPU or DMA: a read once it has its value, a write before it takes effect.
    void (*access)(void *context, const GbaAccess *access);
} GbaObserver;
