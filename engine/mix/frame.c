#include "engine/mix/frame.h"

enum {
    UNITY_GAIN = 256,
    TURNS = 2,
    // When the list of runs fills, the headroom must be chosen before the frame's gains are all known.
    LEAST_GUESSED_HEADROOM = 2,
};

#ifdef __arm__
_Static_assert(sizeof(SndRun) == SND_RUN_SIZE && offsetof(SndRun, gains) == SND_RUN_GAINS &&
                   offsetof(SndRun, from) == SND_RUN_FROM && offsetof(SndRun, to) == SND_RUN_TO &&
                   offsetof(SndMix, work) == SND_MIX_WORK && sizeof(SndVoice) == SND_VOICE_SIZE &&
                   offsetof(SndVoice, cursor) == SND_VOICE_CURSOR &&
                   offsetof(SndVoice, peak) == SND_VOICE_PEAK,
               "mix.h has the wrong offsets");
#endif

#define OUT_OF_LINE __attribute__((noinline)) static // or Thumb code runs out of registers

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
        snd_mix_clear(mix);
    }
    snd_mix_wide(mix, mixer->headroom);
    mix->end = mix->runs;
    mixer->decoded_words = 0;
}

// Only the wide path can go on with another list.
void snd_mixer_make_room(SndMixer *mixer) {
    mix_runs(mixer, LEAST_GUESSED_HEADROOM);
}

OUT_OF_LINE void advance_voices(SndMixer *mixer, uint32_t voices) {
    for (SndVoice *voice = mixer->voices; voices; voices >>= 1, voice++)
        if (voices & 1)
            snd_voice_advance(mixer, voice);
}

// Readies voices for the next frame, and returns those that have stopped.
OUT_OF_LINE uint32_t renew_voices(SndMixer *mixer, uint32_t changed) {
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

static inline void mix_narrow_side(SndMixer *mixer, unsigned side, unsigned voices) {
    if (voices) {
        mixer->silent_frames[side] = 0;
        snd_mix_narrow(&mixer->mix, side, voices);
    } else if (mixer->silent_frames[side] < TURNS) {
        mixer->silent_frames[side]++;
        __builtin_memset(mixer->mix.out + side * SND_SIDE_STRIDE, 0, mixer->mix.length);
    }
}

static inline void mix_frame(SndMixer *mixer, unsigned narrow_voices) {
    SndMix *mix = &mixer->mix;
    unsigned left = mixer->heard & 0xFFFF, right = mixer->heard >> 16;
    if (mixer->headroom == SND_HEADROOM_UNKNOWN && left <= narrow_voices && right <= narrow_voices) {
        mixer->clipped = 0;
        mix_narrow_side(mixer, 0, left);
        mix_narrow_side(mixer, 1, right);
        return;
    }
    mixer->silent_frames[0] = mixer->silent_frames[1] = 0;
    mix_runs(mixer, 0);
    mixer->clipped = snd_mix_finish(mix, mixer->headroom);
    mixer->headroom = SND_HEADROOM_UNKNOWN;
}

uint32_t snd_mixer_end_frame(SndMixer *mixer, unsigned turn, unsigned narrow_voices) {
    SndMix *mix = &mixer->mix;
    mix->out = turn ? mixer->frames[0][1] : mixer->frames[0][0];
    uint32_t compressed = mixer->active & mixer->compressed;
    uint32_t changed =
        snd_mix_play(mix, mixer->voices, mixer->active & ~compressed, mix->length) | compressed;
    if (changed)
        advance_voices(mixer, changed);
    mix_frame(mixer, narrow_voices);
    if (snd_ramps_pending(&mixer->extra->ramps)) {
        snd_ramps_apply(&mixer->extra->ramps, mix->out, mix->length);
        mixer->silent_frames[0] = mixer->silent_frames[1] = 0;
    }
    mix->end = mix->runs;
    mixer->now = mixer->decoded_words = mixer->extra->attacking = 0;
    return changed ? renew_voices(mixer, changed) : 0;
}
