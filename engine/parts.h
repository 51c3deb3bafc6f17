// How the engine's files call one another. Games use snd.h.
#pragma once

#include "engine/snd.h"

static inline unsigned snd_limit(unsigned value, unsigned most) {
    return value < most ? value : most;
}

static inline bool snd_has_come(uint32_t time, uint32_t now) {
    return (int32_t)(now - time) >= 0;
}

// snd.c

// Below `count`, which is at most 65,536.
unsigned snd_random(Snd *snd, unsigned count);
// Runs songs and alarms through a frame and mixes it into the buffers of this turn.
void snd_produce_frame(Snd *snd);

// limiter.c

// After a frame.
void snd_limiter_step(Snd *snd);

// song.c

// Plays a tick, or makes the callback that comes before it.
void snd_player_step(Snd *snd, SndPlayer *player);
void snd_player_refresh(Snd *snd, SndPlayer *player);
// As `applied_volume`, it has the volume applied again.
enum { SND_STALE_VOLUME = 0xFF };
void snd_channel_apply_volume(Snd *snd, const SndPlayer *player, SndChannel *channel);

// song_voices.c

// Sets its channels up afresh, each with a voice if there is one.
void snd_player_open_channels(Snd *snd, SndPlayer *player);
void snd_player_close_channels(Snd *snd, SndPlayer *player);
// Finds voices for its unheard channels, if they have sound.
void snd_player_claim_voices(Snd *snd, SndPlayer *player);
void snd_player_end_frame(Snd *snd, SndPlayer *player);
// Among those of songs below this priority; SND_NO_VOICE if there is none.
unsigned snd_quietest_song_voice(const Snd *snd, unsigned priority);
// Moves the channel that has this voice, if any, out of the mixer or back.
void snd_borrow_voice(Snd *snd, unsigned number);
void snd_return_voice(Snd *snd, unsigned number);

// baked.c

// Readies the player to announce this row, or the nearest that the song plays.
void snd_baked_seek(SndPlayer *player, SndRow row);
void snd_baked_play_tick(Snd *snd, SndPlayer *player);
// Moves on to the next tick, and to its tempo and row.
void snd_baked_end_tick(SndPlayer *player);
void snd_baked_apply_pitch(Snd *snd, const SndPlayer *player, SndChannel *channel);

// channel.c

enum { SND_SET_SPEED = 0xF };

// A row's first tick, and each later one that has an effect. They leave the output period and volume set.
void snd_channel_begin_row(Snd *snd, SndPlayer *player, SndChannel *channel, SndCell cell);
void snd_channel_continue_row(Snd *snd, const SndPlayer *player, SndChannel *channel);
// Which of speed and tempo an Fxx sets.
uint16_t *snd_timing_setting(SndPlayer *player, unsigned parameter);

// invert.c

// Plays a tick of EFx.
void snd_player_invert_loops(SndPlayer *player);

// The sample that stands in for an instrument's own, or null.
static inline SndSample *snd_player_copy(const SndPlayer *player, unsigned instrument) {
    return player->copied >> instrument & 1 ? player->copies[instrument] : NULL;
}

// sound.c

// The first of the sounds that have a bit in `set`, which it is then taken out of.
SndSound *snd_sound_take(Snd *snd, uint32_t *set);
uint32_t snd_sound_bit(const SndSound *sound);
bool snd_effect_is_empty(const SndEffect *effect);
SndEffect snd_placed_effect(const SndSample *sample, unsigned volume, unsigned pan);
// A record that has no voice yet. One must be unused.
SndSound *snd_sound_create(Snd *snd, const SndEffect *effect);
// Null unless it is playing or waiting.
SndSound *snd_sound_find(Snd *snd, SndHandle handle);
// Ends the sound that has the voice, or borrows it from its song.
void snd_sound_claim_voice(Snd *snd, SndSound *sound, unsigned number);
// A stereo sample's right side is played on the second voice, if it has been given one.
void snd_sound_start(Snd *snd, SndSound *sound, unsigned number);
void snd_sound_apply_level(Snd *snd, const SndSound *sound);
void snd_sound_free(Snd *snd, SndSound *sound);
// Frees the effects on these voices if they have come to their end.
void snd_sounds_reap(Snd *snd, uint32_t voices);

// scheduler.c

enum { SND_ALWAYS = 256 };

// A new record, for which the last in the queue is dropped if need be and if it is below `priority`.
SndSound *snd_admit(Snd *snd, const SndEffect *effect, unsigned priority);
// One that no sound or song has; SND_NO_VOICE if there is none.
unsigned snd_unused_voice(const Snd *snd);
// The same, counting those whose effects have just ended; or else one that a song must lend.
unsigned snd_spare_voice(Snd *snd);
// Starts what can start, and drops what has waited too long.
void snd_serve_queue(Snd *snd);

// state.c

// The share of a state's volume, out of 256, that its new or old variant has now.
unsigned snd_state_share(const SndSound *sound, bool old);
void snd_states_step(Snd *snd);
