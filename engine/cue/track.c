#include "engine/cue/track_player.h"

const CueMark track_seam = {.subject = BANK_NONE};
const CueMark track_end = {.subject = BANK_NONE};

uint32_t table_search(const BankTable *table, size_t record_size, uint32_t key) {
    const uint8_t *records = snd_follow(&table->first);
    uint32_t low = 0, high = key ? table->count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (*(const uint32_t *)(records + middle * record_size) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t medium_position_at(const CueMedium *medium, uint32_t milliseconds) {
    if (!milliseconds)
        return 0;
    if (medium->kind != CUE_SONG)
        return ((uint64_t)milliseconds * medium->density + 0x8000) >> 16;
    const CueLandmark *rows = snd_follow(&medium->rows.first);
    uint32_t index = table_search(&medium->rows, sizeof *rows, milliseconds);
    return index < medium->rows.count ? rows[index].position : medium->length;
}

const CueLandmark *medium_label(const CueMedium *medium, unsigned tag) {
    const CueLandmark *labels = snd_follow(&medium->labels.first);
    uint32_t index = table_search(&medium->labels, sizeof *labels, tag);
    return index < medium->labels.count && labels[index].key == tag ? &labels[index] : NULL;
}

void track_seek_marks(Track *track, uint32_t position) {
    const BankTable *table = &track->request.medium->marks;
    const CueMark *marks = snd_follow(&table->first);
    track->mark = marks ? marks + table_search(table, sizeof *marks, position) : NULL;
    track->marks_end = marks ? marks + table->count : NULL;
}

bool track_report(Track *track, const CueMark *mark) {
    track->host->reached(track, mark);
    return track->player != NULL;
}

bool track_report_marks(Track *track, uint32_t position) {
    while (track->mark != track->marks_end && track->mark->position < position)
        if (!track_report(track, track->mark++))
            return false;
    return true;
}

void track_finish(Track *track) {
    track_stop(track);
    track_report(track, &track_end);
}

uint32_t track_next_stop(const Track *track) {
    bool marked = track->mark != track->marks_end && track->mark->position < track->request.to;
    return marked ? track->mark->position : track->request.to;
}

void track_start(Track *track, const TrackRequest *request) {
    static const TrackPlayer *const players[CUE_MEDIUM_KINDS] = {[CUE_SAMPLE] = &track_sample_player,
                                                                 [CUE_SONG] = &track_song_player,
                                                                 [CUE_SCORE] = &track_score_player};
    const CueMedium *medium = request->medium;
    track_stop(track);
    track->request = *request;
    if (!request->to || request->to > medium->length)
        track->request.to = medium->length;
    if (request->entry >= track->request.to)
        track->request.entry = request->from;
    track->paused = track->lost = false;
    track->due = track->host->now;
    track_seek_marks(track, track->request.entry);
    track->playing = players[medium->kind]->start(track);
    track->player = track->playing ? players[medium->kind] : NULL;
}

void track_stop(Track *track) {
    if (track->player)
        track->player->stop(track);
    track->player = NULL;
    track->playing = false;
}

void track_advance(Track *track) {
    track->due = track->host->now + FAR_FUTURE;
    if (!track->paused)
        track->player->advance(track);
}

uint32_t track_position(const Track *track) {
    return track->playing ? track->player->position(track) : 0;
}

void track_pause(Track *track, bool paused) {
    if (!track->player || track->paused == paused)
        return;
    track->paused = paused;
    track->player->pause(track);
}

void track_place(Track *track, unsigned pan, uint32_t pitch) {
    bool moved = pan != track->mix.pan || pitch != track->mix.pitch;
    track->mix.pan = pan;
    track->mix.pitch = pitch;
    if (moved && track->player)
        track->player->set_pan_and_pitch(track);
}

void track_set_volume(Track *track, unsigned volume) {
    if (volume == track->mix.volume)
        return;
    track->mix.volume = volume;
    if (track->player)
        track->player->set_volume(track);
}
