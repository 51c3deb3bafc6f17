// Takes out of a lead's route whatever is not needed to show it: stretches of time, whole keys and single
// presses.
#pragma once

#include "frontend/explore/novelty.h"
#include "frontend/explore/trial.h"

// It goes on until nothing more can be taken out, Ctrl+C, or the trials have only as many of `frames` frames
// left as it takes to play the route `last_runs` times. Gives whether the route has changed.
bool shorten(Lead *lead, Trials *trials, const Novelty *novelty, uint64_t frames, unsigned last_runs);
