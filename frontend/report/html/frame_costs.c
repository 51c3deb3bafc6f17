#include "frontend/report/html/frame_costs.h"

#include "base/memory.h"
#include "frontend/report/html/series.h"
#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>

// The more frames there are, the fewer functions each one lists.
enum { ALL_ROWS = 70000, LEAST_ROWS = 12, MOST_ROWS = 40 };
// The page links to the worst frames of about this many functions.
enum { NAMED_FUNCTIONS = 200 };

typedef struct Row {
    uint32_t function;
    uint64_t self, total, calls;
    uint64_t passed_on; // the total of its most expensive callee
    uint64_t interest;
} Row;

static void want(CostedFrames *costed, uint32_t frame) {
    if (frame < costed->frames && !costed->wanted[frame]) {
        costed->wanted[frame] = true;
        costed->count++;
    }
}

static void want_bars(CostedFrames *costed, const Profile *profile, const uint32_t *values,
                      const Verdict *verdict) {
    for (uint32_t bucket = 0; bucket < series_buckets(profile); bucket++) {
        uint32_t frame = series_worst_frame(profile, values, bucket, verdict && verdict->at_least);
        if (!verdict || series_bucket_frames(profile) == 1 || series_breaks(verdict, values[frame]))
            want(costed, frame);
    }
}

CostedFrames frame_costs_choose(const ReportRun *run, const Shots *shots) {
    const Profile *profile = &run->result->profile;
    const Findings *findings = &run->result->findings;
    CostedFrames costed = {.wanted = memory_allocate(profile->frames, sizeof(bool)),
                           .frames = profile->frames};
    want_bars(&costed, profile, profile->per_frame[FIGURE_LOAD], NULL);
    for (const Verdict *verdict = run->verdicts.list; verdict < run->verdicts.list + run->verdicts.count;
         verdict++)
        if (verdict->per_frame && !verdict->phase && costed.count <= 2 * SERIES_MAX_BUCKETS)
            want_bars(&costed, profile, verdict->per_frame, verdict);
    for (size_t i = 0; i < MIN(profile->function_count, NAMED_FUNCTIONS); i++)
        want(&costed, profile->functions[i].worst_frame);
    for (size_t i = 0; i < shots->count; i++)
        want(&costed, shots->list[i].frame);
    for (size_t i = 0; i < findings->count; i++) {
        want(&costed, findings->list[i].moment.frame);
        want(&costed, findings->list[i].worst.frame);
    }
    return costed;
}

bool frame_costs_wants(const void *costed, uint32_t frame) {
    const CostedFrames *frames = costed;
    return frame < frames->frames && frames->wanted[frame];
}

// A function that calls itself counts once in its total.
static bool is_inside_itself(const CallTreeNode *node) {
    uint32_t depth = node->depth;
    for (const CallTreeNode *caller = node; depth;) {
        if ((--caller)->depth >= depth)
            continue;
        if (caller->function == node->function)
            return true;
        depth = caller->depth;
    }
    return false;
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    return a->interest != b->interest ? COMPARE(b->interest, a->interest) : COMPARE(a->function, b->function);
}

// A row for each function in the tree. `places` is all zero, before and after.
static Row *sum_functions(const CallTree *tree, uint32_t *places, size_t *count) {
    Row *rows = memory_allocate(tree->count, sizeof *rows);
    *count = 0;
    for (const CallTreeNode *node = tree->nodes, *end = node + tree->count; node < end; node++) {
        if (!places[node->function])
            places[node->function] = ++*count;
        Row *row = &rows[places[node->function] - 1];
        row->function = node->function;
        row->self += node->self;
        row->calls += node->calls;
        if (is_inside_itself(node))
            continue;
        row->total += node->total;
        row->passed_on += node + 1 < end && node[1].depth > node->depth ? node[1].total : 0;
    }
    for (const Row *row = rows; row < rows + *count; row++)
        places[row->function] = 0;
    return rows;
}

// Half of the `kept` rows go to the functions with the most cycles of their own. But a spike may lie in a
// function that does little itself and calls many others, so the rest also go by how far a total exceeds its
// mean. That would put every caller up to main() first, so those that pass nine tenths of their time to one
// callee are left.
static void rank_rows(const Profile *profile, Row *rows, size_t count, size_t kept) {
    for (Row *row = rows; row < rows + count; row++)
        row->interest = row->self;
    array_sort(rows, count, sizeof *rows, compare_rows);
    Row *rest = rows + MIN(kept / 2, count);
    for (Row *row = rest; row < rows + count; row++) {
        uint64_t mean = profile->functions[row->function].total / measured_frames(profile);
        if (10 * row->passed_on < 9 * row->total)
            row->interest = MAX(row->self, row->total - MIN(mean, row->total));
    }
    array_sort(rest, rows + count - rest, sizeof *rows, compare_rows);
}

typedef struct Lister {
    const Profile *profile;
    size_t most_rows;
    uint32_t *places;
    uint32_t *numbers; // each function's place in `functions`, counted from 1; 0 if it has none yet
    json_t *functions;
} Lister;

static json_int_t function_number(Lister *lister, uint32_t index) {
    const FunctionProfile *function = &lister->profile->functions[index];
    if (!lister->numbers[index]) {
        json_array_append_new(lister->functions, json_pack("[oI]", json_of_text(function->name),
                                                           WHOLE(llrint((double)function->total /
                                                                        measured_frames(lister->profile)))));
        lister->numbers[index] = json_array_size(lister->functions);
    }
    return lister->numbers[index] - 1;
}

static json_t *of_frame(Lister *lister, uint32_t frame) {
    CallTree tree = profile_frame_tree(lister->profile, frame);
    size_t count;
    Row *rows = sum_functions(&tree, lister->places, &count);
    rank_rows(lister->profile, rows, count, lister->most_rows);
    json_t *list = json_pack("[I]", WHOLE(frame));
    for (const Row *row = rows; row < rows + MIN(count, lister->most_rows); row++) {
        json_int_t values[] = {function_number(lister, row->function), WHOLE(row->self),
                               WHOLE(row->total - row->self), WHOLE(row->calls)};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            json_array_append_new(list, json_integer(values[i]));
    }
    free(rows);
    free(tree.nodes);
    return list;
}

json_t *frame_costs_json(CostedFrames *costed, const Profile *profile) {
    Lister lister = {.profile = profile,
                     .most_rows = MIN(MAX(ALL_ROWS / (costed->count + 1), LEAST_ROWS), MOST_ROWS),
                     .places = memory_allocate(profile->function_count, sizeof(uint32_t)),
                     .numbers = memory_allocate(profile->function_count, sizeof(uint32_t)),
                     .functions = json_array()};
    json_t *frames = json_array();
    for (uint32_t frame = profile->skip; frame < profile->frames; frame++)
        if (frame_costs_wants(costed, frame))
            json_array_append_new(frames, of_frame(&lister, frame));
    free(lister.places);
    free(lister.numbers);
    free(costed->wanted);
    return json_pack("{so so}", "functions", lister.functions, "frames", frames);
}
