#include "frontend/check/judge.h"

#include "frontend/report/wording.h"

#include <math.h>
#include <stdlib.h>

void verdict_fail(Verdict *verdict, char *message) {
    free(verdict->message);
    verdict->passed = false;
    verdict->message = message;
}

static const char *const unit_names[] = {[UNIT_CYCLES] = "cycles",
                                         [UNIT_BYTES] = "bytes",
                                         [UNIT_SCORE] = "points of damage",
                                         [UNIT_SAMPLES] = "damaged samples"};

static char *describe_excess(const Verdict *verdict, double excess) {
    Phrase limit = phrase_number(verdict->limit), relative = {""};
    if (verdict->unit == UNIT_COUNT)
        return text_format("%s found, with %s allowed", phrase_number(verdict->value).text,
                           verdict->limit ? limit.text : "none");
    if (!verdict->at_least && verdict->limit > 0)
        snprintf(relative.text, sizeof relative.text, " (%.1f%%)", 100 * excess / verdict->limit);
    return text_format("%s %s is %s%s %s the limit of %s",
                       phrase_number_apart(verdict->value, verdict->limit).text, unit_names[verdict->unit],
                       phrase_number_apart(excess, 0).text, relative.text,
                       verdict->at_least ? "under" : "over", limit.text);
}

void verdict_compare(Verdict *verdict, double value) {
    verdict->measured = true;
    verdict->value = value;
    double excess = verdict->at_least ? verdict->limit - value : value - verdict->limit;
    if (excess > 0)
        verdict_fail(verdict, describe_excess(verdict, excess));
}

void verdict_extend(Verdict *verdict, char *addition) {
    verdict_fail(verdict, text_format("%s%s", verdict->message, addition));
    free(addition);
}

void verdict_locate(Verdict *verdict, const ReportRun *run, GbaMoment moment) {
    verdict->has_moment = true;
    verdict->moment = moment;
    if (!verdict->passed)
        verdict->command = run_debug_command_at(&run->plan, moment);
}

void verdict_unmeasured(Verdict *verdict, const char *reason) {
    verdict_fail(verdict, text_format("cannot be measured: %s", reason));
}

void verdict_off_course(Verdict *verdict) {
    verdict_unmeasured(verdict, "the run did not get where it was meant to");
    verdict->follows = true;
}

static void point_at_finding(Verdict *verdict, const ReportRun *run, size_t index, const char *which) {
    const Finding *finding = &run->result->findings.list[index];
    char *description = describe_finding(finding);
    verdict_extend(verdict, text_format("; the %s is %s", which, description));
    free(description);
    verdict->has_moment = verdict->in_result = true;
    verdict->moment = finding->moment;
    verdict->cause = text_copy(finding->message);
    verdict->command = finding_debug_command(run, index);
}

// `severities` has a set of severities for each kind.
static void judge_findings(Verdict *verdict, const unsigned *severities, const TextList *excepted,
                           const ReportRun *run) {
    const Findings *findings = &run->result->findings;
    uint64_t count = 0;
    size_t first = 0;
    for (size_t i = findings->count; i--;) {
        const Finding *finding = &findings->list[i];
        if (severities[finding->kind] >> finding->severity & 1 &&
            !text_list_has(excepted, finding->culprit)) {
            count += finding->count;
            first = i;
        }
    }
    verdict->unit = UNIT_COUNT;
    verdict_compare(verdict, (double)count);
    if (!verdict->passed)
        point_at_finding(verdict, run, first, "first");
}

// An error whose damage is not known could be of any size, so no limit lets it through.
static void judge_damage(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    const Findings *findings = &run->result->findings;
    bool of_picture = finding_kind_family(limit->member) == FAMILY_PICTURE;
    verdict->unit = of_picture ? UNIT_SCORE : UNIT_SAMPLES;
    uint32_t most = 0;
    size_t worst = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->list[i];
        if (finding->kind != limit->member || text_list_has(&limit->excepted, finding->culprit))
            continue;
        uint32_t damage = of_picture ? finding->damage.score : finding->damage.samples;
        if (finding->severity == FINDING_ERROR && !damage) {
            verdict_unmeasured(verdict, "an error of this kind has no figure for its damage");
            point_at_finding(verdict, run, i, "first");
            return;
        }
        if (damage > most) {
            most = damage;
            worst = i;
        }
    }
    verdict_compare(verdict, most);
    if (!verdict->passed)
        point_at_finding(verdict, run, worst, "worst");
}

void judge_finding_limit(Verdict *verdict, const Limit *limit, const ReportRun *run) {
    if (limit->statistic == STATISTIC_DAMAGE) {
        judge_damage(verdict, limit, run);
        return;
    }
    unsigned severities[FINDING_KIND_COUNT] = {0};
    severities[limit->member] = limit->severities;
    judge_findings(verdict, severities, &limit->excepted, run);
}

Verdict judge_limit(const Limit *limit, const ReportRun *run) {
    Verdict verdict = {.name = text_copy(limit->name),
                       .passed = true,
                       .line = limit->line,
                       .unit = limit->key->unit,
                       .limit = (double)limit->amount,
                       .at_least = limit->statistic == STATISTIC_MIN};
    if (course_is_lost(&run->plan.game->course))
        verdict_off_course(&verdict);
    else if (measured_frames(&run->result->profile))
        limit->key->judge(&verdict, limit, run);
    else
        verdict_unmeasured(&verdict, "the run ended in the skipped frames");
    return verdict;
}

static void judge_other_errors(const Scenario *scenario, ReportRun *run) {
    unsigned severities[FINDING_KIND_COUNT];
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        severities[kind] = 1 << FINDING_ERROR;
    for (const Limit *limit = scenario->limits; limit < scenario->limits + scenario->limit_count; limit++)
        if (limit->key->members == MEMBERS_FINDINGS)
            severities[limit->member] &= ~limit->severities;
    Verdict *verdict = verdicts_add(&run->verdicts, text_copy("errors"));
    verdict->line = scenario->line;
    judge_findings(verdict, severities, &(TextList){0}, run);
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

// The waits of a key script share one verdict: that of the one that failed, or else of the last.
static bool is_deciding_wait(const Course *course, size_t index) {
    const Milestone *wait = &course->milestones[index];
    return wait->failure || (wait->held && (index + 1 == course->count || wait[1].role != MILESTONE_WAIT));
}

static void judge_course(const Scenario *scenario, ReportRun *run) {
    const Course *course = &run->plan.game->course;
    uint32_t frames = run->result->profile.frames;
    for (size_t i = 0; i < course->count; i++) {
        const Milestone *milestone = &course->milestones[i];
        if (milestone->role == MILESTONE_WAIT && !is_deciding_wait(course, i))
            continue;
        Verdict *verdict = verdicts_add(
            &run->verdicts, text_format("%s %s", milestone_role_name(milestone->role), milestone->condition));
        verdict->line = scenario->line;
        if (milestone->failure)
            verdict_fail(verdict, text_copy(milestone->failure));
        if (milestone->held || milestone->failure)
            verdict_locate(verdict, run,
                           frame_start(milestone->held ? milestone->frame : frames - (frames > 0)));
    }
}

// A function that has grown in every frame is a better answer than anything that one frame can give.
static void explain_by_usual(Verdict *verdict, const Scenario *scenario, const Result *result) {
    char *growth = usual_describe_growth(&scenario->usual, result);
    if (!growth)
        return;
    free(verdict->cause);
    verdict->cause = growth;
}

void judge_run(const Scenario *scenario, ReportRun *run) {
    judge_ending(scenario, run);
    judge_other_errors(scenario, run);
    judge_course(scenario, run);
    for (const Limit *limit = scenario->limits; limit < scenario->limits + scenario->limit_count; limit++) {
        Verdict *verdict = verdicts_add(&run->verdicts, NULL);
        *verdict = judge_limit(limit, run);
        bool of_all_work = limit->key->figure == FIGURE_LOAD || limit->key->figure == FIGURE_BUSY;
        if (of_all_work && !verdict->passed && verdict->measured && !verdict->at_least)
            explain_by_usual(verdict, scenario, run->result);
    }
}
