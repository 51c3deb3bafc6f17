// The page's data about code: functions, flame graphs, and the lines and instructions of the most expensive
// functions and of the findings' culprits.
#pragma once

#include "frontend/report/html/store.h"
#include "frontend/report/json_parts.h"

enum {
    CODE_LISTINGS = 16,
    CODE_SAMPLED_FRAMES = 48,
};

// The frames to trace: a few spread over the run, the worst one of each of the most expensive functions,
// and those of the first findings.
// A run that traced all of its frames needs none.
typedef struct Sampling {
    const ReportRun *run;
    uint32_t stride;
} Sampling;

Sampling code_sampling(const ReportRun *run);
// A FrameFilter's function.
bool code_samples_frame(const void *sampling, uint32_t frame);

// Adds "functions", "function_count", "flames" and "traced_frames". `sampled` is the run's profile again,
// with the sampled frames traced.
void code_add(json_t *object, Store *store, const Report *report, const Sampling *sampling,
              const Profile *sampled);
