// The functions of single frames, for the page to list when a frame of a chart is chosen.
#pragma once

#include "frontend/report/html/shots.h"
#include "frontend/report/json_parts.h"

// The frames that get a list: the one that each bar of a chart stands for, and those that the page names.
typedef struct CostedFrames {
    bool *wanted;
    uint32_t frames, count;
} CostedFrames;

CostedFrames frame_costs_choose(const ReportRun *run, const Shots *shots);
// A FrameFilter's function.
bool frame_costs_wants(const void *costed, uint32_t frame);
// page/report.d.ts describes it as FrameCosts. `profile` has kept the wanted frames' call trees.
// This frees `costed`.
json_t *frame_costs_json(CostedFrames *costed, const Profile *profile);
