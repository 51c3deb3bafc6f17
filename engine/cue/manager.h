// What the parts of the soundtrack manager call in one another.
#pragma once

#include "engine/cue/cue.h"

enum { CUE_FULL_LEVEL = 1 << 16 };

#define FOR_EACH_RUN(run, cues)                                     \
    for (CueRun *run = (cues)->runs; run < (cues)->runs_end; run++) \
        if (run->handle)

// manager.c: the clock, and the life of a run.

void manager_reset(Cues *cues, Snd *snd);
// Brings the host's times and the frame count up to date. Every way in calls it first.
void manager_read_clock(Cues *cues);
// Has the run looked at on this very sample.
void manager_wake(Cues *cues, CueRun *run);
void manager_release(Cues *cues, CueRun *run);
uint32_t manager_frames(int32_t milliseconds);
// `holder` is one of the CUE_HELD bits.
void manager_hold(Cues *cues, CueRun *run, unsigned holder, bool held);
void manager_note_drop(Cues *cues, const char *name, CueDropReason reason);
uint32_t manager_random_below(Cues *cues, uint32_t count);

// transition.c: beginning, replacing, and waiting for the music.

CueHandle transition_request(Cues *cues, const char *name);
void transition_begin(Cues *cues, CueRun *run);
// Calls the game's transition, if it has not been called in this frame.
void transition_continue(Cues *cues, CueRun *run);
// Stops what it was holding on to.
void transition_end(Cues *cues, CueRun *run);
void transition_fade_away(Cues *cues, CueRun *run, uint32_t frames);
// Makes `run` wait for a boundary in `source`, unless that is null, has none, or is on one as `run` begins.
// `marker` is a tag of `run`'s.
void transition_watch(Cues *cues, CueRun *run, CueRun *source, unsigned boundaries, unsigned marker);
// Ends the wait of those that were watching for this mark.
void transition_notify(Cues *cues, CueRun *source, const CueMark *mark);

// steps.c: scripts.

// Runs steps until one has to wait.
void steps_run(Cues *cues, CueRun *run);
int32_t steps_operand(Cues *cues, const CueRun *run, unsigned source, int32_t value);

// entry.c: where a cue's first medium begins, and how fast.

// Call it as the run begins, before it replaces the music.
void entry_note_place(const Cues *cues, CueRun *run);
// Changes the request's `entry` and the track's tempo, if the run's rules ask for that.
void entry_choose(CueRun *run, TrackRequest *request);

// buses.c

// Adds it if it is new. Null if there are CUE_MAX_BUSES others.
CueBus *buses_find(Cues *cues, uint32_t key);
// Puts a new run on its bus.
void buses_join(Cues *cues, CueRun *run);
// Gives the run its bus's ducking as that now is.
void buses_copy_duck(CueRun *run);
// Call it when a run has begun, ended, paused or resumed.
void buses_note_change(Cues *cues, const CueRun *run);

// rules.c: random ranges, curves and position.

// What a run's rules add to its mix.
typedef struct CueShift {
    int32_t level; // multiplies
    int32_t pan, pitch;
} CueShift;

void rules_reset(Cues *cues, CueRun *run);
// Chooses the random pitch and volume for one medium.
void rules_roll(Cues *cues, CueRun *run);
// Also sets the tempo, channel volumes and mailboxes that its curves drive.
CueShift rules_apply(const Cues *cues, CueRun *run);

// levels.c: faders, fades and mailboxes.

int32_t levels_of_percent(int32_t percent);
// The sheet's fader, or what the game has put in its place.
int32_t levels_fader(const Cues *cues, const uint16_t *fader);
void levels_ramp(Cues *cues, CueRun *run, unsigned ramp, int32_t target, uint32_t frames);
// Makes a ramp go from its present level to `target`.
void levels_aim(const Cues *cues, CueRamp *ramp, bool moving, int32_t target, uint32_t frames);
// Has the run's mix worked out again, on this very sample.
void levels_remix(Cues *cues, CueRun *run);
// Moves the ramps on, and hands the track its mix.
void levels_apply(Cues *cues, CueRun *run);
// `mailbox` is numbered as in a bank. `run` may be null for a global one.
int32_t levels_mailbox(const Cues *cues, const CueRun *run, unsigned mailbox);
void levels_set_mailbox(Cues *cues, CueRun *run, unsigned mailbox, int32_t value);

// registry.c: banks and handlers.

const BankEntry *registry_find_cue(const Cues *cues, const char *name, const Bank **bank);
// Null if the cue has none.
CueHistory *registry_history(Cues *cues, const Bank *bank, const Cue *cue);
BankStatus registry_add_bank(Cues *cues, const void *file, size_t size);
void registry_remove_bank(Cues *cues, const Bank *bank);
bool registry_set_handler(Cues *cues, const CueHandler *handler);
const CueHandler *registry_find_handler(const Cues *cues, CueHandlerKind kind, const char *tag);
// Calls what is registered for the step's tag. Returns whether it is done, as it is if nothing is registered.
bool registry_call(Cues *cues, CueRun *run, CueHandlerKind kind, const CueStep *step, uint32_t frames,
                   CueHandle outgoing);
