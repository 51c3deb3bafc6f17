// A scenario's `usual` key: what the most expensive functions cost when the budget was written. It limits
// nothing. It lets a failed budget name the function that grew, with no baseline at hand.
#pragma once

#include "base/document.h"
#include "frontend/report/report.h"

enum { USUAL_MAX_FUNCTIONS = 1000 };

typedef struct UsualCost {
    const char *function;
    double cycles; // its own, in one round of the main loop
} UsualCost;

typedef struct UsualCosts {
    UsualCost *list; // free it; the names are borrowed
    size_t count;
} UsualCosts;

// `map` may be null.
bool usual_read(const Node *map, UsualCosts *costs, Error *error);
// The costs that are worth writing down, greatest first.
UsualCosts usual_measure(const Result *result);
// A sentence on the functions that cost clearly more than usual, or null. The caller frees it.
char *usual_describe_growth(const UsualCosts *usual, const Result *result);
