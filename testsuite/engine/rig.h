// An engine without hardware, and the samples, songs and events that tests play on it.
// Check gives each test its own process, so nothing here is freed.
#pragma once

#include "engine/pack/pack.h"
#include "engine/snd.h"

enum { RIG_FRAME = SND_RATE_31536, RIG_HERTZ = 31536, RIG_RAMP_HERTZ = 1024 };

// At 31,536 Hz and without ramps or limiter, so that a level on one side comes out as it is, from its very
// sample.
Snd *rig_create(void);

typedef struct RigSound {
    int8_t *left, *right;
} RigSound;

RigSound rig_render(Snd *snd, unsigned frames);
// The left side's level at the end of so many more frames.
int rig_level(Snd *snd, unsigned frames);

// One that holds a level for so many frames, or for ever if that is 0.
const SndSample *rig_steady(int level, unsigned frames);
// One whose samples count up from 1 to `length`; the last `loop_length` then repeat.
const SndSample *rig_ramp(unsigned length, unsigned loop_length);
// On the left alone, at one source sample for each output sample.
SndEffect rig_effect(const SndSample *sample);
// Sets the alarm to play it so many samples from now.
void rig_play_after(Snd *snd, unsigned samples, SndEffect effect);

// Variant N holds level 10 * (N + 1), for `frames` or for ever.
const SndEvent *rig_event(SndEvent settings, unsigned frames);
const SndState *rig_state(SndState settings);

enum {
    RIG_TONE = 1,  // a looped sine wave
    RIG_PLUCK,     // a fading sawtooth
    RIG_LEVEL,     // a steady 64
    RIG_LONG,      // RIG_LONG_LENGTH samples at 64
    RIG_FINETUNED, // a looped square wave with an attack, three eighths of a semitone sharp
    RIG_NOISE,     // looped
    RIG_LONG_LENGTH = 100000,
};

// A module from text such as "0.1: 428 2 C20, 64.0: 0 0 D00": each cell's row (which counts on through the
// patterns) and channel, then its period, instrument and effect. `tag` is M.K., 6CHN or 8CHN.
Bytes rig_module(const char *tag, const char *cells);
const Pack *rig_pack(const char *name, Bytes module);
const SndSong *rig_song(const char *tag, const char *cells);
