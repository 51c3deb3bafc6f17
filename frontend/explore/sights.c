#include "frontend/explore/sights.h"

#include "base/memory.h"

#include <string.h>

enum { WHITE = 0x7FFF };

bool sights_offer(Sights *sights, const Outing *outing, const Stop *stop, uint32_t worth) {
    bool is_faded = *stop->picture == 0 || *stop->picture == WHITE;
    if (is_faded && array_is_uniform(stop->picture, COUNT_OF(stop->picture), sizeof *stop->picture))
        return false;
    Sight *slot = sights->list;
    for (Sight *sight = slot; sight < sights->list + sights->count && slot->screen != stop->screen; sight++)
        slot = sight->screen == stop->screen || sight->worth < slot->worth ? sight : slot;
    if (sights->count < SIGHTS_MAX && (!sights->count || slot->screen != stop->screen))
        slot = &sights->list[sights->count];
    if (worth <= slot->worth)
        return true;
    sights->count += slot == &sights->list[sights->count];
    route_free(&slot->route);
    slot->route = route_copy(&outing->route, stop->frame);
    slot->screen = stop->screen;
    slot->worth = worth;
    memcpy(slot->picture, stop->picture, sizeof slot->picture);
    return true;
}

static int compare_sights(const void *left, const void *right) {
    const Sight *a = left, *b = right;
    return a->route.frames != b->route.frames ? COMPARE(a->route.frames, b->route.frames)
                                              : COMPARE(a->screen, b->screen);
}

void sights_sort(Sights *sights) {
    array_sort(sights->list, sights->count, sizeof *sights->list, compare_sights);
}

void sights_free(Sights *sights) {
    for (size_t i = 0; i < sights->count; i++)
        route_free(&sights->list[i].route);
}
