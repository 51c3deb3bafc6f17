// What the detectors of program faults share: finding the instruction at fault, and naming the memory that it
// touched.
#pragma once

#include "cpu/op.h"
#include "emu/probe/verdict/reporter.h"

typedef struct PlaceName {
    char text[FINDING_NAME_SIZE + 32];
} PlaceName;

// "score+0x4 (0x03000010)", "BG0HOFS", "the stack (0x03007E40)", or just the address.
PlaceName place_name(const Reporter *reporter, uint32_t address);

CpuOp decode_at(Gba *gba, uint32_t address, bool thumb);

static inline bool runs_thumb(const Gba *gba) {
    return gba_cpsr(gba) & CPU_THUMB;
}

// The same reporter, but with the console and call stack of a replay, so as to take a Blame from that.
static inline Reporter reporter_of_replay(const Reporter *reporter, Replay replay) {
    Reporter view = *reporter;
    view.gba = replay.gba;
    view.stack = replay.stack;
    return view;
}

// One error that is the fault of the instruction that is running now. `blame` receives its call stack.
Occurrence occurrence_here(Reporter *reporter, FindingKind kind, Blame *blame);
// One error whose effects last, so that it counts even if it began in a skipped frame.
Occurrence lasting_occurrence(const Reporter *reporter, FindingKind kind, uint64_t time, const Blame *blame);
