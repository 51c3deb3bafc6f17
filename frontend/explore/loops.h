// Finds the stretches of a route that lead back to where they began, such as a tour of a menu or a walk there
// and back. "Where" is the values of the variables that follow the keys, so clocks and random numbers do not
// count.
#pragma once

#include "frontend/explore/novelty.h"
#include "frontend/explore/trial.h"

typedef struct Loops {
    FrameRange *list; // in order, and apart from each other
    size_t count;
} Loops;

// Plays the route up to frame `until`. The caller frees the list.
Loops loops_find(Trials *trials, const Novelty *novelty, const Route *route, uint32_t from, uint32_t until);
