// Voices and the frame that they are mixed into. A voice is brought up to date only when it is changed or
// the frame ends, and what it played until then joins the mixer's list of runs.
#pragma once

#include "engine/layout.h"
#include "engine/mix/mix.h"
#include "engine/mix/ramps.h"

#include <stdbool.h>

enum {
    SND_MIXER_VOICES = 16,
    // A period is the output time of one source sample, with SND_TIME_BITS of fraction.
    SND_SHORTEST_PERIOD = 1 << (SND_TIME_BITS - 5),
    SND_LONGEST_PERIOD = 1 << (SND_TIME_BITS + 10),
    SND_HEADROOM_UNKNOWN = 0xFF,
    SND_FULL_LEVEL = 1 << 16,
    SND_DECODED_WORDS = 336, // enough for a frame of a stereo sound at the output rate
};

typedef struct SndMixer SndMixer;

typedef struct SndVoice {
    const uint8_t *at; // the source sample heard at `cursor`; null when stopped
    const uint8_t *end;
    uint32_t phase; // how much of the period of `at` has passed
    uint32_t period;
    uint32_t step; // the period's inverse or a little less, with SND_STEP_BITS of fraction
    uint16_t cursor;
    uint8_t number; // SND_MIXER_VOICES for one that runs unheard outside the mixer
    bool paused;
    uint32_t gains;
    const uint8_t *loop;     // where to go from `end`; null to stop there
    const uint8_t *loop_end; // null if `loop` is the start of a sample that is to play once
} SndVoice;

// What the mixer needs that need not be in IWRAM.
typedef struct SndMixerExtra {
    SndRamps ramps;
    // A voice goes through a compressed sample as if its `data` were not compressed, and is not to be read.
    // Each of its runs is decoded as it is listed.
    const SndSample *compressed[SND_MIXER_VOICES];
    uint32_t decoded[SND_DECODED_WORDS];
} SndMixerExtra;

struct SndMixer {
    uint32_t now;       // the sample of the frame at which changes take effect
    uint16_t active;    // a bit for each voice that has played in this frame
    uint16_t attacking; // and for each that has begun a sample just now
    uint8_t headroom;
    uint8_t silent_frames[2]; // how many of each side's `frames` are known to hold silence
    uint8_t clipped;          // what snd_mix_finish() said of the last frame
    uint16_t decoded_words;   // that the listed runs use
    uint16_t compressed;      // a bit for each voice whose last sample was
    SndMixerExtra *extra;
    SndJump *jump;  // the one for `now`, if it has been looked up
    uint32_t gains; // the sum of those of the voices that have not stopped
    uint32_t peak;  // the most that either side of that has been in this frame
    SndMix mix;
    SndVoice voices[SND_MIXER_VOICES];
    int8_t frames[2][2][SND_LANE_SIZE]; // by side, then by turn; a silent word follows the samples
};

// `extra` must hold zeros.
void snd_voices_reset(SndMixer *mixer, SndMixerExtra *extra, unsigned length);

static inline void snd_mixer_note_peak(SndMixer *mixer) {
    uint32_t left = mixer->gains & 0xFFFF, right = mixer->gains >> 16, most = left > right ? left : right;
    if (most > mixer->peak)
        mixer->peak = most;
}

// Goes on by at least one sample, and no further than the end of the frame.
static inline void snd_mixer_pass_time(SndMixer *mixer, unsigned samples) {
    snd_mixer_note_peak(mixer);
    mixer->now += samples;
    mixer->attacking = 0;
    mixer->jump = NULL;
}

// Mixes the frame into the buffers of `turn`, which must alternate, and starts the next. Returns the voices
// that stopped. The narrow path may take `narrow_voices` a side: it is exact for 1, and rounds twice for 2.
uint32_t snd_mixer_end_frame(SndMixer *mixer, unsigned turn, unsigned narrow_voices);

static inline bool snd_voice_is_compressed(const SndMixer *mixer, const SndVoice *voice) {
    return SND_RARELY(mixer->compressed) && mixer->compressed >> voice->number & 1;
}

// The signed sample at an address in what the voice is playing.
int snd_voice_sample(const SndMixer *mixer, const SndVoice *voice, const uint8_t *address);
// snd_voice_advance() for any voice, and not only one that snd_mix_play() takes.
void snd_voice_catch_up(SndMixer *mixer, SndVoice *voice);

// Brings the voice up to the mixer's present sample.
SND_INLINE void snd_voice_advance(SndMixer *mixer, SndVoice *voice) {
    if (voice->cursor != mixer->now &&
        (snd_voice_is_compressed(mixer, voice) || snd_mix_play(&mixer->mix, voice, 1, mixer->now)))
        snd_voice_catch_up(mixer, voice);
}

// The voice as it is now, in a copy: asking adds no run to the list.
void snd_voice_foresee(SndMixer *mixer, const SndVoice *voice, SndVoice *now);
// Whether it has yet to stop.
bool snd_voice_sounds(SndMixer *mixer, const SndVoice *voice);
// Plays from source sample `from`, and then round its loop. If that is past its `end`, the voice stops.
void snd_voice_start(SndMixer *mixer, SndVoice *voice, const SndSample *sample, uint32_t from);
void snd_voice_stop(SndMixer *mixer, SndVoice *voice);
// What follows the voice's `end` is this sample's loop; or nothing, if it has none or is null.
void snd_voice_queue_loop(SndVoice *voice, const SndSample *sample);
void snd_voice_queue_once(SndVoice *voice, const SndSample *sample);
void snd_voice_set_period(SndMixer *mixer, SndVoice *voice, uint32_t period);
void snd_voice_stretch_phase(SndMixer *mixer, SndVoice *voice, uint32_t period);

// snd_voice_set_period() for one that is within the limits, and whose step is known.
SND_INLINE void snd_voice_set_rate(SndMixer *mixer, SndVoice *voice, uint32_t period, uint32_t step) {
    if (voice->at)
        snd_voice_stretch_phase(mixer, voice, period);
    voice->period = period;
    voice->step = step;
}

// `level` is 0 to SND_FULL_LEVEL and `pan` 0 to 255. A voice outside the mixer stays silent.
void snd_voice_set_level(SndMixer *mixer, SndVoice *voice, unsigned level, unsigned pan);
void snd_voice_pause(SndMixer *mixer, SndVoice *voice, bool paused);
// `to` goes on with what `from` was playing, at no volume, and `from` stops.
void snd_voice_move(SndMixer *mixer, SndVoice *to, SndVoice *from);
// The peak of the next few samples times the voice's level, 0 to 255.
unsigned snd_voice_loudness(const SndMixer *mixer, const SndVoice *voice);
