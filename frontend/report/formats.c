#include "frontend/report/formats.h"

#include "base/memory.h"
#include "base/output.h"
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

static bool write_format(const Report *report, Destination destination, Error *error) {
    OutputFile output;
    if (!output_open(&output, destination.path, destination.kind, error))
        return false;
    if (destination.write(report, output.stream, error))
        return output_commit(&output, error);
    output_discard(&output);
    return false;
}

static bool environment_is(const char *name, const char *value) {
    const char *actual = getenv(name);
    return actual && !strcmp(actual, value);
}

static bool wants_colour(FILE *out) {
    const char *refusal = getenv("NO_COLOR");
    return terminal_takes_escapes(out) && !(refusal && *refusal);
}

static void write_for_people(const Report *report, FILE *out) {
    if (report->gate && environment_is("GITHUB_ACTIONS", "true"))
        report_write_github(report, out);
    else
        report_write_summary(report, out, wants_colour(out));
    fflush(out);
}

ClipChoice report_clips(const ReportOptions *options, bool gate) {
    return options->evidence || options->html ? CLIPS_OF_ALL : gate ? CLIPS_OF_ERRORS : CLIPS_OF_NONE;
}

// A failed check leaves the evidence of its errors unasked, and then a failure to write it is only mentioned.
static bool publish_evidence(const Report *report, const char *asked, FILE *out, Error *error) {
    if (!asked && !(report->gate && report_failed(report)))
        return true;
    size_t count = 0;
    const char *folder = asked ? asked : EVIDENCE_FOLDER;
    bool written = evidence_write(report, folder, asked ? FINDING_WARNING : FINDING_ERROR, &count, error);
    if (!written && !asked)
        error_print("%s", error->message);
    if (count) {
        char *name = text_harmless(folder);
        fprintf(out, "The evidence for %s is in %s.\n", phrase_count((double)count, "finding").text, name);
        free(name);
    }
    return written || !asked;
}

bool report_publish(const Report *report, const ReportOptions *options, const CaptureOptions *capture,
                    Error *error) {
#define DESTINATION(name, kind, help) {options->name, kind, report_write_##name},
    const Destination destinations[] = {REPORT_FORMATS(DESTINATION)};
    bool taken = output_is_standard(capture->screenshot) || output_is_standard(capture->wav);
    for (size_t i = 0; i < COUNT_OF(destinations); i++)
        taken |= output_is_standard(destinations[i].path);
    if (!taken || report->gate)
        write_for_people(report, taken ? stderr : stdout);
    for (size_t i = 0; i < COUNT_OF(destinations); i++)
        if (destinations[i].path && !write_format(report, destinations[i], error))
            return false;
    return publish_evidence(report, options->evidence, taken ? stderr : stdout, error);
}

void report_crash(const Game *game, const Crash *crash) {
    char *description = describe_crash(crash);
    error_print("%s: %s", game_name(game), description);
    free(description);
}
