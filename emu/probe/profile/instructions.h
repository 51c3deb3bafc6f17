// Picking out and summing up the costs of traced instructions. The caller frees each result.
#pragma once

#include "emu/probe/profile.h"

// Those of the functions that are `wanted`, with the code that is inlined into them, in the order of their
// addresses.
InstructionCost *instructions_in(const Profile *profile, const bool *wanted, size_t *count);
// One cost for each source line of each function, the most expensive first.
LineCost *instructions_sum_lines(const InstructionCost *costs, size_t count, size_t *line_count);
