// Journals what an H-blank handler was meant to write where it missed its line or took it for another.
#pragma once

#include "emu/probe/picture/rehearsal.h"
#include "emu/probe/picture/work.h"

// A handler that keeps its place in RAM, as one that steps through a table does, is out of step for the rest
// of the frame once it has missed a line. From that H-blank on, the rehearsal stands in for it.
typedef struct StandIn {
    Rehearsal rehearsal;
    uint64_t from, until; // the first and last H-blanks that it stood in for; 0 unless it is standing in
    bool reads_late;      // the handler reads VCOUNT after H-blank even when nothing holds it up
    uint64_t last_read;   // the H-blank of the last handler that read VCOUNT
    bool too_slow;        // in this frame the handler has been a line late through no fault of others
    unsigned spent;       // the instructions that have been rehearsed since
} StandIn;

// No handler ran for this H-blank.
void stand_in_for_loss(StandIn *stand_in, WorkLog *log, uint64_t hblank);
// Covers the H-blanks up to this one. Call it only while `from` is set.
void stand_in_go_on(StandIn *stand_in, WorkLog *log, uint64_t hblank);
// A handler has finished its work at `end`, and last read VCOUNT at `read_at`, which is 0 if it did not.
void stand_in_check(StandIn *stand_in, WorkLog *log, Work *work, uint64_t read_at, uint64_t end);
void stand_in_end_frame(StandIn *stand_in);
