// dma_race: an interrupt changed a DMA channel's registers between the stores that were setting it up, or
// sound DMA was turned off in the two cycles in which that freezes a console.
#pragma once

#include "emu/probe/verdict/reporter.h"

// A channel's source, destination and count, as halfwords.
enum { DMA_SETUP_HALFWORDS = 5 };

// What the code on one level of the call stack has written since it last enabled a channel.
typedef struct DmaSetup {
    uint64_t level_began; // tells one interrupt from the next on the same level
    uint64_t written_at;  // its latest store; interrupts that come after it move this on by their length
    uint8_t written;      // a bit for each halfword
    uint16_t values[DMA_SETUP_HALFWORDS];
    bool intruded;       // an interrupt has written the channel since
    FunctionId intruder; // its function that did
    uint16_t sources;    // that it was serving
} DmaSetup;

typedef struct DmaRace {
    Reporter *reporter;
    DmaSetup setups[CALL_STACK_LEVELS][DMA_CHANNEL_COUNT];
    uint32_t open; // a bit for each of those with anything `written`
} DmaRace;

// The CPU is writing one of the channel's registers.
void dma_race_write(DmaRace *race, unsigned channel, const GbaAccess *access);
// An interrupt is about to return, while `open` is not 0.
void dma_race_irq_leave(DmaRace *race, uint64_t time);
