// The search: go back to an appealing place, play on from it, and keep the places at which something was new.
// Go-Explore works so, and PerfFuzz likewise keeps the inputs that cost more than any before.
//
// Outings are numbered. Each is planned from what was known when the one a fixed number before it had been
// taken in, and they are taken in by number. So the result is the same however many threads play them. That
// number is how many games are played side by side, and it depends on the effort alone.
#pragma once

#include "frontend/explore/archive.h"
#include "frontend/explore/leads.h"
#include "frontend/explore/sights.h"

enum { SEARCH_MOST_GAMES = 8, SEARCH_LONGEST_ROUTE = 36000 };

typedef struct SearchPlan {
    const uint8_t *power_on; // a snapshot
    Route opening;           // every route begins with it
    const Route *known;      // routes from earlier runs, which are played first
    size_t known_count;
    uint64_t frames; // the effort, of which the search leaves some for proofs; known routes cost none of it
    ProofCost proof;
    uint64_t seed;
    Progress *progress; // may be null
} SearchPlan;

typedef struct Search {
    Novelty *novelty;
    Leads leads;
    Sights sights;
    uint64_t frames; // that were played
    uint64_t effort; // that was spent
    bool interrupted;
} Search;

// The games that are played side by side at an effort.
size_t search_games(uint64_t effort);
// Needs a player for each game, and uses up to `threads` threads. It ends early on Ctrl+C.
Search *search_run(const SearchPlan *plan, Player *players, size_t threads);
void search_free(Search *search);
