#include "frontend/check/judge.h"

#include "base/memory.h"
#include "frontend/check/growth.h"
#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>

void verdict_fail(Verdict *verdict, char *message) {
    free(verdict->message);
    verdict->passed = false;
    verdict->message = message;
}

static char *describe_excess(const Verdict *verdict, double excess) {
    Phrase limit = phrase_number(verdict->limit), relative = {""};
    if (verdict->unit == UNIT_COUNT)
        return text_format("%s found, with %s allowed", phrase_number(verdict->value).text,
                           verdict->limit ? limit.text : "none");
    if (!verdict->at_least && verdict->limit > 0)
        snprintf(relative.text, sizeof relative.text, " (%.1f%%)", 100 * excess / verdict->limit);
    return text_format(
        "%s cycles is %s%s %s the limit of %s", phrase_number_apart(verdict->value, verdict->limit).text,
        phrase_number_apart(excess, 0).text, relative.text, verdict->at_least ? "under" : "over", limit.text);
}

void verdict_compare(Verdict *verdict, double value) {
    verdict->measured = true;
    verdict->value = value;
    double excess = verdict->at_least ? verdict->limit - value : value - verdict->limit;
    if (excess > 0)
        verdict_fail(verdict, describe_excess(verdict, excess));
}

GbaMoment frame_start(uint32_t frame) {
    return (GbaMoment){.frame = frame, .line = frame ? GBA_VISIBLE_LINES : 0};
}

static void extend_message(Verdict *verdict, char *addition) {
    verdict_fail(verdict, text_format("%s%s", verdict->message, addition));
    free(addition);
}

void verdict_locate(Verdict *verdict, const ReportRun *run, GbaMoment moment) {
    verdict->has_moment = true;
    verdict->moment = moment;
    if (!verdict->passed)
        verdict->command = run_debug_command_at(&run->plan, moment);
}

static void fail_unmeasured(Verdict *verdict, const char *reason) {
    verdict_fail(verdict, text_format("cannot be measured: %s", reason));
}

// Judges a figure that has a value in each frame. Returns whether the limit was exceeded.
static bool judge_series(Verdict *verdict, const Limit *limit, const ReportRun *run, const uint32_t *series) {
    const Profile *profile = &run->result->profile;
    Statistics statistics = statistics_of(series, profile->skip, profile->frames);
    verdict_compare(verdict,
                    limit->statistic == STATISTIC_MAX ? statistics.max
                    : limit->statistic == STATISTIC_MEAN
                        ? statistics.mean
                        : statistics_percentile(series, profile->skip, profile->frames, limit->percentile));
    verdict_locate(verdict, run, frame_start(statistics.worst_frame));
    if (verdict->passed)
        return false;
    uint32_t over = 0;
    for (uint32_t frame = profile->skip; frame < profile->frames; frame++)
        over += series[frame] > limit->amount;
    extend_message(
        verdict, text_format("; the worst is frame %u with %s, and %s of %s %s over", statistics.worst_frame,
                             phrase_number(statistics.max).text, phrase_number(over).text,
                             phrase_count(measured_frames(profile), "frame").text, over == 1 ? "is" : "are"));
    return true;
}

static void judge_figure(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const Profile *profile = &run->result->profile;
    if (limit->index == FIGURE_MIXER && profile->mixer_found_by == MIXER_NONE)
        fail_unmeasured(verdict, run->plan.session.profile.mixer_count
                                     ? "the named mixer never ran"
                                     : "no mixer was found; name it with the scenario's 'mixer' key");
    else if (judge_series(verdict, limit, run, profile->per_frame[limit->index]))
        verdict->cause = growth_of_figure(profile, limit->index, verdict->moment.frame);
}

static void judge_function(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const Profile *profile = &run->result->profile;
    const TrackedFunction *function = &profile->tracked[limit->index];
    if (!function->known && !function->ran)
        fail_unmeasured(verdict, run->plan.game->rom.elf.size
                                     ? "no function has this name; was it inlined or renamed?"
                                     : "the ROM has no symbols; run its .elf");
    else if (!function->ran)
        fail_unmeasured(verdict, "the function never ran");
    else if (judge_series(verdict, limit, run, function->per_frame))
        verdict->cause = growth_of_function(profile, function->name, verdict->moment.frame);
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

static void judge_irq(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const IrqMargins *irq = &run->result->irqs[limit->index];
    if (!irq->served) {
        fail_unmeasured(verdict, "this interrupt was never served");
        return;
    }
    bool latency = limit->subject == SUBJECT_IRQ_LATENCY;
    const IrqCycles *cycles = latency ? &irq->latency : &irq->handler;
    verdict_compare(verdict, limit->statistic == STATISTIC_MAX ? cycles->max
                             : limit->statistic == STATISTIC_MEAN
                                 ? (double)cycles->sum / (double)irq->served
                                 : irq_cycles_percentile(cycles, limit->percentile));
    verdict_locate(verdict, run, cycles->max_at);
    if (verdict->passed)
        return;
    extend_message(verdict, text_format("; the worst is %s at %s", phrase_number(cycles->max).text,
                                        phrase_moment(cycles->max_at).text));
    verdict->cause = latency ? explain_latency(irq) : explain_handler(irq);
}

static void judge_hblank(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const HblankMargins *hblank = &run->result->findings.hblank;
    if (!hblank->handlers && !hblank->transfers) {
        fail_unmeasured(verdict, "no H-blank handler or DMA ran");
        return;
    }
    uint32_t frames = run->result->profile.frames, *series = memory_allocate(frames, sizeof *series);
    for (uint32_t frame = 0; frame < frames && frame < hblank->frames; frame++)
        series[frame] = hblank->per_frame[frame].longest;
    if (judge_series(verdict, limit, run, series))
        verdict->cause = explain_handler(&run->result->irqs[irq_source_named("hblank")]);
    free(series);
    free(verdict->command);
    verdict->command = NULL;
    verdict_locate(verdict, run, hblank->longest_at);
}

static void judge_slack(Verdict *verdict, const ReportRun *run) {
    const HblankMargins *hblank = &run->result->findings.hblank;
    if ((!hblank->handlers && !hblank->transfers) || hblank->worst.least_slack == MARGIN_UNMEASURED) {
        fail_unmeasured(verdict, "no H-blank work changed anything that the next line uses");
        return;
    }
    verdict_compare(verdict, hblank->worst.least_slack);
    verdict_locate(verdict, run, hblank->least_slack_at);
    if (!verdict->passed)
        extend_message(verdict, text_format(", for %s after the H-blank at %s", hblank->least_slack_target,
                                            phrase_moment(hblank->least_slack_at).text));
}

// `severities` has a set of severities for each kind.
static void judge_findings(Verdict *verdict, const unsigned *severities, const ReportRun *run) {
    const Findings *findings = &run->result->findings;
    uint64_t count = 0;
    size_t first = 0;
    for (size_t i = findings->count; i--;) {
        if (severities[findings->list[i].kind] >> findings->list[i].severity & 1) {
            count += findings->list[i].count;
            first = i;
        }
    }
    verdict->unit = UNIT_COUNT;
    verdict_compare(verdict, (double)count);
    if (verdict->passed)
        return;
    const Finding *finding = &findings->list[first];
    char *description = describe_finding(finding);
    extend_message(verdict, text_format("; the first is %s", description));
    free(description);
    verdict->has_moment = verdict->in_result = true;
    verdict->moment = finding->moment;
    verdict->cause = text_copy(finding->message);
    verdict->command = finding_debug_command(run, first);
}

static void judge_limit(const Limit *limit, ReportRun *run) {
    Verdict *verdict = verdicts_add(&run->verdicts, text_copy(limit->name));
    verdict->line = limit->line;
    verdict->unit = UNIT_CYCLES;
    verdict->limit = (double)limit->amount;
    verdict->at_least = limit->subject == SUBJECT_HBLANK_SLACK;
    if (!measured_frames(&run->result->profile)) {
        fail_unmeasured(verdict, "the run ended in the skipped frames");
        return;
    }
    unsigned severities[FINDING_KIND_COUNT] = {0};
    switch (limit->subject) {
    case SUBJECT_FRAME:
        judge_figure(verdict, limit, run);
        break;
    case SUBJECT_FUNCTION:
        judge_function(verdict, limit, run);
        break;
    case SUBJECT_IRQ_LATENCY:
    case SUBJECT_IRQ_HANDLER:
        judge_irq(verdict, limit, run);
        break;
    case SUBJECT_HBLANK:
        judge_hblank(verdict, limit, run);
        break;
    case SUBJECT_HBLANK_SLACK:
        judge_slack(verdict, run);
        break;
    case SUBJECT_FINDINGS:
        severities[limit->index] = limit->severities;
        judge_findings(verdict, severities, run);
        break;
    }
}

static void judge_other_errors(const Scenario *scenario, ReportRun *run) {
    unsigned severities[FINDING_KIND_COUNT];
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        severities[kind] = 1 << FINDING_ERROR;
    for (const Limit *limit = scenario->limits; limit < scenario->limits + scenario->limit_count; limit++)
        if (limit->subject == SUBJECT_FINDINGS)
            severities[limit->index] &= ~limit->severities;
    Verdict *verdict = verdicts_add(&run->verdicts, text_copy("errors"));
    verdict->line = scenario->line;
    judge_findings(verdict, severities, run);
}

static void judge_exit(Verdict *verdict, const ReportRun *run) {
    const DebugOutputOptions *options = &run->plan.session.output;
    const Log *log = &run->result->log;
    if (!log->exited)
        verdict_fail(verdict, text_format("the ROM did not call SWI 0x%02X within %s", options->exit_swi,
                                          phrase_count(run->plan.frames, "frame").text));
    else if (log->exit_status)
        verdict_fail(verdict, text_format("the ROM called SWI 0x%02X with r%u = %u", options->exit_swi,
                                          options->exit_register, log->exit_status));
    uint32_t frames = run->result->profile.frames;
    verdict_locate(verdict, run, frame_start(frames ? frames - 1 : 0));
}

static void judge_ending(const Scenario *scenario, ReportRun *run) {
    const Result *result = run->result;
    Verdict *verdict = verdicts_add(&run->verdicts, text_copy("run"));
    verdict->line = scenario->line;
    if (result->crash.happened) {
        verdict_fail(verdict, describe_crash(&result->crash));
        verdict_locate(verdict, run, gba_moment(result->crash.cause.time));
        verdict->in_result = true;
    } else if (result->log.fatal) {
        const LogLine *line = &result->log.lines[result->log.count - 1];
        verdict_fail(verdict, text_format("the ROM logged a fatal message: %s", line->text));
        verdict_locate(verdict, run, line->moment);
    } else if (run->plan.session.output.exit_on_swi) {
        judge_exit(verdict, run);
    }
}

void judge_run(const Scenario *scenario, ReportRun *run) {
    judge_ending(scenario, run);
    judge_other_errors(scenario, run);
    for (size_t i = 0; i < scenario->limit_count; i++)
        judge_limit(&scenario->limits[i], run);
}
