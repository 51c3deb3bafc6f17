// The song effect EFx, which turns a loop's samples upside down one after another, for good. It needs the
// sample in RAM, so the first step copies it to the memory that the game gave the player.
#include "engine/parts.h"

enum { STEP_AT = 128, INVERT = 0xFF };

void snd_song_set_memory(Snd *snd, unsigned number, void *memory, size_t size) {
    if (number >= SND_PLAYERS)
        return;
    snd_song_stop(snd, number);
    size_t skipped = -(uintptr_t)memory % sizeof(uint32_t);
    bool usable = memory && size > skipped;
    snd->players[number].memory = usable ? (uint8_t *)memory + skipped : NULL;
    snd->players[number].memory_size = usable ? size - skipped : 0;
}

static void move_pointer(const uint8_t **pointer, const SndSample *from, const SndSample *to) {
    uintptr_t position = (uintptr_t)*pointer - (uintptr_t)from->data;
    if (position <= from->end)
        *pointer = to->data + position;
}

static void move_channel(SndChannel *channel, const SndSample *from, const SndSample *to) {
    SndVoice *voice = channel->voice;
    channel->sample = channel->sample == from ? to : channel->sample;
    channel->heard = channel->heard == from ? to : channel->heard;
    move_pointer(&voice->at, from, to);
    move_pointer(&voice->end, from, to);
    move_pointer(&voice->loop, from, to);
    move_pointer(&voice->loop_end, from, to);
}

// Null if there is no room.
static SndSample *copy_sample(SndPlayer *player, unsigned instrument, const SndSample *sample) {
    if (snd_sample_stored_size(sample) > player->memory_size - player->memory_used)
        return NULL;
    SndSample *copy = (SndSample *)(player->memory + player->memory_used);
    __builtin_memcpy(copy, sample, snd_sample_stored_size(sample));
    player->memory_used += snd_sample_stored_size(sample);
    player->copied |= 1u << instrument;
    player->copies[instrument] = copy;
    for (SndChannel *channel = player->channels; channel != player->channels_end; channel++)
        if (channel->instrument == instrument)
            move_channel(channel, sample, copy);
    return copy;
}

// A loop that ends before the first pass does is also that pass's start.
static void invert(SndSample *sample, uint32_t position) {
    uint32_t first = sample->end - sample->rewind;
    if (first == sample->length)
        sample->data[position] ^= INVERT;
    for (position += first; position < sample->end; position += sample->loop_length)
        sample->data[position] ^= INVERT;
}

static void step(SndPlayer *player, SndChannel *channel) {
    static const uint8_t speeds[] = {0, 5, 6, 7, 8, 10, 11, 13, 16, 19, 22, 26, 32, 43, 64, 128};
    channel->invert_count += speeds[channel->invert_speed];
    if (channel->invert_count < STEP_AT)
        return;
    channel->invert_count = 0;
    if (!channel->sample || !channel->sample->loop_length)
        return;
    SndSample *copy = snd_player_copy(player, channel->instrument);
    copy = copy ? copy : copy_sample(player, channel->instrument, channel->sample);
    if (!copy)
        return;
    if (++channel->invert_position >= copy->loop_length)
        channel->invert_position = 0;
    invert(copy, channel->invert_position);
}

void snd_player_invert_loops(SndPlayer *player) {
    for (SndChannel *channel = player->channels; channel != player->channels_end; channel++)
        step(player, channel);
}
