// What changed between two runs. `gbascope compare` prints this, and `check --baseline` passes verdicts on
// it.
//
// Cycles a frame mislead once a game lags: a faster build finishes more rounds of its main loop in the same
// time, and so calls everything more often. Work is therefore counted by the game frame, which is one round
// of the main loop, unless it keeps pace with the display, as an interrupt handler does.
#pragma once

#include "frontend/compare/measurement.h"

typedef struct Pair {
    double old, new;
} Pair;

typedef struct FunctionChange {
    const char *name;
    bool by_display; // the next two are for each frame, and not for each game frame
    Pair cycles, calls;
    Pair per_call;                       // 0 if it was not called
    bool in_calls;                       // most of the change is in how often it is called
    const char *old_memory, *new_memory; // "ROM", "IWRAM" and so on; null if it did not run
} FunctionChange;

typedef struct FindingChange {
    const char *kind, *severity, *culprit;
    Pair count;
} FindingChange;

typedef enum Outcome { OUTCOME_SAME, OUTCOME_GAIN, OUTCOME_LOSS, OUTCOME_UNLIKE } Outcome;

typedef struct Comparison {
    const char *name; // the scenario's, or null
    Measurement old, new;
    char *mismatch; // null unless the runs measured different things
    Outcome outcome;
    Pair frames, lag_frames, game_frames;
    Pair game_frame; // its cost in cycles
    Pair load_mean, load_max;
    Pair iwram_code;           // bytes of the functions that ran there
    Pair iwram_used;           // bytes of all its sections; 0 if unknown
    FunctionChange *functions; // those that changed, greatest change first
    size_t function_count;
    FindingChange *findings; // those whose count changed, lag frames apart
    size_t finding_count;
} Comparison;

// Takes over both measurements.
Comparison comparison_make(const char *name, Measurement old, Measurement new);
void comparison_free(Comparison *comparison);

// One of the report's statistics in both runs. If the new run lags less, an old mean that follows the game's
// pace is raised to the new pace, so that doing more rounds does not count as doing more work.
Pair comparison_figure(const Comparison *comparison, FrameFigure figure, const char *statistic);
// "gain", "loss", "same" or "unlike".
const char *outcome_name(Outcome outcome);
