// Moments as the user names them: FRAME[:LINE[:CYCLE]], or finding:N as the reports number them.
#pragma once

#include "frontend/run/run.h"

// The findings of the run that `gbascope profile` would make with the same options. That run is made when
// they are first asked for.
typedef struct FindingSource {
    RunPlan plan;
    Result *result;
    KeyScript *keys; // the plan's own, to which `press` adds; may be null
} FindingSource;

// Null on failure, as for a null source.
const Findings *finding_source_findings(FindingSource *source, Error *error);
void finding_source_free(FindingSource *source);

// `finding` is set to the one that is named, or to null.
bool moment_parse(const char *text, FindingSource *source, uint64_t *time, const Finding **finding,
                  Error *error);
