// Telling when two runs plainly measured different things, so that their figures say nothing about the code.
#pragma once

#include "frontend/compare/measurement.h"

// Null if they can be compared. Otherwise the reason, which the caller frees.
char *likeness_find_mismatch(const Measurement *old, const Measurement *new);
