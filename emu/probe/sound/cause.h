// The one rule of blame for sound that was late. A restart, a mix or a write to the FIFO was due and did not
// come, so either its interrupt was kept waiting, or the CPU had more work than usual, or a caller left the
// call out. Faults that follow from a wait or a lag frame get that one's culprit, not one of their own.
#pragma once

#include "emu/probe/sound/stream.h"

// The stream's interrupt may be waiting at `time`. If it is, this remembers who keeps it so.
void cause_note_wait(Stream *stream, uint64_t time);
// Why `due`, the function that mixes, had not done so by `time`.
void cause_of_late_mix(Stream *stream, Cause *cause, FunctionId due, uint64_t time);
// Why DMA had not been restarted, or the FIFO written, by `time`.
void cause_of_late_supply(Stream *stream, Cause *cause, uint64_t time);
