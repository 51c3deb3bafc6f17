// What a comparison knows of one run. It is read from the run's JSON report, so that a stored report and a
// run that has just been made are treated alike.
#pragma once

#include "frontend/report/report.h"

#include <jansson.h>

// All functions of one name, added up.
typedef struct FunctionCost {
    const char *name;
    double calls, cycles; // `cycles` are its own, without polling
    double total;         // with its callees
    double frames;        // in which it ran
    uint32_t address, size;
    bool named; // by a symbol, as opposed to its address
    bool mixer;
    bool near_loop; // the main loop calls it, directly or through a dispatcher
} FunctionCost;

// It owns `run`, in which its texts lie, and `functions`.
typedef struct Measurement {
    const char *source; // the file that the user named
    json_t *run;
    Symbols *symbols; // of the ROM, if it is at hand
    double frames, lag_frames;
    double game_frames;      // rounds of the main loop: the frames that were no lag frames, and at least 1
    double work;             // cycles of `load` in all
    FunctionCost *functions; // by name
    size_t function_count;
} Measurement;

// Takes over the reference to `run`.
Measurement measurement_read(const char *source, json_t *run, Symbols *symbols);
void measurement_free(Measurement *measurement);

// Null if no function of this name ran.
const FunctionCost *measurement_function(const Measurement *measurement, const char *name);
// One of the report's `statistics`, such as the "mean" of FIGURE_BUSY.
double measurement_figure(const Measurement *measurement, FrameFigure figure, const char *statistic);
bool measurement_has_mixer(const Measurement *measurement);
// The `load` of a frame, counted from the first that was measured.
double measurement_load_in(const Measurement *measurement, size_t frame);

// These read a member of a JSON object. What is missing is "" or 0.
const char *member_text(json_t *object, const char *key);
double member_number(json_t *object, const char *key);
