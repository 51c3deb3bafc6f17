// Plays a module on the engine and on libopenmpt, and measures how far apart they are.
#pragma once

#include "base/file.h"

// How alike two sounds are over windows of 65 ms, leaving out those in which both are silent.
typedef struct Likeness {
    unsigned windows;
    double agreeing; // the share of windows with the same spectrum and level
    double cents;    // the transposition at which the spectra fit best
} Likeness;

enum { COMPARISON_SHORT_SECONDS = 40 }; // the sides of a longer song are not compared

typedef struct Comparison {
    double seconds;
    size_t rows;
    bool same_rows;    // both play the same orders and rows, and end at the same one
    double time_error; // the worst distance between a row's two starts, past 1 ms, as a share of its time
    Likeness peer;     // with libopenmpt, side by side; or in mono, for a MOD that pans
    // For modules that play their answer on the right: the engine's left against its right.
    Likeness sides;
    double interval_spread; // in cents: how much the interval between two simple tones varies from row to row
} Comparison;

bool comparison_run(const char *name, Bytes module, Comparison *comparison, Error *error);
// The same rows, within 0.05% of time and 5 cents, with 95% of the windows agreeing.
bool comparison_passes(const Comparison *comparison);
