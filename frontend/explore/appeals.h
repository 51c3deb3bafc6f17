// How much each stop of an outing is worth going back to, and which of them the archive should keep.
#pragma once

#include "frontend/explore/search.h"

typedef struct Appeals {
    uint32_t at[OUTING_STOPS][APPEAL_COUNT];
} Appeals;

// Adds what the outing saw to the search's novelty and sights.
Appeals appeals_judge(Search *search, Outing *outing);
// The greatest that an appeal is from stop `first` on.
uint32_t appeals_most(const Appeals *appeals, size_t first, Appeal appeal);
// The appeals with which to keep each stop. A stop that has none is not kept.
Appeals appeals_to_keep(const Appeals *appeals, size_t stop_count, bool dead);
