// The mixer's inner loops. The assembly files have them for the console and mix_c.c for the host, with the
// same output to the bit. They turn a list of runs into one frame; docs/engine.md explains how.
#pragma once

#define SND_MAX_FRAME 528
#define SND_LANE_SIZE (SND_MAX_FRAME + 4)   // a run's last step may fall just after the frame
#define SND_SIDE_STRIDE (2 * SND_LANE_SIZE) // from a frame's left samples to its right ones
#define SND_LANES 4
#define SND_MAX_RUNS 16
#define SND_TIME_BITS 20 // of fraction in an output time
#define SND_ONE_SAMPLE (1 << SND_TIME_BITS)
#define SND_STEP_BITS 16                            // of fraction in a source position
#define SND_CLOSE_STRIDE (5 << (SND_TIME_BITS - 2)) // below it, the wide path puts steps side by side
#define SND_WORK_SIZE (SND_LANES * SND_LANE_SIZE)
#define SND_CODE_SIZE 2604

// The block path takes 16 output samples at a time, as four words. A voice's pace is the number of source
// samples in a block, rounded down. Each pace from the least to the most has a pattern, whose digits say by
// how many source samples each word moves on. Below the least full pace a word has two samples, each twice.
// Otherwise it has four or, if it moves on by only two, three with the middle one twice.
#define SND_BLOCK_BITS 4
#define SND_BLOCK (1 << SND_BLOCK_BITS)
#define SND_PACE_SHIFT (SND_STEP_BITS - SND_BLOCK_BITS)
#define SND_LEAST_PACE 7
#define SND_LEAST_FULL_PACE 9
#define SND_MOST_PACE 18
#define SND_PATTERNS \
    0x2222, 0x2222, 0x2232, 0x2323, 0x2333, 0x3333, 0x3433, 0x4343, 0x4444, 0x4444, 0x4544, 0x5454
#define SND_PATTERN_ADVANCE(pattern, word) ((pattern) >> (12 - 4 * (word)) & 15)
#define SND_DOUBLING_ADVANCE 2
#define SND_HALF_RATE_PATTERN 0x2222

// Offsets for the assembler.
#define SND_VOICE_AT 0
#define SND_VOICE_PHASE 8
#define SND_VOICE_STEP 16
#define SND_VOICE_CURSOR 20
#define SND_VOICE_GAINS 24
#define SND_VOICE_PEAK 28
#define SND_VOICE_SIZE 40
#define SND_RUN_GAINS 12
#define SND_RUN_FROM 16
#define SND_RUN_TO 18
#define SND_RUN_STEPS 20
#define SND_RUN_SIZE 24
#define SND_RUN_STEPS_BITS 10
#define SND_RUN_VOICE_MASK (0x1F << SND_RUN_STEPS_BITS)
#define SND_RUN_GATHERS 0x8000
#define SND_MIX_END 0
#define SND_MIX_LENGTH 4
#define SND_MIX_OUT 8
#define SND_MIX_RUNS 12
#define SND_MIX_WORK (SND_MIX_RUNS + SND_MAX_RUNS * SND_RUN_SIZE)

#ifndef __ASSEMBLER__

#include <stdbool.h>
#include <stdint.h>

// A stretch of one voice with one pitch and volume and no wrap. `source[0]` is heard at output sample `from`.
typedef struct SndRun {
    const uint8_t *source; // unsigned, with silence at 128
    // Below the output rate: the output time of source[1], and the time between source samples.
    // Above it, when the run `gathers`: the source position at `from`, and its increase per output sample.
    uint32_t start;
    uint32_t stride;
    uint32_t gains; // left in the low half and right in the high; 256 is unity
    uint16_t from;
    uint16_t to;
    uint32_t steps : SND_RUN_STEPS_BITS; // how often to go on by `stride`
    uint32_t voice : 5;
    uint32_t gathers : 1;
    uint32_t step_less_one : SND_STEP_BITS; // for snd_run_step(), unless it gathers
} SndRun;

// The increase of the source position per output sample.
static inline uint32_t snd_run_step(const SndRun *run) {
    return run->gathers ? run->stride : run->step_less_one + 1u;
}

// How far into a source sample a voice is, from how much of its period has passed.
static inline uint32_t snd_position_of(uint32_t phase, uint32_t step) {
    return (phase >> 8) * step >> (SND_TIME_BITS - 8);
}

typedef struct SndMix {
    SndRun *end;
    uint32_t length; // of the frame: a multiple of 16
    int8_t *out;
    SndRun runs[SND_MAX_RUNS];
    // The narrow and wide paths run from `code`. The block path needs no `work`, and its code takes both.
    uint32_t work[SND_WORK_SIZE / 4];
    uint32_t code[SND_CODE_SIZE / 4];
} SndMix;

// A path's functions are called through SND_LOADED, at their place in the overlay that has been loaded.
#ifdef __arm__
extern const char snd_steps_overlay[], snd_blocks_overlay[];
#define SND_LOADED(function, overlay, place) \
    ((__typeof__(&(function)))((uintptr_t)(place) + ((uintptr_t)(function) - (uintptr_t)(overlay))))
#define SND_FAR \
    __attribute__((long_call)) // IWRAM is out of a plain call's reach, and the linker's detour is slower
#else
#define SND_LOADED(function, overlay, place) function
#define SND_FAR
#endif

// Brings in the block path, or else the other two. The block path is refused in User mode, which cannot reach
// the banked registers.
bool snd_mix_load(SndMix *mix, bool blocks);

struct SndVoice;

// Plays the `chosen` voices on to `until` and adds their runs. It skips any that has stopped, is paused,
// would reach its `end` (unless that is null) or finds the list full. One whose gains are its peak is then
// ready for the next frame, with a cursor of 0; the rest of the chosen are returned.
SND_FAR uint32_t snd_mix_play(SndMix *mix, struct SndVoice *voices, uint32_t chosen, unsigned until);

// The narrow path mixes a whole side (0 is left) on which `voices` are heard: one or two, with no gain
// above 128. Each is scaled to 8 bits before they are added.
void snd_mix_narrow(SndMix *mix, unsigned side, unsigned voices);

// The wide path mixes anything: clear, add as many lists of runs as need be, and finish. Sums have 16 bits,
// the top `headroom` of which are for clipping; a side's gains must add up to at most 256 << headroom.
void snd_mix_clear(SndMix *mix);
void snd_mix_wide(SndMix *mix, unsigned headroom);
void snd_mix_finish(SndMix *mix, unsigned headroom);

// The block path does all of that for one list. A block that a run does not fill is exact, and so is any at
// more than the most pace. At less than the least, the even output samples are exact and the odd ones repeat
// them.
void snd_mix_blocks(SndMix *mix, unsigned headroom);

#endif
