// Running a budget's scenarios, in parallel, to a report that is the same however they were scheduled.
#pragma once

#include "frontend/check/budget.h"
#include "frontend/check/regression.h"

enum { GATE_MAX_JOBS = 256, GATE_MAX_PHASES = 1000 };

// What is set here overrides the budget file, for every scenario.
typedef struct GateOptions {
    GameOptions game;
    CaptureOptions capture;
    ProbeOptions probes;
    DebugOutputOptions exit;
    TextList only;   // scenarios' names; none means all
    uint32_t jobs;   // 0 for one a processor
    uint32_t phases; // further runs of each scenario, each at another boot phase
    bool update;
    ClipChoice clips;
    const Baseline *baseline; // may be null
    Tolerance tolerance;
} GateOptions;

typedef struct Gate Gate;

// Null on failure. Both arguments must outlive the gate.
Gate *gate_run(const Budget *budget, const GateOptions *options, Error *error);
const Report *gate_report(const Gate *gate);
// In any scenario, at any phase.
bool gate_crashed(const Gate *gate);
void gate_free(Gate *gate);
