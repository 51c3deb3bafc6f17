// Gives voices to effects and events: a free one, else a borrowed or stolen one, else a place in the queue.
#include "engine/parts.h"

unsigned snd_unused_voice(const Snd *snd) {
    for (unsigned number = SND_VOICES; number--;)
        if (!snd->voice_sounds[number] && !snd->voice_channels[number])
            return number;
    return SND_NO_VOICE;
}

static bool is_within_reserve(const Snd *snd) {
    unsigned taken = 0;
    for (unsigned number = 0; number < SND_VOICES; number++)
        taken += snd->voice_sounds[number] != NULL;
    return taken < SND_EFFECT_RESERVE;
}

unsigned snd_spare_voice(Snd *snd) {
    unsigned number = snd_unused_voice(snd);
    if (number == SND_NO_VOICE && snd->mixer->now) {
        snd_sounds_reap(snd, (1u << SND_VOICES) - 1);
        number = snd_unused_voice(snd);
    }
    return number == SND_NO_VOICE && is_within_reserve(snd) ? snd_quietest_song_voice(snd, SND_ALWAYS)
                                                            : number;
}

static bool is_older(const SndSound *a, const SndSound *b) {
    return (int32_t)(a->ticket - b->ticket) < 0;
}

static unsigned voice_to_steal(const Snd *snd, unsigned priority) {
    const SndSound *oldest = NULL;
    for (unsigned number = 0; number < SND_VOICES; number++) {
        const SndSound *sound = snd->voice_sounds[number];
        if (sound && !sound->state && sound->effect.priority < priority &&
            snd->frame - sound->since >= sound->effect.minimum_play && (!oldest || is_older(sound, oldest)))
            oldest = sound;
    }
    return oldest ? oldest->voice : SND_NO_VOICE;
}

static unsigned any_voice(Snd *snd, unsigned priority) {
    unsigned number = snd_spare_voice(snd);
    if (number == SND_NO_VOICE)
        number = voice_to_steal(snd, priority);
    return number != SND_NO_VOICE ? number : snd_quietest_song_voice(snd, priority);
}

static unsigned choose_voice(Snd *snd, const SndEffect *effect) {
    if (effect->voice != SND_ANY_VOICE) {
        const SndSound *holder = snd->voice_sounds[effect->voice];
        return holder && holder->state ? SND_NO_VOICE : (unsigned)effect->voice;
    }
    return any_voice(snd, effect->priority);
}

// The event's own entry, or else the one that is needed least.
static SndBurst *burst_of(Snd *snd, const SndEvent *event) {
    SndBurst *soonest = snd->bursts;
    for (SndBurst *burst = snd->bursts; burst < snd->bursts + SND_BURSTS; burst++) {
        if (burst->event == event)
            return burst;
        if (!snd_has_come(soonest->next_start, burst->next_start))
            soonest = burst;
    }
    return soonest;
}

typedef enum Attempt { STARTED, TOO_SOON, NO_VOICE } Attempt;

static Attempt try_to_start(Snd *snd, SndSound *sound) {
    const SndEvent *event = sound->event;
    SndBurst *burst = event && event->spacing ? burst_of(snd, event) : NULL;
    if (burst && burst->event == event && !snd_has_come(burst->next_start, snd->frame))
        return TOO_SOON;
    unsigned number = choose_voice(snd, &sound->effect);
    if (number == SND_NO_VOICE)
        return NO_VOICE;
    if (burst)
        *burst = (SndBurst){event, snd->frame + event->spacing};
    snd->waiting &= ~snd_sound_bit(sound);
    snd_sound_claim_voice(snd, sound, number);
    if (sound->effect.sample->stereo)
        sound->second_voice = any_voice(snd, sound->effect.priority);
    if (sound->second_voice != SND_NO_VOICE)
        snd_sound_claim_voice(snd, sound, sound->second_voice);
    snd_sound_start(snd, sound, number);
    return STARTED;
}

static bool goes_before(const SndSound *a, const SndSound *b) {
    return a->effect.priority != b->effect.priority ? a->effect.priority > b->effect.priority
                                                    : is_older(a, b);
}

// The head of the queue, or its tail, among a set that is not empty.
static SndSound *queue_end(Snd *snd, uint32_t set, bool head) {
    SndSound *best = snd_sound_take(snd, &set);
    while (set) {
        SndSound *sound = snd_sound_take(snd, &set);
        if (goes_before(sound, best) == head)
            best = sound;
    }
    return best;
}

void snd_serve_queue(Snd *snd) {
    // If one sound can neither find nor steal a voice, none behind it can.
    for (uint32_t untried = snd->waiting; untried;) {
        SndSound *sound = queue_end(snd, untried, true);
        untried &= ~snd_sound_bit(sound);
        if (try_to_start(snd, sound) == NO_VOICE && sound->effect.voice == SND_ANY_VOICE)
            break;
    }
    for (uint32_t waiting = snd->waiting; waiting;) {
        SndSound *sound = snd_sound_take(snd, &waiting);
        if (snd->frame - sound->since >= sound->expiry)
            snd_sound_free(snd, sound);
    }
}

SndSound *snd_admit(Snd *snd, const SndEffect *effect, unsigned priority) {
    if (!~snd->used) {
        SndSound *last = queue_end(snd, snd->waiting, false);
        if (last->effect.priority >= priority)
            return NULL;
        snd_sound_free(snd, last);
    }
    return snd_sound_create(snd, effect);
}

static SndHandle enqueue(Snd *snd, const SndEffect *effect, unsigned expiry, const SndEvent *event,
                         unsigned trim) {
    if (snd_effect_is_empty(effect) || effect->voice < SND_ANY_VOICE || effect->voice >= SND_VOICES)
        return 0;
    SndSound *sound = snd_admit(snd, effect, effect->voice == SND_ANY_VOICE ? effect->priority : SND_ALWAYS);
    if (!sound)
        return 0;
    sound->event = event;
    sound->trim = trim;
    sound->expiry = snd_limit(expiry, UINT16_MAX);
    snd->waiting |= snd_sound_bit(sound);
    SndHandle handle = sound->handle;
    snd_serve_queue(snd);
    return sound->handle == handle ? handle : 0;
}

SndHandle snd_schedule(Snd *snd, const SndEffect *effect, unsigned expiry) {
    return enqueue(snd, effect, expiry, NULL, SND_FULL_VOLUME);
}

SndHandle snd_play(Snd *snd, const SndEffect *effect) {
    return snd_schedule(snd, effect, 0);
}

SndHandle snd_event(Snd *snd, const SndEvent *event, unsigned volume, unsigned pan) {
    return event ? snd_event_with_priority(snd, event, volume, pan, event->priority) : 0;
}

SndHandle snd_event_with_priority(Snd *snd, const SndEvent *event, unsigned volume, unsigned pan,
                                  unsigned priority) {
    if (!event)
        return 0;
    const SndVariant *variant = &event->variants[snd_random(snd, event->variant_count)];
    SndEffect effect = snd_placed_effect(snd_follow(&variant->sample), volume, pan);
    effect.priority = snd_limit(priority, UINT8_MAX);
    effect.minimum_play = event->minimum_play;
    return enqueue(snd, &effect, event->expiry, event, event->volume * variant->volume >> 8);
}
