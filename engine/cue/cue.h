// The soundtrack manager. The game asks for sound by name, and the artist's cue sheets decide what happens.
//
//     static Cues cues SND_EWRAM;
//     cue_init(&cues, &snd);
//     cue_load(sounds, sounds_end - sounds);
//     cue_play("FootstepGrass");
//
// It runs inside snd_update(), on the engine's alarm, which it takes for itself. A call takes effect at
// snd_now(). Callbacks, steps and transitions may make any call here but cue_init(), cue_load() and
// cue_unload(). An unknown name, a stale handle and a number out of range are all harmless.
#pragma once

#include "engine/cue/state.h"

#ifdef __cplusplus
extern "C" {
#endif

// Makes this the manager that all other calls act on. Call it between frames, after snd_init().
void cue_init(Cues *cues, Snd *snd);
// Goes back to a manager that was set up earlier: for a native host that has several, or reloads its code.
void cue_select(Cues *cues);
// The same seed and calls give the same choices.
void cue_seed(uint32_t seed);

// Checks a bank and plays from it in place, and sets the master volume if its sheets give one. Where names
// clash, the bank loaded last wins; a sheet's `namespace` keeps its names apart.
BankStatus cue_load(const void *file, size_t size);
// Also stops its cues.
void cue_unload(const void *file);

// Playing.

// 0 if the call is dropped; cue_take_drop() tells why. If it is playing already and its sheet says
// to ignore the call, the handle of that one.
CueHandle cue_play(const char *name);
// These two also take CUE_ALL.
void cue_stop(CueHandle cue, unsigned fade_milliseconds);
void cue_pause(CueHandle cue, bool paused);
// True from cue_play() until its sound and its steps are over.
bool cue_playing(CueHandle cue);
// Of the cues that are playing under this name, or under any if it is null, the oldest that is newer than
// `previous`, which is 0 at first. 0 if there is none.
CueHandle cue_next(const char *name, CueHandle previous);
// Null for a stale handle.
const char *cue_name(CueHandle cue);
// All zero for a stale handle.
CueStatus cue_status(CueHandle cue);
// The oldest of the last CUE_KEPT_DROPS dropped sounds that has not been taken yet. False if there is none.
bool cue_take_drop(CueDrop *drop);

// Replaces the sheet's fader, in percent, for the cue itself if `medium` is 0 and otherwise for that one of
// its media. False if there is no such fader, or CUE_MAX_OVERRIDES have been replaced already.
bool cue_set_fader(const char *name, unsigned medium, int percent);

// Buses. What the game sets lasts while banks come and go, and may be set before any is loaded. Each of these
// is false if CUE_MAX_BUSES other buses have been used.

// For an options menu: it multiplies with the sheet's fader.
bool cue_set_bus_volume(const char *name, int percent);
// Replaces the sheet's fader.
bool cue_set_bus_fader(const char *name, int percent);
// Cues that are called meanwhile wait until it is resumed.
bool cue_pause_bus(const char *name, bool paused);

// Position, in any unit that the sheet also uses, such as pixels. It counts for cues that have a `position`
// or a curve from `distance`. A call that has been given no location is where the listener is.

void cue_set_listener(int32_t x, int32_t y);
void cue_set_location(CueHandle cue, int32_t x, int32_t y);

// A cue's songs. The first two last as long as the cue, and may be set before its song has begun.

// In percent of the tempo as written, from 25 to 400. The pitch does not change.
void cue_set_tempo(CueHandle cue, int percent);
// `channel` counts the module's channels from 0.
void cue_set_channel_volume(CueHandle cue, unsigned channel, int percent);
// Makes the song that it is playing go on from that row, at once.
void cue_set_position(CueHandle cue, unsigned order, unsigned row);

// Mailboxes. The first three of each set drive the sound, and the rest are free and start at 0.

enum {
    CUE_VOLUME, // percent, from 0 to 100, which is where it starts
    CUE_PAN,    // -100 is left and 100 right
    CUE_PITCH,  // cents, up to four octaves either way
};

void cue_set_global(unsigned mailbox, int32_t value);
int32_t cue_global(unsigned mailbox);
void cue_set_local(CueHandle cue, unsigned mailbox, int32_t value);
int32_t cue_local(CueHandle cue, unsigned mailbox);

// Extending. The tag is borrowed. A null function removes what was registered. False if there are
// CUE_MAX_HANDLERS already.

// For `Callback:Tag` markers and `callback` steps. With a null tag it gets those that no other does.
bool cue_on_callback(const char *tag, CueCallback *callback, void *context);
// For `custom` steps. The script goes on once it returns true. An unknown step is skipped.
bool cue_on_step(const char *tag, CueExtension *step, void *context);
// For `custom` transitions. It is called as the cue begins, and what the cue replaces plays on until it
// returns true. In place of an unknown one there is the sheet's cut or cross-fade.
bool cue_on_transition(const char *tag, CueExtension *transition, void *context);

#ifdef __cplusplus
}
#endif
