// The places that the search can go back to. Each is a snapshot with the route that led there.
//
// A place is chosen by its appeal, which falls each time that an outing from it finds no new code or data. So
// effort goes to the edge of what is known, and moves on as that is used up.
#pragma once

#include "frontend/explore/novelty.h"

// With about half a megabyte for each, this is most of the search's memory.
enum { ARCHIVE_PLACES = 384 };

typedef struct Place {
    uint32_t number; // counts up from 0 over the whole search
    uint8_t *snapshot;
    uint32_t interrupted_at; // see Stop
    Route route;             // it includes the frame that has just begun, whose keys the snapshot has
    Manner manner;
    bool still, advancing; // see Stop
    uint32_t appeal[APPEAL_COUNT];
    Landmarks landmarks;
    uint32_t visits;
} Place;

// All zero, but for `snapshot_size`, is empty.
typedef struct Archive {
    size_t snapshot_size;
    const Novelty *novelty;
    Place places[ARCHIVE_PLACES];
    size_t count;
    uint32_t added;
} Archive;

void archive_free(Archive *archive);
// Copies the snapshot and takes over the route. A full archive forgets its least appealing place, but never
// its first.
void archive_add(Archive *archive, Place place);
// Counts a visit. The place is valid until the next is added.
const Place *archive_choose(Archive *archive, Dice *dice);
// Takes back the visit of an outing that found new code or data.
void archive_reward(Archive *archive, uint32_t number);
