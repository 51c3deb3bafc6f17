#include "frontend/cli/command.h"

#include "base/memory.h"
#include "frontend/check/gate.h"
#include "frontend/cli/shared_options.h"
#include "frontend/compare/comparison_formats.h"
#include "frontend/report/formats.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD_SIZE = 16 };

typedef struct CompareSettings {
    GateOptions gate;
    uint32_t top;
    const char *json, *markdown, *html;
} CompareSettings;

// A stored report, or a ROM that has been run to make one.
typedef struct Side {
    Baseline *report;
    Budget budget;
    Gate *gate; // null for a stored report
} Side;

static bool is_report(const char *path) {
    Bytes head = {0};
    if (text_ends_with(path, ".json") || !file_is_regular(path) ||
        !file_read_head(path, HEAD_SIZE, &head, &(Error){""}))
        return text_ends_with(path, ".json");
    char *text = text_decode(head.data, head.size);
    bool is_json = text && text[strspn(text, " \t\r\n")] == '{';
    free(text);
    bytes_free(&head);
    return is_json;
}

static bool open_side(const char *path, const GateOptions *options, Side *side, Error *error) {
    if (is_report(path))
        return (side->report = baseline_load(path, error));
    side->budget = budget_for_rom(path);
    side->gate = gate_run(&side->budget, options, error);
    if (side->gate)
        side->report = baseline_of_run(path, gate_report(side->gate)->runs);
    return side->gate;
}

// Says how the ROM's run went wrong, if it did.
static ExitStatus status_of(const Side *side) {
    if (!side->gate)
        return STATUS_FINE;
    const ReportRun *run = gate_report(side->gate)->runs;
    const Course *course = &run->plan.game->course;
    if (run->result->crash.happened)
        report_crash(run->plan.game, &run->result->crash);
    bool failed = course_print_failures(course, run->name);
    course_print_notes(course);
    return run->result->crash.happened ? STATUS_CRASHED : failed ? STATUS_FAILED : STATUS_FINE;
}

static void close_side(Side *side) {
    baseline_free(side->report);
    if (side->gate)
        gate_free(side->gate);
    budget_free(&side->budget);
}

static Measurement measure(const Side *side, const StoredRun *run) {
    return baseline_measure(side->report, run,
                            side->gate ? gate_report(side->gate)->runs->plan.symbols : NULL);
}

static bool pair_runs(const Side *old, const Side *new, Comparisons *comparisons, Error *error) {
    for (size_t i = 0; i < new->report->run_count; i++) {
        const StoredRun *run = &new->report->runs[i];
        const char *name = run->name;
        const StoredRun *earlier = baseline_find_run(old->report, name);
        if (earlier)
            *ARRAY_APPEND(comparisons->list, comparisons->count) =
                comparison_make(name, measure(old, earlier), measure(new, run));
        else if (name)
            error_print("note: %s has no scenario '%s'", old->report->path, name);
    }
    return comparisons->count ||
           error_set(error, "%s and %s have no scenario in common", old->report->path, new->report->path);
}

// Does nothing if the file was not asked for.
static bool write_file(const char *path, OutputKind kind, PageStyle style, const Comparisons *comparisons) {
    OutputFile output;
    if (!path)
        return true;
    if (!report_open(&output, path, kind))
        return false;
    if (kind == OUTPUT_COMPARISON)
        comparisons_write_json(comparisons, output.stream);
    else
        comparisons_write_text(comparisons, output.stream, style);
    return report_commit(&output);
}

static bool publish(const CompareSettings *settings, const Comparisons *comparisons) {
    bool written = output_is_standard(settings->json) || output_is_standard(settings->markdown) ||
                   output_is_standard(settings->html) ||
                   write_file("-", OUTPUT_UNGUARDED, report_wants_colour(stdout) ? PAGE_COLOUR : PAGE_PLAIN,
                              comparisons);
    written &= write_file(settings->json, OUTPUT_COMPARISON, PAGE_PLAIN, comparisons);
    written &= write_file(settings->markdown, OUTPUT_MARKDOWN, PAGE_MARKDOWN, comparisons);
    written &= write_file(settings->html, OUTPUT_HTML, PAGE_HTML, comparisons);
    return written;
}

// An option that would be ignored is refused, since the user is counting on it.
static bool check_usage(const CompareSettings *settings, const TextList *operands, Error *error) {
    size_t roms = !is_report(operands->items[0]) + !is_report(operands->items[1]);
    if (roms == 2 && settings->gate.game.elf)
        return error_set(error,
                         "--elf cannot serve two ROMs; compare the .elf files, or keep each beside its ROM");
    for (const OptionGroup *group = compare_command.groups + 1; !roms && group->title; group++)
        for (const Option *option = group->options; option->name; option++)
            if (option_is_given(option, (const char *)settings + group->offset))
                return error_set(error, "--%s needs a ROM to run, and both files are reports", option->name);
    return true;
}

static ExitStatus compare(void *context, const TextList *operands, Error *error) {
    const CompareSettings *settings = context;
    Side old = {0}, new = {0};
    Comparisons comparisons = {.top = settings->top};
    ExitStatus status = STATUS_BAD_INPUT;
    if (check_usage(settings, operands, error) &&
        open_side(operands->items[0], &settings->gate, &old, error) &&
        open_side(operands->items[1], &settings->gate, &new, error) &&
        pair_runs(&old, &new, &comparisons, error)) {
        bool published = publish(settings, &comparisons);
        ExitStatus of_old = status_of(&old), of_new = status_of(&new);
        status = of_old || of_new || published ? MAX(of_old, of_new) : STATUS_BAD_INPUT;
    }
    for (size_t i = 0; i < comparisons.count; i++)
        comparison_free(&comparisons.list[i]);
    free(comparisons.list);
    close_side(&old);
    close_side(&new);
    return status;
}

static const Option compare_options[] = {
    OPTION("top", "N", OPTION_NUMBER, CompareSettings, top, "List N functions in each table (default: 8)",
           .min = 1, .max = FUNCTIONS_MAX),
    OUTPUT_OPTION("json", "FILE", OUTPUT_COMPARISON, CompareSettings, json,
                  "Write the whole comparison as JSON"),
    OUTPUT_OPTION("markdown", "FILE", OUTPUT_MARKDOWN, CompareSettings, markdown,
                  "Write the summary as Markdown, for a pull request"),
    OUTPUT_OPTION("html", "FILE", OUTPUT_HTML, CompareSettings, html,
                  "Write the summary as a page, with a chart of both runs"),
    OPTION_FORCE_ROW,
    {0},
};

static const Option length_options[] = {
    OPTION("frames", "N", OPTION_NUMBER, CaptureOptions, frames,
           "Stop after N frames (default: 600, ten seconds)", .min = 1, .max = RUN_MAX_FRAMES),
    {0},
};

const Command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Say whether a change helped: lag, the cost of a game frame, functions and findings",
    .description =
        "OLD and NEW are two builds of a ROM, which are run with the same options, or two --json reports of "
        "'profile' or 'check'. Work is counted by the game frame, one round of the main loop, so that a "
        "build "
        "that lags less is not charged for getting more done. It exits with 0 whichever is faster; 'gbascope "
        "check --baseline' is the gate.",
    .examples = "gbascope compare old.elf new.elf --input race.keys --from race_update --for 600\n"
                "gbascope compare main.json branch.json --markdown comment.md\n",
    .groups = (const OptionGroup[]){{REPORT_OPTIONS_TITLE, compare_options, 0},
                                    {"The run", length_options, offsetof(CompareSettings, gate.capture)},
                                    {"The run", probe_options, offsetof(CompareSettings, gate.probes)},
                                    {CONDITION_OPTIONS_TITLE, condition_options,
                                     offsetof(CompareSettings, gate.game)},
                                    {"The console", game_options, offsetof(CompareSettings, gate.game)},
                                    {0}},
    .settings_size = sizeof(CompareSettings),
    .run = compare,
};
