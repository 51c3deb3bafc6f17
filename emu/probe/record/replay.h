// Runs any earlier stretch of a run again, on a second console.
//
// A run is deterministic, so a snapshot and the keys of each later frame reproduce it exactly. The first
// pass can therefore be cheap and only notice suspects, while a replay affords any detail: tracing, drawing,
// mixing, or changing the console to see what would have happened. Snapshots are taken between runs. Recent
// ones lie close together and old ones far apart, so a replay costs more the further back it reaches.
#pragma once

#include "emu/probe/call_stack.h"

typedef struct Replayer Replayer;

typedef struct Replay {
    Gba *gba;         // its picture and sound are off
    CallStack *stack; // null unless REPLAY_CALLS was asked for; it has no listeners
} Replay;

typedef enum ReplayDetail { REPLAY_PLAIN, REPLAY_CALLS } ReplayDetail;

// Records the console that `stack` follows, from now on.
Replayer *replayer_create(const CallStack *stack);
void replayer_destroy(Replayer *replayer);
// Between runs: makes replays that begin at the present cheap.
void replayer_checkpoint(Replayer *replayer);

// The second console, at the first instruction boundary at or after `time`. It may run on to the end of the
// frame that the first console has reached; after that the keys are unknown, and stay as they were.
// This may be called from an observer of the first console. One replay of each detail can be open at a time.
Replay replay_open(Replayer *replayer, uint64_t time, ReplayDetail detail);
// The caller first detaches its observers and takes back its watches, tracing and breakpoints. The output and
// the source of keys are put back here. Unless the console was `altered`, a replay of a later time carries on
// from here, which is cheaper than starting anew.
void replay_close(Replayer *replayer, Replay replay, bool altered);
