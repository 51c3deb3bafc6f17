#include "frontend/explore/explore.h"

#include "base/memory.h"

#include <stdlib.h>

static bool add_players(Exploration *exploration, size_t count, Error *error) {
    exploration->players = memory_allocate(count, sizeof(Player));
    while (exploration->player_count < count) {
        RunPlan plan = exploration->plan;
        if (!(plan.symbols = game_symbols(plan.game, error)) ||
            !player_init(&exploration->players[exploration->player_count++], &plan, error))
            return false;
    }
    return true;
}

bool explore(const RunPlan *plan, const ExploreOptions *options, Exploration *exploration, Error *error) {
    *exploration = (Exploration){.plan = *plan};
    memory_keep_freed(); // probes are made and freed whenever a game starts again, and for each trial
    size_t jobs = MIN(options->jobs ? options->jobs : thread_count_processors(), (size_t)SEARCH_MOST_GAMES);
    if (!add_players(exploration, MAX(jobs, search_games(options->effort)), error))
        return false;
    Player *players = exploration->players;
    uint8_t *power_on = memory_allocate(gba_snapshot_size(players->gba), 1);
    gba_snapshot(players->gba, power_on);
    Progress progress;
    progress_begin(&progress, options->effort);
    ProofCost cost = {discoveries_last_runs(plan->symbols), options->opening};
    for (size_t i = 0; i < options->known_count; i++)
        cost.given = MAX(cost.given, options->known[i].frames);
    SearchPlan search = {.power_on = power_on,
                         .opening = route_of_script(&plan->game->keys, options->opening),
                         .known = options->known,
                         .known_count = options->known_count,
                         .frames = options->effort,
                         .proof = cost,
                         .seed = options->seed,
                         .progress = &progress};
    exploration->search = search_run(&search, players, jobs);
    DiscoveryPlan proof = {power_on,
                           exploration->search->novelty,
                           options->opening,
                           options->effort - exploration->search->effort,
                           cost,
                           &progress};
    exploration->discoveries = discoveries_make(&exploration->search->leads, &proof, players, jobs);
    progress_end(&progress);
    route_free(&search.opening);
    free(power_on);
    return true;
}

RunPlan exploration_plan(const Exploration *exploration, const char *input, uint32_t frames, Game *game) {
    RunPlan plan = exploration->plan;
    *game = *plan.game;
    game->options.keys = NULL;
    game->options.input = input;
    game->options.conditions = (ConditionOptions){0};
    game->course = (Course){.frames = frames};
    plan.game = game;
    plan.frames = frames;
    return plan;
}

void exploration_free(Exploration *exploration) {
    discoveries_free(&exploration->discoveries);
    if (exploration->search)
        search_free(exploration->search);
    for (size_t i = 0; i < exploration->player_count; i++) {
        symbols_destroy(exploration->players[i].plan.symbols);
        player_free(&exploration->players[i]);
    }
    free(exploration->players);
}
