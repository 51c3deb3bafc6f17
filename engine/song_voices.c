// The voices that songs hold. A channel that has none plays on outside the mixer, unheard, and so can come
// back in mid-note. When there are too few voices, the loudest channels have them.
#include "engine/parts.h"

static bool is_heard(const SndChannel *channel) {
    return channel->voice != &channel->unheard;
}

static void silence(Snd *snd, SndChannel *channel) {
    snd_voice_move(snd->mixer, &channel->unheard, channel->voice);
    channel->voice = &channel->unheard;
    snd->unheard_channels++;
}

void snd_borrow_voice(Snd *snd, unsigned number) {
    if (snd->voice_channels[number])
        silence(snd, snd->voice_channels[number]);
}

void snd_return_voice(Snd *snd, unsigned number) {
    SndChannel *channel = snd->voice_channels[number];
    if (!channel)
        return;
    channel->voice = &snd->mixer->voices[number];
    snd_voice_move(snd->mixer, channel->voice, &channel->unheard);
    snd->unheard_channels--;
    snd_channel_apply_volume(snd, &snd->players[channel->player], channel);
}

static unsigned loudness(const SndChannel *channel) {
    return channel->voice->at && !channel->voice->paused ? channel->level : 0;
}

unsigned snd_quietest_song_voice(const Snd *snd, unsigned priority) {
    unsigned quietest = SND_NO_VOICE, least = UINT32_MAX;
    for (unsigned number = SND_VOICES; least && number--;) {
        const SndChannel *channel = snd->voice_channels[number];
        if (channel && is_heard(channel) && snd->players[channel->player].options.priority < priority &&
            loudness(channel) < least) {
            least = loudness(channel);
            quietest = number;
        }
    }
    return quietest;
}

static void assign(Snd *snd, SndChannel *channel, unsigned number) {
    channel->number = number;
    if (number != SND_NO_VOICE)
        snd->voice_channels[number] = channel;
}

// A channel whose very voice the game has asked for stays unheard, as the game meant.
static bool wants_voice(const Snd *snd, const SndChannel *channel) {
    return !is_heard(channel) && loudness(channel) &&
           (channel->number == SND_NO_VOICE ||
            snd->voice_sounds[channel->number]->effect.voice != (int8_t)channel->number);
}

static void change_places(Snd *snd, SndChannel *channel, unsigned number) {
    SndChannel *holder = snd->voice_channels[number];
    if (channel->number != SND_NO_VOICE)
        snd->voice_channels[channel->number] = NULL;
    if (holder) {
        silence(snd, holder);
        assign(snd, holder, channel->number);
    }
    assign(snd, channel, number);
    snd_return_voice(snd, number);
}

void snd_player_claim_voices(Snd *snd, SndPlayer *player) {
    unsigned number = SND_NO_VOICE;
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++) {
        if (!wants_voice(snd, channel))
            continue;
        if (number == SND_NO_VOICE)
            number = snd_unused_voice(snd);
        if (number == SND_NO_VOICE)
            number = snd_quietest_song_voice(snd, SND_ALWAYS);
        if (number == SND_NO_VOICE)
            return;
        // It must be clearly the louder, or two channels would keep changing places.
        const SndChannel *holder = snd->voice_channels[number];
        if (!holder || 2 * loudness(holder) < loudness(channel)) {
            change_places(snd, channel, number);
            number = SND_NO_VOICE;
        }
    }
}

void snd_player_end_frame(Snd *snd, SndPlayer *player) {
    if (!player->song)
        return;
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++) {
        if (!is_heard(channel)) {
            snd_voice_advance(snd->mixer, channel->voice);
            channel->voice->cursor = 0;
        }
    }
}

static void open_channel(Snd *snd, SndChannel *channel, unsigned player, unsigned number) {
    bool heard = number != SND_NO_VOICE && !snd->voice_sounds[number];
    *channel = (SndChannel){.voice = heard ? &snd->mixer->voices[number] : &channel->unheard,
                            .player = player,
                            .unheard = {.period = SND_LONGEST_PERIOD, .number = SND_MIXER_VOICES}};
    snd->unheard_channels += !heard;
    assign(snd, channel, number);
}

// Free voices come first, and then those that effects have, which are the song's once the effects end.
void snd_player_open_channels(Snd *snd, SndPlayer *player) {
    SndChannel *channel = player->channels, *end = player->channels_end;
    for (int busy = false; busy <= true; busy++) {
        for (unsigned number = 0; number < SND_VOICES && channel != end; number++) {
            const SndSound *sound = snd->voice_sounds[number];
            if (!snd->voice_channels[number] && (!sound || (busy && !sound->state)))
                open_channel(snd, channel++, player - snd->players, number);
        }
    }
    while (channel != end)
        open_channel(snd, channel++, player - snd->players, SND_NO_VOICE);
}

void snd_player_close_channels(Snd *snd, SndPlayer *player) {
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++) {
        snd_voice_stop(snd->mixer, channel->voice);
        snd->unheard_channels -= !is_heard(channel);
        if (channel->number != SND_NO_VOICE)
            snd->voice_channels[channel->number] = NULL;
    }
}
