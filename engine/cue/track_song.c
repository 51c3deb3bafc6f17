// A song on a track, on one of the engine's players. Its marks are reported from the row callback.
#include "engine/cue/track_player.h"

static void track_enter_row(void *context, unsigned player, SndRow row);

static void set_volume(Track *track) {
    snd_song_set_volume(track->host->snd, track->song.player, track->mix.volume);
}

static void set_pan_and_pitch(Track *track) {
    snd_song_set_pan(track->host->snd, track->song.player, track->mix.pan);
    snd_song_set_pitch(track->host->snd, track->song.player, track->mix.pitch);
}

static const SndSong *song_of(const Track *track) {
    return snd_follow(&track->request.medium->data);
}

static void apply_channel_volume(Track *track, unsigned channel) {
    enum { VOLUME_PER_256_PERCENT = 656 };
    unsigned percent = CUE_FULL - track->arrangement.cuts[channel];
    snd_song_set_channel_volume(track->host->snd, track->song.player, channel,
                                percent * VOLUME_PER_256_PERCENT >> 8);
}

void track_set_tempo(Track *track, uint32_t tempo) {
    track->arrangement.tempo = tempo;
    if (track->player == &track_song_player)
        snd_song_set_tempo(track->host->snd, track->song.player, tempo);
}

void track_set_channel_volume(Track *track, unsigned channel, int32_t percent) {
    TrackArrangement *arrangement = &track->arrangement;
    if (channel >= SND_SONG_CHANNELS)
        return;
    while (arrangement->channels <= channel)
        arrangement->cuts[arrangement->channels++] = 0;
    arrangement->cuts[channel] = CUE_FULL - clamp_between(percent, 0, CUE_FULL);
    if (track->player == &track_song_player)
        apply_channel_volume(track, channel);
}

void track_set_position(Track *track, unsigned order, unsigned row) {
    if (track->player == &track_song_player)
        snd_song_set_position(track->host->snd, track->song.player, order, row);
}

// Played to its end, a song loops as it was written to; a part of one is started again.
static void play(Track *track, uint32_t first) {
    const TrackRequest *request = &track->request;
    bool baked = snd_song_baked(song_of(track));
    SndSongOptions options = {.order = baked ? first / SND_BAKED_ROWS : first / SND_ROWS,
                              .row = first & (snd_song_rows(song_of(track)) - 1),
                              .once =
                                  !request->loop || request->from || request->to < request->medium->length,
                              .on_row = track_enter_row,
                              .context = track,
                              .priority = request->priority ? request->priority : 1};
    track->song.begun = false;
    track->song.expected = UINT32_MAX;
    snd_song_play(track->host->snd, track->song.player, song_of(track), &options);
    set_volume(track);
    set_pan_and_pitch(track);
    snd_song_set_tempo(track->host->snd, track->song.player, track->arrangement.tempo);
    for (unsigned channel = 0; channel < track->arrangement.channels; channel++)
        apply_channel_volume(track, channel);
}

// Whether anything was reported.
static bool follow_row(Track *track, SndRow row) {
    TrackSong *song = &track->song;
    uint32_t position = row.order * snd_song_rows(song_of(track)) + row.row;
    if (row.ended || (song->begun && position == track->request.to)) {
        if (!track->request.loop || !song->begun)
            track_finish(track);
        else if (track_report(track, &track_seam))
            play(track, track->request.from);
        return true;
    }
    if (position != song->expected)
        track_seek_marks(track, position);
    song->begun = true;
    song->expected = position + 1;
    const CueMark *first = track->mark;
    if (!row.wrapped || track_report(track, &track_seam))
        track_report_marks(track, position + 1);
    return row.wrapped || track->mark != first;
}

static void track_enter_row(void *context, unsigned player, SndRow row) {
    (void)player;
    Track *track = context;
    if (follow_row(track, row))
        track->host->changed(track);
}

static bool gives_way_before(const Track *track, const Track *other) {
    return track->rank != other->rank ? track->rank < other->rank : track->mix.volume < other->mix.volume;
}

// An idle player, or else that of the least track, unless it outranks this one. The game's own songs are
// left alone.
static bool take_player(Track *track) {
    TrackHost *host = track->host;
    Track *least = NULL;
    for (unsigned player = 0; player < SND_PLAYERS; player++) {
        Track *holder = host->players[player];
        track->song.player = player;
        if (!holder && !snd_song_playing(host->snd, player))
            return true;
        if (holder && (!least || gives_way_before(holder, least)))
            least = holder;
    }
    track->lost = !least || least->rank > track->rank;
    if (track->lost)
        return false;
    least->lost = least->rank != 0;
    track->song.player = least->song.player;
    track_finish(least);
    host->changed(least);
    return true;
}

static bool start(Track *track) {
    const TrackRequest *request = &track->request;
    if (request->from == request->to || request->from >= request->medium->length || !take_player(track))
        return false;
    track->host->players[track->song.player] = track;
    play(track, request->entry);
    return true;
}

static void stop(Track *track) {
    snd_song_stop(track->host->snd, track->song.player);
    track->host->players[track->song.player] = NULL;
}

// The game may have stopped the player.
static void advance(Track *track) {
    if (!snd_song_playing(track->host->snd, track->song.player))
        track_finish(track);
}

static void pause(Track *track) {
    snd_song_pause(track->host->snd, track->song.player, track->paused);
}

static uint32_t present_position(const Track *track) {
    return track->song.begun ? track->song.expected - 1 : track->request.entry;
}

const TrackPlayer track_song_player = {start,           stop, advance, pause, set_volume, set_pan_and_pitch,
                                       present_position};
