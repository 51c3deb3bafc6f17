// Compares `explore` with a key script and with random keys: the instructions that each reaches, and its
// heaviest frame. Usage: gbascope-bench-explore EFFORT SCRIPT.keys ROM...
#include "base/memory.h"
#include "frontend/explore/explore.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { SCRIPT_FRAMES = 1800, RANDOM_GAME_FRAMES = 7200, RANDOM_HOLD_FRAMES = 30 };

typedef struct Score {
    uint32_t instructions;
    uint32_t load, play; // the heaviest frame, and the heaviest round of play
    double frames_a_second;
} Score;

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void add_peak(Score *score, PeakKind kind, uint32_t round, uint32_t load) {
    score->load = kind == PEAK_MIXER ? score->load : MAX(score->load, load);
    score->play = kind == PEAK_SCENE || kind == PEAK_SPIKE ? MAX(score->play, round) : score->play;
}

// Plays each route from power-on, and frees it.
static Score play_routes(const RunPlan *plan, Route *routes, size_t count) {
    Score score = {0};
    Novelty *novelty = novelty_create();
    Outing *outing = memory_allocate(1, sizeof *outing);
    Player player;
    Error error;
    if (!player_init(&player, plan, &error))
        exit(2);
    outing_init(outing, &player);
    gba_snapshot(player.gba, outing->start);
    double began = processor_seconds(), frames = 0;
    for (size_t i = 0; i < count; i++) {
        outing->route = routes[i];
        outing->end = routes[i].frames;
        outing_play(outing);
        outing_settle(outing);
        outing->stop_count = 0;
        novelty_finish_outing(novelty, outing);
        novelty_add_calls(novelty, &outing->result->profile);
        for (PeakKind kind = 0; kind < PEAK_KIND_COUNT; kind++)
            add_peak(&score, kind, outing->peaks[kind].score, outing->peaks[kind].value);
        frames += outing->last_frame;
        outing_clear(outing);
    }
    score.frames_a_second = frames / (processor_seconds() - began);
    score.instructions = novelty_instructions(novelty);
    outing_free(outing);
    free(outing);
    player_free(&player);
    novelty_destroy(novelty);
    return score;
}

// Games of two minutes, in which each key is down a quarter of the time and all are drawn again every few
// frames.
static Score play_at_random(const RunPlan *plan, uint32_t effort) {
    size_t count = (effort + RANDOM_GAME_FRAMES - 1) / RANDOM_GAME_FRAMES;
    Route *routes = memory_allocate(count, sizeof *routes);
    Dice dice = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t frames = MIN((uint32_t)RANDOM_GAME_FRAMES, effort - i * RANDOM_GAME_FRAMES);
        while (routes[i].frames < frames) {
            uint64_t bits = dice_next(&dice);
            route_hold(&routes[i], bits & bits >> KEYS_COUNT & ((1 << KEYS_COUNT) - 1),
                       dice_between(&dice, 1, RANDOM_HOLD_FRAMES));
        }
    }
    Score score = play_routes(plan, routes, count);
    free(routes);
    return score;
}

static Score play_by_exploring(const RunPlan *plan, uint32_t effort) {
    Exploration exploration;
    Error error;
    double began = processor_seconds();
    if (!explore(plan, &(ExploreOptions){.effort = effort, .jobs = 1}, &exploration, &error))
        exit(2);
    const Discoveries *found = &exploration.discoveries;
    Score score = {.instructions = novelty_instructions(exploration.search->novelty),
                   .frames_a_second =
                       (double)(exploration.search->frames + found->frames) / (processor_seconds() - began)};
    for (const Discovery *discovery = found->list; discovery < found->list + found->count; discovery++)
        if (discovery->lead.kind == LEAD_PEAK)
            add_peak(&score, discovery->lead.peak, discovery->outcome.score, discovery->outcome.value);
    exploration_free(&exploration);
    return score;
}

typedef struct Totals {
    double over_script, over_random, speed; // sums of logarithms
    unsigned roms, more_than_random, load_as_heavy, play_as_heavy;
} Totals;

static void compare(Totals *totals, const char *rom, Score script, Score random, Score explored) {
    printf("%s\t%u\t%u\t%u\t%u\t%u\t%u\t%u\t%u\t%u\t%.2f\n", path_name(rom), script.instructions,
           random.instructions, explored.instructions, script.load, random.load, explored.load, script.play,
           random.play, explored.play, explored.frames_a_second / random.frames_a_second);
    fflush(stdout);
    totals->roms++;
    totals->over_script += log((double)explored.instructions / script.instructions);
    totals->over_random += log((double)explored.instructions / random.instructions);
    totals->speed += log(explored.frames_a_second / random.frames_a_second);
    totals->more_than_random += explored.instructions >= random.instructions;
    totals->load_as_heavy += explored.load >= MAX(script.load, random.load);
    totals->play_as_heavy += explored.play >= MAX(script.play, random.play);
}

static bool measure(Totals *totals, const char *rom, const KeyScript *script, uint32_t effort, Error *error) {
    Game game;
    if (!game_load(&(GameOptions){.rom = rom}, &game, error))
        return false;
    RunPlan plan = {.game = &game, .symbols = game_symbols(&game, error)};
    if (plan.symbols) {
        Route scripted = route_of_script(script, SCRIPT_FRAMES);
        Score by_script = play_routes(&plan, &scripted, 1), at_random = play_at_random(&plan, effort);
        compare(totals, rom, by_script, at_random, play_by_exploring(&plan, effort));
        symbols_destroy(plan.symbols);
    }
    game_free(&game);
    return plan.symbols;
}

int main(int count, char **words) {
    uint64_t effort;
    KeyScript script = {0};
    Totals totals = {0};
    Error error = {"usage: gbascope-bench-explore EFFORT SCRIPT.keys ROM..."};
    bool fine =
        count > 3 && text_to_number(words[1], UINT32_MAX, &effort) && keys_load(words[2], &script, &error);
    if (fine)
        puts("rom\tcode: script\trandom\texplore\tframe: script\trandom\texplore\tplay: "
             "script\trandom\texplore\tspeed");
    for (int i = 3; fine && i < count; i++)
        fine = measure(&totals, words[i], &script, effort, &error);
    keys_free(&script);
    if (!fine) {
        error_print("%s", error.message);
        return 2;
    }
    printf("Code: %.2f times the script's and %.2f times random keys', and no less than theirs on %u of %u "
           "ROMs\n"
           "At least as heavy as both: the worst frame on %u, and the worst round of play on %u\n"
           "Speed: %.2f times that of the probes alone\n",
           exp(totals.over_script / totals.roms), exp(totals.over_random / totals.roms),
           totals.more_than_random, totals.roms, totals.load_as_heavy, totals.play_as_heavy,
           exp(totals.speed / totals.roms));
    return 0;
}
