// The four DMA channels: their registers and triggers (dma.c), and their use of the bus (dma_transfer.c and
// dma_bulk.c).
#pragma once

#include "emu/gba.h"
#include "emu/registers.h"

enum { DMA_CHANNELS = 4, DMA_FIRST_SOUND_CHANNEL = 1, DMA_CAPTURE_CHANNEL = 3, DMA_SOUND_BURST = 4 };
enum { DMA_REGISTERS_SIZE = 12, DMA_COUNT_OFFSET = 8, DMA_CONTROL_OFFSET = 10 };

typedef enum DmaStep { DMA_INCREMENT, DMA_DECREMENT, DMA_FIXED, DMA_RELOAD } DmaStep;

typedef struct DmaChannel {
    uint64_t start;   // when it may take the bus; GBA_NEVER unless it has been triggered and has not finished
    uint64_t restart; // when a trigger that came while it was pending would have started it
    uint16_t registers[DMA_REGISTERS_SIZE / 2];
    // The live counters, latched from the registers as the channel is enabled.
    uint32_t source;
    uint32_t destination;
    uint32_t count;
    uint32_t latch;         // the last value read
    uint8_t holds_unit;     // `latch` has been read and is yet to be written
    uint8_t last_capture;   // this burst ends video capture
    uint16_t interrupt_due; // it has finished, and EVENT_DMA_IRQ will say so
} DmaChannel;

typedef struct DmaSummary {
    uint64_t next_start;
    uint64_t running_since; // GBA_NEVER while the CPU has the bus
    uint8_t waiting[4];     // by GbaDmaTiming, a bit for each enabled channel
    // An enabled channel reads I/O, where it may see what the CPU left on the bus, or writes HALTCNT. The
    // fast loop tracks neither.
    bool needs_stepper;
} DmaSummary;

static inline uint16_t dma_control(const DmaChannel *channel) {
    return channel->registers[DMA_CONTROL_OFFSET / 2];
}

static inline GbaDmaTiming dma_timing(const DmaChannel *channel) {
    return dma_timing_of(dma_control(channel));
}

// Sound DMA always moves words to one address, four at a time.
static inline bool dma_feeds_sound(const DmaChannel *channel, unsigned index) {
    return dma_timing(channel) == GBA_DMA_SPECIAL && index != DMA_CAPTURE_CHANNEL;
}

void dma_init(Gba *gba);
// Rebuilds `dma_summary` from the channels.
void dma_summarise(Gba *gba);

// Offsets are from the first channel's registers.
uint16_t dma_peek(const Gba *gba, uint32_t offset);
void dma_write(Gba *gba, uint32_t offset, uint16_t value, uint16_t mask);

// Triggers every channel that waits for V-blank or H-blank.
void dma_request(Gba *gba, GbaDmaTiming timing, uint64_t time);
void dma_request_capture(Gba *gba, uint64_t time, bool last);
void dma_request_sound(Gba *gba, unsigned fifo, uint64_t time);
// Call when anything changes when the FIFOs will ask for samples; the second if the APU has caught up.
void dma_schedule_sound(Gba *gba, uint64_t time);
void dma_schedule_fifo(Gba *gba, unsigned fifo);
// When the trigger of a channel that is pending came.
uint64_t dma_requested_at(const Gba *gba, unsigned index);

// A channel has moved its last unit. The deadline is brought up to date when the bus is released.
void dma_finish(Gba *gba, unsigned index);
void dma_interrupt(Gba *gba, uint64_t time);

// Takes the bus from the CPU until no channel wants it. `dma_summary.next_start` must have come.
void dma_run(Gba *gba);
