#include "frontend/explore/appeals.h"

#include "base/memory.h"

// Play that comes near the record is worth going on with.
static uint32_t cost_appeal(const Search *search, const Stop *stop) {
    double share = MIN(stop->scene_cycles / (search->leads.peaks[PEAK_SCENE].score + 1.0), 1.0);
    share *= share * share;
    return (uint32_t)(FULL_APPEAL * share * share * share);
}

Appeals appeals_judge(Search *search, Outing *outing) {
    Appeals appeals = {0};
    uint32_t unshown = 0;
    for (size_t i = 0; i < outing->stop_count; i++) {
        uint32_t *appeal = appeals.at[i];
        novelty_judge(search->novelty, outing, i, appeal);
        appeal[APPEAL_COST] = cost_appeal(search, &outing->stops[i]);
        unshown += appeal[APPEAL_CODE];
        if (sights_offer(&search->sights, outing, &outing->stops[i], unshown + (appeal[APPEAL_SCREEN] != 0)))
            unshown /= 2; // a scene is best seen a little after its code first runs
    }
    novelty_finish_outing(search->novelty, outing);
    return appeals;
}

uint32_t appeals_most(const Appeals *appeals, size_t first, Appeal appeal) {
    uint32_t most = 0;
    for (size_t i = first; i < OUTING_STOPS; i++)
        most = MAX(most, appeals->at[i][appeal]);
    return most;
}

// For each appeal, the last stop that had much of it is kept. The end is always kept, unless the game is
// dead.
Appeals appeals_to_keep(const Appeals *appeals, size_t stop_count, bool dead) {
    Appeals kept = {0};
    uint32_t code = 0;
    size_t count = dead ? stop_count / 2 : stop_count;
    for (Appeal appeal = 0; appeal < APPEAL_COUNT && count; appeal++) {
        uint32_t best = 0;
        size_t chosen = 0;
        for (size_t i = 0; i < count; i++) {
            best = MAX(best, appeals->at[i][appeal]);
            chosen = 2 * appeals->at[i][appeal] >= best ? i : chosen;
        }
        kept.at[chosen][appeal] = best;
        code = appeal == APPEAL_CODE ? best : code;
    }
    if (count && !dead)
        kept.at[count - 1][APPEAL_CODE] = MAX(kept.at[count - 1][APPEAL_CODE], code / 2 + 1);
    for (size_t i = 0; i < count; i++) { // the archive weighs these two by their landmarks
        kept.at[i][APPEAL_RARE_CODE] = kept.at[i][APPEAL_CODE] ? FULL_APPEAL : 0;
        kept.at[i][APPEAL_RARE_DATA] = kept.at[i][APPEAL_RARE_DATA] ? FULL_APPEAL : 0;
    }
    return kept;
}
