// Takes out of a lead's route whatever is not needed to show it: stretches of time, whole keys and single
// presses.
#pragma once

#include "frontend/explore/novelty.h"
#include "frontend/explore/trial.h"

// It goes on until nothing more can be taken out, the trials have played `frames` frames, or Ctrl+C.
void shorten(Lead *lead, Trials *trials, const Novelty *novelty, uint64_t frames);
