// The four programmable channels: two squares (the first with a sweep), wave and noise.
// Each steps through a pattern at a fixed period, so its position at any time is a formula. The state moves
// only at register writes and at ticks of the 512 Hz sequencer; rendering reads it and changes nothing.
// Not modelled, because no test of a GBA settles them and emulators disagree: the Game Boy's extra length
// clock when the length is enabled, and its changes of volume when the envelope is written without a restart.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PSG_SQUARE1, PSG_SQUARE2, PSG_WAVE, PSG_NOISE, PSG_CHANNELS };

enum {
    PSG_TICK_CYCLES = 32768,
    PSG_SAMPLE_CYCLES = 512,
    PSG_WAVE_BANK_BYTES = 16,
    PSG_LONG_NOISE_STEPS = 32767,
    PSG_SHORT_NOISE_STEPS = 127,
};

typedef struct PsgChannel {
    uint64_t next_step; // when `position` next moves
    uint16_t position;
    uint16_t mode;    // SOUND1CNT_L or SOUND3CNT_L
    uint16_t shape;   // the register with the length and the volume
    uint16_t control; // the register with the frequency
    uint16_t length;
    uint16_t sweep_frequency;
    uint8_t sweep_timer;    // 0 while the sweep is off
    uint8_t envelope_timer; // 0 once the envelope has run out
    uint8_t volume;
    uint8_t playing;
} PsgChannel;

typedef struct Psg {
    PsgChannel channels[PSG_CHANNELS];
    uint8_t wave_ram[2][PSG_WAVE_BANK_BYTES];
} Psg;

// One period of the noise generator's output at each width, as levels of +1 and -1.
typedef struct PsgNoise {
    int8_t long_pattern[PSG_LONG_NOISE_STEPS];
    int8_t short_pattern[PSG_SHORT_NOISE_STEPS];
} PsgNoise;

void psg_make_noise(PsgNoise *noise);

// `offset` is even, in 0x60-0x7E or 0x90-0x9E. psg_peek() includes the write-only bits.
uint16_t psg_peek(const Psg *psg, unsigned offset);
// `value` is the whole new halfword, and `mask` the bytes of it that were written.
void psg_write(Psg *psg, uint64_t time, unsigned offset, uint16_t value, uint16_t mask);
// Clears everything but wave RAM.
void psg_power_off(Psg *psg);
// `time` is a multiple of PSG_TICK_CYCLES.
void psg_tick(Psg *psg, uint64_t time);

// SOUNDCNT_X's bits 0-3.
static inline unsigned psg_playing(const Psg *psg) {
    unsigned playing = 0;
    for (unsigned index = 0; index < PSG_CHANNELS; index++)
        playing |= (psg->channels[index].playing != 0) << index;
    return playing;
}

// Whether psg_tick() would change nothing.
bool psg_is_idle(const Psg *psg);

// `count` moments that are `stride` cycles apart, from `time` on.
typedef struct PsgSampling {
    uint64_t time;
    uint32_t stride, count;
} PsgSampling;

// A channel's levels, -15 to 15, at those moments. No tick or write may fall among them. False, with nothing
// written, if the channel is silent.
bool psg_render(const Psg *psg, const PsgNoise *noise, unsigned index, PsgSampling sampling, int8_t *levels);
