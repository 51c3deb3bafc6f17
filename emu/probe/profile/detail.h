// The cost of each instruction, from tracing a range of frames.
#pragma once

#include "emu/probe/call_stack.h"
#include "emu/probe/profile.h"

// Instructions past this many different ones are not counted.
enum { DETAIL_INSTRUCTIONS_MAX = 1 << 19 };

typedef struct Detail Detail;
struct Profiler;

// Attaches itself.
Detail *detail_create(const CallStack *stack, FrameRange frames, FrameFilter filter);
// The running instruction has written a channel's control register.
void detail_note_dma_start(Detail *detail, unsigned channel);
void detail_charge_dma(Detail *detail, unsigned channel, int32_t cycles);
// Fills the profile's instructions and lines, detaches and frees. `index_of` gives each FunctionId's index
// in the profile.
void detail_finish(Detail *detail, const struct Profiler *profiler, const uint32_t *index_of);
