#include "frontend/check/budget_keys.h"

#include "base/memory.h"
#include "frontend/check/growth.h"
#include "frontend/check/judge.h"
#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint32_t first_frame_with(const uint32_t *series, uint32_t first, uint32_t value) {
    while (series[first] != value)
        first++;
    return first;
}

// Judges a figure that has a value in each frame. Returns true if it went over a ceiling.
static bool judge_series(Verdict *verdict, const Limit *limit, const ReportRun *run, const uint32_t *series) {
    const Profile *profile = &run->result->profile;
    Statistics statistics = statistics_of(series, profile->skip, profile->frames);
    uint32_t worst = verdict->at_least ? statistics.min : statistics.max;
    verdict_compare(verdict,
                    limit->statistic == STATISTIC_MEAN ? statistics.mean
                    : limit->statistic == STATISTIC_PERCENTILE
                        ? statistics_percentile(series, profile->skip, profile->frames, limit->percentile)
                        : worst);
    verdict_locate(verdict, run, frame_start(first_frame_with(series, profile->skip, worst)));
    if (verdict->passed)
        return false;
    verdict->per_frame = memory_copy(series, profile->frames, sizeof *series);
    uint32_t past = 0;
    for (uint32_t frame = profile->skip; frame < profile->frames; frame++)
        past += verdict->at_least ? series[frame] < limit->amount : series[frame] > limit->amount;
    verdict_extend(verdict,
                   text_format("; the worst is frame %u with %s, and %s of %s %s %s", verdict->moment.frame,
                               phrase_number(worst).text, phrase_number(past).text,
                               phrase_count(measured_frames(profile), "frame").text, past == 1 ? "is" : "are",
                               verdict->at_least ? "under" : "over"));
    return !verdict->at_least;
}

// No single frame accounts for a mean.
static double excess_to_explain(const Verdict *verdict, const Limit *limit) {
    return limit->statistic == STATISTIC_MEAN ? INFINITY : verdict->value - verdict->limit;
}

static void judge_figure(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const Profile *profile = &run->result->profile;
    FrameFigure figure = limit->key->figure;
    if (figure == FIGURE_MIXER && profile->mixer_found_by == MIXER_NONE)
        verdict_unmeasured(verdict, run->plan.session.profile.mixer_count
                                        ? "the named mixer never ran"
                                        : "no mixer was found; name it with the scenario's 'mixer' key");
    else if (judge_series(verdict, limit, run, profile->per_frame[figure]))
        verdict->cause =
            growth_of_figure(profile, figure, verdict->moment.frame, excess_to_explain(verdict, limit));
}

static void judge_function(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const Profile *profile = &run->result->profile;
    const TrackedFunction *function = &profile->tracked[limit->member];
    if (!function->known && !function->ran)
        verdict_unmeasured(verdict, run->plan.game->rom.elf.size
                                        ? "no function has this name; was it inlined or renamed?"
                                        : "the ROM has no symbols; run its .elf");
    else if (!function->ran)
        verdict_unmeasured(verdict, "the function never ran");
    else if (judge_series(verdict, limit, run, function->per_frame))
        verdict->cause = growth_of_function(profile, function->name, verdict->moment.frame,
                                            excess_to_explain(verdict, limit));
}

// Masking is blamed only if it could account for half of the worst case's delay.
static char *explain_latency(const IrqMargins *irq) {
    Phrase masked = phrase_count(irq->longest_masked, "cycle");
    if (irq->longest_masked < (irq->latency.max - irq->latency.min) / 2)
        return text_format(
            "It was masked for %s at most, so look for DMA or a run of other interrupts there.", masked.text);
    if (!irq->longest_masked_function)
        return NULL;
    return text_format("This interrupt was masked for up to %s, by %s at %s.", masked.text,
                       irq->longest_masked_function, phrase_moment(irq->longest_masked_at).text);
}

static char *explain_handler(const IrqMargins *irq) {
    return irq->handler_function ? text_format("The longest was in %s.", irq->handler_function) : NULL;
}

static void judge_irq(Verdict *verdict, const Limit *limit, const ReportRun *run, bool latency) {
    const IrqMargins *irq = &run->result->irqs[limit->member];
    if (!irq->served) {
        verdict_unmeasured(verdict, "this interrupt was never served");
        return;
    }
    const IrqCycles *cycles = latency ? &irq->latency : &irq->handler;
    if (verdict->at_least) {
        verdict_compare(verdict, cycles->min);
        return;
    }
    verdict_compare(verdict, limit->statistic == STATISTIC_MAX ? cycles->max
                             : limit->statistic == STATISTIC_MEAN
                                 ? (double)cycles->sum / (double)irq->served
                                 : irq_cycles_percentile(cycles, limit->percentile));
    verdict_locate(verdict, run, cycles->max_at);
    if (verdict->passed)
        return;
    verdict_extend(verdict, text_format("; the worst is %s at %s", phrase_number(cycles->max).text,
                                        phrase_moment(cycles->max_at).text));
    verdict->cause = latency ? explain_latency(irq) : explain_handler(irq);
}

static void judge_latency(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    judge_irq(verdict, limit, run, true);
}

static void judge_handler(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    judge_irq(verdict, limit, run, false);
}

static void judge_hblank(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const HblankMargins *hblank = &run->result->findings.hblank;
    if (!hblank->handlers && !hblank->transfers) {
        verdict_unmeasured(verdict, "no H-blank handler or DMA ran");
        return;
    }
    uint32_t frames = run->result->profile.frames, *series = memory_allocate(frames, sizeof *series);
    for (uint32_t frame = 0; frame < frames && frame < hblank->frames; frame++)
        series[frame] = hblank->per_frame[frame].longest;
    if (judge_series(verdict, limit, run, series))
        verdict->cause = explain_handler(&run->result->irqs[irq_source_named("hblank")]);
    free(series);
    if (verdict->at_least)
        return;
    free(verdict->command);
    verdict->command = NULL;
    verdict_locate(verdict, run, hblank->longest_at);
}

static void judge_hblank_slack(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    (void)limit;
    const HblankMargins *hblank = &run->result->findings.hblank;
    if ((!hblank->handlers && !hblank->transfers) || hblank->worst.least_slack == MARGIN_UNMEASURED) {
        verdict_unmeasured(verdict, "no H-blank work changed anything that the next line uses");
        return;
    }
    verdict_compare(verdict, hblank->worst.least_slack);
    verdict_locate(verdict, run, hblank->least_slack_at);
    if (!verdict->passed)
        verdict_extend(verdict, text_format(", for %s after the H-blank at %s", hblank->least_slack_target,
                                            phrase_moment(hblank->least_slack_at).text));
}

static void judge_vblank_slack(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    (void)limit;
    const PictureMargins *picture = &run->result->findings.picture;
    if (picture->worst.vblank_slack == MARGIN_UNMEASURED) {
        verdict_unmeasured(verdict, "nothing that the picture shows was updated");
        return;
    }
    verdict_compare(verdict, picture->worst.vblank_slack);
    verdict_locate(verdict, run, picture->least_slack_at);
    if (!verdict->passed)
        verdict_extend(verdict, text_format(", for the write to %s at %s", picture->least_slack_target,
                                            phrase_moment(picture->least_slack_at).text));
}

static void judge_sprites(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const PictureMargins *picture = &run->result->findings.picture;
    if (!picture->worst.sprite_cycles) {
        verdict_unmeasured(verdict, "no sprite was on the screen");
        return;
    }
    uint32_t frames = run->result->profile.frames, *series = memory_allocate(frames, sizeof *series);
    for (uint32_t frame = 0; frame < frames && frame < picture->frames; frame++)
        series[frame] = picture->per_frame[frame].sprite_cycles;
    if (judge_series(verdict, limit, run, series))
        verdict->cause =
            text_format("The fullest is line %u, which has %s for its sprites.",
                        picture->fullest_line_at.line, phrase_count(picture->sprite_limit, "cycle").text);
    free(series);
}

static void judge_stack(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    (void)limit;
    const StackMargin *margin = &run->result->findings.stacks[STACK_USER];
    if (margin->least_free == MARGIN_UNMEASURED) {
        verdict_unmeasured(verdict, "the user stack was not used, or is not in IWRAM");
        return;
    }
    verdict_compare(verdict, margin->least_free);
    verdict_locate(verdict, run, margin->least_free_at);
    if (!verdict->passed)
        verdict_extend(verdict, text_format("; the stack was deepest in %s, at %s", margin->function,
                                            phrase_moment(margin->least_free_at).text));
}

const BudgetKey budget_keys[] = {
    {"mixer", .unit = UNIT_CYCLES, .figure = FIGURE_MIXER, .judge = judge_figure,
     .drafted = {"mean", "p99", "max"}, .compared = {"mean", "max"}},
    {"load", .unit = UNIT_CYCLES, .figure = FIGURE_LOAD, .judge = judge_figure,
     .drafted = {"mean", "p99", "max"}},
    {"busy", .unit = UNIT_CYCLES, .figure = FIGURE_BUSY, .judge = judge_figure,
     .drafted = {"mean", "p99", "max"}, .compared = {"mean", "p99", "max"}},
    {"irq", .unit = UNIT_CYCLES, .figure = FIGURE_IRQ, .judge = judge_figure},
    {"dma", .unit = UNIT_CYCLES, .figure = FIGURE_DMA, .judge = judge_figure, .drafted = {"mean", "max"},
     .compared = {"mean"}},
    {"functions", .members = MEMBERS_FUNCTIONS, .unit = UNIT_CYCLES, .judge = judge_function},
    {"hblank", .unit = UNIT_CYCLES, .judge = judge_hblank, .drafted = {"max"}},
    {"hblank", .only = "min_slack", .unit = UNIT_CYCLES, .judge = judge_hblank_slack,
     .drafted = {"min_slack"}},
    {"vblank", .only = "min_slack", .unit = UNIT_CYCLES, .judge = judge_vblank_slack,
     .drafted = {"min_slack"}},
    {"sprites", .unit = UNIT_CYCLES, .judge = judge_sprites, .drafted = {"max"}},
    {"irq_latency", .members = MEMBERS_IRQ_SOURCES, .unit = UNIT_CYCLES, .judge = judge_latency,
     .drafted = {"max"}},
    {"irq_handler", .members = MEMBERS_IRQ_SOURCES, .unit = UNIT_CYCLES, .judge = judge_handler},
    {"stack", .only = "min_free", .unit = UNIT_BYTES, .judge = judge_stack, .drafted = {"min_free"}},
    {"findings", .members = MEMBERS_FINDINGS, .unit = UNIT_COUNT, .judge = judge_finding_limit},
    {0},
};

static bool read_statistic(const char *word, Limit *limit) {
    if (*word == 'p') {
        limit->statistic = STATISTIC_PERCENTILE;
        return text_to_real(word + 1, "", &limit->percentile) && limit->percentile > 0 &&
               limit->percentile <= 100;
    }
    limit->statistic = !strcmp(word, "mean")                  ? STATISTIC_MEAN
                       : !strncmp(word, "min", strlen("min")) ? STATISTIC_MIN
                                                              : STATISTIC_MAX;
    return !strcmp(word, "min") || !strcmp(word, "mean") || !strcmp(word, "max");
}

bool limit_choose_statistic(Limit *limit, const char *word) {
    bool is_usual = read_statistic(word, limit);
    for (const BudgetKey *row = limit->key; row->name && !strcmp(row->name, limit->key->name); row++) {
        if (row->only ? !strcmp(row->only, word) : is_usual) {
            limit->key = row;
            return true;
        }
    }
    return false;
}
