// JUnit XML: a suite for each run and a case for each verdict. Its times are the console's, so it is
// reproducible.

#include "frontend/report/formats.h"
#include "frontend/report/page.h"
#include "frontend/report/wording.h"

#include <stdlib.h>

static void write_escaped(FILE *out, const char *text) {
    char *harmless = text_harmless(text);
    page_print_escaped(out, harmless);
    free(harmless);
}

static void write_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    write_escaped(out, value);
    fputc('"', out);
}

static void write_line(FILE *out, const char *text) {
    if (text) {
        write_escaped(out, text);
        fputc('\n', out);
    }
}

static double seconds_of(const ReportRun *run) {
    return (double)run->result->profile.frames * GBA_FRAME_CYCLES / GBA_CYCLES_PER_SECOND;
}

// Viewers add up the cases' times, so the first case, which is the run itself, has them all.
static void write_case(FILE *out, const Report *report, const ReportRun *run, const Verdict *verdict) {
    fputs("    <testcase", out);
    write_attribute(out, "classname", run->name);
    write_attribute(out, "name", verdict->name);
    fprintf(out, " time=\"%.3f\"", verdict == run->verdicts.list ? seconds_of(run) : 0);
    if (report->budget && verdict->line) {
        write_attribute(out, "file", report->budget);
        fprintf(out, " line=\"%u\"", verdict->line);
    }
    if (verdict->passed) {
        fputs("/>\n", out);
        return;
    }
    fputs(">\n      <failure", out);
    write_attribute(out, "message", verdict->message);
    fputc('>', out);
    write_line(out, verdict->message);
    write_line(out, verdict->cause);
    write_line(out, verdict->command);
    fputs("</failure>\n    </testcase>\n", out);
}

static void write_findings(FILE *out, const Findings *findings) {
    if (!findings->count)
        return;
    fputs("    <system-out>", out);
    for (const Finding *finding = findings->list; finding < findings->list + findings->count; finding++) {
        char *description = describe_finding(finding);
        fprintf(out, "%s: ", finding_severity_name(finding->severity));
        write_line(out, description);
        write_line(out, finding->message);
        free(description);
    }
    fputs("</system-out>\n", out);
}

static void write_suite(FILE *out, const Report *report, const ReportRun *run) {
    fputs("  <testsuite", out);
    write_attribute(out, "name", run->name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"%.3f\">\n", run->verdicts.count,
            verdicts_failed(&run->verdicts), seconds_of(run));
    for (size_t i = 0; i < run->verdicts.count; i++)
        write_case(out, report, run, &run->verdicts.list[i]);
    write_findings(out, &run->result->findings);
    fputs("  </testsuite>\n", out);
}

bool report_write_junit(const Report *report, FILE *out, Error *error) {
    (void)error;
    double seconds = 0;
    for (size_t i = 0; i < report->run_count; i++)
        seconds += seconds_of(&report->runs[i]);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gbascope\" tests=\"%zu\" "
            "failures=\"%zu\" errors=\"0\" time=\"%.3f\">\n",
            report_checks(report), report_failed(report), seconds);
    for (size_t i = 0; i < report->run_count; i++)
        write_suite(out, report, &report->runs[i]);
    fputs("</testsuites>\n", out);
    return true;
}
