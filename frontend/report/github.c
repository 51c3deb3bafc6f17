// Output for a GitHub Actions job: the summary, then an annotation for each failed check and finding.
#include "frontend/report/formats.h"

#include "base/file.h"
#include "base/memory.h"
#include "frontend/report/wording.h"

#include <stdlib.h>
#include <string.h>

// The runner obeys commands in a job's output, and a ROM's names and log could hold some. So commands are
// turned off around the summary, until a word that is not in it.
static void write_inert_summary(const Report *report, FILE *out) {
    TextBuilder builder;
    report_write_summary(report, text_begin(&builder), false);
    char *summary = text_end(&builder);
    char word[32];
    unsigned attempt = 0;
    do
        snprintf(word, sizeof word, "gbascope-summary-%u", attempt++);
    while (strstr(summary, word));
    fprintf(out, "::stop-commands::%s\n%s::%s::\n", word, summary, word);
    free(summary);
}

static void write_escaped(FILE *out, const char *text, const char *special) {
    char *harmless = text_harmless(text);
    for (const char *at = harmless; *at; at++) {
        if (strchr(special, *at))
            fprintf(out, "%%%02X", *at);
        else
            fputc(*at, out);
    }
    free(harmless);
}

static void write_property(FILE *out, const char *text) {
    write_escaped(out, text, "%:,");
}

// Annotations name files from the root of the checkout.
static void write_place(FILE *out, SourceLine place) {
    if (!place.file || !place.line)
        return;
    const char *workspace = getenv("GITHUB_WORKSPACE");
    char *root = workspace ? path_real(workspace) : NULL, *absolute = path_real(place.file);
    size_t length = root ? strlen(root) : 0;
    bool inside = root && absolute && !strncmp(absolute, root, length) && absolute[length] == '/';
    fputs("file=", out);
    write_property(out, inside ? absolute + length + 1 : place.file);
    fprintf(out, ",line=%u,", place.line);
    free(absolute);
    free(root);
}

typedef struct Annotation {
    const char *level;
    SourceLine place;
    const char *subject;
    const char *lines[3]; // all but the first may be null
} Annotation;

static void write_annotation(FILE *out, const ReportRun *run, const Annotation *annotation) {
    fprintf(out, "::%s ", annotation->level);
    write_place(out, annotation->place);
    char *title = text_format("%s: %s", run->name, annotation->subject);
    fputs("title=", out);
    write_property(out, title);
    free(title);
    for (size_t i = 0; i < COUNT_OF(annotation->lines); i++) {
        if (annotation->lines[i]) {
            fputs(i ? "%0A" : "::", out);
            write_escaped(out, annotation->lines[i], "%");
        }
    }
    fputc('\n', out);
}

static SourceLine innermost_source(const ReportRun *run, const Finding *finding) {
    SourceLine source = {0};
    for (size_t depth = 0; depth < finding->stack_depth && !source.file; depth++)
        source = source_of_call(run, &finding->stack[depth]);
    return source;
}

// In a run that passed, the budget allows whatever was found.
static void write_finding(FILE *out, const ReportRun *run, size_t index) {
    const Finding *finding = &run->result->findings.list[index];
    char *description = describe_finding(finding), *command = finding_debug_command(run, index);
    write_annotation(
        out, run,
        &(Annotation){verdicts_failed(&run->verdicts) ? finding_severity_name(finding->severity) : "notice",
                      innermost_source(run, finding),
                      finding_kind_name(finding->kind),
                      {finding->message, description, command}});
    free(description);
    free(command);
}

static void write_failed_checks(FILE *out, const Report *report, const ReportRun *run) {
    for (size_t i = 0; i < run->verdicts.count; i++) {
        const Verdict *verdict = &run->verdicts.list[i];
        if (!verdict->passed && !verdict->follows)
            write_annotation(out, run,
                             &(Annotation){"error",
                                           {report->budget, verdict->line},
                                           verdict->name,
                                           {verdict->message, verdict->cause, verdict->command}});
    }
}

// GitHub keeps only the first ten errors of a step, so the failed checks of all scenarios come first.
void report_write_github(const Report *report, FILE *out) {
    write_inert_summary(report, out);
    for (size_t i = 0; i < report->run_count; i++)
        write_failed_checks(out, report, &report->runs[i]);
    for (const ReportRun *run = report->runs; run < report->runs + report->run_count; run++)
        for (size_t i = 0; i < run->result->findings.count; i++)
            write_finding(out, run, i);
}
