// The text of a first budget file.
#pragma once

#include "frontend/check/budget.h"

uint32_t draft_with_headroom(double cycles);
// `runs` has a measured run for each of the budget's scenarios. One without a result gets no budgets. Paths
// are written relative to `path`.
void draft_write(FILE *out, const char *path, const Budget *budget, const ReportRun *runs);
