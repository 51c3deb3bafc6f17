#include "frontend/explore/search.h"

#include "base/memory.h"
#include "base/system/clock.h"
#include "base/system/signals.h"
#include "frontend/explore/appeals.h"
#include "frontend/explore/promise.h"
#include "frontend/explore/tactics.h"

#include <stdlib.h>
#include <string.h>

enum {
    // Of the effort, besides what the proofs need.
    SHORTENING_PERCENT = 15,
    EXTRA_SHORTENING_PERCENT = 25,
    // Few long games reach more than many short ones, so more are played only when each can still be long.
    LEAST_GAMES = 4,
    EFFORT_PER_GAME = 150000,
    PROOFS_PER_EFFORT = 8, // of the longest route
    LEAST_REACH = 3600,    // frames
    EFFORT_PER_WATCHED_FRAME = 128,
    LONGEST_WATCH = 7200, // frames
    RESET_PERCENT = 3,    // of the games that start from the archive
    RESET_FRAMES = 10,
    OUTINGS_AFTER_RESET = 4, // to get through the title and load what was saved
    GO_ON_PERCENT = 20,      // after the least promising outing
    CERTAIN_RANK = 57,       // of promise, from which a game always goes on
    NEW_DATA_PERCENT = 85,   // the least, after an outing that ended by reading new data
    HALFWAY_APPEAL = 200,    // of new values, which takes the chance halfway to certainty
    STUCK_PERCENT = 55,      // of that chance is left if the picture has long been still
    RESTART_COST = 60,       // frames, for an outing that ends early, since starting again takes time too
};

static const uint32_t NO_PLACE = UINT32_MAX;

typedef struct Slot {
    Outing outing;
    uint32_t origin;   // the number of the place that it starts from
    uint32_t watching; // the outings to come in which no key is pressed
    uint32_t promised; // the outings that the game will have, whatever they find
    Place onward;      // if it has a route, the outing's end, from which the slot's next outing goes on
    bool played;
} Slot;

typedef struct Searcher {
    const SearchPlan *plan;
    Search *search;
    Archive archive;
    Promises promises;
    Tactics tactics;
    Dice dice;
    uint64_t last_frame; // that a route may reach
    uint64_t last_news;  // the effort that had been spent when new code last ran
    Lock *lock;          // guards all of this but the outings that are being played
    size_t planned, begun, taken;
    Slot slots[SEARCH_MOST_GAMES];
    size_t games;
} Searcher;

// The opening is the first of the routes that are played from power-on.
static size_t given_routes(const Searcher *searcher) {
    return searcher->plan->known_count + 1;
}

static void plan_given(Searcher *searcher, Slot *slot) {
    const Route *route =
        searcher->planned ? &searcher->plan->known[searcher->planned - 1] : &searcher->plan->opening;
    memcpy(slot->outing.start, searcher->plan->power_on, searcher->archive.snapshot_size);
    slot->outing.route = route_copy(route, route->frames);
    slot->outing.end = route->frames;
    slot->origin = NO_PLACE;
}

// The first game presses no key for a while, since a key skips an intro and puts off a demo.
static const Place *choose_place(Searcher *searcher, Slot *slot) {
    bool is_first = searcher->planned == given_routes(searcher);
    uint64_t watched = MIN(searcher->plan->frames / EFFORT_PER_WATCHED_FRAME, (uint64_t)LONGEST_WATCH);
    slot->watching = is_first ? watched / OUTING_FRAMES : 0;
    slot->promised = slot->watching;
    return slot->watching ? searcher->archive.places : archive_choose(&searcher->archive, &searcher->dice);
}

// Adds an outing's frames to its route.
static Manner choose_keys(Searcher *searcher, Slot *slot, const Place *place, bool fresh) {
    Route *route = &slot->outing.route;
    uint32_t frames = OUTING_FRAMES;
    if (slot->watching) {
        slot->watching--;
        route_hold(route, 0, frames);
        return (Manner){0};
    }
    if (fresh && dice_chance(&searcher->dice, RESET_PERCENT)) {
        route_hold(route, RESET_CHORD, RESET_FRAMES);
        frames -= RESET_FRAMES;
        slot->promised = OUTINGS_AFTER_RESET;
    }
    return tactics_play(&searcher->tactics, &searcher->dice, place, fresh, route, frames);
}

// Much of a game shows itself only in time, such as a wave of enemies or the end of a cut scene. So a slot
// mostly goes on with its own game, and only now and then starts again from a place in the archive.
static void plan_new(Searcher *searcher, Slot *slot) {
    Outing *outing = &slot->outing;
    bool fresh = !slot->onward.route.frames;
    const Place *place = fresh ? choose_place(searcher, slot) : &slot->onward;
    if (!outing->session)
        memcpy(outing->start, place->snapshot, searcher->archive.snapshot_size);
    outing->interrupted_at = place->interrupted_at;
    outing->route = route_copy(&place->route, place->route.frames);
    outing->manner = choose_keys(searcher, slot, place, fresh);
    outing->end = outing->route.frames - 1; // a snapshot has the keys of the frame that is to come
    slot->origin = place->number;
    route_free(&slot->onward.route);
    searcher->search->effort += OUTING_FRAMES;
}

// The search leaves enough to prove all that it has, and some for shortening. It leaves extra, as far as the
// routes can use it, for the fatal faults or, once it has run dry, for every lead.
static bool has_effort_left(const Searcher *searcher) {
    const Search *search = searcher->search;
    const SearchPlan *plan = searcher->plan;
    bool is_dry = search->effort > 2 * searcher->last_news;
    uint64_t extra =
        MIN(leads_shortening_frames(&search->leads, !is_dry), plan->frames * EXTRA_SHORTENING_PERCENT / 100);
    uint64_t reserved = leads_proof_frames(&search->leads, &plan->proof) + extra;
    return search->effort + OUTING_FRAMES + reserved <= plan->frames * (100 - SHORTENING_PERCENT) / 100;
}

// New outings wait for the given routes, which lead to the places that they start from.
static void plan_outings(Searcher *searcher) {
    for (; searcher->planned < searcher->taken + searcher->games; searcher->planned++) {
        Slot *slot = &searcher->slots[searcher->planned % searcher->games];
        bool given = searcher->planned < given_routes(searcher);
        if (!given && (searcher->taken < given_routes(searcher) || !searcher->archive.count ||
                       !has_effort_left(searcher)))
            break;
        outing_clear(&slot->outing);
        if (given)
            plan_given(searcher, slot);
        else
            plan_new(searcher, slot);
    }
}

static bool is_in_range(const Searcher *searcher, uint32_t frame) {
    return frame >= searcher->plan->opening.frames && frame <= searcher->last_frame;
}

// The place borrows the stop's snapshot.
static Place place_at(const Outing *outing, const Stop *stop) {
    return (Place){.number = NO_PLACE,
                   .snapshot = stop->snapshot,
                   .interrupted_at = stop->interrupted_at,
                   .route = route_copy(&outing->route, stop->frame + 1),
                   .manner = outing->manner,
                   .still = stop->still,
                   .advancing = stop->advancing};
}

static void keep(Searcher *searcher, const Outing *outing, const Stop *stop,
                 const uint32_t appeal[APPEAL_COUNT]) {
    if (!is_in_range(searcher, stop->frame))
        return;
    Place place = place_at(outing, stop);
    if (outing->stop_count)
        place.landmarks = novelty_landmarks(searcher->search->novelty, outing, stop - outing->stops);
    memcpy(place.appeal, appeal, sizeof place.appeal);
    archive_add(&searcher->archive, place);
}

static void keep_places(Searcher *searcher, const Outing *outing, const Appeals *appeals, bool dead) {
    Appeals kept = appeals_to_keep(appeals, outing->stop_count, dead);
    for (size_t i = 0; i < outing->stop_count; i++)
        if (memcmp(kept.at[i], (uint32_t[APPEAL_COUNT]){0}, sizeof kept.at[i]) != 0)
            keep(searcher, outing, &outing->stops[i], kept.at[i]);
}

// A game goes on for as long as it finds code or heavier play, and otherwise by its promise and by how new
// its data and variables still are.
static void choose_to_go_on(Searcher *searcher, Slot *slot, const Appeals *appeals, bool found) {
    uint32_t values = appeals_most(appeals, OUTING_STOPS / 2, APPEAL_VALUES);
    unsigned rank = promises_rank(&searcher->promises, searcher->search->novelty, &slot->outing);
    unsigned percent =
        GO_ON_PERCENT + (100 - GO_ON_PERCENT) * MIN(rank, (unsigned)CERTAIN_RANK) / CERTAIN_RANK;
    percent += (100 - percent) * values / (values + HALFWAY_APPEAL);
    if (appeals_most(appeals, OUTING_STOPS / 2, APPEAL_DATA))
        percent = MAX(percent, (unsigned)NEW_DATA_PERCENT);
    const Stop *end = &slot->outing.stops[OUTING_STOPS - 1];
    if (end->still && slot->outing.stops[OUTING_STOPS / 2].still)
        percent = percent * STUCK_PERCENT / 100;
    slot->promised -= slot->promised > 0;
    if (found || slot->promised || end->advancing || dice_chance(&searcher->dice, percent))
        slot->onward = place_at(&slot->outing, end);
}

// Takes the probes off, if they are on, and takes in what only their finished result holds.
static void settle(Searcher *searcher, Outing *outing) {
    if (outing->session) {
        outing_settle(outing);
        leads_take(&searcher->search->leads, outing, searcher->plan->opening.frames);
    }
    novelty_add_calls(searcher->search->novelty, &outing->result->profile);
}

// An outing's whole length was set aside when it was planned. One that ended early gives the rest back.
static void charge(Searcher *searcher, const Outing *outing, bool given) {
    uint32_t played = outing->last_frame - outing->first_frame;
    searcher->search->frames += played;
    if (given)
        return;
    uint32_t cost = MIN(played + RESTART_COST, (uint32_t)OUTING_FRAMES);
    searcher->search->effort -= OUTING_FRAMES - cost;
    progress_advance(searcher->plan->progress, cost);
}

static void take_in(Searcher *searcher, Slot *slot) {
    Search *search = searcher->search;
    const SearchPlan *plan = searcher->plan;
    Outing *outing = &slot->outing;
    uint32_t known = novelty_instructions(search->novelty);
    uint32_t record = search->leads.peaks[PEAK_SCENE].score;
    bool dead = leads_take(&search->leads, outing, plan->opening.frames),
         given = searcher->taken < given_routes(searcher);
    Appeals appeals = appeals_judge(search, outing);
    keep_places(searcher, outing, &appeals, dead);
    bool found_code = novelty_instructions(search->novelty) > known;
    if (found_code || appeals_most(&appeals, 0, APPEAL_DATA))
        archive_reward(&searcher->archive, slot->origin);
    if (found_code) {
        searcher->last_news = search->effort;
        tactics_reward(&searcher->tactics, outing->manner);
    }
    if (!outing->route.frames) // with no opening, play starts at power-on
        keep(searcher, outing, &(Stop){.snapshot = (uint8_t *)plan->power_on},
             (uint32_t[APPEAL_COUNT]){FULL_APPEAL});
    if (!given && !dead && outing->stop_count == OUTING_STOPS && is_in_range(searcher, outing->last_frame))
        choose_to_go_on(searcher, slot, &appeals,
                        found_code || search->leads.peaks[PEAK_SCENE].score > record);
    if (!slot->onward.route.frames || !outing->session)
        settle(searcher, outing);
    charge(searcher, outing, given);
    slot->played = false;
}

// Null if the search is over. The caller has the lock.
static Slot *next_outing(Searcher *searcher) {
    for (;;) {
        for (Slot *slot; (slot = &searcher->slots[searcher->taken % searcher->games])->played;
             plan_outings(searcher)) {
            take_in(searcher, slot);
            searcher->taken++;
        }
        searcher->search->interrupted |= signals_want_ending();
        if (searcher->search->interrupted || searcher->taken == searcher->planned)
            return NULL;
        if (searcher->begun < searcher->planned)
            return &searcher->slots[searcher->begun++ % searcher->games];
        lock_release(searcher->lock); // the oldest outing is still being played
        host_sleep_until(host_time() + 0.001);
        lock_take(searcher->lock);
    }
}

static void play_outings(void *context, Player *player) {
    (void)player; // each game has its own
    Searcher *searcher = context;
    lock_take(searcher->lock);
    for (Slot *slot; (slot = next_outing(searcher)); slot->played = true) {
        lock_release(searcher->lock);
        outing_play(&slot->outing);
        lock_take(searcher->lock);
    }
    lock_release(searcher->lock);
}

// Every discovery is played again in full, so the length of a route must suit the effort.
static uint64_t last_frame_of(const SearchPlan *plan) {
    uint64_t reach = MAX(plan->frames / PROOFS_PER_EFFORT / plan->proof.runs, (uint64_t)LEAST_REACH);
    return MIN(plan->proof.given + reach, (uint64_t)plan->opening.frames + SEARCH_LONGEST_ROUTE);
}

size_t search_games(uint64_t effort) {
    return MIN(MAX(effort / EFFORT_PER_GAME, (uint64_t)LEAST_GAMES), (uint64_t)SEARCH_MOST_GAMES);
}

Search *search_run(const SearchPlan *plan, Player *players, size_t threads) {
    Search *search = memory_allocate(1, sizeof *search);
    Searcher *searcher = memory_allocate(1, sizeof *searcher);
    search->novelty = novelty_create();
    searcher->plan = plan;
    searcher->archive.novelty = search->novelty;
    searcher->search = search;
    searcher->last_frame = last_frame_of(plan);
    searcher->games = search_games(plan->frames);
    searcher->dice.state = plan->seed;
    for (size_t i = 0; i < plan->known_count; i++) // or a later run would play the same outings again
        searcher->dice.state = dice_mix(searcher->dice.state, route_hash(&plan->known[i]));
    searcher->archive.snapshot_size = gba_snapshot_size(players->gba);
    searcher->lock = lock_create();
    for (size_t i = 0; i < searcher->games; i++)
        outing_init(&searcher->slots[i].outing, &players[i]);
    plan_outings(searcher);
    players_work(players, MIN(threads, searcher->games), play_outings, searcher);
    for (size_t i = 0; i < searcher->games; i++) {
        if (searcher->slots[i].outing.session)
            settle(searcher, &searcher->slots[i].outing);
        outing_free(&searcher->slots[i].outing);
        route_free(&searcher->slots[i].onward.route);
    }
    archive_free(&searcher->archive);
    lock_destroy(searcher->lock);
    free(searcher);
    sights_sort(&search->sights);
    return search;
}

void search_free(Search *search) {
    novelty_destroy(search->novelty);
    leads_free(&search->leads);
    sights_free(&search->sights);
    free(search);
}
