// The chart's data. A long run is cut into buckets of frames, and each keeps its worst, so no spike is lost.
#pragma once

#include "frontend/report/json_parts.h"

enum { SERIES_MAX_BUCKETS = 4096 };

typedef struct Series {
    const Result *result;
    uint32_t bucket_frames;
    uint32_t buckets;
    uint64_t marks[SERIES_MAX_BUCKETS]; // a bit for each kind and severity that occurred
} Series;

void series_init(Series *series, const Result *result);
// A FindingHook. A result has only each finding's first and last frames; this notes those between.
void series_mark(void *series, const Finding *finding, GbaMoment moment);
json_t *series_json(const Series *series);
