// This is delta debugging: try without a large piece, keep the change if the lead still shows, and then try
// smaller pieces. Pieces near the end go first, since a trial replays only what follows its change.
#include "frontend/explore/shorten.h"

#include "base/memory.h"
#include "base/system/signals.h"
#include "frontend/explore/loops.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_PIECE = 4, // frames
    SMALL_PIECE = 64,   // may hold a single press that is not needed
    LOOP_TRIALS = 7,
    MOST_CUTS_OF_A_SIZE = 4, // until the keys are tidy, since finer cuts take many trials
};

typedef struct Shortener {
    Lead *lead;
    Trials *trials;
    uint64_t limit;
    unsigned last_runs;
    uint32_t first; // frame that may change
    bool changed;
} Shortener;

static bool can_afford(const Shortener *shortener, uint64_t frames) {
    uint64_t proof = (uint64_t)shortener->last_runs * shortener->lead->route.frames;
    return shortener->trials->frames + frames + proof <= shortener->limit && !signals_want_ending();
}

static bool may_go_on(const Shortener *shortener) {
    return can_afford(shortener, 1);
}

// Takes over the route.
static bool try_route(Shortener *shortener, Route route) {
    Lead *lead = shortener->lead;
    uint32_t changed = 0;
    while (changed < route.frames && route.keys[changed] == lead->route.keys[changed])
        changed++;
    Outcome outcome = {0};
    if (changed < lead->route.frames &&
        can_afford(shortener, trial_frames(shortener->trials, lead, &route, changed)))
        outcome = trial_of_change(shortener->trials, lead, &route, changed);
    if (outcome.shown) {
        lead_follow(lead, &route, outcome.frame, outcome.frames);
        lead->first = outcome.first;
        shortener->changed = true;
        trials_accept(shortener->trials, changed);
    }
    result_destroy(outcome.result);
    route_free(&route);
    return outcome.shown;
}

static bool try_release(Shortener *shortener, uint16_t keys, uint32_t from, uint32_t until) {
    Route route = route_copy(&shortener->lead->route, shortener->lead->route.frames);
    for (uint32_t frame = from; frame < MIN(until, route.frames); frame++)
        route.keys[frame] &= ~keys;
    return try_route(shortener, route);
}

static bool try_cuts(Shortener *shortener, const FrameRange *cuts, size_t count) {
    Route route = route_copy(&shortener->lead->route, shortener->lead->route.frames);
    for (const FrameRange *cut = cuts + count; cut-- > cuts;) {
        if (cut->first + cut->count >= route.frames) // an earlier change has ended the route sooner
            continue;
        route.frames -= cut->count;
        memmove(route.keys + cut->first, route.keys + cut->first + cut->count,
                (route.frames - cut->first) * sizeof *route.keys);
    }
    return try_route(shortener, route);
}

// Tries all the loops at once, and failing that each half of them, while `trials` last.
static void cut_loops(Shortener *shortener, const FrameRange *loops, size_t count, unsigned trials) {
    if (!count || !trials || try_cuts(shortener, loops, count) || count == 1)
        return;
    cut_loops(shortener, loops + count / 2, count - count / 2, (trials - 1) / 2);
    cut_loops(shortener, loops, count / 2, (trials - 1) / 2);
}

static void cut_pieces(Shortener *shortener, uint32_t size) {
    const Lead *lead = shortener->lead;
    for (uint32_t until = lead->frame; until >= shortener->first + size && may_go_on(shortener);
         until = MIN(until - size, lead->frame))
        try_cuts(shortener, &(FrameRange){until - size, size}, 1);
}

static uint16_t most_held_key(const Route *route, uint32_t from, uint32_t until) {
    uint32_t frames[KEYS_COUNT] = {0}, most = 0;
    for (uint32_t frame = from; frame < MIN(until, route->frames); frame++)
        for (unsigned key = 0; key < KEYS_COUNT; key++) {
            frames[key] += route->keys[frame] >> key & 1;
            most = frames[key] > frames[most] ? key : most;
        }
    return 1 << most;
}

// Each piece is tried with only the key that is held most in it, and if that works, with none.
static void release_pieces(Shortener *shortener, uint32_t size) {
    const Route *route = &shortener->lead->route;
    for (uint32_t until = route->frames; until > shortener->first && may_go_on(shortener);) {
        uint32_t from = MAX(shortener->first, until - MIN(until, size));
        uint16_t others = ALL_KEYS & ~most_held_key(route, from, until);
        if (try_release(shortener, others, from, until) || size <= SMALL_PIECE)
            try_release(shortener, ALL_KEYS, from, until);
        until = from;
    }
}

// These are the keys that most routes can do without.
static void drop_keys(Shortener *shortener) {
    if (!try_release(shortener, KEYS_L | KEYS_R | KEYS_SELECT | KEYS_B, shortener->first, UINT32_MAX))
        try_release(shortener, KEYS_L | KEYS_R | KEYS_SELECT, shortener->first, UINT32_MAX);
}

bool shorten(Lead *lead, Trials *trials, const Novelty *novelty, uint64_t frames, unsigned last_runs) {
    Shortener shortener = {lead, trials, frames, last_runs, .first = MAX(trials->from, 1U)};
    trials->spacing = lead->route.frames / TRIAL_CHECKPOINTS + 1;
    if (can_afford(&shortener, 2 * (uint64_t)lead->route.frames)) { // to find them, and for a trial
        Loops loops = loops_find(trials, novelty, &lead->route, shortener.first, lead->frame);
        cut_loops(&shortener, loops.list, loops.count, LOOP_TRIALS);
        free(loops.list);
    }
    drop_keys(&shortener);
    for (uint32_t size = lead->route.frames / 2; size >= SHORTEST_PIECE; size /= 2) {
        release_pieces(&shortener, size);
        if (size >= lead->frame / MOST_CUTS_OF_A_SIZE)
            cut_pieces(&shortener, size);
    }
    for (uint32_t size = lead->frame / MOST_CUTS_OF_A_SIZE; size >= SHORTEST_PIECE; size /= 2)
        cut_pieces(&shortener, size);
    for (unsigned key = 0; key < KEYS_COUNT; key++)
        try_release(&shortener, 1 << key, shortener.first, UINT32_MAX);
    return shortener.changed;
}
