#include "frontend/compare/measurement.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A function that is called in fewer rounds than this holds a loop, and one that spends more of its time than
// that in a single callee only dispatches to it.
static const double seldom = 0.1, nearly_all = 0.8;

const char *member_text(json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double member_number(json_t *object, const char *key) {
    return fmin(fmax(json_number_value(json_object_get(object, key)), 0), (double)INT64_MAX);
}

// The first release's reports have no `own`, which also takes in the small helpers that were inlined.
static double own_cycles(json_t *function) {
    if (json_object_get(function, "own"))
        return member_number(function, "own");
    return fmax(member_number(function, "self") - member_number(function, "spun"), 0);
}

static FunctionCost read_function(json_t *function) {
    bool inlined = json_is_true(json_object_get(function, "inlined"));
    uint32_t size = (uint32_t)fmin(member_number(function, "size"), UINT32_MAX);
    return (FunctionCost){.name = member_text(function, "name"),
                          .calls = member_number(function, "calls"),
                          .cycles = own_cycles(function),
                          .total = member_number(function, "total"),
                          .frames = member_number(function, "frames"),
                          .address = (uint32_t)fmin(member_number(function, "address"), UINT32_MAX),
                          .size = inlined ? 0 : size,
                          .named = size || inlined,
                          .mixer = json_is_true(json_object_get(function, "mixer"))};
}

// The functions are still in the report's order, to which the calls refer.
static void mark_near_loop(Measurement *measurement) {
    json_t *calls = json_object_get(measurement->run, "calls");
    double count = (double)measurement->function_count;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < json_array_size(calls); i++) {
            json_t *call = json_array_get(calls, i);
            if (member_number(call, "caller") >= count || member_number(call, "callee") >= count)
                continue;
            const FunctionCost *caller = &measurement->functions[(size_t)member_number(call, "caller")];
            measurement->functions[(size_t)member_number(call, "callee")].near_loop |=
                (caller->calls < seldom * measurement->game_frames &&
                 caller->frames > seldom * measurement->game_frames) ||
                (caller->near_loop && member_number(call, "total") > nearly_all * caller->total);
        }
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const FunctionCost *)a)->name, ((const FunctionCost *)b)->name);
}

// Among those of one name, the most expensive comes first and gives the address.
static int compare_functions(const void *a, const void *b) {
    int order = compare_names(a, b);
    return order ? order : COMPARE(((const FunctionCost *)b)->cycles, ((const FunctionCost *)a)->cycles);
}

static void add_up(FunctionCost *sum, const FunctionCost *more) {
    sum->calls += more->calls;
    sum->cycles += more->cycles;
    sum->total += more->total;
    sum->frames = fmax(sum->frames, more->frames);
    sum->mixer |= more->mixer;
    sum->near_loop |= more->near_loop;
}

static void read_functions(Measurement *measurement) {
    json_t *list = json_object_get(measurement->run, "functions");
    size_t count = measurement->function_count = json_array_size(list), kept = 0;
    FunctionCost *functions = measurement->functions = memory_allocate(count, sizeof *functions);
    for (size_t i = 0; i < count; i++)
        functions[i] = read_function(json_array_get(list, i));
    mark_near_loop(measurement);
    array_sort(functions, count, sizeof *functions, compare_functions);
    for (size_t i = 0; i < count; i++) {
        if (kept && !compare_names(&functions[kept - 1], &functions[i]))
            add_up(&functions[kept - 1], &functions[i]);
        else
            functions[kept++] = functions[i];
    }
    measurement->function_count = kept;
}

Measurement measurement_read(const char *source, json_t *run, Symbols *symbols) {
    Measurement measurement = {.source = source, .run = run, .symbols = symbols};
    measurement.frames = fmax(member_number(run, "frames") - member_number(run, "skip"), 0);
    json_t *findings = json_object_get(run, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (finding_kind_named(member_text(json_array_get(findings, i), "kind")) == FINDING_LAG_FRAME)
            measurement.lag_frames += member_number(json_array_get(findings, i), "count");
    measurement.game_frames = fmax(measurement.frames - measurement.lag_frames, 1);
    measurement.work = measurement.frames * (measurement_figure(&measurement, FIGURE_BUSY, "mean") +
                                             measurement_figure(&measurement, FIGURE_DMA, "mean"));
    read_functions(&measurement);
    return measurement;
}

void measurement_free(Measurement *measurement) {
    free(measurement->functions);
    json_decref(measurement->run);
}

const FunctionCost *measurement_function(const Measurement *measurement, const char *name) {
    return bsearch(&(FunctionCost){.name = name}, measurement->functions, measurement->function_count,
                   sizeof(FunctionCost), compare_names);
}

double measurement_figure(const Measurement *measurement, FrameFigure figure, const char *statistic) {
    json_t *statistics = json_object_get(measurement->run, "statistics");
    return member_number(json_object_get(statistics, frame_figure_name(figure)), statistic);
}

bool measurement_has_mixer(const Measurement *measurement) {
    return strcmp(member_text(json_object_get(measurement->run, "mixer"), "found_by"),
                  mixer_found_by_name(MIXER_NONE)) != 0;
}

// The first release's reports have no `load` of their own.
double measurement_load_in(const Measurement *measurement, size_t frame) {
    json_t *series = json_object_get(measurement->run, "per_frame");
    frame += (size_t)member_number(measurement->run, "skip");
    return json_number_value(json_array_get(json_object_get(series, "busy"), frame)) +
           json_number_value(json_array_get(json_object_get(series, "dma"), frame));
}
