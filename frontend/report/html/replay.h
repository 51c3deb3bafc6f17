// The one further pass over a run that gathers the page's costly detail.
#pragma once

#include "frontend/report/html/store.h"
#include "frontend/report/json_parts.h"

// Adds "series", "frame_costs", "shots" and "sounds", which page/report.d.ts describes. Returns the run's
// result again, with the instructions of the `traced` frames; null on failure.
Result *replay_run(json_t *object, Store *store, const ReportRun *run, FrameFilter traced, Error *error);
