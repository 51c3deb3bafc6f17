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

static inline bool runs_thumb(const Gba *gba) {
    return gba_cpsr(gba) & CPU_THUMB;
}

// Blames the running function or, if that is a library's such as memcpy or the BIOS's, its caller.
void blame_instruction(const Reporter *reporter, Blame *blame);
// The same, as if the call stack had only its outermost `depth` frames.
void blame_below(const Reporter *reporter, Blame *blame, uint32_t depth);

// Whether the call that made frame `index` at `time` has yet to return.
static inline bool call_is_open(const CallStack *stack, uint32_t index, uint64_t time) {
    return index < stack->depth && stack->frames[index].entered <= time;
}

// The same reporter, but with the console and call stack of a replay, so as to take a Blame from that.
static inline Reporter reporter_of_replay(const Reporter *reporter, Replay replay) {
    Reporter view = *reporter;
    view.gba = replay.gba;
    view.stack = replay.stack;
    return view;
}

// One error that is the fault of the innermost instruction in `blame`, which was running at `time`.
Occurrence occurrence_at(Reporter *reporter, FindingKind kind, uint64_t time, const Blame *blame);
// The same for the instruction that is running now. `blame` receives its call stack.
Occurrence occurrence_here(Reporter *reporter, FindingKind kind, Blame *blame);
// One error whose effects last, so that it counts even if it began in a skipped frame.
Occurrence lasting_occurrence(const Reporter *reporter, FindingKind kind, uint64_t time, const Blame *blame);

// An instruction in a loop can be at fault thousands of times in a frame. These remember the ones that have
// been dealt with, so that each counts once a frame for each caller and topic.
enum { SITE_SLOTS = 256, SITE_TOPICS = 3 };

typedef struct Sites {
    uint64_t taken[SITE_SLOTS]; // a frame and a hash
} Sites;

// A hash of the running instruction's address and of its caller's.
uint32_t site_hash(const Reporter *reporter);
// Whether the running instruction has yet to be dealt with in this frame. From now on it has.
bool sites_take(Sites *sites, const Reporter *reporter, unsigned topic);
bool sites_take_blamed(Sites *sites, const Blame *blame, uint32_t frame);
