#include "frontend/check/baseline.h"

#include "base/memory.h"
#include "frontend/check/budget_keys.h"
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

static bool is_report(json_t *root) {
    json_t *scenarios = json_object_get(root, "scenarios");
    for (size_t i = 0; i < json_array_size(scenarios); i++)
        if (!is_run(json_array_get(scenarios, i)))
            return false;
    return member_number(root, "format") == JSON_REPORT_FORMAT &&
           (json_array_size(scenarios) || is_run(root));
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

static json_t *parse_text(const char *path, const char *text, Error *error) {
    if (!check_complexity(path, text, error))
        return NULL;
    json_error_t problem;
    json_t *root = json_loads(text, 0, &problem);
    if (!root)
        error_format(error, "%s:%d: is not JSON: %s", path, problem.line, problem.text);
    else if (!is_report(root))
        error_format(error, "%s: is not a report from gbascope's --json, in format %d", path,
                     JSON_REPORT_FORMAT);
    else
        return root;
    json_decref(root);
    return NULL;
}

static Baseline *baseline_create(const char *path, json_t *root) {
    Baseline *baseline = memory_allocate(1, sizeof *baseline);
    *baseline = (Baseline){path, root};
    return baseline;
}

Baseline *baseline_parse(const char *path, const uint8_t *data, size_t size, Error *error) {
    char *text = text_decode(data, size);
    if (!text)
        error_format(error, "%s: " TEXT_NOT_UTF8, path);
    json_t *root = text ? parse_text(path, text, error) : NULL;
    free(text);
    return root ? baseline_create(path, root) : NULL;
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
    if (baseline)
        json_decref(baseline->root);
    free(baseline);
}

json_t *baseline_find_run(const Baseline *baseline, bool is_scenario, const char *name) {
    json_t *scenarios = json_object_get(baseline->root, "scenarios"), *found = NULL;
    if (!json_array_size(scenarios))
        return baseline->root;
    if (!is_scenario)
        return json_array_size(scenarios) == 1 ? json_array_get(scenarios, 0) : NULL;
    char *harmless = text_harmless(name);
    for (size_t i = 0; i < json_array_size(scenarios) && !found; i++)
        if (!strcmp(member_text(json_array_get(scenarios, i), "name"), harmless))
            found = json_array_get(scenarios, i);
    free(harmless);
    return found;
}

Baseline *baseline_of_run(const char *path, const ReportRun *run) {
    return baseline_create(path, measurement_report_of(run));
}
