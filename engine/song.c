// Song players: their clocks and controls, and a MOD's way through its orders and rows.
#include "engine/parts.h"
#include "engine/period.h"
#include "engine/ratio.h"

enum {
    NO_JUMP = -1,
    LOWEST_PITCH = SND_NORMAL_PITCH / 32,
    SCALE_BITS = 12,
    LEVEL_BITS = 12,
    STALE_PERIOD = UINT16_MAX
};
enum { SLOWEST_TEMPO = SND_NORMAL_TEMPO / 4, FASTEST_TEMPO = SND_NORMAL_TEMPO * 4, MAX_MOD_VOLUME = 64 };

static SndPlayer *playing(Snd *snd, unsigned player) {
    return player < SND_PLAYERS && snd->players[player].song ? &snd->players[player] : NULL;
}

// Output.

SND_INLINE void set_level(Snd *snd, SndChannel *channel, unsigned level, unsigned pan) {
    channel->level = level / 2;
    snd_voice_set_level(snd->mixer, channel->voice, level, pan);
}

// With the volume of each channel and the song's pan, which most games leave alone.
__attribute__((noinline)) static void apply_balance(Snd *snd, const SndPlayer *player, SndChannel *channel,
                                                    unsigned level) {
    unsigned pan = channel->pan;
    if (player->has_cuts && channel->part < SND_SONG_CHANNELS)
        level -= level * player->cuts[channel->part] >> 8;
    if (player->pan != SND_CENTRE) {
        unsigned rightness = pan == SND_RIGHT ? 256 : pan;
        unsigned left = (256 - rightness) * snd_limit(2 * (SND_RIGHT - player->pan), 256);
        unsigned right = rightness * snd_limit(2 * player->pan, 256);
        level = level * ((left + right) >> 8) >> 8;
        pan = right ? snd_limit(right * 256 / (left + right), SND_RIGHT) : SND_LEFT;
    }
    set_level(snd, channel, level, pan);
}

void snd_channel_apply_volume(Snd *snd, const SndPlayer *player, SndChannel *channel) {
    unsigned volume = channel->applied_volume = channel->output_volume;
    unsigned level = volume * channel->gain * player->level >> LEVEL_BITS;
    if (SND_RARELY(player->has_cuts || player->pan != SND_CENTRE))
        apply_balance(snd, player, channel, level);
    else
        set_level(snd, channel, level, channel->pan);
}

// An Amiga holds the sample still at period 0.
static void apply_period(Snd *snd, const SndPlayer *player, SndChannel *channel) {
    unsigned period = channel->applied_period = channel->output_period;
    uint32_t whole = player->period_scale >> SCALE_BITS, fraction = player->period_scale % (1 << SCALE_BITS);
    uint32_t scaled = SND_LONGEST_PERIOD;
    if (period && period * (whole >> 8) < SND_LONGEST_PERIOD >> 8)
        scaled = period * whole + (period * fraction >> SCALE_BITS);
    snd_voice_set_period(snd->mixer, channel->voice, scaled);
}

// A channel that is silent is brought up to date by its next note.
void snd_player_refresh(Snd *snd, SndPlayer *player) {
    if (!player->song)
        return;
    player->level = player->volume * snd->output_volume >> (16 - LEVEL_BITS);
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++) {
        channel->applied_volume = SND_STALE_VOLUME;
        if (channel->voice->at)
            snd_channel_apply_volume(snd, player, channel);
    }
}

// The way through the song.

static bool was_played(const SndPlayer *player, SndRow row) {
    return player->played_orders[row.order / 8] >> row.order % 8 & 1 &&
           player->played_rows[row.order][row.row / 32] >> row.row % 32 & 1;
}

static void mark_played(SndPlayer *player, SndRow row) {
    uint32_t *rows = player->played_rows[row.order];
    if (!(player->played_orders[row.order / 8] >> row.order % 8 & 1))
        rows[0] = rows[1] = 0;
    player->played_orders[row.order / 8] |= 1 << row.order % 8;
    rows[row.row / 32] |= 1u << row.row % 32;
}

static void forget_played(SndPlayer *player) {
    __builtin_memset(player->played_orders, 0, sizeof player->played_orders);
}

static bool in_pattern_loop(SndPlayer *player) {
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++)
        if (channel->loop_count)
            return true;
    return false;
}

static SndRow following_row(SndPlayer *player) {
    unsigned order = player->row.order, row = player->row.row + 1;
    bool jumped = player->jump_order != NO_JUMP || player->jump_row != NO_JUMP;
    if (jumped) {
        order = player->jump_order != NO_JUMP ? (unsigned)player->jump_order : order + 1;
        row = player->jump_row != NO_JUMP ? player->jump_row : 0;
    } else if (player->loop_row != NO_JUMP) {
        row = player->loop_row;
    }
    // ProTracker jumps at once and spends the row's repeats there, so the target is never played.
    if (player->delayed && (jumped || player->loop_row != NO_JUMP) && player->song->flags & SND_SONG_AMIGA)
        row++;
    if (row >= SND_ROWS) {
        row = 0;
        order++;
        jumped = true;
    }
    SndRow next = {order, row, false, false};
    if (order >= player->song->order_count)
        return (SndRow){player->song->restart, row, true, false};
    next.wrapped = jumped && was_played(player, next) && !in_pattern_loop(player);
    return next;
}

// A tick lasts 2.5 seconds over the tempo, which here is in 256ths.
static void set_tempo(const Snd *snd, SndPlayer *player) {
    player->tempo = player->next_tempo;
    unsigned fraction = player->song->flags & SND_SONG_NO_TEMPO ? player->song->tempo_fraction % 256 : 0;
    uint64_t tempo = (uint64_t)(player->tempo * 256 + fraction) * player->pace;
    player->tick_length = snd_limit(snd_ratio(snd->hertz / 4 * 5, 9 + 16, tempo), INT32_MAX);
}

static void announce_row(Snd *snd, SndPlayer *player) {
    unsigned number = player - snd->players;
    SndSongOptions options = player->options;
    player->row = player->next;
    player->row.ended = player->row.wrapped && options.once;
    player->announced = true;
    if (player->row.wrapped)
        forget_played(player);
    if (!snd_song_baked(player->song))
        mark_played(player, player->row);
    if (player->row.ended)
        snd_song_stop(snd, number);
    if (options.on_row)
        options.on_row(options.context, number, player->row);
}

static void play_tick(Snd *snd, SndPlayer *player) {
    SndCell unpacked[SND_MAX_CHANNELS];
    const SndCell *cell = NULL;
    if (!player->in_row) {
        cell = snd_song_cells(player->song, player->row.order, player->row.row, unpacked);
        player->in_row = true;
        player->delayed = false;
        player->jump_order = player->jump_row = player->loop_row = NO_JUMP;
    }
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++) {
        if (cell)
            snd_channel_begin_row(snd, player, channel, *cell++);
        else if (channel->cell.effect | channel->cell.parameter)
            snd_channel_continue_row(snd, player, channel);
        else
            continue;
        if (channel->output_period != channel->applied_period)
            apply_period(snd, player, channel);
        if (channel->output_volume != channel->applied_volume)
            snd_channel_apply_volume(snd, player, channel);
    }
    if (player->inverts)
        snd_player_invert_loops(player);
}

static void schedule_tick(Snd *snd, SndPlayer *player) {
    // ProTracker's timer takes a new tempo only when it next fires.
    if (player->tempo != player->next_tempo && !(player->song->flags & SND_SONG_PROTRACKER))
        set_tempo(snd, player);
    uint32_t length = player->tick_length + player->tick_fraction;
    player->next_tick += length >> 16;
    player->tick_fraction = length;
    if (player->tempo != player->next_tempo)
        set_tempo(snd, player);
}

static void end_tick(SndPlayer *player) {
    if (++player->tick < player->speed)
        return;
    player->tick = 0;
    if (player->repeats) {
        player->repeats--;
        return;
    }
    player->next = following_row(player);
    player->announced = player->in_row = false;
}

void snd_player_step(Snd *snd, SndPlayer *player) {
    if (!player->announced) {
        announce_row(snd, player);
        return;
    }
    bool baked = snd_song_baked(player->song);
    (baked ? snd_baked_play_tick : play_tick)(snd, player);
    if (snd->unheard_channels)
        snd_player_claim_voices(snd, player);
    schedule_tick(snd, player);
    (baked ? snd_baked_end_tick : end_tick)(player);
}

// Takes the speed and tempo from the nearest earlier Fxx of each kind.
static void recall_timing(SndPlayer *player) {
    const SndSong *song = player->song;
    player->speed = player->next_tempo = 0;
    for (unsigned position = player->next.order * SND_ROWS + player->next.row; position--;) {
        if (!snd_song_may_set_timing(song, position / SND_ROWS, position % SND_ROWS))
            continue;
        SndCell unpacked[SND_MAX_CHANNELS];
        const SndCell *first = snd_song_cells(song, position / SND_ROWS, position % SND_ROWS, unpacked);
        for (const SndCell *cell = first + song->channels; cell-- > first;) {
            if (cell->effect != SND_SET_SPEED)
                continue;
            uint16_t *setting = snd_timing_setting(player, cell->parameter);
            *setting = *setting ? *setting : cell->parameter;
        }
        if (player->speed && player->next_tempo)
            return;
    }
    player->speed = player->speed ? player->speed : song->speed;
    player->next_tempo = player->next_tempo ? player->next_tempo : song->tempo;
}

// Opens its channels, and readies it to announce a row now.
static void begin_at(Snd *snd, SndPlayer *player, unsigned order, unsigned row) {
    const SndSong *song = player->song;
    snd_player_open_channels(snd, player);
    player->next = (SndRow){snd_limit(order, song->order_count - 1), snd_limit(row, snd_song_rows(song) - 1),
                            false, false};
    player->next_tick = player->paused ? 0 : snd_now(snd);
    player->tick = player->repeats = 0;
    player->announced = player->in_row = false;
    if (snd_song_baked(song)) {
        snd_baked_seek(player, player->next);
    } else {
        forget_played(player);
        recall_timing(player);
        for (unsigned i = 0; i < song->channels; i++) {
            player->channels[i].pan = song->pan[i];
            player->channels[i].part = i;
            player->channels[i].gain = snd_song_gain(song) * (SND_FULL_VOLUME / MAX_MOD_VOLUME);
        }
    }
    player->row = player->next;
    set_tempo(snd, player);
}

static void apply_pitches(Snd *snd, SndPlayer *player) {
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++) {
        channel->applied_period = STALE_PERIOD;
        if (channel->voice->at)
            (snd_song_baked(player->song) ? snd_baked_apply_pitch : apply_period)(snd, player, channel);
    }
}

// The interface.

void snd_song_play(Snd *snd, unsigned number, const SndSong *song, const SndSongOptions *options) {
    if (number >= SND_PLAYERS || !song)
        return;
    SndPlayer *player = &snd->players[number];
    snd_song_stop(snd, number);
    __builtin_memset(player, 0, offsetof(SndPlayer, channels));
    player->song = song;
    player->channels_end = player->channels + song->channels;
    snd->running_players |= 1 << number;
    snd->exact_players |= (snd_song_baked(song) || snd_song_gain(song) > SND_SAFE_SONG_GAIN) << number;
    if (options)
        player->options = *options;
    if (!player->options.priority)
        player->options.priority = SND_SONG_PRIORITY;
    player->pan = SND_CENTRE;
    player->pace = SND_NORMAL_TEMPO;
    begin_at(snd, player, player->options.order, player->options.row);
    snd_song_set_volume(snd, number, SND_FULL_VOLUME);
    snd_song_set_pitch(snd, number, SND_NORMAL_PITCH);
}

void snd_song_stop(Snd *snd, unsigned number) {
    SndPlayer *player = playing(snd, number);
    if (!player)
        return;
    snd_player_close_channels(snd, player);
    player->song = NULL;
    snd->running_players &= ~(1 << number);
    snd->exact_players &= ~(1 << number);
}

void snd_song_set_position(Snd *snd, unsigned number, unsigned order, unsigned row) {
    SndPlayer *player = playing(snd, number);
    if (!player)
        return;
    snd_player_close_channels(snd, player);
    begin_at(snd, player, order, row);
    snd_player_refresh(snd, player);
    apply_pitches(snd, player);
}

void snd_song_set_tempo(Snd *snd, unsigned number, uint32_t tempo) {
    SndPlayer *player = playing(snd, number);
    tempo = tempo < SLOWEST_TEMPO ? SLOWEST_TEMPO : snd_limit(tempo, FASTEST_TEMPO);
    if (!player || player->pace == tempo)
        return;
    player->pace = tempo;
    set_tempo(snd, player);
}

void snd_song_set_channel_volume(Snd *snd, unsigned number, unsigned channel, unsigned volume) {
    SndPlayer *player = playing(snd, number);
    if (!player || channel >= SND_SONG_CHANNELS)
        return;
    if (!player->has_cuts)
        __builtin_memset(player->cuts, 0, sizeof player->cuts);
    player->has_cuts = true;
    player->cuts[channel] = SND_FULL_VOLUME - snd_limit(volume, SND_FULL_VOLUME);
    for (SndChannel *voice = player->channels, *end = player->channels_end; voice != end; voice++)
        if (voice->part == channel)
            snd_channel_apply_volume(snd, player, voice);
}

void snd_song_pause(Snd *snd, unsigned number, bool paused) {
    SndPlayer *player = playing(snd, number);
    if (!player || player->paused == paused)
        return;
    player->paused = paused;
    snd->running_players ^= 1 << number;
    player->next_tick += paused ? -snd_now(snd) : snd_now(snd);
    for (SndChannel *channel = player->channels, *end = player->channels_end; channel != end; channel++)
        snd_voice_pause(snd->mixer, channel->voice, paused);
}

void snd_song_set_volume(Snd *snd, unsigned number, unsigned volume) {
    SndPlayer *player = playing(snd, number);
    if (!player || player->volume == volume)
        return;
    player->volume = snd_limit(volume, SND_FULL_VOLUME);
    snd_player_refresh(snd, player);
}

void snd_song_set_pan(Snd *snd, unsigned number, unsigned pan) {
    SndPlayer *player = playing(snd, number);
    if (!player || player->pan == pan)
        return;
    player->pan = snd_limit(pan, SND_RIGHT);
    snd_player_refresh(snd, player);
}

void snd_song_set_pitch(Snd *snd, unsigned number, uint32_t pitch) {
    SndPlayer *player = playing(snd, number);
    pitch = pitch < LOWEST_PITCH ? LOWEST_PITCH : pitch;
    if (!player || player->pitch == pitch)
        return;
    player->pitch = pitch;
    const SndBakedSong *baked = snd_song_baked(player->song);
    if (baked) // the song's rate is in whole hertz, and must come out as the mixer's if it was packed for
               // that
        player->period_scale =
            snd_ratio(snd_hertz(snd_rate(snd)), SND_TIME_BITS + 16, (uint64_t)baked->hertz * pitch);
    else
        player->period_scale =
            snd_ratio(snd->hertz, SND_TIME_BITS + SCALE_BITS, (uint64_t)SND_AMIGA_CLOCK * pitch);
    apply_pitches(snd, player);
}

bool snd_song_playing(const Snd *snd, unsigned number) {
    return number < SND_PLAYERS && snd->players[number].song;
}

SndRow snd_song_row(const Snd *snd, unsigned number) {
    return number < SND_PLAYERS ? snd->players[number].row : (SndRow){0};
}
