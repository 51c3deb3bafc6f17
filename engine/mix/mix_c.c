// The mixer as it is defined: each output sample looks up each voice's source sample.
#include "engine/mix/voice.h"

#include <string.h>

enum { SILENCE = 128, BOTH_HALVES = 0x10001 };

// Calls come in rising order of `time`; `index` starts at 0 and keeps the place between them. Below the
// output rate a voice moves on by at most one source sample at a time.
static inline int sample_at(const SndRun *run, unsigned time, uint32_t *index) {
    if (run->gathers)
        *index = (run->start + (time - run->from) * run->stride) >> SND_STEP_BITS;
    else
        *index += (run->start + *index * run->stride) >> SND_TIME_BITS <= time;
    return run->source[*index];
}

static SndRun run_of(const SndVoice *voice, unsigned until, unsigned steps) {
    SndRun run = {.source = voice->at,
                  .gains = voice->gains,
                  .from = voice->cursor,
                  .to = until,
                  .voice = voice->number};
    run.gathers = voice->period < SND_ONE_SAMPLE;
    if (run.gathers) {
        run.start = snd_position_of(voice->phase, voice->step);
        run.stride = voice->step;
        run.steps = until - voice->cursor - 1;
    } else {
        run.start = (voice->cursor + 1) * SND_ONE_SAMPLE + voice->period + ~voice->phase;
        run.stride = voice->period;
        run.steps = steps;
    }
    return run;
}

static bool play(SndMix *mix, SndVoice *voice, unsigned until) {
    if (!voice->at || voice->paused || (voice->gains && mix->end == mix->runs + SND_MAX_RUNS))
        return false;
    uint32_t time = (until - voice->cursor) * SND_ONE_SAMPLE + voice->phase, steps = time / voice->period;
    if (voice->end && steps >= voice->end - voice->at)
        return false;
    if (voice->gains)
        *mix->end++ = run_of(voice, until, steps);
    voice->at += steps;
    voice->phase = time % voice->period;
    voice->cursor = until == mix->length ? 0 : until;
    return true;
}

uint32_t snd_mix_play(SndMix *mix, SndVoice *voices, uint32_t chosen, unsigned until) {
    for (unsigned i = 0; chosen >> i; i++)
        if (chosen >> i & 1 && play(mix, &voices[i], until))
            chosen &= ~(1u << i);
    return chosen;
}

void snd_mix_narrow(SndMix *mix, unsigned side, unsigned voices) {
    (void)voices;
    int8_t *out = mix->out + side * SND_SIDE_STRIDE;
    memset(out, 0, mix->length);
    for (const SndRun *run = mix->runs; run < mix->end; run++) {
        int gain = (uint16_t)(run->gains >> 16 * side);
        uint32_t index = 0;
        for (unsigned time = run->from; gain && time < run->to; time++)
            out[time] += (sample_at(run, time, &index) * gain >> 8) - gain / 2;
    }
}

void snd_mix_clear(SndMix *mix) {
    memset(mix->work, 0, sizeof mix->work);
}

void snd_mix_wide(SndMix *mix, unsigned headroom) {
    for (const SndRun *run = mix->runs; run < mix->end; run++) {
        uint32_t gains = (run->gains + (1u << headroom >> 1) * BOTH_HALVES) >> headroom & 0x1FF * BOTH_HALVES;
        uint32_t index = 0;
        for (unsigned time = run->from; time < run->to; time++)
            mix->work[time] += gains * (sample_at(run, time, &index) - SILENCE);
    }
}

static int8_t saturate(int value) {
    return value < INT8_MIN ? INT8_MIN : value > INT8_MAX ? INT8_MAX : value;
}

static int8_t clip(uint32_t sum, unsigned headroom, bool *clips) {
    int value = (int16_t)(sum + (SILENCE >> headroom)) >> (8 - headroom);
    *clips |= value != (int8_t)value;
    return saturate(value);
}

// The sides share a word, so a left sum that is clipped from below borrows one from the right.
unsigned snd_mix_finish(SndMix *mix, unsigned headroom) {
    uint32_t bias = (uint32_t)((SILENCE << 8 | SILENCE) >> headroom) * BOTH_HALVES, clipped = 0;
    for (unsigned group = 0; group < mix->length; group += SND_CLIP_GROUP) {
        bool clips = false;
        for (unsigned time = group; time < group + SND_CLIP_GROUP; time++) {
            mix->out[time] = clip(mix->work[time], headroom, &clips);
            mix->out[time + SND_SIDE_STRIDE] =
                clip(((mix->work[time] + bias) >> 16) - bias, headroom, &clips);
        }
        clipped += clips;
    }
    return clipped;
}

void snd_mix_slope(int8_t *samples, unsigned count, int offset, int slope) {
    for (; count; count--, samples++)
        *samples = saturate(*samples + (offset += slope));
}
