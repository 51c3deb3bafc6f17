#include "frontend/check/regression.h"

#include "base/memory.h"
#include "frontend/check/growth.h"
#include "frontend/check/judge.h"
#include "frontend/compare/comparison.h"
#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>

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

// Only growth can be behind a failure.
static char *describe_changes(const Comparison *comparison) {
    Change *changes = memory_allocate(comparison->function_count, sizeof *changes);
    size_t count = 0;
    for (const FunctionChange *f = comparison->functions;
         f < comparison->functions + comparison->function_count; f++)
        if (f->cycles.new > f->cycles.old)
            changes[count++] = (Change){.name = f->name, f->cycles.old, f->cycles.new};
    char *sentence = growth_describe("What grew most, in cycles a game frame:", changes, count);
    free(changes);
    return sentence;
}

typedef struct Regression {
    Comparison comparison;
    Tolerance tolerance;
    char *changes; // may be null
    ReportRun *run;
} Regression;

// Takes over `name`.
static Verdict *judge_pair(const Regression *regression, char *name, VerdictUnit unit, Pair pair) {
    Verdict *verdict = verdicts_add(&regression->run->verdicts, name);
    Tolerance tolerance = regression->tolerance;
    verdict->unit = unit;
    verdict->limit = unit == UNIT_COUNT
                         ? floor(pair.old * (1 + tolerance.percent / 100))
                         : pair.old + fmax(pair.old * tolerance.percent / 100, tolerance.cycles);
    verdict_compare(verdict, pair.new);
    char *change = pair.old > 0 ? text_format("%+.1f%% from %s", 100 * (pair.new - pair.old) / pair.old,
                                              phrase_number(pair.old).text)
                                : text_format("%s from 0", pair.new > 0 ? "up" : "unchanged");
    if (verdict->passed) {
        verdict->message = change;
        return verdict;
    }
    verdict_extend(verdict, text_format(", %s", change));
    verdict->cause = text_copy(regression->changes);
    free(change);
    return verdict;
}

// A spike barely moves the means that the functions are compared by, so its own frame is explained too.
static void explain_spike(Verdict *verdict, const Profile *profile, FrameFigure figure) {
    char *growth = growth_of_figure(profile, figure, profile->statistics[figure].worst_frame, 0),
         *changes = verdict->cause;
    verdict->cause =
        growth && changes ? text_format("%s %s", changes, growth) : text_copy(growth ? growth : changes);
    free(growth);
    free(changes);
}

static void judge_key(const Regression *regression, const BudgetKey *key) {
    const Profile *profile = &regression->run->result->profile;
    uint32_t worst = profile->statistics[key->figure].worst_frame;
    bool mean_failed = false;
    for (const char *const *statistic = key->compared; *statistic; statistic++) {
        Pair pair = comparison_figure(&regression->comparison, key->figure, *statistic);
        Verdict *verdict =
            judge_pair(regression, text_format("baseline.%s.%s", key->name, *statistic), key->unit, pair);
        if (pair.old != measurement_figure(&regression->comparison.old, key->figure, *statistic)) {
            char *message = verdict->message;
            verdict->message = text_format("%s at this build's pace", message);
            free(message);
        }
        verdict_locate(verdict, regression->run, frame_start(worst));
        if (verdict->passed)
            continue;
        verdict_extend(verdict, text_format("; the worst is frame %u", worst));
        mean_failed |= statistic == key->compared;
        if (!mean_failed)
            explain_spike(verdict, profile, key->figure);
    }
}

static void judge_figures(const Regression *regression) {
    const Comparison *comparison = &regression->comparison;
    judge_pair(regression, text_copy("baseline.lag_frames"), UNIT_COUNT, comparison->lag_frames);
    judge_pair(regression, text_copy("baseline.game_frame"), UNIT_CYCLES, comparison->game_frame);
    bool had_mixer = measurement_has_mixer(&comparison->old),
         has_mixer = measurement_has_mixer(&comparison->new);
    if (had_mixer && !has_mixer)
        verdict_unmeasured(verdicts_add(&regression->run->verdicts, text_copy("baseline.mixer")),
                           "the baseline has a mixer, and this run has none");
    for (const BudgetKey *key = budget_keys; key->name; key++)
        if (key->figure != FIGURE_MIXER || (had_mixer && has_mixer))
            judge_key(regression, key);
}

static Verdict *add_overall_verdict(ReportRun *run) {
    return verdicts_add(&run->verdicts, text_copy("baseline"));
}

static void judge_against(Measurement old, Tolerance tolerance, ReportRun *run) {
    Baseline *new = baseline_of_run("this build", run);
    Regression regression = {
        .comparison = comparison_make(NULL, old, baseline_measure(new, new->runs, run->plan.symbols)),
        .tolerance = tolerance,
        .run = run};
    regression.changes = describe_changes(&regression.comparison);
    if (regression.comparison.mismatch)
        verdict_fail(add_overall_verdict(run), text_format("the two runs measured different things: %s",
                                                           regression.comparison.mismatch));
    else
        judge_figures(&regression);
    free(regression.changes);
    comparison_free(&regression.comparison);
    baseline_free(new);
}

void regression_judge(const Baseline *baseline, Tolerance tolerance, bool is_scenario, ReportRun *run) {
    const StoredRun *old = baseline_find_run(baseline, is_scenario ? run->name : NULL);
    if (course_is_lost(&run->plan.game->course))
        verdict_off_course(add_overall_verdict(run));
    else if (!old)
        verdict_fail(add_overall_verdict(run),
                     text_format("cannot be measured: %s has no run of this name", baseline->path));
    else
        judge_against(baseline_measure(baseline, old, NULL), tolerance, run);
}
