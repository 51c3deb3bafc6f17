// The JSON report of an earlier run, and the figures in it that a later run is held to.
#pragma once

#include "frontend/compare/measurement.h"

enum { BASELINE_MAX_SIZE = 512 << 20, BASELINE_MAX_OBJECTS = 4000000, BASELINE_MAX_VALUES = 64000000 };

typedef struct StoredRun {
    char *name;         // null unless it is a scenario
    size_t start, size; // in the text
} StoredRun;

// A parsed report takes many times the memory of its text, so each run is parsed only when it is wanted.
typedef struct Baseline {
    const char *path;
    char *text;
    StoredRun *runs; // at least one
    size_t run_count;
} Baseline;

// Null on failure. `path` is borrowed.
Baseline *baseline_load(const char *path, Error *error);
Baseline *baseline_parse(const char *path, const uint8_t *data, size_t size, Error *error);
// Accepts null.
void baseline_free(Baseline *baseline);

// The scenario of this name or, if `name` is null or the report has no scenarios, the only run. Null if there
// is none.
const StoredRun *baseline_find_run(const Baseline *baseline, const char *name);
// `symbols` are those of the run's ROM, or null. The caller frees it with measurement_free().
Measurement baseline_measure(const Baseline *baseline, const StoredRun *run, Symbols *symbols);
// The report of a run that has just been made, as if it had been read from `path`.
Baseline *baseline_of_run(const char *path, const ReportRun *run);
