// What each kind of medium brings to a track, and what the kinds share.
#pragma once

#include "engine/cue/track.h"

typedef struct TrackPlayer {
    bool (*start)(Track *track);
    void (*stop)(Track *track);
    void (*advance)(Track *track);
    void (*pause)(Track *track);
    void (*set_volume)(Track *track);
    void (*set_pan_and_pitch)(Track *track);
    uint32_t (*position)(const Track *track);
} TrackPlayer;

extern const TrackPlayer track_sample_player, track_song_player, track_score_player;

// Of records that begin with a uint32_t and are in its order, the first that is not below `key`.
uint32_t table_search(const BankTable *table, size_t record_size, uint32_t key);

// Makes the first mark from `position` on the next to be reported.
void track_seek_marks(Track *track, uint32_t position);
// Reports the marks before `position`. False if the track was stopped meanwhile; the same for the next.
bool track_report_marks(Track *track, uint32_t position);
bool track_report(Track *track, const CueMark *mark);
// Falls silent and reports its end.
void track_finish(Track *track);
// The position of the next mark, or `to` if that comes first.
uint32_t track_next_stop(const Track *track);
