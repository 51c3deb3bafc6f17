#include "engine/pack/compress.h"

#include "base/memory.h"
#include "engine/adpcm.h"

#include <stdlib.h>

enum { MOST_STEPS = 15 - SND_ADPCM_ZERO, LARGEST_STEP = (1 << SND_ADPCM_STEP_BITS) - 1 };

typedef struct Group {
    int step;
    uint32_t words[SND_ADPCM_GROUP / 8];
    int last; // the sample that the decoder ends on
    unsigned error;
} Group;

// Each difference is from what the decoder will have, so that errors do not add up.
static Group encode_with(const uint8_t *samples, int before, int step) {
    Group group = {.step = step, .last = before};
    for (int i = 0; i < SND_ADPCM_GROUP; i++) {
        int wanted = samples[i] - group.last, steps = (2 * wanted + (wanted < 0 ? -step : step)) / (2 * step);
        steps = MAX(-SND_ADPCM_ZERO, MIN(steps, MOST_STEPS));
        steps += (group.last + steps * step < 0) - (group.last + steps * step > UINT8_MAX);
        group.last += steps * step;
        group.error += (samples[i] - group.last) * (samples[i] - group.last);
        group.words[i / 8] |= (uint32_t)(steps + SND_ADPCM_ZERO) << (i % 4 * 8 + (i & 4));
    }
    return group;
}

// The best step is near the one that just reaches the greatest difference.
static Group encode_group(const uint8_t *samples, int before) {
    int greatest = abs(samples[0] - before);
    for (int i = 1; i < SND_ADPCM_GROUP; i++)
        greatest = MAX(greatest, abs(samples[i] - samples[i - 1]));
    int reaching = MIN(greatest / MOST_STEPS + 2, LARGEST_STEP);
    Group best = encode_with(samples, before, reaching);
    for (int step = reaching - 1; step && step >= (reaching - 2) / 2; step--) {
        Group group = encode_with(samples, before, step);
        best = group.error <= best.error ? group : best;
    }
    return best;
}

static SndAdpcmBlock encode_block(const uint8_t *samples) {
    SndAdpcmBlock block = {.head = samples[0]};
    int before = samples[0];
    for (size_t i = 0; i < SND_ADPCM_BLOCK / SND_ADPCM_GROUP; i++) {
        Group group = encode_group(samples + i * SND_ADPCM_GROUP, before);
        block.head |= (uint32_t)group.step << (8 + i * SND_ADPCM_STEP_BITS);
        block.nibbles[2 * i] = group.words[0];
        block.nibbles[2 * i + 1] = group.words[1];
        before = group.last;
    }
    return block;
}

void compress_sample(const SndSample *sample, Buffer *bytes) {
    SndSample header = *sample;
    header.compressed = true;
    buffer_append(bytes, &header, sizeof header);
    for (uint32_t first = 0; first < sample->end; first += SND_ADPCM_BLOCK) {
        uint8_t samples[SND_ADPCM_BLOCK];
        for (uint32_t i = 0; i < SND_ADPCM_BLOCK; i++)
            samples[i] = sample->data[MIN(first + i, sample->end - 1)];
        SndAdpcmBlock block = encode_block(samples);
        buffer_append(bytes, &block, sizeof block);
    }
}
