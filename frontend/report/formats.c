#include "frontend/report/formats.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/system/signals.h"
#include "base/system/terminal.h"
#include "frontend/report/evidence.h"
#include "frontend/report/wording.h"

#include <stdlib.h>
#include <string.h>

typedef struct Destination {
    const char *path;
    OutputKind kind;
    bool (*write)(const Report *report, FILE *out, Error *error);
} Destination;

// A reader that has closed its pipe, as `head` does, has had all that it wants.
static bool forgive_closed_pipe(FILE *out) {
    bool closed = (fflush(out) || ferror(out)) && signals_pipe_was_closed(out);
    if (closed)
        clearerr(out);
    return closed;
}

static bool fail_aloud(OutputFile *output, const Error *error) {
    error_print("%s", error->message);
    output_discard(output);
    return false;
}

bool report_open(OutputFile *output, const char *path, OutputKind kind) {
    Error error;
    signals_survive_closed_pipes();
    return output_open(output, path, kind, &error) || fail_aloud(output, &error);
}

bool report_commit(OutputFile *output) {
    Error error;
    if (!forgive_closed_pipe(output->stream))
        return output_commit(output, &error) || fail_aloud(output, &error);
    output_discard(output);
    return true;
}

static bool write_destination(const Destination *to, const Report *report) {
    OutputFile output;
    Error error;
    return report_open(&output, to->path, to->kind) &&
           (to->write(report, output.stream, &error) ? report_commit(&output) : fail_aloud(&output, &error));
}

static bool environment_is(const char *name, const char *value) {
    const char *actual = getenv(name);
    return actual && !strcmp(actual, value);
}

bool report_wants_colour(FILE *out) {
    const char *refusal = getenv("NO_COLOR");
    return terminal_takes_escapes(out) && !(refusal && *refusal);
}

static void write_for_people(const Report *report, FILE *out) {
    if (report->gate && environment_is("GITHUB_ACTIONS", "true"))
        report_write_github(report, out);
    else
        report_write_summary(report, out, report_wants_colour(out));
    forgive_closed_pipe(out);
}

ClipChoice report_clips(const ReportOptions *options, bool gate) {
    return options->evidence || options->html ? CLIPS_OF_ALL : gate ? CLIPS_OF_ERRORS : CLIPS_OF_NONE;
}

// A failed check leaves the evidence of its errors unasked, and then a failure to write it is only mentioned.
static bool publish_evidence(const Report *report, const char *asked, FILE *out) {
    if (!asked && !(report->gate && report_failed(report)))
        return true;
    size_t count = 0;
    Error error;
    const char *folder = asked ? asked : EVIDENCE_FOLDER;
    bool written = evidence_write(report, folder, asked ? FINDING_WARNING : FINDING_ERROR, &count, &error);
    if (!written)
        error_print("%s", error.message);
    if (count)
        text_print_line(out, "The evidence for %s is in %s.", phrase_count((double)count, "finding").text,
                        folder);
    return written || !asked;
}

bool report_publish(const Report *report, const ReportOptions *options, const CaptureOptions *capture) {
    Report whole = *report;
    whole.source_folders = options->source_folders;
    whole.no_source = options->no_source;
#define DESTINATION(name, kind, help) {options->name, kind, report_write_##name},
    const Destination destinations[] = {REPORT_FORMATS(DESTINATION)};
    bool taken = output_is_standard(capture->screenshot) || output_is_standard(capture->wav);
    for (size_t i = 0; i < COUNT_OF(destinations); i++)
        taken |= output_is_standard(destinations[i].path);
    signals_survive_closed_pipes();
    if (!taken || report->gate)
        write_for_people(report, taken ? stderr : stdout);
    bool written = true;
    for (const Destination *to = destinations; to < destinations + COUNT_OF(destinations); to++)
        written &= !to->path || write_destination(to, &whole);
    written &= publish_evidence(report, options->evidence, taken ? stderr : stdout);
    forgive_closed_pipe(stdout);
    return written;
}

void report_crash(const Game *game, const Crash *crash) {
    char *description = describe_crash(crash);
    error_print("%s: %s", game_name(game), description);
    free(description);
}
