// What dma_transfer.c, which arbitrates and moves units one by one, shares with the shortcuts of dma_bulk.c.
#pragma once

#include "emu/dma.h"

// What a channel keeps from one unit to the next, until it finishes or is pre-empted.
typedef struct Burst {
    DmaChannel *channel;
    unsigned index;
    unsigned size;
    int source_step, destination_step;
    // The cartridge counts addresses by itself after a non-sequential access, always upwards, whichever of
    // source and destination made that access (hw-test dma/burst-into-tears; alyosha-tas DMA/DMA_ROM_Fixed).
    bool rom_open;
    uint32_t rom_next;
} Burst;

static inline void burst_advance(Burst *burst, uint32_t units) {
    enum { ADDRESS_MASK = 0x0FFFFFFF };
    DmaChannel *channel = burst->channel;
    channel->source = (channel->source + units * burst->source_step) & ADDRESS_MASK;
    channel->destination = (channel->destination + units * burst->destination_step) & ADDRESS_MASK;
    channel->count -= units;
}

// Moves all of a burst to a FIFO or to the picture's registers, or else nothing, and returns which.
bool dma_move_to_io(Gba *gba, Burst *burst);
// Moves what it can, up to the next event or start of a higher channel. If it returns false, the caller must
// move the next unit itself.
bool dma_move_several(Gba *gba, Burst *burst);
