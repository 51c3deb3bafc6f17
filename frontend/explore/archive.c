#include "frontend/explore/archive.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// The percentage of outings that are chosen for each appeal.
static const unsigned SHARES[APPEAL_COUNT] = {
    [APPEAL_CODE] = 20, [APPEAL_DATA] = 15,      [APPEAL_SCREEN] = 10,   [APPEAL_VALUES] = 13,
    [APPEAL_COST] = 14, [APPEAL_RARE_CODE] = 13, [APPEAL_RARE_DATA] = 15};

void archive_free(Archive *archive) {
    for (size_t i = 0; i < archive->count; i++) {
        free(archive->places[i].snapshot);
        route_free(&archive->places[i].route);
    }
}

// Newer places weigh more, so that the search follows a lead before it looks around again. For rarity, a
// place grows old as its landmark is seen, which keeps one scene from taking all the effort. The far end of a
// walk does not grow old, since no other place may lead past it.
static uint64_t weight_of(const Archive *archive, const Place *place, Appeal appeal) {
    uint64_t tries = place->visits + 1, age = archive->added - place->number;
    if (appeal == APPEAL_RARE_CODE || appeal == APPEAL_RARE_DATA) {
        uint64_t seen = appeal == APPEAL_RARE_CODE ? novelty_runs(archive->novelty, place->landmarks.code)
                                                   : novelty_reads(archive->novelty, place->landmarks.block);
        age = seen * seen;
    } else if (appeal == APPEAL_VALUES && place->advancing) {
        age = 0;
    }
    return ((uint64_t)place->appeal[appeal] << 20) / (tries * tries) / (age + 4);
}

static void add_up_weights(const Archive *archive, uint64_t totals[APPEAL_COUNT]) {
    for (Appeal appeal = 0; appeal < APPEAL_COUNT; appeal++) {
        totals[appeal] = 0;
        for (size_t i = 0; i < archive->count; i++)
            totals[appeal] += weight_of(archive, &archive->places[i], appeal);
    }
}

static Place *least_appealing(Archive *archive) {
    uint64_t totals[APPEAL_COUNT], least = UINT64_MAX;
    add_up_weights(archive, totals);
    Place *worst = NULL;
    for (Place *place = archive->places + 1; place < archive->places + archive->count; place++) {
        uint64_t chance = 0;
        for (Appeal appeal = 0; appeal < APPEAL_COUNT; appeal++)
            chance += (SHARES[appeal] * weight_of(archive, place, appeal) << 20) / (totals[appeal] + 1);
        worst = chance < least ? place : worst;
        least = MIN(chance, least);
    }
    return worst;
}

void archive_add(Archive *archive, Place place) {
    Place *slot =
        archive->count < ARCHIVE_PLACES ? &archive->places[archive->count++] : least_appealing(archive);
    uint8_t *snapshot = slot->snapshot ? slot->snapshot : memory_resize(NULL, archive->snapshot_size, 1);
    route_free(&slot->route);
    *slot = place;
    slot->number = archive->added++;
    slot->snapshot = memcpy(snapshot, place.snapshot, archive->snapshot_size);
}

const Place *archive_choose(Archive *archive, Dice *dice) {
    uint64_t totals[APPEAL_COUNT];
    add_up_weights(archive, totals);
    Appeal appeal = 0;
    for (unsigned roll = dice_between(dice, 0, 99); roll >= SHARES[appeal]; appeal++)
        roll -= SHARES[appeal];
    appeal = totals[appeal] ? appeal : APPEAL_CODE;
    Place *place = archive->places;
    uint64_t roll = totals[appeal] ? dice_next(dice) % totals[appeal] : 0;
    for (; totals[appeal] && roll >= weight_of(archive, place, appeal); place++)
        roll -= weight_of(archive, place, appeal);
    place->visits++;
    return place;
}

void archive_reward(Archive *archive, uint32_t number) {
    for (Place *place = archive->places; place < archive->places + archive->count; place++)
        place->visits -= place->number == number && place->visits;
}
