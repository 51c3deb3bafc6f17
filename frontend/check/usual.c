#include "frontend/check/usual.h"

#include "base/memory.h"
#include "frontend/check/growth.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WRITTEN_FUNCTIONS = 24 };

// Shares of all the work: a function below the first is not written down, and growth below the second is
// noise.
static const double least_written = 0.005, least_growth = 0.02;

bool usual_read(const Node *map, UsualCosts *costs, Error *error) {
    if (!map)
        return true;
    if (!node_expect(map, NODE_MAP, "usual", error))
        return false;
    if (map->count > USUAL_MAX_FUNCTIONS)
        return node_error(map, error, "is over the limit of %d functions", USUAL_MAX_FUNCTIONS);
    for (const NodeEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
        UsualCost *cost = ARRAY_APPEND(costs->list, costs->count);
        cost->function = entry->key->text;
        if (!node_real(entry->value, "a usual cost", 0, UINT32_MAX, &cost->cycles, error))
            return false;
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const UsualCost *)a)->function, ((const UsualCost *)b)->function);
}

static int compare_costs(const void *a, const void *b) {
    int order = COMPARE(((const UsualCost *)b)->cycles, ((const UsualCost *)a)->cycles);
    return order ? order : compare_names(a, b);
}

// The measured frames that were no lag frames.
static uint32_t game_frames(const Result *result) {
    uint64_t lag = findings_total(&result->findings, FINDING_LAG_FRAME, FINDING_WARNING);
    uint32_t frames = result->profile.frames - result->profile.skip;
    return lag < frames ? frames - lag : 0;
}

// Functions that share a name are added up, and those that have none are left out: their addresses change.
static UsualCosts all_costs(const Result *result, double *work) {
    const Profile *profile = &result->profile;
    UsualCosts costs = {.list = memory_allocate(profile->function_count, sizeof(UsualCost))};
    size_t named = 0;
    uint32_t frames = game_frames(result);
    *work = 0;
    for (const FunctionProfile *f = profile->functions; f < profile->functions + profile->function_count;
         f++) {
        double cycles = (double)f->own / MAX(frames, 1);
        *work += cycles;
        if (f->size || f->inlined)
            costs.list[named++] = (UsualCost){f->name, cycles};
    }
    array_sort(costs.list, named, sizeof *costs.list, compare_names);
    for (size_t i = 0; i < named; i++) {
        if (costs.count && !compare_names(&costs.list[costs.count - 1], &costs.list[i]))
            costs.list[costs.count - 1].cycles += costs.list[i].cycles;
        else
            costs.list[costs.count++] = costs.list[i];
    }
    array_sort(costs.list, costs.count, sizeof *costs.list, compare_costs);
    return costs;
}

UsualCosts usual_measure(const Result *result) {
    double work;
    UsualCosts costs = all_costs(result, &work);
    costs.count = MIN(costs.count, WRITTEN_FUNCTIONS);
    while (costs.count && costs.list[costs.count - 1].cycles < work * least_written)
        costs.count--;
    return costs;
}

// A function that is not listed cost no more than the cheapest that is.
static Change change_of(const UsualCosts *usual, UsualCost now) {
    double cheapest = INFINITY;
    for (size_t i = 0; i < usual->count; i++) {
        if (!compare_names(&usual->list[i], &now))
            return (Change){.name = now.function, usual->list[i].cycles, now.cycles};
        cheapest = fmin(cheapest, usual->list[i].cycles);
    }
    return (Change){now.function, cheapest, now.cycles, .is_bound = true};
}

char *usual_describe_growth(const UsualCosts *usual, const Result *result) {
    double work;
    UsualCosts costs = all_costs(result, &work);
    Change *changes = memory_allocate(costs.count, sizeof *changes);
    size_t count = 0;
    for (size_t i = 0; i < costs.count && costs.list[i].cycles > work * least_growth; i++) {
        changes[count] = change_of(usual, costs.list[i]);
        count += changes[count].after - changes[count].before > work * least_growth;
    }
    char *sentence =
        growth_describe("What grew since the budget was written, in cycles a game frame:", changes, count);
    free(changes);
    free(costs.list);
    return sentence;
}
