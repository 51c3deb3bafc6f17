// The sound engine's public interface. It is freestanding and uses no heap. On the console it takes timer
// 0, DMA 1 and 2 and both FIFOs, and may borrow a third DMA channel.
//
//     static SndMixer mixer;         // in IWRAM
//     static Snd snd SND_EWRAM;
//     snd_init(&snd, &mixer, SND_RATE_31536, SND_GUARD_DMA0);
//     snd_song_play(&snd, 0, snd_bank_song(bank, "title"), NULL);
//     // First thing in the V-blank handler: snd_vblank(&snd). Once a frame: snd_update(&snd).
//
// Only snd_vblank() may interrupt another call. Volumes run from 0 to SND_FULL_VOLUME, pans from SND_LEFT to
// SND_RIGHT, and a pitch is a ratio with SND_NORMAL_PITCH as 1. A null sample, song, event or state, a stale
// handle and a number out of range are all harmless.
#pragma once

#include "engine/layout.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SND_VOICES = 16,
    SND_PLAYERS = 2,        // songs that can play at once
    SND_SONG_CHANNELS = 32, // of a module, whose volumes can be set
    SND_FULL_VOLUME = 256,
    SND_LEFT = 0,
    SND_CENTRE = 128,
    SND_RIGHT = 255,
    SND_NORMAL_PITCH = 1 << 16,
    SND_NORMAL_TEMPO = 1 << 16,
};

// The rates that fit a frame exactly. Each value is the number of samples in a frame.
typedef enum SndRate {
    SND_RATE_10512 = 176,
    SND_RATE_11468 = 192,
    SND_RATE_13379 = 224,
    SND_RATE_18157 = 304,
    SND_RATE_20068 = 336,
    SND_RATE_21024 = 352,
    SND_RATE_26758 = 448,
    SND_RATE_31536 = 528,
} SndRate;

// A DMA channel that silences the output if snd_vblank() comes late or not at all; without one, other memory
// is played meanwhile. It is borrowed only when it is idle, and the game may take it at any time by clearing
// its control register first.
typedef enum SndGuard { SND_GUARD_DMA0 = 0, SND_GUARD_DMA3 = 3, SND_NO_GUARD } SndGuard;

typedef struct Snd Snd;
typedef struct SndMixer SndMixer;

// For a Snd, which is large and need not be fast.
#define SND_EWRAM __attribute__((section(".sbss")))

// The engine.

// Sets up the engine and the sound hardware. Output begins with the second snd_vblank().
void snd_init(Snd *snd, SndMixer *mixer, SndRate rate, SndGuard guard);
// Gives the hardware back.
void snd_quit(Snd *snd);
// Takes it again, afresh: after snd_quit(), a sleep, or anything else that disturbed it.
void snd_restart(Snd *snd);
// Hands the next frame to the DMA, or silence if snd_update() is late. If it is itself more than five
// lines late, it joins the frame where that would be by now.
void snd_vblank(Snd *snd);
// Mixes the next frame, unless it is mixed already.
void snd_update(Snd *snd);
// Without hardware, for tools and tests: snd_reset() in place of snd_init(), then each snd_render() mixes
// `rate` samples a side into buffers aligned to four bytes.
void snd_reset(Snd *snd, SndMixer *mixer, SndRate rate);
void snd_render(Snd *snd, int8_t *left, int8_t *right);

// It starts at SND_FULL_VOLUME, at which a song just fits the output and one effect can fill a side.
void snd_set_master_volume(Snd *snd, unsigned volume);
// Stops, pauses, restarts and changes of volume are smoothed over a few milliseconds, unless this turns that
// off.
void snd_set_ramps(Snd *snd, bool on);
// A mix that clips is turned down from the next frame on, and comes back over a few seconds; unless this
// turns that off.
void snd_set_limiter(Snd *snd, bool on);
void snd_seed(Snd *snd, uint32_t seed);
SndRate snd_nearest_rate(unsigned hertz);
unsigned snd_hertz(SndRate rate);
SndRate snd_rate(const Snd *snd);

// Time. The clock counts output samples and wraps, so compare times by subtracting. Every call takes effect
// exactly at snd_now(): between frames that is the first sample of the next one, and in a callback it is the
// callback's own sample. Callbacks run inside snd_update(), and may call anything but it.

typedef void SndAlarm(void *context);

static inline uint32_t snd_now(const Snd *snd);
// There is one alarm, which rings once; null cancels it. A time that has come rings at once, but only once
// a sample. It rings before any song's row of the same sample.
void snd_set_alarm(Snd *snd, uint32_t time, SndAlarm *alarm, void *context);

// Effects.

typedef uint32_t SndHandle; // 0 is never valid

enum {
    SND_ANY_VOICE = -1,
    SND_EFFECT_RESERVE = 4,  // until effects have this many voices, any effect may borrow one from a song
    SND_SONG_PRIORITY = 128, // after that, only an effect of a higher priority than the song's
};

typedef struct SndEffect {
    const SndSample *sample;
    uint32_t pitch;
    uint32_t from; // in source samples
    uint32_t to;   // if not 0, where to stop or loop in place of the sample's own end and loop
    uint16_t volume;
    uint8_t pan;
    // SND_ANY_VOICE takes a free voice. Failing that, it borrows the quietest of the songs' voices, or takes
    // that of the oldest sound of lower priority that has had its minimum play time. A number takes that
    // voice, borrowing it if a song has it. A stereo sample's right side takes any voice.
    int8_t voice;
    uint8_t priority;
    bool loop;             // repeat all that is played, in place of the sample's own loop
    uint16_t minimum_play; // frames
} SndEffect;

// At normal pitch and full volume, centred, on any voice, with priority 0.
SndEffect snd_effect(const SndSample *sample);
// 0 if there is no voice for it.
SndHandle snd_play(Snd *snd, const SndEffect *effect);
void snd_stop(Snd *snd, SndHandle handle);
void snd_pause(Snd *snd, SndHandle handle, bool paused);
void snd_set_pitch(Snd *snd, SndHandle handle, uint32_t pitch);
void snd_set_volume(Snd *snd, SndHandle handle, unsigned volume);
void snd_set_pan(Snd *snd, SndHandle handle, unsigned pan);
// For an effect with `loop`: its later passes begin at this source sample, and not at `from`.
void snd_set_loop_start(Snd *snd, SndHandle handle, uint32_t position);
// True while it sounds, is paused or waits for a voice.
bool snd_playing(Snd *snd, SndHandle handle);
// The source sample that it has reached; 0 if it is not playing.
uint32_t snd_position(Snd *snd, SndHandle handle);

#define SND_NEVER UINT32_MAX

// Output samples until it next reaches a source sample (its end counts as one) at the present pitch, going
// round its loop if need be; or SND_NEVER.
uint32_t snd_time_until(Snd *snd, SndHandle handle, uint32_t position);

// Events and states.

// Plays one of the event's variants now or, if no voice can be had or its spacing forbids, later. The handle
// works like an effect's, even while it waits. 0 if it was dropped.
SndHandle snd_event(Snd *snd, const SndEvent *event, unsigned volume, unsigned pan);
// The same, with this priority in place of the event's own.
SndHandle snd_event_with_priority(Snd *snd, const SndEvent *event, unsigned volume, unsigned pan,
                                  unsigned priority);
// The same scheduling for any effect: it waits up to `expiry` frames for a voice.
SndHandle snd_schedule(Snd *snd, const SndEffect *effect, unsigned expiry);
// True while it is in the queue.
bool snd_waiting(Snd *snd, SndHandle handle);

// Reserves two voices, free or borrowed, and starts the first variant. The handle works like an effect's, and
// snd_stop() gives the voices back. 0 if there are not two.
SndHandle snd_state(Snd *snd, const SndState *state, unsigned volume, unsigned pan);
void snd_set_variant(Snd *snd, SndHandle handle, unsigned variant);

// Songs. `number` is a player, below SND_PLAYERS. A song takes the lowest voices that no song or state has,
// free ones first; if there are too few, the loudest channels have them and the rest run silently.

typedef struct SndRow {
    uint8_t order;
    uint8_t row;
    bool wrapped; // the song came to its end, or jumped back to an order that it had played
    bool ended;   // it wrapped and does not loop: the player has stopped, and the row is not played
} SndRow;

// Called on a row's first sample, before its notes. It may stop or replace the song.
typedef void SndRowCallback(void *context, unsigned player, SndRow row);

typedef struct SndSongOptions {
    uint8_t order; // where to begin; speed and tempo are as the song would have them there
    uint8_t row;
    bool once; // stop at the end instead of looping
    SndRowCallback *on_row;
    void *context;
    uint8_t priority; // against effects that need a voice; 0 means SND_SONG_PRIORITY
} SndSongOptions;

// Starts at full volume, centred, at normal pitch. `options` may be null.
void snd_song_play(Snd *snd, unsigned number, const SndSong *song, const SndSongOptions *options);
void snd_song_stop(Snd *snd, unsigned number);
void snd_song_pause(Snd *snd, unsigned number, bool paused);
void snd_song_set_volume(Snd *snd, unsigned number, unsigned volume);
// Turns the far side down.
void snd_song_set_pan(Snd *snd, unsigned number, unsigned pan);
// Transposes without changing the tempo.
void snd_song_set_pitch(Snd *snd, unsigned number, uint32_t pitch);
// Plays faster or slower without transposing, from the next tick on. It is a ratio, from a quarter of
// SND_NORMAL_TEMPO to four times that.
void snd_song_set_tempo(Snd *snd, unsigned number, uint32_t tempo);
// Ends the notes that are sounding and goes on from that row, at once. All that was set stays as it is.
void snd_song_set_position(Snd *snd, unsigned number, unsigned order, unsigned row);
// `channel` counts the module's channels from 0.
void snd_song_set_channel_volume(Snd *snd, unsigned number, unsigned channel, unsigned volume);
// The effect EFx rewrites samples, so it is played only on those that fit in this memory, which the player
// keeps for all its songs. Each takes its own size and up to 1 KB. Stops the player.
void snd_song_set_memory(Snd *snd, unsigned number, void *memory, size_t size);
bool snd_song_playing(const Snd *snd, unsigned number);
SndRow snd_song_row(const Snd *snd, unsigned number);

// Meters.

// One byte under any compiler: for ARM, gcc makes enums as small as it can, and clang does not.
typedef enum __attribute__((packed)) SndUse {
    SND_USE_FREE,
    SND_USE_SONG,
    SND_USE_EFFECT,
    SND_USE_STATE
} SndUse;

typedef struct SndMeter {
    SndUse use;
    uint8_t level; // the peak of the next few samples times the volume, 0 to 255
} SndMeter;

SndMeter snd_meter(const Snd *snd, unsigned voice);
// The frame that was mixed last; side 0 is the left.
const int8_t *snd_last_frame(const Snd *snd, unsigned side);

// Banks, as `gbascope pack` writes them. Null if there is no such name. A bank that may be damaged must
// first pass bank_check(), in engine/bank.h.

const SndSample *snd_bank_sample(const void *bank, const char *name);
const SndSong *snd_bank_song(const void *bank, const char *name);
const SndEvent *snd_bank_event(const void *bank, const char *name);
const SndState *snd_bank_state(const void *bank, const char *name);
const SndSong *snd_bank_first_song(const void *bank);
// The rate that it was packed for.
SndRate snd_bank_rate(const void *bank);

#include "engine/internals.h"

static inline uint32_t snd_now(const Snd *snd) {
    return snd->frame_time + snd->mixer->now;
}

#ifdef __cplusplus
}
#endif
