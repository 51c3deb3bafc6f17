// Turns voices into runs and runs into frames.
#include "engine/mix/choice.h"

enum {
    ONE_SAMPLE = 1 << SND_TIME_BITS,
    UNITY_GAIN = 256,
    NARROW_VOICES = 2,
    // Bits of `filled`, for turn 0.
    LEFT_FRAME = 1,
    RIGHT_FRAME = 4,
    // When the list of runs fills, the headroom must be chosen before the frame's gains are all known.
    LEAST_GUESSED_HEADROOM = 2,
};

#ifdef __arm__
_Static_assert(sizeof(SndRun) == SND_RUN_SIZE && offsetof(SndRun, gains) == SND_RUN_GAINS &&
                   offsetof(SndRun, from) == SND_RUN_FROM && offsetof(SndRun, to) == SND_RUN_TO &&
                   offsetof(SndMix, work) == SND_MIX_WORK &&
                   sizeof(SndVoice) == SND_VOICE_SIZE && offsetof(SndVoice, cursor) == SND_VOICE_CURSOR &&
                   offsetof(SndVoice, peak) == SND_VOICE_PEAK,
               "mix.h has the wrong offsets");
#endif

#define STEPS(mix, function) SND_LOADED(function, snd_steps_overlay, (mix)->code)
#define BLOCKS(mix, function) SND_LOADED(function, snd_blocks_overlay, (mix)->work)

static inline unsigned headroom_for(uint32_t peaks, unsigned headroom) {
    unsigned left = peaks & 0xFFFF, right = peaks >> 16;
    while ((left > right ? left : right) > (unsigned)UNITY_GAIN << headroom)
        headroom++;
    return headroom;
}

// The headroom that the frame's first list of runs gets is kept for the rest.
static void mix_runs(SndMixer *mixer, unsigned least_headroom) {
    SndMix *mix = &mixer->mix;
    if (mixer->headroom == SND_HEADROOM_UNKNOWN) {
        mixer->headroom = headroom_for(mixer->peaks, least_headroom);
        STEPS(mix, snd_mix_clear)(mix);
    }
    STEPS(mix, snd_mix_wide)(mix, mixer->headroom);
    mix->end = mix->runs;
}

// Only the wide path can go on with another list.
static void make_room(SndMixer *mixer) {
    snd_leave_blocks(mixer);
    mix_runs(mixer, LEAST_GUESSED_HEADROOM);
}

static void add_run(SndMixer *mixer, const SndVoice *voice, unsigned until, uint32_t steps) {
    if (mixer->mix.end == mixer->mix.runs + SND_MAX_RUNS)
        make_room(mixer);
    uint32_t stride = voice->period, start = (voice->cursor + 1) * ONE_SAMPLE + stride + ~voice->phase;
    bool gathers = stride < ONE_SAMPLE;
    if (gathers) {
        stride = voice->step;
        start = snd_position_of(voice->phase, stride);
        steps = until + ~voice->cursor;
    }
    *mixer->mix.end++ =
        (SndRun){voice->at, start, stride, voice->gains, voice->cursor, until, steps, voice->number, gathers, (uint16_t)(voice->step - 1)};
}

// Plays on to `until` and returns true; or, if that would bring it to its end and may not, does nothing.
static bool play(SndMixer *mixer, SndVoice *voice, unsigned until, bool may_end) {
    uint32_t span = until - voice->cursor, time = span * ONE_SAMPLE + voice->phase;
    uint32_t steps = span * voice->step >> SND_STEP_BITS;
    for (time -= steps * voice->period; time >= voice->period; time -= voice->period)
        steps++;
    if (steps >= (uint32_t)(voice->end - voice->at) && !may_end)
        return false;
    if (voice->gains)
        add_run(mixer, voice, until, steps);
    voice->at += steps;
    voice->phase = time;
    voice->cursor = until;
    return true;
}

static void wrap(SndVoice *voice) {
    voice->at = voice->loop ? voice->loop + (voice->at - voice->end) : NULL;
    voice->end = voice->loop_end;
    if (voice->loop && !voice->loop_end) {
        voice->end = voice->loop + ((const SndSample *)(voice->loop - sizeof(SndSample)))->end;
        voice->loop = NULL;
    }
}

static void play_to_end(SndMixer *mixer, SndVoice *voice) {
    uint32_t time_left = (voice->end - voice->at) * voice->period - voice->phase;
    play(mixer, voice, voice->cursor + (time_left + ONE_SAMPLE - 1) / ONE_SAMPLE, true);
    while (voice->at && voice->at >= voice->end)
        wrap(voice);
}

void snd_voice_catch_up(SndMixer *mixer, SndVoice *voice) {
    while (voice->cursor != mixer->now && voice->at && !voice->paused &&
           !play(mixer, voice, mixer->now, false))
        play_to_end(mixer, voice);
    voice->cursor = mixer->now;
}

static void advance_voices(SndMixer *mixer, uint32_t voices) {
    for (SndVoice *voice = mixer->voices; voices; voices >>= 1, voice++)
        if (voices & 1)
            snd_voice_advance(mixer, voice);
}

// Readies voices for the next frame, and returns those that have stopped.
static uint32_t renew_voices(SndMixer *mixer, uint32_t changed) {
    uint32_t stopped = 0;
    for (SndVoice *voice = mixer->voices; changed; changed >>= 1, voice++) {
        if (changed & 1) {
            voice->cursor = 0;
            snd_voice_set_peak(mixer, voice, voice->at ? voice->gains : 0);
            stopped |= (uint32_t)!voice->at << voice->number;
        }
    }
    mixer->active &= ~stopped;
    return stopped;
}

static inline void mix_narrow_side(SndMixer *mixer, unsigned side, unsigned voices, unsigned turn) {
    if (voices)
        STEPS(&mixer->mix, snd_mix_narrow)(&mixer->mix, side, voices);
    else if (mixer->filled & (side ? RIGHT_FRAME : LEFT_FRAME) << turn)
        __builtin_memset(mixer->frames[side][turn], 0, mixer->mix.length);
}

uint32_t snd_mixer_end_frame(SndMixer *mixer, unsigned turn) {
    SndMix *mix = &mixer->mix;
    mixer->now = mix->length;
    uint32_t changed = snd_mix_steady(mix, mixer->voices, mixer->active);
    advance_voices(mixer, changed);
    unsigned left = mixer->heard & 0xFFFF, right = mixer->heard >> 16;
    mix->out = mixer->frames[0][turn];
    bool one_list = mixer->headroom == SND_HEADROOM_UNKNOWN;
    bool narrow = one_list && left <= NARROW_VOICES && right <= NARROW_VOICES;
    if (one_list && (!narrow || mixer->in_blocks))
        snd_weigh_blocks(mixer);
    if (mixer->in_blocks) {
        BLOCKS(mix, snd_mix_blocks)(mix, headroom_for(mixer->peaks, 0));
        mix->end = mix->runs;
    } else if (narrow) {
        mix_narrow_side(mixer, 0, left, turn);
        mix_narrow_side(mixer, 1, right, turn);
        mix->end = mix->runs;
    } else {
        mix_runs(mixer, 0);
        STEPS(mix, snd_mix_finish)(mix, mixer->headroom);
        mixer->headroom = SND_HEADROOM_UNKNOWN;
    }
    unsigned sides = (left ? LEFT_FRAME : 0) | (right ? RIGHT_FRAME : 0);
    mixer->filled = (mixer->filled & ~((LEFT_FRAME | RIGHT_FRAME) << turn)) | sides << turn;
    mixer->now = 0;
    return changed ? renew_voices(mixer, changed) : 0;
}
