// The compressed form of a sample: ADPCM with four bits for each difference between 8-bit samples, and a step
// size for every 16 of them. Each block stands alone, so a sound can start or loop anywhere. Unlike IMA's
// ADPCM it is linear, which lets the console decode four samples with one multiplication.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    SND_ADPCM_BLOCK = 64, // samples
    SND_ADPCM_GROUP = 16, // samples that share a step
    SND_ADPCM_STEP_BITS = 6,
    SND_ADPCM_ZERO = 8, // the nibble for no difference
};

typedef struct SndAdpcmBlock {
    // The low byte is the sample before the block, unsigned. Above it are the groups' steps, the first
    // lowest.
    uint32_t head;
    // Each word has eight differences, in steps: four in its bytes' low nibbles, then four in their high
    // ones.
    uint32_t nibbles[SND_ADPCM_BLOCK / 8];
} SndAdpcmBlock;

static inline size_t snd_adpcm_blocks(size_t samples) {
    return (samples + SND_ADPCM_BLOCK - 1) / SND_ADPCM_BLOCK;
}

// Writes SND_ADPCM_BLOCK unsigned samples for each block.
void snd_adpcm_decode(const SndAdpcmBlock *block, size_t count, uint32_t *samples);
