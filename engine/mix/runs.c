// Brings voices up to date, through their loops and to their ends, which adds runs to the frame's list.
#include "engine/mix/frame.h"

// Returns false if the voice would reach its end on the way.
static bool play(SndMixer *mixer, SndVoice *voice, unsigned until) {
    if (mixer->mix.end == mixer->mix.runs + SND_MAX_RUNS && voice->gains)
        snd_mixer_make_room(mixer);
    if (!snd_mix_play(&mixer->mix, voice, 1, until))
        voice->cursor = until;
    return voice->cursor == until;
}

static void wrap(SndVoice *voice) {
    voice->at = voice->loop ? voice->loop + (voice->at - voice->end) : NULL;
    voice->end = voice->loop_end;
    if (voice->loop && !voice->loop_end) {
        voice->end = voice->loop + ((const SndSample *)(voice->loop - sizeof(SndSample)))->end;
        voice->loop = NULL;
    }
}

__attribute__((noinline)) static void play_to_end(SndMixer *mixer, SndVoice *voice) {
    const uint8_t *end = voice->end;
    uint32_t time_left = (end - voice->at) * voice->period - voice->phase;
    voice->end = NULL;
    play(mixer, voice, voice->cursor + (time_left + SND_ONE_SAMPLE - 1) / SND_ONE_SAMPLE);
    voice->end = end;
    while (voice->at && voice->at >= voice->end)
        wrap(voice);
}

void snd_voice_catch_up(SndMixer *mixer, SndVoice *voice) {
    while (voice->cursor != mixer->now && voice->at && !voice->paused && !play(mixer, voice, mixer->now))
        play_to_end(mixer, voice);
    voice->cursor = mixer->now;
}
