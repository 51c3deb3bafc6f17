// The output stage: volumes, routing, SOUNDBIAS, clipping and resolution. It holds no machine state.
// Sound is made in blocks of one sequencer tick. As on the console, a sample is the level just before a
// multiple of 512 cycles or, at SOUNDBIAS's faster rates, of 256, 128 or 64. Those are filtered down to our
// output rate.
#pragma once

#include "apu/filter.h"
#include "apu/meter.h"
#include "apu/psg.h"

#include <stddef.h>
#include <string.h>

enum {
    MIXER_BLOCK_SAMPLES = PSG_TICK_CYCLES / PSG_SAMPLE_CYCLES, // at the default rate
    MIXER_SAMPLE_BITS = 9,                                     // of PSG_SAMPLE_CYCLES
    MIXER_SLACK = 16, // loops work in whole vectors, and may run this far past their end
    MIXER_CAPACITY = 16384 + MIXER_BLOCK_SAMPLES,
};

typedef struct MixerControls {
    uint16_t soundcnt_l;
    uint16_t soundcnt_h;
    uint16_t soundcnt_x; // only the master enable
    uint16_t soundbias;
} MixerControls;

enum { SOUNDCNT_X_MASTER = 0x80 };

// A FIFO's output at each sample of the block.
typedef struct MixerTrack {
    int8_t samples[MIXER_BLOCK_SAMPLES * FILTER_PHASES + MIXER_SLACK];
    unsigned filled;
} MixerTrack;

typedef struct Mixer {
    MixerTrack tracks[2];
    bool output_on, meter_on;
    unsigned speed; // the sampling rate is 32,768 Hz times two to this power
    unsigned mixed; // samples of this block that are done
    size_t pairs;
    Meter meter;
    Filter filter;
    PsgNoise noise;
    int16_t output[2 * (MIXER_CAPACITY + MIXER_SLACK)];
} Mixer;

// Holds `sample` on the track from sample `from` of the block up to sample `until`; gives the later of them.
static inline unsigned mixer_hold(MixerTrack *track, unsigned from, unsigned until, uint8_t sample) {
    uint64_t eight = sample * UINT64_C(0x0101010101010101);
    unsigned at = from;
    do {
        memcpy(&track->samples[at], &eight, sizeof eight);
        at += sizeof eight;
    } while (at < until);
    return until > from ? until : from;
}

// How many samples are taken in the first `cycles` of a block.
static inline uint64_t mixer_samples_in(const Mixer *mixer, uint64_t cycles) {
    return cycles >> (MIXER_SAMPLE_BITS - mixer->speed);
}

static inline bool mixer_is_on(const Mixer *mixer) {
    return mixer->output_on || mixer->meter_on;
}

// Takes up SOUNDBIAS's rate, and skips to `cycles` into a block.
void mixer_seek(Mixer *mixer, const MixerControls *controls, unsigned cycles);
// Outputs and measures the block that began at `block_time` up to sample `until`, to which both tracks are
// filled.
void mixer_mix(Mixer *mixer, const MixerControls *controls, const Psg *psg, uint64_t block_time,
               unsigned until);
