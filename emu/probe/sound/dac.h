// Levels at the console's output. They are counted in the steps of its 10-bit DAC, so full scale is 512.
#pragma once

#include "base/memory.h"
#include "emu/probe/registers.h"
#include "emu/probe/verdict/reporter.h"

enum {
    SOUNDCNT_H_RIGHT = 1 << 8, // the next bit is for the left
    SOUNDBIAS_LEVEL = 0x3FE,
    // A step of an eighth of full scale is a click.
    CLICK_STEP = 64,
};

// The DAC's steps for one step of a FIFO's samples.
static inline int fifo_gain(uint16_t soundcnt_h, unsigned fifo) {
    return soundcnt_h >> (2 + fifo) & 1 ? 4 : 2;
}

// The 16-bit register at `address`, once a write that has not taken effect yet has. It may be null.
static inline uint16_t written_value(Gba *gba, const GbaAccess *access, uint32_t address) {
    if (!access)
        return gba_peek(gba, address, 2);
    return (gba_peek(gba, address, 2) & ~written_mask(access, address)) | written_bits(access, address);
}

static inline uint32_t damage_peak_of(int steps) {
    enum { FULL_SCALE = 32768, STEP = 64 };
    return MIN(steps * STEP, FULL_SCALE);
}

// One occurrence of `samples` bad samples of the output from `time` on, which are up to `error` steps out.
static inline Occurrence output_fault(FindingKind kind, uint64_t time, uint64_t samples, int error,
                                      const Blame *blame) {
    bool warns = kind == FINDING_AUDIO_DRIFT || kind == FINDING_AUDIO_CLIP || kind == FINDING_AUDIO_CLICK;
    return (Occurrence){.kind = kind,
                        .severity = warns ? FINDING_WARNING : FINDING_ERROR,
                        .time = time,
                        .count = 1,
                        .blame = blame,
                        .damage = {.samples = MIN(samples, UINT32_MAX),
                                   .cycles = MIN(samples * PAIR_CYCLES, UINT32_MAX),
                                   .peak = damage_peak_of(error)}};
}
