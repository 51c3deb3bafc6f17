#include "frontend/check/regression.h"

#include "base/memory.h"
#include "frontend/check/growth.h"
#include "frontend/check/judge.h"
#include "frontend/report/json_parts.h"
#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The cycles keep a figure that is next to nothing from failing over a few instructions.
static const Tolerance usual_tolerance = {.percent = 2, .cycles = 100};

bool tolerance_parse(const TextList *texts, Tolerance *tolerance, Error *error) {
    *tolerance = texts->count ? (Tolerance){0} : usual_tolerance;
    for (size_t i = 0; i < texts->count; i++) {
        uint64_t cycles;
        if (text_to_number(texts->items[i], UINT32_MAX, &cycles))
            tolerance->cycles = cycles;
        else if (!text_to_real(texts->items[i], "%", &tolerance->percent) || tolerance->percent < 0 ||
                 tolerance->percent > UINT16_MAX)
            return error_set(
                error, "--tolerance must be a percentage, such as 5%%, or cycles, such as 200, not '%.80s'",
                texts->items[i]);
    }
    return true;
}

// Null if the two runs can be compared.
static char *find_obstacle(const char *path, json_t *old, json_t *new) {
    if (!old)
        return text_format("cannot be measured: %s has no run of this name", path);
    if (baseline_number(old, "frames") != baseline_number(new, "frames") ||
        baseline_number(old, "skip") != baseline_number(new, "skip"))
        return text_format(
            "cannot be measured: %s ran %.0f frames and skipped %.0f; this run has %.0f and %.0f", path,
            baseline_number(old, "frames"), baseline_number(old, "skip"), baseline_number(new, "frames"),
            baseline_number(new, "skip"));
    if (strcmp(baseline_text(old, "keys"), baseline_text(new, "keys")) != 0)
        return text_format("cannot be measured: %s was run with other keys", path);
    return NULL;
}

typedef struct Changes {
    Change *list;
    size_t count;
    json_t *places; // each name's index in the list
} Changes;

static Change *change_named(Changes *changes, const char *name) {
    json_t *place = json_object_get(changes->places, name);
    if (place)
        return &changes->list[json_integer_value(place)];
    json_object_set_new(changes->places, name, json_integer(WHOLE(changes->count)));
    changes->list = memory_grow(changes->list, changes->count, sizeof *changes->list);
    changes->list[changes->count].name = name;
    return &changes->list[changes->count++];
}

static void add_functions(Changes *changes, json_t *run, bool after) {
    json_t *functions = json_object_get(run, "functions");
    double frames = fmax(1, baseline_number(run, "frames") - baseline_number(run, "skip"));
    for (size_t i = 0; i < json_array_size(functions); i++) {
        json_t *function = json_array_get(functions, i);
        Change *change = change_named(changes, baseline_text(function, "name"));
        *(after ? &change->after : &change->before) +=
            (baseline_number(function, "self") - baseline_number(function, "spun")) / frames;
    }
}

static char *describe_changes(json_t *old, json_t *new) {
    Changes changes = {.places = json_object()};
    add_functions(&changes, old, false);
    add_functions(&changes, new, true);
    char *sentence = growth_describe("What changed most, in cycles a frame:", changes.list, changes.count);
    json_decref(changes.places);
    free(changes.list);
    return sentence;
}

static bool has_mixer(json_t *run) {
    return strcmp(baseline_text(json_object_get(run, "mixer"), "found_by"),
                  mixer_found_by_name(MIXER_NONE)) != 0;
}

static Verdict *judge_figure(const BudgetKey *key, const char *statistic, double old, double new,
                             Tolerance tolerance, ReportRun *run) {
    Verdict *verdict = verdicts_add(&run->verdicts, text_format("baseline.%s.%s", key->name, statistic));
    verdict->unit = UNIT_CYCLES;
    verdict->limit = old + fmax(old * tolerance.percent / 100, tolerance.cycles);
    verdict_compare(verdict, new);
    char *change = old > 0 ? text_format("%+.1f%% from %s", 100 * (new - old) / old, phrase_number(old).text)
                           : text_format("%s from 0", new > 0 ? "up" : "unchanged");
    uint32_t worst = run->result->profile.statistics[key->figure].worst_frame;
    if (verdict->passed)
        verdict->message = text_copy(change);
    else
        verdict_fail(verdict, text_format("%s, %s; the worst is frame %u", verdict->message, change, worst));
    free(change);
    verdict_locate(verdict, run, frame_start(worst));
    return verdict;
}

// A spike barely moves the means that `changes` compares, so its own frame is explained too.
static char *explain_spike(const char *changes, const Profile *profile, FrameFigure figure) {
    char *growth = growth_of_figure(profile, figure, profile->statistics[figure].worst_frame, 0);
    if (!growth || !changes)
        return growth ? growth : text_copy(changes);
    char *both = text_format("%s %s", changes, growth);
    free(growth);
    return both;
}

static void judge_key(const BudgetKey *key, json_t *old, json_t *new, Tolerance tolerance,
                      const char *changes, ReportRun *run) {
    bool mean_failed = false;
    for (const char *const *statistic = key->compared; *statistic; statistic++) {
        Verdict *verdict =
            judge_figure(key, *statistic, json_number_value(baseline_figure(old, key->figure, *statistic)),
                         json_number_value(baseline_figure(new, key->figure, *statistic)), tolerance, run);
        if (statistic == key->compared)
            mean_failed = !verdict->passed;
        if (!verdict->passed)
            verdict->cause =
                mean_failed ? text_copy(changes) : explain_spike(changes, &run->result->profile, key->figure);
    }
}

static void judge_figures(json_t *old, json_t *new, Tolerance tolerance, ReportRun *run) {
    char *changes = describe_changes(old, new);
    if (has_mixer(old) && !has_mixer(new))
        verdict_fail(verdicts_add(&run->verdicts, text_copy("baseline.mixer")),
                     text_copy("cannot be measured: the baseline has a mixer, and this run has none"));
    for (const BudgetKey *key = budget_keys; key->name; key++)
        if (key->figure != FIGURE_MIXER || (has_mixer(old) && has_mixer(new)))
            judge_key(key, old, new, tolerance, changes, run);
    free(changes);
}

void regression_judge(const Baseline *baseline, Tolerance tolerance, bool is_scenario, ReportRun *run) {
    json_t *old = baseline_find_run(baseline, is_scenario, run->name);
    json_t *new = baseline_run_of(run);
    char *obstacle = find_obstacle(baseline->path, old, new);
    if (obstacle)
        verdict_fail(verdicts_add(&run->verdicts, text_copy("baseline")), obstacle);
    else
        judge_figures(old, new, tolerance, run);
    json_decref(new);
}
