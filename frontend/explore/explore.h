// Letting gbascope play a game by itself, to find its heaviest frames and its faults.
#pragma once

#include "frontend/explore/discoveries.h"
#include "frontend/explore/search.h"

enum { EXPLORE_DEFAULT_EFFORT = 600000 };

typedef struct ExploreOptions {
    uint32_t effort; // emulated frames
    uint32_t seed;
    uint32_t jobs;    // 0 for one a processor
    uint32_t opening; // the frames of the game's own keys with which every route begins
    const Route *known;
    size_t known_count;
} ExploreOptions;

typedef struct Exploration {
    RunPlan plan;
    Search *search;
    Discoveries discoveries;
    Player *players; // the discoveries' results use their symbols
    size_t player_count;
} Exploration;

// What the plan borrows must outlive the exploration. Ctrl+C, once it is being caught, cuts the search and
// the shortening short, but what was found is still proved.
bool explore(const RunPlan *plan, const ExploreOptions *options, Exploration *exploration, Error *error);
// The plan that plays a script of the folder's, for spelling out as a command or a scenario. `game` is filled
// for it.
RunPlan exploration_plan(const Exploration *exploration, const char *input, uint32_t frames, Game *game);
void exploration_free(Exploration *exploration);
