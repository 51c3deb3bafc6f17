#include "engine/mix/frame.h"

enum {
    UNITY_GAIN = 256,
    NARROW_GAIN = 128,
    TURNS = 2,
    MOST_HEADROOM = 4, // is enough for all voices at unity
    // When the list of runs fills, the headroom must be chosen before the frame's gains are all known.
    LEAST_GUESSED_HEADROOM = 2,
};

#ifdef __arm__
_Static_assert(sizeof(SndRun) == SND_RUN_SIZE && offsetof(SndRun, gains) == SND_RUN_GAINS &&
                   offsetof(SndRun, from) == SND_RUN_FROM && offsetof(SndRun, to) == SND_RUN_TO &&
                   offsetof(SndMix, work) == SND_MIX_WORK && sizeof(SndVoice) == SND_VOICE_SIZE &&
                   offsetof(SndVoice, cursor) == SND_VOICE_CURSOR,
               "mix.h has the wrong offsets");
#endif

#define OUT_OF_LINE __attribute__((noinline)) static // or Thumb code runs out of registers

// With any headroom, each voice's gain may be rounded up by a half.
static inline unsigned headroom_for(uint32_t peak, unsigned headroom) {
    if (!headroom && peak <= UNITY_GAIN)
        return 0;
    while (peak > (unsigned)(UNITY_GAIN - SND_MIXER_VOICES / 2) << headroom && headroom < MOST_HEADROOM)
        headroom++;
    return headroom;
}

// The headroom that the frame's first list of runs gets is kept for the rest.
static void mix_runs(SndMixer *mixer, unsigned least_headroom) {
    SndMix *mix = &mixer->mix;
    if (mixer->headroom == SND_HEADROOM_UNKNOWN) {
        mixer->headroom = headroom_for(mixer->peak, least_headroom);
        snd_mix_clear(mix);
    }
    snd_mix_wide(mix, mixer->headroom);
    mix->end = mix->runs;
    mixer->decoded_words = 0;
}

// Only the wide path can go on with another list.
void snd_mixer_make_room(SndMixer *mixer) {
    snd_mixer_note_peak(mixer);
    mix_runs(mixer, LEAST_GUESSED_HEADROOM);
}

// Takes voices to the end of the frame and readies them for the next. Returns those that have stopped.
OUT_OF_LINE uint32_t finish_voices(SndMixer *mixer, uint32_t voices) {
    uint32_t stopped = 0;
    for (SndVoice *voice = mixer->voices; voices; voices >>= 1, voice++) {
        if (voices & 1) {
            snd_voice_catch_up(mixer, voice);
            voice->cursor = 0;
            stopped |= (uint32_t)!voice->at << voice->number;
        }
    }
    mixer->active &= ~stopped;
    return stopped;
}

// A bit for each voice that is heard, in a half for each side; or all bits if a run is too loud or too high
// for the narrow path. Each test of the gains is a carry.
OUT_OF_LINE uint32_t voices_heard(const SndRun *run, const SndRun *end) {
    enum { BOTH = 0x10001, CARRY_BIT = 8 };
    uint32_t heard = 0;
    for (; run != end; run++) {
        uint32_t raised = run->gains + (NARROW_GAIN - 1) * BOTH;
        if (run->gathers || raised >> CARRY_BIT & BOTH)
            return UINT32_MAX;
        heard |= ((raised >> (CARRY_BIT - 1)) & BOTH) << run->voice;
    }
    return heard;
}

// How many bits are set, up to 3.
static inline unsigned count_few(uint32_t bits) {
    uint32_t others = bits & (bits - 1);
    return !others ? bits != 0 : others & (others - 1) ? 3 : 2;
}

static inline void mix_narrow_side(SndMixer *mixer, unsigned side, unsigned voices) {
    if (voices) {
        mixer->silent_frames[side] = 0;
        snd_mix_narrow(&mixer->mix, side, voices);
    } else if (mixer->silent_frames[side] < TURNS) {
        mixer->silent_frames[side]++;
        __builtin_memset(mixer->mix.out + side * SND_SIDE_STRIDE, 0, mixer->mix.length);
    }
}

static inline bool try_narrow_path(SndMixer *mixer, unsigned most_voices) {
    uint32_t heard = voices_heard(mixer->mix.runs, mixer->mix.end);
    unsigned left = count_few(heard & 0xFFFF), right = count_few(heard >> 16);
    if (left > most_voices || right > most_voices)
        return false;
    mixer->clipped = 0;
    mix_narrow_side(mixer, 0, left);
    mix_narrow_side(mixer, 1, right);
    return true;
}

static inline void mix_frame(SndMixer *mixer, unsigned narrow_voices) {
    SndMix *mix = &mixer->mix;
    if (mixer->peak <= narrow_voices * NARROW_GAIN && mixer->headroom == SND_HEADROOM_UNKNOWN &&
        try_narrow_path(mixer, narrow_voices))
        return;
    mixer->silent_frames[0] = mixer->silent_frames[1] = 0;
    mix_runs(mixer, 0);
    mixer->clipped = snd_mix_finish(mix, mixer->headroom);
    mixer->headroom = SND_HEADROOM_UNKNOWN;
}

uint32_t snd_mixer_end_frame(SndMixer *mixer, unsigned turn, unsigned narrow_voices) {
    SndMix *mix = &mixer->mix;
    mix->out = turn ? mixer->frames[0][1] : mixer->frames[0][0];
    uint32_t compressed = mixer->active & mixer->compressed;
    uint32_t skipped =
        snd_mix_play(mix, mixer->voices, mixer->active & ~compressed, mix->length) | compressed;
    uint32_t stopped = skipped ? finish_voices(mixer, skipped) : 0;
    mix_frame(mixer, narrow_voices);
    if (snd_ramps_pending(&mixer->extra->ramps)) {
        snd_ramps_apply(&mixer->extra->ramps, mix->out, mix->length);
        mixer->silent_frames[0] = mixer->silent_frames[1] = 0;
    }
    mix->end = mix->runs;
    mixer->now = mixer->decoded_words = mixer->peak = 0;
    return stopped;
}
