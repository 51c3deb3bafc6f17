// A run under the probes. Its plan says all that there is to say about it, so a report that needs costly
// detail copies the plan, changes `session`, and executes it again.
#pragma once

#include "frontend/load/game.h"
#include "frontend/run/capture.h"
#include "frontend/run/play.h"
#include "frontend/run/probe_options.h"

// Everything is borrowed, and must outlive the result.
typedef struct RunPlan {
    const Game *game;
    Symbols *symbols; // used by one thread at a time
    uint32_t frames;
    TextList buffers; // as the user wrote the session's
    SessionOptions session;
} RunPlan;

// Fails on a mixer or a sound buffer that the ROM does not have, or if every frame would be skipped.
bool run_plan(RunPlan *plan, const Game *game, Symbols *symbols, uint32_t frames, const ProbeOptions *probes,
              Error *error);

// Completes a plan whose `frames` and `skip` are as the user gave them, with 0 frames if they did not:
// settles the game's conditions and snapshot, and puts in the numbers that follow from them. Set the plan's
// way of exiting first. `open_ended` is as in PilotOptions.
bool run_find_course(RunPlan *plan, Game *game, bool open_ended, Error *error);

// What a run leaves behind besides its result. All zero is nothing.
typedef struct RunOutputs {
    Watcher watcher;
    const CaptureOptions *capture; // its screenshot and WAV file; may be null
} RunOutputs;

// Null on failure. `outputs` may be null.
Result *run_execute(const RunPlan *plan, const RunOutputs *outputs, Error *error);

// The command of this name that makes the same run; `place` may be null. The caller frees it.
char *run_command_line(const char *name, const RunPlan *plan, const char *place);
// The command that opens the debugger on this run, at a place such as "finding:2". The caller frees it.
char *run_debug_command(const RunPlan *plan, const char *place);
char *run_debug_command_at(const RunPlan *plan, GbaMoment moment);
