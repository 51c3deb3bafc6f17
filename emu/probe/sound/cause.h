// The one rule of blame for sound that was late. A restart, a mix or a write to the FIFO was due and did not
// come, so either its interrupt was kept waiting, or the CPU had more work than usual, or a caller left the
// call out. Faults that follow from a wait or a lag frame get that one's culprit, not one of their own.
#pragma once

#include "emu/probe/sound/stream.h"

// Remembers who keeps the stream's interrupt waiting, if anyone does. `lost`: it has been requested again.
void cause_note_wait(Stream *stream, bool lost, uint64_t time);
// Why `mixer` had not written the next samples by `time`.
Cause cause_of_late_mix(Stream *stream, FunctionId mixer, uint64_t time);
// Why DMA had not been restarted, or the FIFO written, by `time`.
Cause cause_of_late_supply(Stream *stream, uint64_t time);
// Reports a fault with the cause's culprit and fix. The message is the FIFO, then `format`, then the cause.
__attribute__((format(printf, 4, 5))) void cause_report(const Stream *stream, const Cause *cause,
                                                        Occurrence fault, const char *format, ...);
