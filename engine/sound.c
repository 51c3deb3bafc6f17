// Sounds that a game holds by a handle: their records, their voices and their controls.
#include "engine/parts.h"
#include "engine/ratio.h"

enum { LOWEST_PITCH = 16, HIGHEST_PITCH = 256 * SND_NORMAL_PITCH };

SndEffect snd_effect(const SndSample *sample) {
    return (SndEffect){.sample = sample,
                       .pitch = SND_NORMAL_PITCH,
                       .volume = SND_FULL_VOLUME,
                       .pan = SND_CENTRE,
                       .voice = SND_ANY_VOICE};
}

SndEffect snd_placed_effect(const SndSample *sample, unsigned volume, unsigned pan) {
    SndEffect effect = snd_effect(sample);
    effect.volume = snd_limit(volume, SND_FULL_VOLUME);
    effect.pan = snd_limit(pan, SND_RIGHT);
    return effect;
}

SndSound *snd_sound_take(Snd *snd, uint32_t *set) {
    unsigned index = __builtin_ctz(*set);
    *set &= *set - 1;
    return &snd->sounds[index];
}

uint32_t snd_sound_bit(const SndSound *sound) {
    return 1u << sound->handle % SND_SOUNDS;
}

// A handle is a ticket number above the record's index.
SndSound *snd_sound_create(Snd *snd, const SndEffect *effect) {
    uint32_t unused = ~snd->used;
    SndSound *sound = snd_sound_take(snd, &unused);
    if (++snd->tickets * SND_SOUNDS == 0)
        snd->tickets++;
    sound->handle = snd->tickets * SND_SOUNDS + (sound - snd->sounds);
    sound->effect = *effect;
    sound->effect.volume = snd_limit(effect->volume, SND_FULL_VOLUME);
    sound->loop_start = effect->from;
    sound->event = NULL;
    sound->state = NULL;
    sound->since = snd->frame;
    sound->ticket = snd->tickets;
    sound->expiry = 0;
    sound->trim = SND_FULL_VOLUME;
    sound->voice = sound->second_voice = SND_NO_VOICE;
    sound->paused = false;
    snd->used |= snd_sound_bit(sound);
    return sound;
}

static SndVoice *voice_of(const Snd *snd, const SndSound *sound) {
    return sound && sound->voice != SND_NO_VOICE ? &snd->mixer->voices[sound->voice] : NULL;
}

static void release_voice(Snd *snd, unsigned number) {
    if (number == SND_NO_VOICE)
        return;
    snd->voice_sounds[number] = NULL;
    snd_voice_stop(snd->mixer, &snd->mixer->voices[number]);
    snd_return_voice(snd, number);
}

void snd_sound_free(Snd *snd, SndSound *sound) {
    uint32_t others = ~snd_sound_bit(sound);
    release_voice(snd, sound->voice);
    release_voice(snd, sound->second_voice);
    snd->used &= others;
    snd->waiting &= others;
    snd->states &= others;
    sound->handle = 0;
}

static bool free_if_ended(Snd *snd, SndSound *sound) {
    SndVoice *voice = voice_of(snd, sound);
    if (!voice || sound->state)
        return false;
    if (snd_voice_sounds(snd->mixer, voice))
        return false;
    snd_sound_free(snd, sound);
    return true;
}

void snd_sounds_reap(Snd *snd, uint32_t voices) {
    for (unsigned number = 0; voices; voices >>= 1, number++)
        if (voices & 1)
            free_if_ended(snd, snd->voice_sounds[number]);
}

SndSound *snd_sound_find(Snd *snd, SndHandle handle) {
    SndSound *sound = &snd->sounds[handle % SND_SOUNDS];
    return handle && sound->handle == handle && !free_if_ended(snd, sound) ? sound : NULL;
}

// What plays on the second voice; null if it has none.
static const SndSample *second_sample(const SndSound *sound) {
    if (sound->second_voice == SND_NO_VOICE)
        return NULL;
    return sound->state ? snd_follow(&sound->state->variants[sound->old_variant].sample)
                        : snd_sample_right(sound->effect.sample);
}

void snd_sound_apply_level(Snd *snd, const SndSound *sound) {
    SndVoice *voice = voice_of(snd, sound);
    if (!voice)
        return;
    unsigned level = sound->effect.volume * sound->trim * snd->output_volume >> 8, pan = sound->effect.pan;
    const SndSample *second = second_sample(sound);
    if (sound->state) {
        snd_voice_set_level(snd->mixer, &snd->mixer->voices[sound->second_voice],
                            level * snd_state_share(sound, true) >> 8 >> second->boost, pan);
        level = level * snd_state_share(sound, false) >> 8;
    } else if (second) { // each side is as loud as it would be of a mono sample
        unsigned right = level * (pan == SND_RIGHT ? 256 : pan) >> 8;
        snd_voice_set_level(snd->mixer, &snd->mixer->voices[sound->second_voice], right >> second->boost,
                            SND_RIGHT);
        level -= right;
        pan = SND_LEFT;
    }
    snd_voice_set_level(snd->mixer, voice, level >> sound->effect.sample->boost, pan);
}

static void tune(Snd *snd, unsigned number, const SndSample *sample, uint32_t pitch) {
    pitch = pitch < LOWEST_PITCH ? LOWEST_PITCH : snd_limit(pitch, HIGHEST_PITCH);
    uint32_t period = snd_ratio(snd->hertz, SND_TIME_BITS, (uint64_t)sample->rate * pitch);
    snd_voice_set_period(snd->mixer, &snd->mixer->voices[number], period);
}

void snd_sound_claim_voice(Snd *snd, SndSound *sound, unsigned number) {
    if (snd->voice_sounds[number])
        snd_sound_free(snd, snd->voice_sounds[number]);
    snd_borrow_voice(snd, number);
    snd->voice_sounds[number] = sound;
}

// Where the effect stops or loops, if it does not follow its sample; else 0.
static uint32_t own_end(const SndEffect *effect) {
    if (effect->to)
        return snd_limit(effect->to, effect->sample->length);
    return effect->loop ? effect->sample->length : 0;
}

bool snd_effect_is_empty(const SndEffect *effect) {
    return !effect->sample || effect->from >= (effect->to ? own_end(effect) : effect->sample->length);
}

static void start_voice(Snd *snd, const SndSound *sound, unsigned number, const SndSample *sample) {
    const SndEffect *effect = &sound->effect;
    SndVoice *voice = &snd->mixer->voices[number];
    tune(snd, number, sample, effect->pitch);
    snd_voice_start(snd->mixer, voice, sample, effect->from);
    if (sound->paused)
        snd_voice_pause(snd->mixer, voice, true);
    if (own_end(effect)) {
        voice->end = voice->loop_end = sample->data + own_end(effect);
        voice->loop = effect->loop ? sample->data + sound->loop_start : NULL;
    }
}

void snd_sound_start(Snd *snd, SndSound *sound, unsigned number) {
    sound->voice = number;
    sound->since = snd->frame;
    sound->ticket = ++snd->tickets;
    snd_voice_stop(snd->mixer, &snd->mixer->voices[number]);
    if (snd_effect_is_empty(&sound->effect))
        return;
    snd_sound_apply_level(snd, sound);
    start_voice(snd, sound, number, sound->effect.sample);
    if (!sound->state && sound->second_voice != SND_NO_VOICE)
        start_voice(snd, sound, sound->second_voice, second_sample(sound));
}

void snd_stop(Snd *snd, SndHandle handle) {
    SndSound *sound = snd_sound_find(snd, handle);
    if (sound)
        snd_sound_free(snd, sound);
}

void snd_pause(Snd *snd, SndHandle handle, bool paused) {
    SndSound *sound = snd_sound_find(snd, handle);
    if (!sound)
        return;
    sound->paused = paused;
    if (sound->voice != SND_NO_VOICE)
        snd_voice_pause(snd->mixer, voice_of(snd, sound), paused);
    if (sound->second_voice != SND_NO_VOICE)
        snd_voice_pause(snd->mixer, &snd->mixer->voices[sound->second_voice], paused);
}

void snd_set_pitch(Snd *snd, SndHandle handle, uint32_t pitch) {
    SndSound *sound = snd_sound_find(snd, handle);
    if (!sound || sound->effect.pitch == pitch)
        return;
    sound->effect.pitch = pitch;
    if (sound->voice != SND_NO_VOICE)
        tune(snd, sound->voice, sound->effect.sample, pitch);
    if (sound->second_voice != SND_NO_VOICE)
        tune(snd, sound->second_voice, second_sample(sound), pitch);
}

void snd_set_volume(Snd *snd, SndHandle handle, unsigned volume) {
    SndSound *sound = snd_sound_find(snd, handle);
    if (!sound)
        return;
    sound->effect.volume = snd_limit(volume, SND_FULL_VOLUME);
    snd_sound_apply_level(snd, sound);
}

void snd_set_loop_start(Snd *snd, SndHandle handle, uint32_t position) {
    SndSound *sound = snd_sound_find(snd, handle);
    if (!sound || sound->state || !sound->effect.loop || position >= own_end(&sound->effect))
        return;
    sound->loop_start = position;
    if (sound->voice != SND_NO_VOICE)
        voice_of(snd, sound)->loop = sound->effect.sample->data + position;
    if (second_sample(sound))
        snd->mixer->voices[sound->second_voice].loop = second_sample(sound)->data + position;
}

void snd_set_pan(Snd *snd, SndHandle handle, unsigned pan) {
    SndSound *sound = snd_sound_find(snd, handle);
    if (!sound)
        return;
    sound->effect.pan = snd_limit(pan, SND_RIGHT);
    snd_sound_apply_level(snd, sound);
}

bool snd_playing(Snd *snd, SndHandle handle) {
    return snd_sound_find(snd, handle);
}

bool snd_waiting(Snd *snd, SndHandle handle) {
    const SndSound *sound = snd_sound_find(snd, handle);
    return sound && sound->voice == SND_NO_VOICE;
}

// Where a sound is in its sample, with the copies of its loop folded back.
typedef struct Place {
    SndVoice voice;
    uint32_t position;
    uint32_t end;
    uint32_t loop_length;
} Place;

static bool locate(Snd *snd, SndHandle handle, Place *place) {
    const SndSound *sound = snd_sound_find(snd, handle);
    if (!voice_of(snd, sound))
        return false;
    snd_voice_foresee(snd->mixer, voice_of(snd, sound), &place->voice);
    if (!place->voice.at)
        return false;
    const SndEffect *effect = &sound->effect;
    place->position = place->voice.at - effect->sample->data;
    place->end = own_end(effect);
    place->loop_length = effect->loop ? place->end - sound->loop_start : 0;
    if (!place->end) {
        place->end = effect->sample->length;
        place->loop_length = effect->sample->loop_length;
    }
    if (place->position >= place->end && place->loop_length)
        place->position =
            place->end - place->loop_length + (place->position - place->end) % place->loop_length;
    return true;
}

uint32_t snd_position(Snd *snd, SndHandle handle) {
    Place place;
    return locate(snd, handle, &place) ? place.position : 0;
}

uint32_t snd_time_until(Snd *snd, SndHandle handle, uint32_t position) {
    Place place;
    if (!locate(snd, handle, &place) || place.voice.paused || position > place.end)
        return SND_NEVER;
    if (position <= place.position) {
        if (position < place.end - place.loop_length)
            return SND_NEVER;
        position += place.loop_length;
    }
    uint64_t time = (uint64_t)(position - place.position) * place.voice.period - place.voice.phase;
    time = (time + (1 << SND_TIME_BITS) - 1) >> SND_TIME_BITS;
    return time < SND_NEVER ? time : SND_NEVER;
}
