// Comparing a run's pictures and sound with recorded files, or recording them.
#pragma once

#include "frontend/check/budget.h"
#include "frontend/check/recorder.h"
#include "frontend/report/report.h"

typedef struct Goldens Goldens;

// Fills in `watcher`, all but its progress. `place` is the scenario's in the budget file. Without a recorder,
// the files are compared.
Goldens *goldens_begin(const Scenario *scenario, size_t place, Recorder *recorder, const ReportRun *run,
                       Watcher *watcher);
// Adds a verdict for each file, and frees the Goldens. Fails if a file could not be written.
bool goldens_finish(Goldens *goldens, ReportRun *run, Error *error);
