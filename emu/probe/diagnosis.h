// The probes that produce findings: H-blank work, lag, sound streams, and the search for the mixer.
#pragma once

#include "emu/probe/findings.h"
#include "emu/probe/record/bus_log.h"
#include "emu/probe/record/interrupts.h"
#include "emu/probe/record/recent.h"
#include "emu/probe/record/replay.h"

// A chain of calls, innermost first, each with the instruction that it had reached.
typedef struct CallPath {
    uint32_t depth;
    FunctionId functions[FINDING_STACK_DEPTH];
    uint32_t addresses[FINDING_STACK_DEPTH];
} CallPath;

typedef struct DiagnosisConfig {
    CallStack *stack;
    const Interrupts *interrupts;
    Replayer *replayer;
    RecentFrames *recent;
    Findings *findings; // zeroed
    uint32_t skip;
    SoundBuffers buffers;
    bool for_debugger;       // see SessionOptions
    FindingHook *on_finding; // may be null
    void *finding_context;

    void *profiler; // the context of the callback below
    // `function` is part of the mixer: wherever it is called if `caller` is FUNCTION_NONE, or else only
    // under `caller`. Null if the mixer is not to be looked for.
    void (*mixer_found)(void *profiler, FunctionId function, FunctionId caller);
} DiagnosisConfig;

typedef struct Diagnosis Diagnosis;

// Attaches itself; do that after whatever keeps the stack, the interrupts and the profile up to date.
Diagnosis *diagnosis_create(const DiagnosisConfig *config);
const BusLog *diagnosis_bus(const Diagnosis *diagnosis);
// See session_cut_off().
void diagnosis_cut_off(Diagnosis *diagnosis);
// Gives the verdicts that were still open, detaches and frees.
void diagnosis_finish(Diagnosis *diagnosis);
