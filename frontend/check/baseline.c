#include "frontend/check/baseline.h"

#include "base/memory.h"
#include "frontend/check/budget_keys.h"
#include "frontend/report/formats.h"
#include "frontend/report/json_parts.h"

#include <stdlib.h>
#include <string.h>

static json_t *baseline_figure(json_t *run, FrameFigure figure, const char *statistic) {
    json_t *statistics = json_object_get(json_object_get(run, "statistics"), frame_figure_name(figure));
    return json_object_get(statistics, statistic);
}

static bool is_run(json_t *run) {
    for (const BudgetKey *key = budget_keys; key->name; key++) {
        for (const char *const *statistic = key->compared; *statistic; statistic++) {
            json_t *figure = baseline_figure(run, key->figure, *statistic);
            if (!json_is_number(figure) || json_number_value(figure) < 0 ||
                json_number_value(figure) > UINT32_MAX)
                return false;
        }
    }
    return json_is_integer(json_object_get(run, "frames"));
}

// The parsed tree takes many times the memory of its text, so it is bounded before it is built.
static bool check_complexity(const char *path, const char *text, Error *error) {
    size_t values = 0, objects = 0;
    for (; *text; text++) {
        values += *text == ',';
        objects += *text == '{' || *text == '[';
    }
    return (values <= BASELINE_MAX_VALUES && objects <= BASELINE_MAX_OBJECTS) ||
           error_set(error, "%s: is over the limit of %d objects or %d values", path, BASELINE_MAX_OBJECTS,
                     BASELINE_MAX_VALUES);
}

// Steps through the report's outer object and its list of scenarios, and has each value in them parsed alone.
typedef struct Scanner {
    Baseline *baseline;
    size_t at, size;
    json_t *head; // the members other than the scenarios
    bool has_bad_run;
    Error *error;
} Scanner;

static bool refuse(const Scanner *scanner, const char *problem) {
    size_t line = 1;
    for (size_t i = 0; i < scanner->at; i++)
        line += scanner->baseline->text[i] == '\n';
    return error_set(scanner->error, "%s:%zu: is not JSON: %s", scanner->baseline->path, line, problem);
}

static bool take_mark(Scanner *scanner, char mark) {
    const char *text = scanner->baseline->text;
    scanner->at += strspn(text + scanner->at, " \t\r\n");
    bool found = text[scanner->at] == mark;
    scanner->at += found && mark;
    return found;
}

static json_t *take_value(Scanner *scanner) {
    json_error_t problem;
    json_t *value = json_loadb(scanner->baseline->text + scanner->at, scanner->size - scanner->at,
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &problem);
    scanner->at += problem.position;
    if (!value)
        refuse(scanner, problem.text);
    return value;
}

static bool take_items(Scanner *scanner, bool (*take_item)(Scanner *), char closing) {
    if (take_mark(scanner, closing))
        return true;
    do {
        if (!take_item(scanner))
            return false;
    } while (take_mark(scanner, ','));
    return take_mark(scanner, closing) || refuse(scanner, closing == ']' ? "']' expected" : "'}' expected");
}

static bool take_scenario(Scanner *scanner) {
    size_t start = scanner->at;
    json_t *run = take_value(scanner);
    if (!run)
        return false;
    scanner->has_bad_run |= !is_run(run);
    *ARRAY_APPEND(scanner->baseline->runs, scanner->baseline->run_count) =
        (StoredRun){text_copy(member_text(run, "name")), start, scanner->at - start};
    json_decref(run);
    return true;
}

static bool take_named_value(Scanner *scanner, const char *name) {
    if (!name || !take_mark(scanner, ':'))
        return refuse(scanner, "a name and ':' expected");
    if (!strcmp(name, "scenarios") && take_mark(scanner, '['))
        return take_items(scanner, take_scenario, ']');
    json_t *value = take_value(scanner);
    return value && !json_object_set_new(scanner->head, name, value);
}

static bool take_member(Scanner *scanner) {
    json_t *name = take_value(scanner);
    bool taken = name && take_named_value(scanner, json_string_value(name));
    json_decref(name);
    return taken;
}

static bool take_whole_text(Scanner *scanner) {
    if (take_mark(scanner, '{'))
        return take_items(scanner, take_member, '}') &&
               (take_mark(scanner, '\0') || refuse(scanner, "end of file expected"));
    json_t *other = take_value(scanner);
    bool is_json = other;
    json_decref(other);
    return is_json;
}

static bool check_report(const Scanner *scanner) {
    return (member_number(scanner->head, "format") == JSON_REPORT_FORMAT && !scanner->has_bad_run &&
            (scanner->baseline->run_count || is_run(scanner->head))) ||
           error_set(scanner->error, "%s: is not a report from gbascope's --json, in format %d",
                     scanner->baseline->path, JSON_REPORT_FORMAT);
}

static bool find_scenarios(Baseline *baseline, Error *error) {
    Scanner scanner = {baseline, .size = strlen(baseline->text), .head = json_object(), .error = error};
    bool found = check_complexity(baseline->path, baseline->text, error) && take_whole_text(&scanner) &&
                 check_report(&scanner);
    json_decref(scanner.head);
    return found;
}

// Takes over `text`.
static Baseline *baseline_create(const char *path, char *text) {
    Baseline *baseline = memory_allocate(1, sizeof *baseline);
    baseline->path = path;
    baseline->text = text;
    return baseline;
}

static Baseline *with_a_run(Baseline *baseline) {
    if (!baseline->run_count)
        *ARRAY_APPEND(baseline->runs, baseline->run_count) = (StoredRun){.size = strlen(baseline->text)};
    return baseline;
}

Baseline *baseline_parse(const char *path, const uint8_t *data, size_t size, Error *error) {
    Baseline *baseline = baseline_create(path, text_decode(data, size));
    if (!baseline->text)
        error_format(error, "%s: " TEXT_NOT_UTF8, path);
    else if (find_scenarios(baseline, error))
        return with_a_run(baseline);
    baseline_free(baseline);
    return NULL;
}

Baseline *baseline_load(const char *path, Error *error) {
    Bytes bytes;
    if (!file_read(path, BASELINE_MAX_SIZE, &bytes, error))
        return NULL;
    Baseline *baseline = baseline_parse(path, bytes.data, bytes.size, error);
    bytes_free(&bytes);
    return baseline;
}

void baseline_free(Baseline *baseline) {
    if (!baseline)
        return;
    for (size_t i = 0; i < baseline->run_count; i++)
        free(baseline->runs[i].name);
    free(baseline->runs);
    free(baseline->text);
    free(baseline);
}

const StoredRun *baseline_find_run(const Baseline *baseline, const char *name) {
    if (!name || !baseline->runs->name)
        return baseline->run_count == 1 ? baseline->runs : NULL;
    char *harmless = text_harmless(name);
    const StoredRun *found = NULL;
    for (size_t i = 0; i < baseline->run_count && !found; i++)
        if (!strcmp(baseline->runs[i].name, harmless))
            found = &baseline->runs[i];
    free(harmless);
    return found;
}

Measurement baseline_measure(const Baseline *baseline, const StoredRun *run, Symbols *symbols) {
    json_t *report = memory_check(json_loadb(baseline->text + run->start, run->size, 0, NULL));
    return measurement_read(baseline->path, report, symbols);
}

Baseline *baseline_of_run(const char *path, const ReportRun *run) {
    TextBuilder builder;
    report_write_json(&(Report){.runs = run, .run_count = 1}, text_begin(&builder), &(Error){""});
    return with_a_run(baseline_create(path, text_end(&builder)));
}
