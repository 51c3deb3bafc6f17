// What every format reports: one or more runs, each with its result and the verdicts passed on it.
#pragma once

#include "frontend/run/run.h"

typedef enum VerdictUnit {
    UNIT_NONE,
    UNIT_CYCLES,
    UNIT_COUNT,
    UNIT_BYTES,
    UNIT_SCORE,
    UNIT_SAMPLES
} VerdictUnit;

// One thing that `check` checked. It owns its strings.
typedef struct Verdict {
    char *name; // such as "mixer.max"
    bool passed;
    VerdictUnit unit; // UNIT_NONE if there is no limit
    double limit;
    bool at_least; // the limit is a floor
    bool measured;
    double value;
    bool has_moment;
    GbaMoment moment;    // of the worst case; for a figure of a whole frame, that frame's start
    uint32_t line;       // in the budget file, or 0
    char *message;       // why it failed, or a remark; may be null
    char *cause;         // what grew; may be null
    char *command;       // opens the debugger there; may be null
    uint32_t *per_frame; // if it failed on a figure that every frame has, that figure; otherwise null
    uint32_t phase;      // the boot phase that it comes from; only phase 0 is the run's own
    bool follows;        // it failed only because another did, so people are not told of it separately
    bool in_result;      // the run's findings or crash say all that `cause` and `command` do
} Verdict;

typedef struct Verdicts {
    Verdict *list;
    size_t count;
} Verdicts;

typedef struct ReportRun {
    const char *name; // the scenario's, or the ROM's
    RunPlan plan;     // for run_execute(), which replays it
    Result *result;
    Verdicts verdicts;
} ReportRun;

typedef struct Report {
    bool gate;          // it comes from `check`
    const char *budget; // the budget file's path, or null
    const ReportRun *runs;
    size_t run_count;
    uint32_t phases;           // further boot phases that each run's verdicts cover
    uint32_t top;              // functions in a summary; 0 for the usual number
    const TextList *annotated; // functions whose instructions a summary lists; may be null
    // report_publish() fills these in from its options.
    TextList source_folders;
    bool no_source;
} Report;

// Adds a passed verdict and takes over `name`. The pointer is good until the next is added.
Verdict *verdicts_add(Verdicts *verdicts, char *name);
size_t verdicts_failed(const Verdicts *verdicts);
void verdict_free(Verdict *verdict);
void verdicts_free(Verdicts *verdicts);

size_t report_checks(const Report *report);
size_t report_failed(const Report *report);
void report_run_free(ReportRun *run);

static inline GbaMoment frame_start(uint32_t frame) {
    return (GbaMoment){.frame = frame, .line = frame ? GBA_VISIBLE_LINES : 0};
}
