#include "frontend/report/html/series.h"

_Static_assert(FINDING_KIND_COUNT * 2 <= 64, "Series.marks needs more bits");

static uint64_t mark_of(FindingKind kind, FindingSeverity severity) {
    return 1ULL << (2 * kind + severity);
}

static void mark_frame(Series *series, const Finding *finding, uint32_t frame) {
    if (frame / series->bucket_frames < series->buckets)
        series->marks[frame / series->bucket_frames] |= mark_of(finding->kind, finding->severity);
}

void series_init(Series *series, const Result *result) {
    uint32_t frames = result->profile.frames;
    uint32_t size = frames ? (frames - 1) / SERIES_MAX_BUCKETS + 1 : 1;
    *series = (Series){.result = result, .bucket_frames = size, .buckets = (frames + size - 1) / size};
}

void series_mark(void *series, const Finding *finding, GbaMoment moment) {
    mark_frame(series, finding, moment.frame);
    mark_frame(series, finding, finding->last_frame);
}

static FrameRange frames_of(const Series *series, uint32_t bucket) {
    uint32_t first = bucket * series->bucket_frames, left = series->result->profile.frames - first;
    return (FrameRange){first, left < series->bucket_frames ? left : series->bucket_frames};
}

static json_t *of_peaks(const Series *series, const uint32_t *values) {
    json_t *peaks = json_array();
    for (uint32_t bucket = 0; bucket < series->buckets; bucket++) {
        FrameRange frames = frames_of(series, bucket);
        uint32_t peak = 0;
        for (uint32_t i = 0; i < frames.count; i++)
            peak = values[frames.first + i] > peak ? values[frames.first + i] : peak;
        json_array_append_new(peaks, json_integer(peak));
    }
    return peaks;
}

// A frame's load is its busy time and its DMA.
static void add_loads(json_t *object, const Series *series) {
    uint32_t *const *figures = series->result->profile.per_frame;
    json_t *peaks = json_array(), *places = json_array(), *means = json_array();
    for (uint32_t bucket = 0; bucket < series->buckets; bucket++) {
        FrameRange frames = frames_of(series, bucket);
        uint32_t peak = 0, place = 0;
        double mean = 0;
        for (uint32_t i = 0; i < frames.count; i++) {
            uint32_t load = figures[FIGURE_BUSY][frames.first + i] + figures[FIGURE_DMA][frames.first + i];
            mean += (load - mean) / (i + 1);
            place = load > peak ? i : place;
            peak = load > peak ? load : peak;
        }
        json_array_append_new(peaks, json_integer(peak));
        json_array_append_new(places, json_integer(place));
        json_array_append_new(means, json_integer(WHOLE(mean + 0.5)));
    }
    json_object_update_new(object,
                           json_pack("{so so so}", "load", peaks, "load_offset", places, "mean_load", means));
}

static json_t *of_slack(const Series *series) {
    const HblankMargins *hblank = &series->result->findings.hblank;
    json_t *list = json_array();
    for (uint32_t bucket = 0; bucket < series->buckets; bucket++) {
        FrameRange frames = frames_of(series, bucket);
        int32_t least = MARGIN_UNMEASURED;
        for (uint32_t frame = frames.first; frame < frames.first + frames.count && frame < hblank->frames;
             frame++)
            if (hblank->per_frame[frame].least_slack < least)
                least = hblank->per_frame[frame].least_slack;
        json_array_append_new(list, json_of_margin(least));
    }
    return list;
}

static void add_lane(json_t *lanes, const Series *series, FindingKind kind, FindingSeverity severity) {
    json_t *buckets = json_array();
    for (uint32_t bucket = 0; bucket < series->buckets; bucket++)
        if (series->marks[bucket] & mark_of(kind, severity))
            json_array_append_new(buckets, json_integer(bucket));
    if (json_array_size(buckets))
        json_array_append_new(lanes, json_pack("{ss ss sO}", "kind", finding_kind_name(kind), "severity",
                                               finding_severity_name(severity), "buckets", buckets));
    json_decref(buckets);
}

json_t *series_json(const Series *series) {
    json_t *lanes = json_array();
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        add_lane(lanes, series, kind, FINDING_WARNING);
        add_lane(lanes, series, kind, FINDING_ERROR);
    }
    json_t *object = json_pack("{sI so so}", "bucket_frames", WHOLE(series->bucket_frames), "lanes", lanes,
                               "slack", of_slack(series));
    for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
        if (figure != FIGURE_IDLE)
            json_object_set_new(object, frame_figure_name(figure),
                                of_peaks(series, series->result->profile.per_frame[figure]));
    add_loads(object, series);
    return object;
}
