#include "engine/mix/voice.h"

#include "engine/adpcm.h"
#include "engine/ratio.h"

enum { SILENCE = 128, METER_SAMPLES = 8, METER_STRIDE = 7 };

_Static_assert(SND_TIME_BITS + SND_STEP_BITS == SND_RECIPROCAL_BITS, "a step is a period's reciprocal");

// A period this near to one output sample, which is 0.05 cents, is taken for it. A rate in whole hertz is
// never quite the console's, and the voice would otherwise repeat or drop a sample now and then.
enum { NEAR_UNISON = SND_ONE_SAMPLE >> 15 };

void snd_voices_reset(SndMixer *mixer, SndMixerExtra *extra, unsigned length) {
    __builtin_memset(mixer, 0, sizeof *mixer);
    mixer->headroom = SND_HEADROOM_UNKNOWN;
    mixer->mix.end = mixer->mix.runs;
    mixer->mix.length = length;
    mixer->extra = extra;
    for (unsigned i = 0; i < SND_MIXER_VOICES; i++) {
        mixer->voices[i].number = i;
        mixer->voices[i].period = SND_LONGEST_PERIOD;
    }
}

static uint32_t greater(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

__attribute__((noinline)) static int decode_sample(const SndMixer *mixer, const SndVoice *voice,
                                                   const uint8_t *address) {
    const SndSample *sample = mixer->extra->compressed[voice->number];
    uint32_t position = address - sample->data, block[SND_ADPCM_BLOCK / 4];
    snd_adpcm_decode((const SndAdpcmBlock *)sample->data + position / SND_ADPCM_BLOCK, 1, block);
    return ((const uint8_t *)block)[position % SND_ADPCM_BLOCK];
}

SND_INLINE int sample_at(const SndMixer *mixer, const SndVoice *voice, const uint8_t *address) {
    return (snd_voice_is_compressed(mixer, voice) ? decode_sample(mixer, voice, address) : *address) -
           SILENCE;
}

int snd_voice_sample(const SndMixer *mixer, const SndVoice *voice, const uint8_t *address) {
    return sample_at(mixer, voice, address);
}

// What the voice gives at this moment, before its gains; 0 if nothing.
SND_INLINE int present_sample(const SndMixer *mixer, const SndVoice *voice) {
    return voice->at && !voice->paused ? sample_at(mixer, voice, voice->at) : 0;
}

SND_INLINE SndJump *present_jump(SndMixer *mixer) {
    if (SND_RARELY(!mixer->jump))
        mixer->jump = snd_ramps_jump_at(&mixer->extra->ramps, mixer->now);
    return mixer->jump;
}

SND_INLINE void ramp_fall(SndMixer *mixer, int sample, uint32_t gains) {
    if (sample && gains)
        snd_ramps_add(present_jump(mixer)->fall, sample, gains);
}

SND_INLINE void ramp_attack(SndMixer *mixer, int sample, uint32_t gains) {
    if (sample && gains)
        snd_ramps_add(present_jump(mixer)->attack, sample, gains);
}

void snd_voice_queue_loop(SndVoice *voice, const SndSample *sample) {
    bool loops = sample && sample->loop_length;
    voice->loop_end = loops ? sample->data + sample->end : NULL;
    voice->loop = loops ? voice->loop_end - sample->rewind : NULL;
}

void snd_voice_queue_once(SndVoice *voice, const SndSample *sample) {
    voice->loop = sample->data;
    voice->loop_end = NULL;
}

void snd_voice_start(SndMixer *mixer, SndVoice *voice, const SndSample *sample, uint32_t from) {
    if (voice->at)
        snd_voice_stop(mixer, voice);
    uint32_t end = sample->end, bit = 1u << voice->number;
    if (SND_RARELY(from >= end))
        return;
    mixer->compressed &= ~bit;
    voice->paused = false;
    if (SND_RARELY(sample->compressed)) {
        if (voice->number == SND_MIXER_VOICES)
            return;
        mixer->compressed |= bit;
        mixer->extra->compressed[voice->number] = sample;
    }
    voice->at = sample->data + from;
    voice->end = sample->data + end;
    voice->phase = 0;
    voice->cursor = mixer->now;
    snd_voice_queue_loop(voice, sample);
    mixer->active |= bit;
    mixer->gains += voice->gains;
    int first = sample_at(mixer, voice, voice->at);
    if (SND_RARELY(from)) {
        ramp_fall(mixer, -first, voice->gains);
    } else {
        mixer->attacking |= bit;
        ramp_attack(mixer, first, voice->gains);
    }
}

void snd_voice_stop(SndMixer *mixer, SndVoice *voice) {
    snd_voice_advance(mixer, voice);
    if (!voice->at)
        return;
    ramp_fall(mixer, present_sample(mixer, voice), voice->gains);
    mixer->gains -= voice->gains;
    voice->at = NULL;
}

void snd_voice_stretch_phase(SndMixer *mixer, SndVoice *voice, uint32_t period) {
    snd_voice_advance(mixer, voice);
    uint32_t fraction = (voice->phase >> 8) * voice->step >> (SND_TIME_BITS + SND_STEP_BITS - 8 - 8);
    voice->phase = (period >> 8) * fraction;
}

void snd_voice_set_period(SndMixer *mixer, SndVoice *voice, uint32_t period) {
    if (SND_RARELY(period - SND_SHORTEST_PERIOD > SND_LONGEST_PERIOD - SND_SHORTEST_PERIOD))
        period = period < SND_SHORTEST_PERIOD ? SND_SHORTEST_PERIOD : SND_LONGEST_PERIOD;
    if (period - (SND_ONE_SAMPLE - NEAR_UNISON) <= 2 * NEAR_UNISON)
        period = SND_ONE_SAMPLE;
    if (period != voice->period)
        snd_voice_set_rate(mixer, voice, period, snd_reciprocal(period));
}

// Each side's gain moves by -2 to 1, as in a slow fade. The output then moves by no more than a ramp's one
// level.
static inline bool is_slight_change(uint32_t rise) {
    enum { BOTH = 0x10001 };
    return !((rise + 2 * BOTH) & ~(3u * BOTH));
}

void snd_voice_set_level(SndMixer *mixer, SndVoice *voice, unsigned level, unsigned pan) {
    unsigned right = pan == 255 ? 256 : pan;
    uint32_t gains = (level * (256 - right) + 0x8000) >> 16 | ((level * right + 0x8000) & 0xFFFF0000);
    if (gains == voice->gains || voice->number == SND_MIXER_VOICES)
        return;
    if (voice->at)
        snd_voice_advance(mixer, voice);
    uint32_t rise = gains - voice->gains;
    voice->gains = gains;
    if (!voice->at)
        return;
    mixer->gains += rise;
    if (is_slight_change(rise))
        return;
    // A volume that is set on a sound's first sample is part of its attack.
    int sample = present_sample(mixer, voice);
    if (mixer->attacking >> voice->number & 1)
        ramp_attack(mixer, sample, rise);
    else
        ramp_fall(mixer, -sample, rise);
}

void snd_voice_pause(SndMixer *mixer, SndVoice *voice, bool paused) {
    snd_voice_advance(mixer, voice);
    int before = present_sample(mixer, voice);
    voice->paused = paused;
    ramp_fall(mixer, before - present_sample(mixer, voice), voice->gains);
}

void snd_voice_move(SndMixer *mixer, SndVoice *to, SndVoice *from) {
    snd_voice_stop(mixer, to);
    snd_voice_advance(mixer, from);
    SndVoice moved = *from;
    moved.number = to->number;
    moved.gains = 0;
    *to = moved;
    mixer->active |= 1u << to->number;
    mixer->compressed &= ~(1u << to->number);
    snd_voice_stop(mixer, from);
}

unsigned snd_voice_loudness(const SndMixer *mixer, const SndVoice *voice) {
    if (!voice->at || voice->paused)
        return 0;
    // Each look at a compressed sample decodes a block.
    unsigned peak = 0, room = snd_voice_is_compressed(mixer, voice) ? 1 : voice->end - voice->at;
    for (unsigned i = 0; i < METER_SAMPLES * METER_STRIDE && i < room; i += METER_STRIDE) {
        int sample = snd_voice_sample(mixer, voice, voice->at + i);
        peak = greater(peak, sample < 0 ? ~sample : sample);
    }
    return peak * ((voice->gains & 0xFFFF) + (voice->gains >> 16)) >> 7;
}

void snd_voice_foresee(SndMixer *mixer, const SndVoice *voice, SndVoice *now) {
    *now = *voice;
    now->gains = 0;
    snd_voice_advance(mixer, now);
}

bool snd_voice_sounds(SndMixer *mixer, const SndVoice *voice) {
    if (!voice->at || voice->loop || voice->cursor == mixer->now)
        return voice->at;
    uint32_t most_steps =
        ((mixer->now - voice->cursor) * (voice->step + (voice->step >> 8) + 1) >> SND_STEP_BITS) + 2;
    if (most_steps < (uint32_t)(voice->end - voice->at))
        return true;
    SndVoice now;
    snd_voice_foresee(mixer, voice, &now);
    return now.at;
}
