// All probes on one console, from the ROM's entry, or any later moment, to a result. The caller runs the
// console, and ends the run early if that gives GBA_STOP_CRASH, or GBA_STOP_REQUESTED with session_ended().
// Probes end the program if the host has no memory left; what they ask for is bounded.
#pragma once

#include "emu/probe/result.h"
#include "emu/probe/verdict/clip.h"

// All zero is a valid choice. Nothing here need outlive session_create().
typedef struct SessionOptions {
    ProfileOptions profile; // its `skip` also applies to findings and margins
    DebugOutputOptions output;
    FrameRange timeline;
    SoundBuffers buffers;
    ClipChoice clips;
    uint32_t interrupted_at; // what call_stack_interrupted_at() gave at this moment, under earlier probes
    // Findings come without delay, and one that is an instruction's fault is timed to the start of that
    // instruction rather than to its access. Both take replays that a report has no need of.
    bool for_debugger;
    FindingHook *on_finding; // may be null
    void *finding_context;
} SessionOptions;

typedef struct Session Session;

// `symbols` must outlive the session and its result.
Session *session_create(Gba *gba, Symbols *symbols, const SessionOptions *options);
// Whether the ROM has ended the run, by a fatal message or the chosen SWI.
bool session_ended(const Session *session);
const CallStack *session_call_stack(const Session *session);
const BusLog *session_bus(const Session *session);
// Whether the code that is running is the mixer's, as far as that is known yet.
bool session_in_mixer(const Session *session);
// The result so far. Until the session finishes, only these parts are there: the profile's `frames`,
// `per_frame` and `mixer_found_by`, the list of findings, and the log's flags.
const Result *session_live(const Session *session);
// Detaches the probes and frees the session. The console must still exist.
Result *session_finish(Session *session);
// The same, but without looking ahead to see whether the program has just frozen, which is slow.
Result *session_cut_off(Session *session);
