#include "engine/mix/voice.h"

#include "engine/adpcm.h"
#include "engine/ratio.h"

enum { SILENCE = 128, NARROW_GAIN = 128, METER_SAMPLES = 8, METER_STRIDE = 7 };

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

// For each side, 1 if it is heard and 5 if it is too loud for the narrow path. Each test is a carry.
static uint32_t weight(uint32_t gains) {
    enum { BOTH = 0x10001, CARRY_BIT = 9, CARRY = 1 << CARRY_BIT };
    uint32_t heard = gains + (CARRY - 1) * BOTH, loud = heard - NARROW_GAIN * BOTH;
    return (heard >> CARRY_BIT & BOTH) + 4 * (loud >> CARRY_BIT & BOTH);
}

void snd_voice_set_peak(SndMixer *mixer, SndVoice *voice, uint32_t peak) {
    if (peak == voice->peak)
        return;
    mixer->peaks += peak - voice->peak;
    mixer->heard += weight(peak) - weight(voice->peak);
    voice->peak = peak;
}

// Notes that the voice plays from now on with its present gains.
static void mark_heard(SndMixer *mixer, SndVoice *voice) {
    if (!voice->at || voice->number == SND_MIXER_VOICES)
        return;
    uint32_t earlier = mixer->now ? voice->peak : 0;
    snd_voice_set_peak(mixer, voice,
                       greater(earlier & 0xFFFF, voice->gains & 0xFFFF) |
                           greater(earlier >> 16, voice->gains >> 16) << 16);
    mixer->active |= 1u << voice->number;
}

__attribute__((noinline)) static int decode_sample(const SndSample *sample, uint32_t position) {
    uint32_t block[SND_ADPCM_BLOCK / 4];
    snd_adpcm_decode((const SndAdpcmBlock *)sample->data + position / SND_ADPCM_BLOCK, 1, block);
    return ((const uint8_t *)block)[position % SND_ADPCM_BLOCK];
}

int snd_voice_sample(const SndMixer *mixer, const SndVoice *voice, const uint8_t *address) {
    if (!snd_voice_is_compressed(mixer, voice))
        return *address - SILENCE;
    const SndSample *sample = mixer->extra->compressed[voice->number];
    return decode_sample(sample, address - sample->data) - SILENCE;
}

// What the voice gives at this moment, before its gains; 0 if nothing.
static inline int present_sample(const SndMixer *mixer, const SndVoice *voice) {
    return voice->at && !voice->paused ? snd_voice_sample(mixer, voice, voice->at) : 0;
}

static void ramp_fall(SndMixer *mixer, int sample, uint32_t gains) {
    snd_ramps_add_fall(&mixer->extra->ramps, mixer->now, sample, gains);
}

static void note_attack(SndMixer *mixer, const SndVoice *voice) {
    SndMixerExtra *extra = mixer->extra;
    extra->attacking = (extra->attack_time == mixer->now ? extra->attacking : 0) | 1u << voice->number;
    extra->attack_time = mixer->now;
    snd_ramps_add_attack(&extra->ramps, mixer->now, present_sample(mixer, voice), voice->gains);
}

// A volume that is set on a sound's first sample is part of its attack.
static void ramp_change(SndMixer *mixer, const SndVoice *voice, int sample, uint32_t gains) {
    SndMixerExtra *extra = mixer->extra;
    if (extra->attacking >> voice->number & 1 && extra->attack_time == mixer->now) {
        snd_ramps_add_attack(&extra->ramps, mixer->now, -sample, voice->gains);
        snd_ramps_add_attack(&extra->ramps, mixer->now, sample, gains);
    } else {
        snd_ramps_add_change(&extra->ramps, mixer->now, sample, voice->gains, gains);
    }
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
    snd_voice_stop(mixer, voice);
    if (sample->compressed) {
        if (voice->number == SND_MIXER_VOICES)
            return;
        mixer->compressed |= 1u << voice->number;
        mixer->extra->compressed[voice->number] = sample;
    }
    voice->at = sample->data + from;
    voice->end = sample->data + sample->end;
    voice->phase = 0;
    snd_voice_queue_loop(voice, sample);
    mark_heard(mixer, voice);
    if (from)
        ramp_fall(mixer, -present_sample(mixer, voice), voice->gains);
    else
        note_attack(mixer, voice);
}

void snd_voice_stop(SndMixer *mixer, SndVoice *voice) {
    snd_voice_advance(mixer, voice);
    if (voice->at)
        ramp_fall(mixer, present_sample(mixer, voice), voice->gains);
    voice->at = NULL;
    voice->paused = false;
    mixer->compressed &= ~(1u << voice->number);
}

void snd_voice_set_period(SndMixer *mixer, SndVoice *voice, uint32_t period) {
    uint32_t limited =
        period > SND_LONGEST_PERIOD ? SND_LONGEST_PERIOD : greater(period, SND_SHORTEST_PERIOD);
    if (limited - (SND_ONE_SAMPLE - NEAR_UNISON) <= 2 * NEAR_UNISON)
        limited = SND_ONE_SAMPLE;
    if (limited == voice->period)
        return;
    snd_voice_advance(mixer, voice);
    if (voice->phase) {
        uint32_t fraction = (voice->phase >> 8) * voice->step >> (SND_TIME_BITS + SND_STEP_BITS - 8 - 8);
        voice->phase = (limited >> 8) * fraction;
    }
    voice->period = limited;
    voice->step = snd_ratio(1 << SND_TIME_BITS, SND_STEP_BITS, limited);
}

// Each side's gain moves by -2 to 1, as in a slow fade. The output then moves by no more than a ramp's one
// level.
static inline bool is_slight_change(uint32_t gains, uint32_t new_gains) {
    enum { BOTH = 0x10001 };
    return !((new_gains + 2 * BOTH - gains) & ~(3u * BOTH));
}

void snd_voice_set_level(SndMixer *mixer, SndVoice *voice, unsigned level, unsigned pan) {
    unsigned right = pan == 255 ? 256 : pan;
    uint32_t gains = (level * (256 - right) + 0x8000) >> 16 | ((level * right + 0x8000) & 0xFFFF0000);
    if (gains == voice->gains || voice->number == SND_MIXER_VOICES)
        return;
    snd_voice_advance(mixer, voice);
    int sample = is_slight_change(voice->gains, gains) ? 0 : present_sample(mixer, voice);
    if (sample)
        ramp_change(mixer, voice, sample, gains);
    voice->gains = gains;
    mark_heard(mixer, voice);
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
    moved.peak = to->peak;
    moved.gains = 0;
    *to = moved;
    mark_heard(mixer, to);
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
