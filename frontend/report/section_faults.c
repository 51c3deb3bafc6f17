// What went wrong: findings, a crash, failed checks, and what the ROM itself had to say.
#include "frontend/report/sections.h"

#include "frontend/report/wording.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_FINDINGS = 10, LISTED_CALLS = 6, LISTED_LOG_LINES = 10 };

void section_log(Page *page, const Log *log) {
    if (!log->count)
        return;
    size_t first = log->count > LISTED_LOG_LINES ? log->count - LISTED_LOG_LINES : 0;
    if (first)
        page_heading(page, 2, "The last of the ROM's %s (--log writes more)",
                     phrase_count((double)(log->count + log->dropped), "log line").text);
    else
        page_heading(page, 2, "The ROM's log");
    page_table_begin(page, "rll", "frame|level|text");
    for (const LogLine *line = log->lines + first; line < log->lines + log->count; line++) {
        page_cell(page, TONE_NORMAL, "%u", line->moment.frame);
        page_cell(page, line->level <= LOG_ERROR ? TONE_BAD : TONE_NORMAL, "%s", log_level_name(line->level));
        page_cell(page, TONE_NORMAL, "%s", line->text);
    }
    page_table_end(page);
}

static void put_call(Page *page, size_t depth, const char *function, uint32_t address, SourceLine source) {
    char *place = describe_place(function, address, source);
    page_item(page, 1, TONE_FAINT, "%s %s", depth ? "from" : "in", place);
    free(place);
}

// Takes over the command.
static void put_command(Page *page, char *command) {
    page_command(page, command);
    free(command);
}

// A finding that has the same cause as an earlier one is indented under it.
static void put_outline(Page *page, const Finding *finding, size_t index, bool consequence) {
    char *description = describe_finding(finding), *damage = describe_damage(finding);
    page_item(page, consequence, finding->severity == FINDING_ERROR ? TONE_BAD : TONE_WARNING,
              "%s#%zu %s: %s", consequence ? "From the same cause, " : "", index + 1,
              finding_severity_name(finding->severity), description);
    page_item(page, 1, TONE_NORMAL, "%s", finding->message);
    if (damage)
        page_item(page, 1, TONE_NORMAL, "%s", damage);
    free(description);
    free(damage);
}

// Gives the number of findings that it listed.
static size_t put_cause(Page *page, const ReportRun *run, size_t index) {
    const Findings *findings = &run->result->findings;
    const Finding *finding = &findings->list[index];
    put_outline(page, finding, index, false);
    for (size_t depth = 0; depth < finding->stack_depth && depth < LISTED_CALLS; depth++) {
        const FindingCall *call = &finding->stack[depth];
        put_call(page, depth, call->name, call->address, source_of_call(run, call));
    }
    page_item(page, 1, TONE_NORMAL, "Fix: %s", finding->fix);
    put_command(page, finding_debug_command(run, index));
    size_t listed = 1;
    for (size_t i = 0; i < findings->count; i++) {
        if (i != index && findings_leader(findings, i) == index) {
            put_outline(page, &findings->list[i], i, true);
            listed++;
        }
    }
    return listed;
}

static size_t put_findings(Page *page, const ReportRun *run, FindingSeverity severity, size_t listed) {
    const Findings *findings = &run->result->findings;
    for (size_t i = 0; i < findings->count && listed < LISTED_FINDINGS; i++)
        if (findings->list[i].severity == severity && findings_leader(findings, i) == i)
            listed += put_cause(page, run, i);
    return listed;
}

void section_findings(Page *page, const ReportRun *run) {
    size_t count = run->result->findings.count;
    if (!count)
        return;
    page_heading(page, 2, "Findings");
    size_t listed = put_findings(page, run, FINDING_WARNING, put_findings(page, run, FINDING_ERROR, 0));
    if (listed < count)
        page_item(page, 0, TONE_NORMAL, "%zu more are in the report of --json.", count - listed);
}

void section_crash(Page *page, const ReportRun *run) {
    const Crash *crash = &run->result->crash;
    if (!crash->happened)
        return;
    page_heading(page, 2, "Crash");
    char *description = describe_crash(crash);
    page_item(page, 0, TONE_BAD, "The ROM %s", description);
    free(description);
    for (size_t depth = 0; depth < crash->stack_depth; depth++)
        put_call(page, depth, crash->stack[depth].function, crash->stack[depth].address,
                 crash->stack[depth].source);
    put_command(page, run_debug_command_at(&run->plan, gba_moment(crash->cause.time)));
}

static void put_verdict_row(Page *page, const Verdict *verdict) {
    page_cell(page, verdict->passed ? TONE_GOOD : TONE_BAD, "%s", verdict->passed ? "ok" : "FAIL");
    page_cell(page, TONE_NORMAL, "%s", verdict->name);
    page_cell(page, TONE_NORMAL, "%s",
              verdict->measured ? phrase_number_apart(verdict->value, verdict->limit).text : "");
    if (verdict->unit == UNIT_NONE)
        page_cell(page, TONE_NORMAL, "%s", "");
    else
        page_cell(page, TONE_NORMAL, "%s%s", verdict->at_least ? "at least " : "",
                  phrase_number(verdict->limit).text);
    if (verdict->follows)
        page_cell(page, TONE_NORMAL, "not measured");
    else if (verdict->passed && verdict->message)
        page_cell(page, TONE_NORMAL, "%s", verdict->message);
    else if (verdict->has_moment)
        page_cell(page, TONE_NORMAL, "frame %u", verdict->moment.frame);
    else
        page_cell(page, TONE_NORMAL, "%s", "");
}

static bool is_new(const char *text, const char *previous) {
    return text && (!previous || strcmp(text, previous) != 0);
}

// One regression often fails several checks, and is explained once.
static void put_failure(Page *page, const Verdict *verdict, const Verdict *previous) {
    page_item(page, 0, TONE_BAD, "Check %s: %s", verdict->name, verdict->message);
    if (verdict->in_result)
        return;
    if (is_new(verdict->cause, previous->cause))
        page_item(page, 1, TONE_NORMAL, "%s", verdict->cause);
    if (is_new(verdict->command, previous->command))
        page_command(page, verdict->command);
}

void section_verdicts(Page *page, const Verdicts *verdicts) {
    page_table_begin(page, "llrrl", "|check|measured|limit|");
    for (size_t i = 0; i < verdicts->count; i++)
        put_verdict_row(page, &verdicts->list[i]);
    page_table_end(page);
    if (verdicts_failed(verdicts))
        page_heading(page, 2, "Failures");
    const Verdict *previous = &(Verdict){0};
    for (const Verdict *verdict = verdicts->list; verdict < verdicts->list + verdicts->count; verdict++) {
        if (!verdict->passed && !verdict->follows) {
            put_failure(page, verdict, previous);
            previous = verdict;
        }
    }
}
