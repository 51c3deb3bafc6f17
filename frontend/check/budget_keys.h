// The keys that may stand under a scenario's `budgets`. Each is one row of a table, which is all that the
// parser, the judge, `check --init` and `check --baseline` know about it.
#pragma once

#include "frontend/report/report.h"

typedef struct Limit Limit;

// What stands between a key and its limits, as `hblank` does in `irq_latency: {hblank: 60}`.
typedef enum KeyMembers { MEMBERS_NONE, MEMBERS_FUNCTIONS, MEMBERS_IRQ_SOURCES, MEMBERS_FINDINGS } KeyMembers;

enum { KEY_MAX_LISTED = 3 };

typedef struct BudgetKey {
    const char *name; // several rows in a run may share a name, if they differ in `only`
    // The one statistic that this row takes, such as "min_slack". If it is null, the row takes min, mean, max
    // and percentiles. A statistic whose name starts with "min" is a floor, and any other is a ceiling.
    const char *only;
    KeyMembers members;
    VerdictUnit unit;
    FrameFigure figure; // for the keys that limit one of the profile's figures
    // Calls verdict_compare() with the measured value, or verdict_unmeasured() if there is none.
    void (*judge)(Verdict *verdict, const Limit *limit, const ReportRun *run);
    const char *drafted[KEY_MAX_LISTED + 1];  // the statistics that --init writes, if they can be measured
    const char *compared[KEY_MAX_LISTED + 1]; // those of `figure` that a baseline holds, with the mean first
} BudgetKey;

// A row with no name ends it.
extern const BudgetKey budget_keys[];

typedef enum Statistic {
    STATISTIC_MAX,
    STATISTIC_MIN,
    STATISTIC_MEAN,
    STATISTIC_PERCENTILE,
    STATISTIC_DAMAGE, // of a kind of finding, which is otherwise counted
} Statistic;

struct Limit {
    char *name; // its keys, joined by dots
    uint32_t line;
    const BudgetKey *key;
    unsigned member; // an index into the scenario's functions, an IRQ source or a FindingKind
    Statistic statistic;
    double percentile;
    unsigned severities; // of findings: a bit for each FindingSeverity that counts
    TextList excepted;   // culprits whose findings do not count
    int64_t amount;
};

// Sets the limit's statistic from a word such as "p99", and moves its key on to the row that takes that
// statistic. Returns false if no row of that name does.
bool limit_choose_statistic(Limit *limit, const char *word);
