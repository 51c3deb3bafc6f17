#include "engine/adpcm.h"

enum { LOW_NIBBLES = 0x0F0F0F0F, RISING_BYTES = 0x04030201 };

// Multiplying by 0x01010101 adds each byte to all those above it, which makes a running sum. Bytes carry into
// one another on the way, but all of it is linear and the encoder keeps each result within its byte.
static inline uint32_t next_four(uint32_t nibbles, uint32_t step, uint32_t bias, uint32_t before) {
    uint32_t sums = (nibbles & LOW_NIBBLES) * step + (before >> 24);
    sums += sums << 8;
    return sums + (sums << 16) - bias;
}

void snd_adpcm_decode(const SndAdpcmBlock *block, size_t count, uint32_t *samples) {
    for (; count--; block++) {
        uint32_t steps = block->head >> 8, last = block->head << 24;
        for (const uint32_t *word = block->nibbles; word != block->nibbles + SND_ADPCM_BLOCK / 8; word += 2) {
            uint32_t step = steps % (1 << SND_ADPCM_STEP_BITS), bias = SND_ADPCM_ZERO * RISING_BYTES * step;
            steps >>= SND_ADPCM_STEP_BITS;
            *samples++ = last = next_four(word[0], step, bias, last);
            *samples++ = last = next_four(word[0] >> 4, step, bias, last);
            *samples++ = last = next_four(word[1], step, bias, last);
            *samples++ = last = next_four(word[1] >> 4, step, bias, last);
        }
    }
}
