// The summary that people read, in a terminal or as Markdown.
#include "frontend/report/formats.h"

#include "frontend/report/sections.h"
#include "frontend/report/wording.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_TOP = 8 };

static void put_title(Page *page, const Report *report, const ReportRun *run) {
    const Profile *profile = &run->result->profile;
    Phrase skipped = profile->skip ? phrase_format(", the first %u skipped", profile->skip) : (Phrase){""};
    page_heading(page, 1, "%s %s: %s (%.1f s)%s",
                 report->budget ? "Scenario"
                 : report->gate ? "Check of"
                                : "Profile of",
                 run->name, phrase_count(profile->frames, "frame").text,
                 (double)profile->frames * GBA_FRAME_CYCLES / GBA_CYCLES_PER_SECOND, skipped.text);
    const Course *course = &run->plan.game->course;
    for (size_t i = 0; i < course->note_count; i++)
        page_paragraph(page, TONE_WARNING, "Note: %s.", course->notes[i]);
}

static void put_finding_totals(Page *page, const Result *result) {
    size_t errors = 0, count = result->findings.count;
    for (size_t i = 0; i < count; i++)
        errors += result->findings.list[i].severity == FINDING_ERROR;
    if (count)
        page_paragraph(page, errors ? TONE_BAD : TONE_WARNING, "%s, %s.",
                       phrase_count((double)errors, "error").text,
                       phrase_count((double)(count - errors), "warning").text);
    else if (!result->crash.happened && !result->log.fatal)
        page_paragraph(page, TONE_GOOD, "No findings: no H-blank overrun, FIFO underrun or other fault.");
    if (result->log.fatal)
        page_paragraph(page, TONE_BAD, "The ROM ended the run with a fatal message.");
}

static void put_profile(Page *page, const Report *report, const ReportRun *run) {
    const Profile *profile = &run->result->profile;
    uint32_t top = report->top ? report->top : USUAL_TOP;
    put_title(page, report, run);
    section_frame_budget(page, profile);
    section_functions(page, profile, top);
    section_source_lines(page, profile, top);
    for (size_t i = 0; report->annotated && i < report->annotated->count; i++)
        section_instructions(page, profile, report->annotated->items[i]);
    section_margins(page, run->result);
    section_hints(page, profile);
    section_log(page, &run->result->log);
    section_findings(page, run);
    section_crash(page, run);
    put_finding_totals(page, run->result);
}

static bool failed_earlier(const Report *report, const ReportRun *run, const Verdict *verdict) {
    for (const ReportRun *earlier = report->runs; earlier < run; earlier++)
        for (size_t i = 0; i < earlier->verdicts.count; i++)
            if (!earlier->verdicts.list[i].passed &&
                !strcmp(earlier->verdicts.list[i].message, verdict->message))
                return true;
    return false;
}

// Scenarios often play the same frames, and a fault in those is described once.
static bool has_new_failure(const Report *report, const ReportRun *run) {
    for (const Verdict *v = run->verdicts.list; v < run->verdicts.list + run->verdicts.count; v++)
        if (!v->passed && !v->follows && !failed_earlier(report, run, v))
            return true;
    return false;
}

static void put_check(Page *page, const Report *report, const ReportRun *run) {
    put_title(page, report, run);
    section_verdicts(page, &run->verdicts);
    if (!verdicts_failed(&run->verdicts))
        return;
    if (!has_new_failure(report, run)) {
        page_paragraph(page, TONE_NORMAL,
                       "An earlier scenario failed in the same way; its details are above.");
        return;
    }
    section_log(page, &run->result->log);
    section_findings(page, run);
    section_crash(page, run);
}

static void put_outcome(Page *page, const Report *report) {
    size_t failed = report_failed(report), checks = report_checks(report);
    TextBuilder text;
    FILE *out = text_begin(&text);
    if (failed)
        fprintf(out, "FAILED: %zu of %s", failed, phrase_count((double)checks, "check").text);
    else
        fprintf(out, "Passed: %s", phrase_count((double)checks, "check").text);
    if (report->budget)
        fprintf(out, " in %s", phrase_count((double)report->run_count, "scenario").text);
    if (report->phases)
        fprintf(out, ", over %u boot phases", report->phases + 1);
    char *outcome = text_end(&text);
    page_paragraph(page, failed ? TONE_BAD : TONE_GOOD, "%s.", outcome);
    free(outcome);
}

static void put_report(Page *page, const Report *report) {
    for (size_t i = 0; i < report->run_count; i++)
        (report->gate ? put_check : put_profile)(page, report, &report->runs[i]);
    if (report->gate)
        put_outcome(page, report);
}

void report_write_summary(const Report *report, FILE *out, bool colour) {
    put_report(&(Page){.out = out, .style = colour ? PAGE_COLOUR : PAGE_PLAIN}, report);
}

bool report_write_markdown(const Report *report, FILE *out, Error *error) {
    (void)error;
    put_report(&(Page){.out = out, .style = PAGE_MARKDOWN}, report);
    return true;
}
