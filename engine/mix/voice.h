// Voices and the frame that they are mixed into. A voice is brought up to date only when it is changed or
// the frame ends, and what it played until then joins the mixer's list of runs.
#pragma once

#include "engine/layout.h"
#include "engine/mix/mix.h"

#include <stdbool.h>

enum {
    SND_MIXER_VOICES = 16,
    // A period is the output time of one source sample, with SND_TIME_BITS of fraction.
    SND_SHORTEST_PERIOD = 1 << (SND_TIME_BITS - 5),
    SND_LONGEST_PERIOD = 1 << (SND_TIME_BITS + 10),
    SND_HEADROOM_UNKNOWN = 0xFF,
};

typedef struct SndMixer SndMixer;

typedef struct SndVoice {
    const uint8_t *at; // the source sample heard at `cursor`; null when stopped
    const uint8_t *end;
    uint32_t phase; // how much of the period of `at` has passed
    uint32_t period;
    uint32_t step; // the period's inverse, rounded down, with SND_STEP_BITS of fraction
    uint16_t cursor;
    uint8_t number; // SND_MIXER_VOICES for one that runs unheard outside the mixer
    bool paused;
    uint32_t gains;
    uint32_t peak;           // each side's greatest gain in this frame
    const uint8_t *loop;     // where to go from `end`; null to stop there
    const uint8_t *loop_end; // null if `loop` is the start of a sample that is to play once
} SndVoice;

struct SndMixer {
    uint32_t now;    // the sample of the frame at which changes take effect
    uint32_t active; // a bit for each voice that has played in this frame
    uint8_t headroom;
    uint8_t silent_frames[2]; // how many of each side's `frames` are known to hold silence
    bool in_blocks;           // the block path is loaded
    uint8_t frames_to_weighing;
    uint16_t forgone; // the cycles that the other code would lately have saved
    // For each side, in halves like gains: the sum of the voices' peaks, and how many are heard. One that is
    // too loud for the narrow path counts as several.
    uint32_t peaks;
    uint32_t heard;
    SndMix mix;
    SndVoice voices[SND_MIXER_VOICES];
    int8_t frames[2][2][SND_LANE_SIZE]; // by side, then by turn; a silent word follows the samples
};

void snd_voices_reset(SndMixer *mixer, unsigned length);
// Mixes the frame into the buffers of `turn`, which must alternate, and starts the next. Returns the voices
// that stopped.
uint32_t snd_mixer_end_frame(SndMixer *mixer, unsigned turn);

void snd_voice_catch_up(SndMixer *mixer, SndVoice *voice);

// Brings the voice up to the mixer's present sample.
static inline void snd_voice_advance(SndMixer *mixer, SndVoice *voice) {
    if (voice->cursor != mixer->now)
        snd_voice_catch_up(mixer, voice);
}

// The voice as it is now, in a copy: asking adds no run to the list.
void snd_voice_foresee(SndMixer *mixer, const SndVoice *voice, SndVoice *now);
// Whether it has yet to stop.
bool snd_voice_sounds(SndMixer *mixer, const SndVoice *voice);
void snd_voice_set_peak(SndMixer *mixer, SndVoice *voice, uint32_t peak);
// Plays from source sample `from`, which is below the sample's `end`, and then round its loop.
void snd_voice_start(SndMixer *mixer, SndVoice *voice, const SndSample *sample, uint32_t from);
void snd_voice_stop(SndMixer *mixer, SndVoice *voice);
// What follows the voice's `end` is this sample's loop; or nothing, if it has none or is null.
void snd_voice_queue_loop(SndVoice *voice, const SndSample *sample);
void snd_voice_queue_once(SndVoice *voice, const SndSample *sample);
void snd_voice_set_period(SndMixer *mixer, SndVoice *voice, uint32_t period);
// `level` is 0 to 256 and `pan` 0 to 255. A voice outside the mixer stays silent.
void snd_voice_set_level(SndMixer *mixer, SndVoice *voice, unsigned level, unsigned pan);
void snd_voice_pause(SndMixer *mixer, SndVoice *voice, bool paused);
// `to` goes on with what `from` was playing, at no volume, and `from` stops.
void snd_voice_move(SndMixer *mixer, SndVoice *to, SndVoice *from);
// The peak of the next few samples times the voice's level, 0 to 255.
unsigned snd_voice_loudness(const SndVoice *voice);
