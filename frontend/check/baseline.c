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

// Where the items of the report's list of scenarios begin, or 0 if it has none.
static size_t find_scenarios(const char *text) {
    const char *key = strstr(text, "\"scenarios\"");
    int length = 0;
    if (key)
        sscanf(key, "\"scenarios\" : [%n", &length);
    return length ? (size_t)(key - text + length) : 0;
}

// Parses one scenario after another, for as long as they are runs. Returns the end of the last of those.
static size_t take_scenarios(Baseline *baseline, size_t start) {
    const char *text = baseline->text;
    size_t size = strlen(text), end = start;
    for (bool more = true; more; start++) {
        json_error_t stop;
        json_t *run = json_loadb(text + start, size - start, JSON_DISABLE_EOF_CHECK, &stop);
        if ((more = is_run(run))) {
            *ARRAY_APPEND(baseline->runs, baseline->run_count) =
                (StoredRun){text_copy(member_text(run, "name")), start, stop.position};
            end = start + stop.position;
            start = end + strspn(text + end, " \t\r\n");
            more = text[start] == ',';
        }
        json_decref(run);
    }
    return end;
}

// Parses the text with one empty object in place of the scenarios that have been taken. It keeps their line
// breaks, so that the library gives the right line for whatever is wrong with the rest.
static json_t *parse_rest(const char *text, size_t start, size_t end, json_error_t *problem) {
    if (start == end)
        return json_loads(text, JSON_DECODE_ANY, problem);
    TextBuilder rest;
    fprintf(text_begin(&rest), "%.*s{}", (int)start, text);
    for (size_t at = start; (at += strcspn(text + at, "\n")) < end; at++)
        fputc('\n', rest.stream);
    fputs(text + end, rest.stream);
    json_t *report = json_loads(text_end(&rest), JSON_DECODE_ANY, problem);
    free(rest.text);
    return report;
}

static bool find_runs(Baseline *baseline, Error *error) {
    size_t start = find_scenarios(baseline->text), end = start ? take_scenarios(baseline, start) : 0;
    json_error_t problem;
    json_t *rest = parse_rest(baseline->text, start, end, &problem);
    if (!rest)
        return error_set(error, "%s:%d: is not JSON: %s", baseline->path, problem.line, problem.text);
    size_t listed = json_array_size(json_object_get(rest, "scenarios"));
    bool is_report = member_number(rest, "format") == JSON_REPORT_FORMAT &&
                     (baseline->run_count ? listed == 1 : !listed && is_run(rest));
    json_decref(rest);
    return is_report || error_set(error, "%s: is not a report from gbascope's --json, in format %d",
                                  baseline->path, JSON_REPORT_FORMAT);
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
    else if (check_complexity(path, baseline->text, error) && find_runs(baseline, error))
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
