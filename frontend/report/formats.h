// The report formats. Each has one line in REPORT_FORMATS, which gives it its option, and one function.
#pragma once

#include "base/output.h"
#include "frontend/report/report.h"

#define REPORT_FORMATS(X)                                                                            \
    X(json, OUTPUT_JSON, "Write the whole result as JSON")                                           \
    X(html, OUTPUT_HTML, "Write one page with charts, raster maps, screenshots and a flame graph")   \
    X(junit, OUTPUT_JUNIT, "Write JUnit XML, with a test case for each check")                       \
    X(markdown, OUTPUT_MARKDOWN, "Write the summary as Markdown, for a job summary")                 \
    X(callgrind, OUTPUT_CALLGRIND, "Write the profile for KCachegrind; with --detail, line by line") \
    X(trace, OUTPUT_TIMELINE, "Write a timeline of calls, interrupts and DMA for Perfetto")          \
    X(log, OUTPUT_LOG, "Write what the ROM printed by the mGBA, no$gba or AGBPrint protocol")        \
    /* end */

// A format need not check its writes to `out`.
#define REPORT_FORMAT_DECLARATION(name, kind, help) \
    bool report_write_##name(const Report *report, FILE *out, Error *error);
REPORT_FORMATS(REPORT_FORMAT_DECLARATION)
#undef REPORT_FORMAT_DECLARATION

// Where to write each format: null for nowhere, "-" for standard output.
typedef struct ReportOptions {
#define REPORT_FORMAT_PATH(name, kind, help) const char *name;
    REPORT_FORMATS(REPORT_FORMAT_PATH)
#undef REPORT_FORMAT_PATH
    const char *evidence; // a folder
    TextList source_folders;
    bool no_source;
} ReportOptions;

// Writes the formats that were asked for, and the summary for the terminal. If a format or a capture takes
// standard output, a gate's summary goes to standard error and a profile's is left out. Each format is
// tried whatever becomes of the others; returns false, having said why on standard error, if any failed.
bool report_publish(const Report *report, const ReportOptions *options, const CaptureOptions *capture);
// As output_open() and output_commit(), but a failure is printed, and a closed pipe is none.
bool report_open(OutputFile *output, const char *path, OutputKind kind);
bool report_commit(OutputFile *output);

// The sound clips that a run must cut for these reports.
ClipChoice report_clips(const ReportOptions *options, bool gate);
// Has a run record what --trace needs, which spares that format a replay.
void report_plan_trace(RunPlan *plan);

bool report_wants_colour(FILE *out);
void report_write_summary(const Report *report, FILE *out, bool colour);
// Workflow commands that mark failures and findings in a pull request, after the summary.
void report_write_github(const Report *report, FILE *out);
// One line on standard error.
void report_crash(const Game *game, const Crash *crash);
// One line of the log, with its moment and level.
void report_write_log_line(FILE *out, const LogLine *line);
