// The adapter between the soundtrack manager and the engine. A track plays one medium of any kind, from and
// to a position, and reports each mark on the very sample at which it is reached.
#pragma once

#include "engine/cue/layout.h"
#include "engine/snd.h"

enum { FAR_FUTURE = 1 << 30 }; // samples

typedef struct Track Track;

// What all tracks share. Times are the engine's samples.
typedef struct TrackHost {
    Snd *snd;
    uint32_t now;
    uint32_t next_frame;
    uint32_t score_scale; // samples in a score's tick, times 2^32
    Track *players[SND_PLAYERS];
    // The position callback. It may stop the track, but not start it.
    void (*reached)(Track *track, const CueMark *mark);
    // Something has happened to the track outside track_advance().
    void (*changed)(Track *track);
} TrackHost;

// What `reached` is given as a loop goes round, and as the medium ends.
extern const CueMark track_seam, track_end;

typedef struct TrackMix {
    uint32_t pitch;
    uint16_t volume;
    uint16_t pan;
} TrackMix;

typedef struct TrackRequest {
    const CueMedium *medium;
    uint32_t entry; // where the first pass begins
    uint32_t from;  // and each later one, if it loops
    uint32_t to;    // 0 for the end
    bool loop;
    bool sheet_loop; // in place of any loop that a sample has of its own
    uint8_t priority;
    uint16_t minimum_play;
    uint16_t expiry;
} TrackRequest;

typedef struct TrackSample {
    SndHandle handle;
    uint32_t loop_start;
    uint32_t target; // the next position of interest
    uint32_t time;   // when it will be reached, if `timed`
    bool timed;
} TrackSample;

typedef struct TrackSong {
    uint32_t expected; // the position of the next row, unless the song jumps
    uint8_t player;
    bool begun;
} TrackSong;

typedef struct TrackSlot {
    SndHandle handle;
    const CueNote *note;
    uint16_t level; // falls by `decay` a frame once the note is released
    uint16_t decay;
} TrackSlot;

typedef struct TrackScore {
    const CueNote *note, *notes_end;
    uint32_t first;  // the position at which this pass began
    uint32_t origin; // and its time
    uint32_t paused_at;
    uint32_t decays_at;
    uint32_t used; // slots from this one on are silent
    TrackSlot slots[CUE_MAX_NOTES];
} TrackScore;

// What a song is played with besides its mix. It lasts through all the songs that a track plays.
typedef struct TrackArrangement {
    uint32_t tempo;                  // SND_NORMAL_TEMPO is as written
    uint32_t channels;               // those from this one on are at full volume
    uint8_t cuts[SND_SONG_CHANNELS]; // percent below full volume
} TrackArrangement;

struct Track {
    const struct TrackPlayer *player; // null once it is silent
    bool playing;                     // false from its end on, though a score's last notes may still ring
    bool paused;
    bool lost;     // it ended early, for want of a voice or a player
    uint16_t rank; // when songs outnumber the players, the lowest gives way
    uint32_t due;  // when track_advance() next has work, if it is not silent
    TrackMix mix;
    TrackHost *host;
    TrackRequest request; // with its `to` filled in
    const CueMark *mark, *marks_end;
    union {
        TrackSample sample;
        TrackSong song;
        TrackScore score;
    };
    TrackArrangement arrangement;
};

static inline bool time_is_before(uint32_t time, uint32_t other) {
    return (int32_t)(time - other) < 0;
}

static inline uint32_t time_earlier(uint32_t time, uint32_t other) {
    return time_is_before(time, other) ? time : other;
}

static inline int32_t clamp_between(int32_t value, int32_t lowest, int32_t highest) {
    return value < lowest ? lowest : value > highest ? highest : value;
}

// Replaces what it was playing, at the mix that it has. It stays silent if there is nothing to play, or no
// voice or player to be had.
void track_start(Track *track, const TrackRequest *request);
void track_stop(Track *track);
// Reports the marks that have come, and sets `due`. Called earlier than that, it notices a lost voice.
void track_advance(Track *track);

static inline void track_catch_up(Track *track) {
    if (track->player && !time_is_before(track->host->now, track->due))
        track_advance(track);
}

// Where it is in its medium, if it is playing.
uint32_t track_position(const Track *track);

// Catch up before the first two of these.
void track_pause(Track *track, bool paused);
void track_place(Track *track, unsigned pan, uint32_t pitch);
void track_set_volume(Track *track, unsigned volume);

static inline uint32_t track_tempo_of_percent(int32_t percent) {
    return clamp_between(percent, 0, INT16_MAX) * (uint32_t)SND_NORMAL_TEMPO / CUE_FULL;
}

static inline unsigned track_volume_of_percent(int32_t percent) {
    return (clamp_between(percent, 0, CUE_FULL) * SND_FULL_VOLUME + CUE_FULL / 2) / CUE_FULL;
}

// These three act on songs alone. The first two also hold for those that the track plays later.
void track_set_tempo(Track *track, uint32_t tempo);
void track_set_channel_volume(Track *track, unsigned channel, int32_t percent);
void track_set_position(Track *track, unsigned order, unsigned row);

// A song rounds a time up to a row.
uint32_t medium_position_at(const CueMedium *medium, uint32_t milliseconds);
// Null if it has no marker with that tag.
const CueLandmark *medium_label(const CueMedium *medium, unsigned tag);
