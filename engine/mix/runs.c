// Brings voices up to date, through their loops and to their ends, which adds runs to the frame's list.
#include "engine/adpcm.h"
#include "engine/mix/frame.h"

// The most that one run may decode, leaving room for the blocks at its ends and for the mixer to read ahead.
enum { BLOCK_WORDS = SND_ADPCM_BLOCK / 4, MOST_DECODED = 4 * SND_DECODED_WORDS - 4 * SND_ADPCM_BLOCK };

// Returns false if the voice would reach its end on the way.
SND_INLINE bool play_run(SndMixer *mixer, SndVoice *voice, unsigned until) {
    if (mixer->mix.end == mixer->mix.runs + SND_MAX_RUNS && voice->gains)
        snd_mixer_make_room(mixer);
    if (snd_mix_play(&mixer->mix, voice, 1, until))
        return false;
    voice->cursor = until;
    return true;
}

static bool decode_run(SndMixer *mixer, SndVoice *voice, unsigned until) {
    const SndSample *sample = mixer->extra->compressed[voice->number];
    uint32_t first = voice->at - sample->data, skipped = first % SND_ADPCM_BLOCK;
    uint32_t most_steps = ((until - voice->cursor) * (voice->step + 1) >> SND_STEP_BITS) + 2;
    if (mixer->decoded_words + snd_adpcm_blocks(skipped + most_steps) * BLOCK_WORDS >= SND_DECODED_WORDS)
        snd_mixer_make_room(mixer);
    if (!play_run(mixer, voice, until))
        return false;
    // The run that ends a sample may step past it, to where nothing is stored or heard.
    uint32_t end = voice->at - sample->data + 1, last = end < sample->end ? end : sample->end;
    size_t blocks = snd_adpcm_blocks(last - first + skipped);
    uint32_t *decoded = mixer->extra->decoded + mixer->decoded_words;
    snd_adpcm_decode((const SndAdpcmBlock *)sample->data + first / SND_ADPCM_BLOCK, blocks, decoded);
    mixer->decoded_words += blocks * BLOCK_WORDS;
    mixer->mix.end[-1].source = (const uint8_t *)decoded + skipped;
    return true;
}

// Far above the output rate, a frame's samples do not all fit in the buffer at once.
__attribute__((noinline)) static bool decode_runs(SndMixer *mixer, SndVoice *voice, unsigned until) {
    unsigned longest = voice->period < SND_ONE_SAMPLE ? MOST_DECODED * voice->period >> SND_TIME_BITS : until;
    while (until - voice->cursor > longest)
        if (!decode_run(mixer, voice, voice->cursor + longest))
            return false;
    return decode_run(mixer, voice, until);
}

SND_INLINE bool play(SndMixer *mixer, SndVoice *voice, unsigned until) {
    if (snd_voice_is_compressed(mixer, voice) && voice->gains)
        return decode_runs(mixer, voice, until);
    return play_run(mixer, voice, until);
}

static void wrap(SndVoice *voice) {
    voice->at = voice->loop ? voice->loop + (voice->at - voice->end) : NULL;
    voice->end = voice->loop_end;
    if (voice->loop && !voice->loop_end) {
        voice->end = voice->loop + ((const SndSample *)(voice->loop - sizeof(SndSample)))->end;
        voice->loop = NULL;
    }
}

SND_INLINE void play_to_end(SndMixer *mixer, SndVoice *voice) {
    const uint8_t *end = voice->end;
    uint32_t time_left = (end - voice->at) * voice->period - voice->phase;
    voice->end = NULL;
    play(mixer, voice, voice->cursor + (time_left + SND_ONE_SAMPLE - 1) / SND_ONE_SAMPLE);
    voice->end = end;
    while (voice->at && voice->at >= voice->end)
        wrap(voice);
    if (voice->at || !voice->gains)
        return;
    mixer->gains -= voice->gains;
    int last = snd_voice_sample(mixer, voice, end - 1);
    if (last) {
        snd_ramps_add(snd_ramps_jump_at(&mixer->extra->ramps, voice->cursor)->fall, last, voice->gains);
        mixer->jump = NULL;
    }
}

// This is quicker than trying, but misses an end that is only just reached.
static inline bool surely_ends(const SndMixer *mixer, const SndVoice *voice) {
    return (mixer->now - voice->cursor) * voice->step >> SND_STEP_BITS >= (uint32_t)(voice->end - voice->at);
}

void snd_voice_catch_up(SndMixer *mixer, SndVoice *voice) {
    while (voice->at && !voice->paused && voice->cursor != mixer->now)
        if (surely_ends(mixer, voice) || !play(mixer, voice, mixer->now))
            play_to_end(mixer, voice);
    voice->cursor = mixer->now;
}
