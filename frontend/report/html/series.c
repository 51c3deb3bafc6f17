#include "frontend/report/html/series.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

uint32_t series_bucket_frames(const Profile *profile) {
    return profile->frames ? (profile->frames - 1) / SERIES_MAX_BUCKETS + 1 : 1;
}

uint32_t series_buckets(const Profile *profile) {
    return (profile->frames + series_bucket_frames(profile) - 1) / series_bucket_frames(profile);
}

static FrameRange frames_of(const Profile *profile, uint32_t bucket) {
    uint32_t size = series_bucket_frames(profile), first = bucket * size,
             end = MIN(first + size, profile->frames);
    first = profile->skip < end ? MAX(first, profile->skip) : first;
    return (FrameRange){first, end - first};
}

uint32_t series_worst_frame(const Profile *profile, const uint32_t *values, uint32_t bucket, bool least) {
    FrameRange frames = frames_of(profile, bucket);
    uint32_t worst = frames.first;
    for (uint32_t frame = worst; frame < frames.first + frames.count; frame++)
        worst = (least ? values[frame] < values[worst] : values[frame] > values[worst]) ? frame : worst;
    return worst;
}

bool series_breaks(const Verdict *verdict, uint32_t value) {
    return verdict->at_least ? value < verdict->limit : value > verdict->limit;
}

static void add_mark(Series *series, size_t index, GbaMoment moment) {
    const Profile *profile = &series->result->profile;
    const Finding *finding = &series->result->findings.list[index];
    Mark **lane = &series->lanes[finding->kind][finding->severity];
    if (moment.frame >= profile->frames)
        return;
    if (!*lane)
        *lane = memory_allocate(series_buckets(profile), sizeof **lane);
    Mark *mark = &(*lane)[moment.frame / series_bucket_frames(profile)];
    if (!mark->finding)
        *mark = (Mark){index + 1, moment};
}

// A finding may get another culprit or severity after it was reported, so this takes the finished one that is
// most like it. Returns the count of findings if none fits.
static size_t find_finished(const Findings *findings, const Finding *live, uint32_t frame) {
    size_t best = findings->count;
    int best_likeness = -1;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *each = &findings->list[i];
        if (each->kind != live->kind || frame < each->moment.frame || frame > each->last_frame)
            continue;
        int likeness = 2 * (each->severity == live->severity) + !strcmp(each->culprit, live->culprit);
        best = likeness > best_likeness ? i : best;
        best_likeness = MAX(likeness, best_likeness);
    }
    return best;
}

void series_mark(void *context, const Finding *finding, GbaMoment moment) {
    Series *series = context;
    size_t index = find_finished(&series->result->findings, finding, moment.frame);
    if (index == series->result->findings.count)
        return;
    add_mark(series, index, moment);
    add_mark(series, index, frame_start(finding->last_frame));
}

static json_t *of_peaks(const Profile *profile, const uint32_t *values, bool least) {
    json_t *peaks = json_array();
    for (uint32_t bucket = 0; bucket < series_buckets(profile); bucket++)
        json_array_append_new(peaks,
                              json_integer(values[series_worst_frame(profile, values, bucket, least)]));
    return peaks;
}

// Where in its bucket each peak lies.
static json_t *of_offsets(const Profile *profile, const uint32_t *values, bool least) {
    json_t *offsets = json_array();
    for (uint32_t bucket = 0; bucket < series_buckets(profile); bucket++)
        json_array_append_new(offsets, json_integer(series_worst_frame(profile, values, bucket, least) %
                                                    series_bucket_frames(profile)));
    return offsets;
}

static json_t *of_means(const Profile *profile, const uint32_t *values) {
    json_t *means = json_array();
    for (uint32_t bucket = 0; bucket < series_buckets(profile); bucket++) {
        FrameRange frames = frames_of(profile, bucket);
        double mean = 0;
        for (uint32_t i = 0; i < frames.count; i++)
            mean += (values[frames.first + i] - mean) / (i + 1);
        json_array_append_new(means, json_integer(WHOLE(mean + 0.5)));
    }
    return means;
}

static json_t *of_slack(const Result *result) {
    const HblankMargins *hblank = &result->findings.hblank;
    json_t *list = json_array();
    for (uint32_t bucket = 0; bucket < series_buckets(&result->profile); bucket++) {
        FrameRange frames = frames_of(&result->profile, bucket);
        int32_t least = MARGIN_UNMEASURED;
        for (uint32_t frame = frames.first; frame < frames.first + frames.count && frame < hblank->frames;
             frame++)
            least = MIN(least, hblank->per_frame[frame].least_slack);
        json_array_append_new(list, json_of_margin(least));
    }
    return list;
}

// Frees the marks.
static json_t *of_lane(const Profile *profile, Mark *marks, FindingKind kind, FindingSeverity severity) {
    json_t *list = json_array();
    for (const Mark *mark = marks; mark < marks + series_buckets(profile); mark++)
        if (mark->finding)
            json_array_append_new(list, json_pack("[IIii]", WHOLE(mark->finding), WHOLE(mark->moment.frame),
                                                  mark->moment.line, mark->moment.cycle));
    free(marks);
    return json_pack("{ss ss so}", "kind", finding_kind_name(kind), "severity",
                     finding_severity_name(severity), "marks", list);
}

static json_t *of_lanes(Series *series) {
    const Findings *findings = &series->result->findings;
    for (size_t i = 0; i < findings->count; i++) {
        add_mark(series, i, findings->list[i].moment);
        add_mark(series, i, findings->list[i].worst);
    }
    json_t *lanes = json_array();
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        for (FindingSeverity severity = 0; severity <= FINDING_ERROR; severity++)
            if (series->lanes[kind][severity])
                json_array_append_new(
                    lanes, of_lane(&series->result->profile, series->lanes[kind][severity], kind, severity));
    return lanes;
}

json_t *series_json(Series *series) {
    const Profile *profile = &series->result->profile;
    const uint32_t *load = profile->per_frame[FIGURE_LOAD];
    json_t *object = json_pack("{sI so so so so}", "bucket_frames", WHOLE(series_bucket_frames(profile)),
                               "lanes", of_lanes(series), "slack", of_slack(series->result), "load_offset",
                               of_offsets(profile, load, false), "mean_load", of_means(profile, load));
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        if (figure != FIGURE_IDLE)
            json_object_set_new(object, frame_figure_name(figure),
                                of_peaks(profile, profile->per_frame[figure], false));
    return object;
}

json_t *series_of_verdict(const Profile *profile, const Verdict *verdict) {
    return json_pack("{so so}", "values", of_peaks(profile, verdict->per_frame, verdict->at_least), "offsets",
                     of_offsets(profile, verdict->per_frame, verdict->at_least));
}
