// A budget file: the scenarios to run on one ROM, and what each must keep to. docs/ci.md describes it.
#pragma once

#include "base/document.h"
#include "frontend/check/budget_keys.h"
#include "frontend/check/usual.h"
#include "frontend/load/game.h"
#include "frontend/run/probe_options.h"

#include "emu/probe/debug_output.h"

enum {
    BUDGET_MAX_SCENARIOS = 1000,
    BUDGET_MAX_FUNCTIONS = 64, // in a scenario; so is the next, and so are its mixers
    BUDGET_MAX_SCREENSHOTS = 1000,
    BUDGET_MAX_STATISTICS = 16, // of one figure
};

// A file that a run's output must equal.
typedef struct Golden {
    char *path; // null if there is none
    uint32_t line;
    uint32_t frames; // a screenshot is of the last of this many
} Golden;

typedef struct Scenario {
    const char *name;
    uint32_t line;
    uint32_t frames; // 0 if it is not given
    ConditionOptions conditions;
    bool whole_run; // it measures from the start, and no baseline applies; `from` and `skip` only place its
                    // end
    ProbeOptions probes;
    char *keys, *input, *save, *snapshot; // each may be null
    DebugOutputOptions exit;
    Limit *limits;
    size_t limit_count;
    TextList functions;
    UsualCosts usual;
    Golden *screenshots; // by ascending `frames`
    size_t screenshot_count;
    Golden audio;
} Scenario;

typedef struct Budget {
    Document *document; // owns the names; null for a bare ROM
    const char *path;
    char *rom, *elf, *bios; // each may be null
    RomBoot boot;
    Scenario *scenarios;
    size_t scenario_count;
} Budget;

bool budget_load(const char *path, Budget *budget, Error *error);
// Reads no file. `path` is borrowed.
bool budget_parse(const char *path, const uint8_t *data, size_t size, Budget *budget, Error *error);
// One scenario with no limits but the usual: no crash and no error.
Budget budget_for_rom(const char *name);
// The paths that it names. Free `items` alone.
TextList budget_files(const Budget *budget);
void budget_free(Budget *budget);

// Reads one value or a list of them. `node` may be null.
bool budget_read_texts(const Node *node, const char *what, TextList *texts, Error *error);
// Reads a scenario's `budgets`.
bool limits_read(const Node *budgets, Scenario *scenario, Error *error);
// Reads r0 to r14, a bare number, sp or lr.
bool exit_register_named(const char *name, uint8_t *index);
