// The mixer's inner loops. The assembly files have them for the console and mix_c.c for the host, with the
// same output to the bit. They turn a list of runs into one frame; docs/engine.md explains how.
#pragma once

#define SND_MAX_FRAME 528
#define SND_LANE_SIZE (SND_MAX_FRAME + 4)   // a run's last step may fall just after the frame
#define SND_SIDE_STRIDE (2 * SND_LANE_SIZE) // from a frame's left samples to its right ones
#define SND_LANES 4
#define SND_MAX_RUNS 16
#define SND_CLIP_GROUP 4
#define SND_TIME_BITS 20 // of fraction in an output time
#define SND_ONE_SAMPLE (1 << SND_TIME_BITS)
#define SND_STEP_BITS 16 // of fraction in a source position
#define SND_WORK_SIZE (SND_LANES * SND_LANE_SIZE)

// Offsets for the assembler.
#define SND_VOICE_AT 0
#define SND_VOICE_PHASE 8
#define SND_VOICE_STEP 16
#define SND_VOICE_CURSOR 20
#define SND_VOICE_GAINS 24
#define SND_VOICE_SIZE 36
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
} SndRun;

// How far into a source sample a voice is, from how much of its period has passed.
static inline uint32_t snd_position_of(uint32_t phase, uint32_t step) {
    return (phase >> 8) * step >> (SND_TIME_BITS - 8);
}

typedef struct SndMix {
    SndRun *end;
    uint32_t length; // of the frame: a multiple of 16
    int8_t *out;
    SndRun runs[SND_MAX_RUNS];
    uint32_t work[SND_WORK_SIZE / 4];
} SndMix;

// IWRAM is out of a plain call's reach, and the linker's detour is slower.
#ifdef __arm__
#define SND_FAR __attribute__((long_call))
#else
#define SND_FAR
#endif

// In Thumb code in ROM, a call costs over 30 cycles and a branch that is taken 8.
#define SND_INLINE __attribute__((always_inline)) static inline
#define SND_RARELY(condition) __builtin_expect(!!(condition), 0)

struct SndVoice;

// Plays the `chosen` voices on to `until` and adds their runs. It skips any that has stopped, is paused,
// would reach its `end` (unless that is null) or finds the list full, and returns those. One that comes to
// the end of the frame gets a cursor of 0, ready for the next.
SND_FAR uint32_t snd_mix_play(SndMix *mix, struct SndVoice *voices, uint32_t chosen, unsigned until);

// The narrow path mixes a whole side (0 is left) on which `voices` are heard: one or two, with no gain
// above 128 and no run that gathers. Each is scaled to 8 bits before they are added.
SND_FAR void snd_mix_narrow(SndMix *mix, unsigned side, unsigned voices);

// The wide path mixes anything: clear, add as many lists of runs as need be, and finish. Sums have 16 bits,
// the top `headroom` of which are for clipping. Gains are rounded to that many fewer bits, and a side's must
// then add up to at most 256.
SND_FAR void snd_mix_clear(SndMix *mix);
SND_FAR void snd_mix_wide(SndMix *mix, unsigned headroom);
// Returns how many groups of SND_CLIP_GROUP samples clip.
SND_FAR unsigned snd_mix_finish(SndMix *mix, unsigned headroom);

// Adds to each of `count` samples, which is at least 1, an offset that first moves by `slope`. It clips.
SND_FAR void snd_mix_slope(int8_t *samples, unsigned count, int offset, int slope);

#endif
