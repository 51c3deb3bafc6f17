#include "frontend/compare/comparison.h"

#include "base/memory.h"
#include "frontend/compare/likeness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Less than this is no change: of a game frame's cost, and in cycles of a function.
static const double least_share = 0.001, least_cycles = 0.5;

const char *outcome_name(Outcome outcome) {
    static const char *const names[] = {"same", "gain", "loss", "unlike"};
    return names[outcome];
}

static const char *memory_name(const FunctionCost *function) {
    return !function                       ? NULL
           : function->address < GBA_EWRAM ? "BIOS"
           : function->address < GBA_IWRAM ? "EWRAM"
           : function->address < GBA_IO    ? "IWRAM"
           : function->address < GBA_ROM   ? "VRAM"
                                           : "ROM";
}

// A function keeps pace with the display if it is called as often in a frame as before, though the game is
// not.
static bool follows_display(const Comparison *comparison, const FunctionCost *old, const FunctionCost *new) {
    if (!old || !new || !old->calls || !new->calls)
        return false;
    double by_display = log(new->calls / old->calls * comparison->frames.old / comparison->frames.new);
    double by_game = log(new->calls / old->calls * comparison->game_frames.old / comparison->game_frames.new);
    return fabs(by_display) < fabs(by_display - by_game) / 2;
}

static double share(double amount, double count) {
    return count ? amount / count : 0;
}

static void add_function(Comparison *comparison, const FunctionCost *old, const FunctionCost *new) {
    FunctionChange change = {.name = old ? old->name : new->name,
                             .by_display = follows_display(comparison, old, new),
                             .old_memory = memory_name(old),
                             .new_memory = memory_name(new)};
    Pair clock = change.by_display ? comparison->frames : comparison->game_frames;
    FunctionCost was = old ? *old : (FunctionCost){0}, is = new ? *new : (FunctionCost){0};
    change.cycles = (Pair){share(was.cycles, clock.old), share(is.cycles, clock.new)};
    change.calls = (Pair){share(was.calls, clock.old), share(is.calls, clock.new)};
    change.per_call = (Pair){share(was.cycles, was.calls), share(is.cycles, is.calls)};
    double growth = change.cycles.new - change.cycles.old;
    double from_calls = (change.calls.new - change.calls.old) * change.per_call.old;
    change.in_calls = !old || !new || fabs(from_calls) > fabs(growth - from_calls);
    if (fabs(growth) >= least_cycles)
        *ARRAY_APPEND(comparison->functions, comparison->function_count) = change;
}

static int compare_changes(const void *a, const void *b) {
    const FunctionChange *first = a, *second = b;
    int order =
        COMPARE(fabs(second->cycles.new - second->cycles.old), fabs(first->cycles.new - first->cycles.old));
    return order ? order : strcmp(first->name, second->name);
}

static void pair_functions(Comparison *comparison) {
    const Measurement *old = &comparison->old, *new = &comparison->new;
    for (const FunctionCost *f = old->functions; f < old->functions + old->function_count; f++)
        add_function(comparison, f, measurement_function(new, f->name));
    for (const FunctionCost *f = new->functions; f < new->functions + new->function_count; f++)
        if (!measurement_function(old, f->name))
            add_function(comparison, NULL, f);
    array_sort(comparison->functions, comparison->function_count, sizeof(FunctionChange), compare_changes);
}

static FindingChange *finding_like(Comparison *comparison, json_t *finding) {
    FindingChange like = {.kind = member_text(finding, "kind"),
                          member_text(finding, "severity"),
                          member_text(finding, "culprit")};
    for (FindingChange *f = comparison->findings; f && f < comparison->findings + comparison->finding_count;
         f++)
        if (!strcmp(f->kind, like.kind) && !strcmp(f->severity, like.severity) &&
            !strcmp(f->culprit, like.culprit))
            return f;
    FindingChange *added = ARRAY_APPEND(comparison->findings, comparison->finding_count);
    *added = like;
    return added;
}

static void count_findings(Comparison *comparison, bool of_new) {
    json_t *findings = json_object_get((of_new ? comparison->new : comparison->old).run, "findings");
    for (size_t i = 0; i < MIN(json_array_size(findings), FINDINGS_MAX); i++) {
        json_t *finding = json_array_get(findings, i);
        if (finding_kind_named(member_text(finding, "kind")) == FINDING_LAG_FRAME)
            continue;
        Pair *count = &finding_like(comparison, finding)->count;
        *(of_new ? &count->new : &count->old) += member_number(finding, "count");
    }
}

static void pair_findings(Comparison *comparison) {
    count_findings(comparison, false);
    count_findings(comparison, true);
    size_t kept = 0;
    for (size_t i = 0; i < comparison->finding_count; i++)
        if (comparison->findings[i].count.old != comparison->findings[i].count.new)
            comparison->findings[kept++] = comparison->findings[i];
    comparison->finding_count = kept;
}

static double iwram_code(const Measurement *run) {
    double bytes = 0;
    for (const FunctionCost *f = run->functions; f < run->functions + run->function_count; f++)
        bytes += f->address - GBA_IWRAM < GBA_IWRAM_SIZE ? f->size : 0;
    return bytes;
}

static double iwram_used(const Measurement *run) {
    return member_number(json_object_get(run->run, "iwram"), "used");
}

static double greatest_load(const Measurement *run) {
    size_t frames = json_array_size(json_object_get(json_object_get(run->run, "per_frame"), "busy"));
    double greatest = 0;
    for (size_t frame = 0; frame < frames && (double)frame < run->frames; frame++)
        greatest = fmax(greatest, measurement_load_in(run, frame));
    return greatest;
}

// Lag is what the player notices, so it decides; a tenth of a percent of the frames is a matter of luck.
static Outcome judge(const Comparison *comparison) {
    double lag = comparison->lag_frames.new / comparison->game_frames.new -
                 comparison->lag_frames.old / comparison->game_frames.old;
    double cost =
        share(comparison->game_frame.new - comparison->game_frame.old, fmax(comparison->game_frame.old, 1));
    double growth = fabs(lag) > least_share ? lag : cost;
    return comparison->mismatch          ? OUTCOME_UNLIKE
           : fabs(growth) <= least_share ? OUTCOME_SAME
           : growth < 0                  ? OUTCOME_GAIN
                                         : OUTCOME_LOSS;
}

Comparison comparison_make(const char *name, Measurement old, Measurement new) {
    Comparison comparison = {.name = name,
                             .old = old,
                             .new = new,
                             .mismatch = likeness_find_mismatch(&old, &new),
                             .frames = {old.frames, new.frames},
                             .lag_frames = {old.lag_frames, new.lag_frames},
                             .game_frames = {old.game_frames, new.game_frames},
                             .game_frame = {old.work / old.game_frames, new.work / new.game_frames},
                             .load_mean = {share(old.work, old.frames), share(new.work, new.frames)},
                             .load_max = {greatest_load(&old), greatest_load(&new)},
                             .iwram_code = {iwram_code(&old), iwram_code(&new)},
                             .iwram_used = {iwram_used(&old), iwram_used(&new)}};
    pair_functions(&comparison);
    pair_findings(&comparison);
    comparison.outcome = judge(&comparison);
    return comparison;
}

void comparison_free(Comparison *comparison) {
    measurement_free(&comparison->old);
    measurement_free(&comparison->new);
    free(comparison->mismatch);
    free(comparison->functions);
    free(comparison->findings);
}

static bool mixer_follows_display(const Comparison *comparison) {
    const Measurement *old = &comparison->old;
    const FunctionCost *mixer = NULL;
    for (const FunctionCost *f = old->functions; f < old->functions + old->function_count; f++)
        if (f->mixer && (!mixer || f->total > mixer->total))
            mixer = f;
    return mixer && follows_display(comparison, mixer, measurement_function(&comparison->new, mixer->name));
}

Pair comparison_figure(const Comparison *comparison, FrameFigure figure, const char *statistic) {
    Pair pair = {measurement_figure(&comparison->old, figure, statistic),
                 measurement_figure(&comparison->new, figure, statistic)};
    double pace = share(share(comparison->game_frames.new, comparison->frames.new),
                        share(comparison->game_frames.old, comparison->frames.old));
    if (pace > 1 && !strcmp(statistic, "mean") &&
        !(figure == FIGURE_MIXER && mixer_follows_display(comparison)))
        pair.old *= pace;
    return pair;
}
