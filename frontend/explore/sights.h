// The places that the search reached, for the contact sheet and for a later run to start from: of the screens
// that were seen, those at which most new code ran.
#pragma once

#include "frontend/explore/outing.h"

enum { SIGHTS_MAX = 40 };

typedef struct Sight {
    Route route;
    uint64_t screen;
    uint32_t worth;
    uint16_t picture[GBA_PIXELS];
} Sight;

// All zero is empty.
typedef struct Sights {
    Sight list[SIGHTS_MAX];
    size_t count;
} Sights;

// False for a picture that is all black or all white, as between two scenes.
bool sights_offer(Sights *sights, const Outing *outing, const Stop *stop, uint32_t worth);
// By the length of their routes.
void sights_sort(Sights *sights);
void sights_free(Sights *sights);
