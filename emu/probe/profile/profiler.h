// The probe that fills a Profile. It also keeps the call stack up to date, to spare each jump a callback.
#pragma once

#include "emu/probe/call_stack.h"
#include "emu/probe/diagnosis.h"
#include "emu/probe/profile.h"

typedef struct Profiler Profiler;

// Attaches itself and the stack, and fills a zeroed `profile`, whose frames count from now.
Profiler *profiler_create(CallStack *stack, const ProfileOptions *options, Profile *profile);
RecentFrames *profiler_recent_frames(Profiler *profiler);
// DiagnosisConfig's callback, whose context is the Profiler.
void profiler_mixer_found(void *context, FunctionId function, FunctionId caller);
bool profiler_in_mixer(const Profiler *profiler);
// Counts the frame that is under way, as a short one.
void profiler_end_frame(Profiler *profiler);
// Completes the profile, detaches itself and the stack, and frees.
void profiler_finish(Profiler *profiler);
