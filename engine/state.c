// States: continuous sounds that keep two voices, so as to cross-fade between their variants.
#include "engine/parts.h"

// A quarter of a parabola, which keeps the power nearly level through the fade.
unsigned snd_state_share(const SndSound *sound, bool old) {
    const SndState *state = sound->state;
    unsigned to_go = sound->fade ? sound->fade * 256 / state->fade : 0;
    unsigned distance = old ? 256 - to_go : to_go;
    unsigned volume = state->variants[old ? sound->old_variant : sound->variant].volume;
    return (256 - (distance * distance >> 8)) * volume >> 8;
}

static void select_variant(SndSound *sound, unsigned variant, unsigned voice) {
    sound->voice = voice;
    sound->variant = variant;
    sound->effect.sample = snd_follow(&sound->state->variants[variant].sample);
    sound->effect.loop = !sound->effect.sample->loop_length;
}

SndHandle snd_state(Snd *snd, const SndState *state, unsigned volume, unsigned pan) {
    if (!state || snd_spare_voice(snd) == SND_NO_VOICE)
        return 0;
    SndEffect effect = snd_placed_effect(NULL, volume, pan);
    SndSound *sound = snd_admit(snd, &effect, SND_ALWAYS);
    sound->state = state;
    sound->trim = state->volume;
    sound->fade = sound->old_variant = 0;
    sound->second_voice = snd_spare_voice(snd);
    snd_sound_claim_voice(snd, sound, sound->second_voice);
    unsigned voice = snd_spare_voice(snd);
    if (voice == SND_NO_VOICE) {
        snd_sound_free(snd, sound);
        return 0;
    }
    snd_sound_claim_voice(snd, sound, voice);
    snd->states |= snd_sound_bit(sound);
    select_variant(sound, 0, voice);
    snd_sound_start(snd, sound, voice);
    return sound->handle;
}

static void change_variant(Snd *snd, SndSound *sound, unsigned variant) {
    unsigned voice = sound->second_voice;
    bool going_back = sound->fade && variant == sound->old_variant;
    sound->second_voice = sound->voice;
    sound->old_variant = sound->variant;
    sound->fade = sound->state->fade - sound->fade;
    select_variant(sound, variant, voice);
    if (!going_back)
        snd_sound_start(snd, sound, voice);
    snd_sound_apply_level(snd, sound);
}

void snd_set_variant(Snd *snd, SndHandle handle, unsigned variant) {
    SndSound *sound = snd_sound_find(snd, handle);
    if (sound && sound->state && variant < sound->state->variant_count && variant != sound->variant)
        change_variant(snd, sound, variant);
}

static void step(Snd *snd, SndSound *sound) {
    const SndState *state = sound->state;
    if (sound->paused) {
        sound->since++;
    } else if (sound->fade) {
        sound->fade--;
        snd_sound_apply_level(snd, sound);
    } else if (state->hold && state->variant_count > 1 && snd->frame - sound->since >= state->hold) {
        unsigned other = snd_random(snd, state->variant_count - 1);
        change_variant(snd, sound, other + (other >= sound->variant));
    }
}

void snd_states_step(Snd *snd) {
    for (uint32_t states = snd->states; states;)
        step(snd, snd_sound_take(snd, &states));
}
