// The engine's clock, and the frame that runs songs and alarms at their exact samples.
#include "engine/hw/hw.h"
#include "engine/parts.h"

enum { DEFAULT_SEED = 1 };

_Static_assert((int)SND_VOICES == (int)SND_MIXER_VOICES, "the mixer has the public number of voices");

// In Hz, with 16 bits of fraction.
static uint32_t exact_hertz(SndRate rate) {
    return ((uint64_t)rate << 40) / HW_FRAME_CYCLES;
}

unsigned snd_hertz(SndRate rate) {
    return (exact_hertz(rate) + 0x8000) >> 16;
}

SndRate snd_nearest_rate(unsigned hertz) {
    static const SndRate rates[] = {SND_RATE_10512, SND_RATE_11468, SND_RATE_13379, SND_RATE_18157,
                                    SND_RATE_20068, SND_RATE_21024, SND_RATE_26758, SND_RATE_31536};
    unsigned i = 0;
    while (rates[i] != SND_RATE_31536 && hertz > (snd_hertz(rates[i]) + snd_hertz(rates[i + 1])) / 2)
        i++;
    return rates[i];
}

SndRate snd_rate(const Snd *snd) {
    return (SndRate)snd->mixer->mix.length;
}

void snd_reset(Snd *snd, SndMixer *mixer, SndRate rate) {
    rate = snd_nearest_rate(snd_hertz(snd_limit(rate, SND_MAX_FRAME)));
    __builtin_memset(snd, 0, sizeof *snd);
    snd_voices_reset(mixer, &snd->mixer_extra, rate);
    snd->mixer = mixer;
    snd->hertz = exact_hertz(rate);
    snd->master_volume = snd->limit = snd->output_volume = SND_FULL_VOLUME;
    snd->random = DEFAULT_SEED;
}

void snd_seed(Snd *snd, uint32_t seed) {
    snd->random = seed;
}

unsigned snd_random(Snd *snd, unsigned count) {
    snd->random = snd->random * 1664525 + 1013904223;
    return (snd->random >> 16) * count >> 16;
}

void snd_set_master_volume(Snd *snd, unsigned volume) {
    snd->master_volume = snd_limit(volume, SND_FULL_VOLUME);
    snd->output_volume = snd->master_volume * snd->limit / SND_FULL_VOLUME;
    for (unsigned i = 0; i < SND_PLAYERS; i++)
        snd_player_refresh(snd, &snd->players[i]);
    for (uint32_t sounds = snd->used; sounds;)
        snd_sound_apply_level(snd, snd_sound_take(snd, &sounds));
}

void snd_set_ramps(Snd *snd, bool on) {
    snd->mixer_extra.ramps.off = !on;
}

void snd_set_alarm(Snd *snd, uint32_t time, SndAlarm *alarm, void *context) {
    snd->alarm = alarm;
    snd->alarm_context = context;
    snd->alarm_time = time;
}

// Does one thing that is due now and returns 0, or else returns the samples until the next, up to `most`.
static uint32_t run_one(Snd *snd, uint32_t most) {
    uint32_t now = snd_now(snd);
    if (snd->alarm) {
        SndAlarm *alarm = snd->alarm;
        bool due = snd_has_come(snd->alarm_time, now);
        if (due && !snd->alarm_rang) {
            snd->alarm = NULL;
            snd->alarm_rang = true;
            alarm(snd->alarm_context);
            return 0;
        }
        most = snd_limit(due ? 1 : snd->alarm_time - now, most);
    }
    SndPlayer *player = snd->players;
    for (unsigned running = snd->running_players; running; running >>= 1, player++) {
        if (!(running & 1))
            continue;
        if (player->next_tick == now) {
            snd_player_step(snd, player);
            return 0;
        }
        most = snd_limit(player->next_tick - now, most);
    }
    return most;
}

void snd_produce_frame(Snd *snd) {
    SndMixer *mixer = snd->mixer;
    while (mixer->now < mixer->mix.length) {
        uint32_t gap = run_one(snd, mixer->mix.length - mixer->now);
        if (gap) {
            snd_mixer_pass_time(mixer, gap);
            snd->alarm_rang = false;
        }
    }
    if (snd->unheard_channels)
        for (unsigned i = 0; i < SND_PLAYERS; i++)
            snd_player_end_frame(snd, &snd->players[i]);
    // The narrow path's second rounding is lost in the noise of a loud MOD's low rates, but not in that of
    // other sounds.
    uint32_t stopped = snd_mixer_end_frame(mixer, snd->turn, snd->used || snd->exact_players ? 1 : 2);
    snd->frame_time += mixer->mix.length;
    snd->frame++;
    if (snd->used) {
        snd_sounds_reap(snd, stopped);
        snd_serve_queue(snd);
        snd_states_step(snd);
    }
    if (mixer->clipped | snd->limit_frames)
        snd_limiter_step(snd);
}

const int8_t *snd_last_frame(const Snd *snd, unsigned side) {
    return snd->mixer->frames[side != 0][snd->turn ^ !snd->mixed];
}

void snd_render(Snd *snd, int8_t *left, int8_t *right) {
    snd_produce_frame(snd);
    snd->turn ^= 1;
    __builtin_memcpy(left, snd_last_frame(snd, 0), snd_rate(snd));
    __builtin_memcpy(right, snd_last_frame(snd, 1), snd_rate(snd));
}

SndMeter snd_meter(const Snd *snd, unsigned voice) {
    if (voice >= SND_VOICES)
        return (SndMeter){SND_USE_FREE, 0};
    const SndSound *sound = snd->voice_sounds[voice];
    SndUse use = snd->voice_channels[voice] ? SND_USE_SONG : SND_USE_FREE;
    if (sound)
        use = sound->state ? SND_USE_STATE : SND_USE_EFFECT;
    return (SndMeter){use, snd_voice_loudness(snd->mixer, &snd->mixer->voices[voice])};
}
