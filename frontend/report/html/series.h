// The charts' data. A long run is cut into buckets of frames, and each keeps its worst, so no spike is lost.
#pragma once

#include "frontend/report/json_parts.h"

enum { SERIES_MAX_BUCKETS = 4096 };

uint32_t series_bucket_frames(const Profile *profile);
uint32_t series_buckets(const Profile *profile);
// The frame of a bucket with the greatest value, or with the least. Skipped frames count only if all are.
uint32_t series_worst_frame(const Profile *profile, const uint32_t *values, uint32_t bucket, bool least);
// Whether a frame's value is on the wrong side of a verdict's limit.
bool series_breaks(const Verdict *verdict, uint32_t value);

// The first occurrence of a kind and severity in one bucket.
typedef struct Mark {
    uint32_t finding; // its number, counted from 1; 0 if there is no mark
    GbaMoment moment;
} Mark;

typedef struct Series {
    const Result *result;
    Mark *lanes[FINDING_KIND_COUNT][FINDING_ERROR + 1]; // a mark for each bucket, or null if there is none
} Series;

// A FindingHook whose context is a Series. A result has only each finding's first, worst and last frames;
// this notes those between.
void series_mark(void *context, const Finding *finding, GbaMoment moment);
// page/report.d.ts describes these as Series and BudgetSeries. The first frees the marks.
json_t *series_json(Series *series);
json_t *series_of_verdict(const Profile *profile, const Verdict *verdict);
