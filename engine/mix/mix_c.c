// The mixer as it is defined: each output sample looks up each voice's source sample.
#include "engine/mix/voice.h"

#include <string.h>

enum { SILENCE = 128, BOTH_HALVES = 0x10001, QUARTER_BITS = SND_TIME_BITS - 2 };

// The output sample at which source[step + 1] begins.
typedef uint32_t StepTime(const SndRun *run, uint32_t step);

static uint32_t exact_time(const SndRun *run, uint32_t step) {
    return (run->start + step * run->stride) >> SND_TIME_BITS;
}

// Within a whole word of source samples, the wide path counts from the first in quarters of an output sample;
// or, at a short stride, in whole ones.
static uint32_t wide_time(const SndRun *run, uint32_t step) {
    uint32_t within = (uintptr_t)&run->source[step + 1] % 4;
    if (within > step || step - within + 4 > run->steps)
        return exact_time(run, step);
    if (run->stride < SND_CLOSE_STRIDE)
        return exact_time(run, step - within) + within;
    uint32_t first = run->start + (step - within) * run->stride;
    return ((first >> QUARTER_BITS) + within * (run->stride >> QUARTER_BITS)) / 4;
}

// Calls come in rising order of `time`; `index` starts at 0 and keeps the place between them.
static inline int sample_at(const SndRun *run, StepTime *time_of, unsigned time, uint32_t *index) {
    if (run->gathers)
        *index = (run->start + (time - run->from) * run->stride) >> SND_STEP_BITS;
    else
        while (*index < run->steps && time_of(run, *index) <= time)
            ++*index;
    return run->source[*index];
}

bool snd_mix_load(SndMix *mix, bool blocks) {
    (void)mix;
    (void)blocks;
    return true;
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
        run.step_less_one = voice->step - 1;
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
    voice->cursor = voice->gains == voice->peak ? 0 : until;
    return voice->gains == voice->peak;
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
            out[time] += (sample_at(run, exact_time, time, &index) * gain >> 8) - gain / 2;
    }
}

void snd_mix_clear(SndMix *mix) {
    memset(mix->work, 0, sizeof mix->work);
}

void snd_mix_wide(SndMix *mix, unsigned headroom) {
    for (const SndRun *run = mix->runs; run < mix->end; run++) {
        uint32_t gains = run->gains >> headroom & 0x1FF * BOTH_HALVES;
        uint32_t index = 0;
        for (unsigned time = run->from; time < run->to; time++)
            mix->work[time] += gains * (sample_at(run, wide_time, time, &index) - SILENCE);
    }
}

static int8_t clip(uint32_t sum, unsigned headroom) {
    int value = (int16_t)(sum + (SILENCE >> headroom)) >> (8 - headroom);
    return value < INT8_MIN ? INT8_MIN : value > INT8_MAX ? INT8_MAX : value;
}

// Two sums share a word, so a low one that is clipped from below borrows one from the high one.
static void clip_pair(uint32_t sums, unsigned headroom, int8_t *low, int8_t *high) {
    uint32_t bias = (uint32_t)((SILENCE << 8 | SILENCE) >> headroom) * BOTH_HALVES;
    *low = clip(sums, headroom);
    *high = clip(((sums + bias) >> 16) - bias, headroom);
}

void snd_mix_finish(SndMix *mix, unsigned headroom) {
    for (unsigned time = 0; time < mix->length; time++)
        clip_pair(mix->work[time], headroom, &mix->out[time], &mix->out[time + SND_SIDE_STRIDE]);
}

static uint32_t position_at(const SndRun *run, unsigned time) {
    uint32_t phase = ((run->from + 1u) << SND_TIME_BITS) + run->stride + ~run->start;
    uint32_t step = snd_run_step(run);
    return (run->gathers ? run->start : snd_position_of(phase, step)) + (time - run->from) * step;
}

static unsigned pattern_index(unsigned pace, unsigned within) {
    static const uint16_t patterns[] = {SND_PATTERNS};
    unsigned pattern = patterns[pace - SND_LEAST_PACE], word = within / 4, index = within % 4;
    if (pace < SND_LEAST_FULL_PACE)
        index /= 2;
    else if (index >= 2 && SND_PATTERN_ADVANCE(pattern, word) == SND_DOUBLING_ADVANCE)
        index--;
    while (word--)
        index += SND_PATTERN_ADVANCE(pattern, word);
    return index;
}

static uint32_t block_index(const SndRun *run, unsigned time) {
    unsigned within = time % SND_BLOCK, block = time - within, pace = snd_run_step(run) >> SND_PACE_SHIFT;
    if (block < run->from || block + SND_BLOCK > run->to || pace > SND_MOST_PACE)
        return position_at(run, time) >> SND_STEP_BITS;
    if (pace < SND_LEAST_PACE)
        return position_at(run, time & ~1u) >> SND_STEP_BITS;
    return (position_at(run, block) >> SND_STEP_BITS) + pattern_index(pace, within);
}

// Here a word has one side's sums, for two samples that are two apart.
static void mix_block_side(SndMix *mix, unsigned headroom, unsigned side) {
    snd_mix_clear(mix);
    for (const SndRun *run = mix->runs; run < mix->end; run++) {
        uint32_t gain = (uint16_t)(run->gains >> 16 * side) >> headroom;
        for (unsigned time = run->from; time < run->to; time++)
            mix->work[time & ~2u] += gain * (run->source[block_index(run, time)] - SILENCE) << 8 * (time & 2);
    }
    int8_t *out = mix->out + side * SND_SIDE_STRIDE;
    for (unsigned time = 0; time < mix->length; time++)
        if (!(time & 2))
            clip_pair(mix->work[time], headroom, &out[time], &out[time + 2]);
}

void snd_mix_blocks(SndMix *mix, unsigned headroom) {
    mix_block_side(mix, headroom, 0);
    mix_block_side(mix, headroom, 1);
}
