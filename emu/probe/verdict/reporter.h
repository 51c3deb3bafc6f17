// What all the findings probes share: whom to blame, and the folding of occurrences into findings.
#pragma once

#include "emu/probe/diagnosis.h"
#include "emu/probe/registers.h"
#include "emu/probe/verdict/roles.h"

// Room for part of a message.
enum { CLAUSE_SIZE = 2 * FINDING_NAME_SIZE + 64 };

// A culprit and the call stack that shows it, taken while the evidence is there.
typedef struct Blame {
    int8_t master; // a DMA channel, or GBA_MASTER_CPU if the culprit is `function`
    FunctionId function;
    CallPath path;
} Blame;

// The culprit's cycles, its callees' included, and what it takes in as many usual frames.
typedef struct Growth {
    uint32_t cycles, usual;
    uint32_t grown; // the cycles by which everything together grew
} Growth;

// The culprit of the last occurrence of one kind and severity, which the next is likely to share.
typedef struct LastCause {
    Finding *finding; // null if there is none
    const char *culprit;
} LastCause;

typedef struct Reporter {
    DiagnosisConfig config;
    Gba *gba;
    const CallStack *stack;
    Findings *findings;
    Roles *roles;
    LastCause last_causes[FINDING_KIND_COUNT][FINDING_ERROR + 1];
    uint64_t start;                   // of the first frame that is not skipped
    uint64_t slept_from, slept_until; // the last time in Stop mode; GBA_NEVER while it lasts
    BusLog bus;
    bool cut_off;      // see session_cut_off()
    bool forced_blank; // kept from writes to DISPCNT, as every H-blank asks
    // The last V-blank that found the main program working, and why: a refill may go missing after it.
    uint64_t lagged_at;
    bool lagged_in_handler; // V-blank's own, rather than the main program
    Blame lag_blame;
} Reporter;

// `count` occurrences with one cause, from `time` to `last_time`, which may be left 0 if it is the same.
typedef struct Occurrence {
    FindingKind kind;
    FindingSeverity severity;
    uint64_t time, last_time;
    uint64_t count;
    const Blame *blame;
    Damage damage;
    uint64_t weight; // ranks occurrences that have no damage, such as by the cycles they were late
    const char *fix; // null for the kind's usual one
    const PicturePair *pictures; // may be null; copied only if this is the worst so far
} Occurrence;

void reporter_init(Reporter *reporter, const DiagnosisConfig *config);
void reporter_finish(Reporter *reporter);
// Does nothing if it all happened in skipped frames. The message is made only for the worst so far.
__attribute__((format(printf, 3, 4))) void reporter_add(Reporter *reporter, Occurrence occurrence,
                                                        const char *format, ...);

// The same, unless the occurrence is the first or worst of its finding: then it gives false, and does
// nothing. It spares a caller its message and pictures.
bool reporter_add_repeat(Reporter *reporter, const Occurrence *occurrence);
// Whether an occurrence would be the first or the worst of its finding.
bool reporter_is_worst(Reporter *reporter, const Occurrence *occurrence);

// A console in Stop mode shows and plays nothing, whereas ours runs its picture, sound and timers on. So
// whatever they seem to suffer from then until a few frames after waking is no finding.
static inline void reporter_note_sleep(Reporter *reporter, uint64_t time) {
    reporter->slept_from = time;
    reporter->slept_until = GBA_NEVER;
}

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static inline FunctionId reporter_running(const Reporter *reporter) {
    return call_stack_top(reporter->stack)->function;
}

const char *reporter_name(const Reporter *reporter, FunctionId function);
const char *blame_name(const Reporter *reporter, const Blame *blame);
// The named function that the culprit was calling, or null.
const char *blame_callee_name(const Reporter *reporter, const Blame *blame);
// Whoever has taken the time of the innermost interrupt up to `time`, even if that has returned.
FunctionId reporter_worker(const Reporter *reporter, uint64_t time);

// Adds the present stack's frames from index `from` - 1 down to index `to`.
void call_path_extend(CallPath *path, const Reporter *reporter, uint32_t from, uint32_t to);
// The innermost function that answers for its own time: see roles.h.
FunctionId call_path_culprit(const Reporter *reporter, const CallPath *path);
bool call_path_has(const CallPath *path, FunctionId function);

// These take the present call stack.
void blame_function(const Reporter *reporter, Blame *blame, FunctionId function);
void blame_running(const Reporter *reporter, Blame *blame);
void blame_channel(const Reporter *reporter, Blame *blame, unsigned channel);
// For a function that may not be running: if it is not, its stack is itself alone.
void blame_absent(const Reporter *reporter, Blame *blame, FunctionId function);
// Blames reporter_worker().
void blame_worker(const Reporter *reporter, Blame *blame, uint64_t time);
// Blames what has taken longer since `from` than it does in a usual frame. Time is counted in whole frames,
// from the one that holds `from` up to now, and over four at most. Where nothing grew, or no frame has been
// usual yet, it blames what took most time.
Growth blame_growth(const Reporter *reporter, Blame *blame, uint64_t from);
// Such as "draw_text took 184000 cycles, against 2100 in a usual frame".
void blame_describe_growth(char clause[CLAUSE_SIZE], const Reporter *reporter, const Blame *blame,
                           Growth growth);
// If `function` runs in a usual frame and was left out of one since `from`, blames the nearest of its usual
// callers that did run.
bool blame_skipped_call(const Reporter *reporter, Blame *blame, FunctionId function, uint64_t from);
// If `source` has been masked for `cycles` or more at `time`, blames whatever masks it.
bool blame_mask(const Reporter *reporter, Blame *blame, unsigned source, uint64_t time, uint32_t cycles);
