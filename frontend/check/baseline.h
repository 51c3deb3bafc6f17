// The JSON report of an earlier run, and the figures in it that a later run is held to.
#pragma once

#include "frontend/compare/measurement.h"

enum { BASELINE_MAX_SIZE = 512 << 20, BASELINE_MAX_OBJECTS = 4000000, BASELINE_MAX_VALUES = 64000000 };

typedef struct Baseline {
    const char *path;
    json_t *root;
} Baseline;

// Null on failure. `path` is borrowed.
Baseline *baseline_load(const char *path, Error *error);
Baseline *baseline_parse(const char *path, const uint8_t *data, size_t size, Error *error);
// Accepts null.
void baseline_free(Baseline *baseline);

// The scenario of this name or, if one side has no scenarios, the only run. Null if there is none.
json_t *baseline_find_run(const Baseline *baseline, bool is_scenario, const char *name);
// The report of a run that has just been made, as if it had been read from `path`.
Baseline *baseline_of_run(const char *path, const ReportRun *run);
