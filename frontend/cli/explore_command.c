#include "frontend/cli/command.h"

#include "base/memory.h"
#include "base/system/signals.h"
#include "frontend/cli/shared_options.h"
#include "frontend/explore/account.h"

typedef struct ExploreSettings {
    ExploreOptions search;
    bool effort_given;
    const char *folder, *json;
    ProbeOptions probes;
    GameOptions game;
} ExploreSettings;

// The search starts where --from first holds, or else after the script's last key and its last wait.
static uint32_t opening_of(const Game *game) {
    if (game->options.conditions.from)
        return game->course.origin + 1;
    uint32_t frames = game->keys.count ? game->keys.changes[game->keys.count - 1].frame : 0;
    for (size_t i = 0; i < game->course.count; i++)
        frames = MAX(frames, game->course.milestones[i].frame + 1);
    return frames;
}

static bool publish(const ExploreSettings *settings, const Folder *folder, Exploration *exploration,
                    Error *error) {
    if (!folder_save(folder, exploration, error) || !account_write_page(exploration, folder, error))
        return false;
    if (!output_is_standard(settings->json))
        account_write_summary(exploration, folder, stdout);
    return !settings->json || account_write_json(exploration, folder, settings->json, error);
}

static bool search_into_folder(ExploreSettings *settings, const RunPlan *plan, Error *error) {
    ExploreOptions *search = &settings->search;
    search->opening = opening_of(plan->game);
    search->effort = settings->effort_given ? search->effort : EXPLORE_DEFAULT_EFFORT;
    if (search->opening > SEARCH_LONGEST_ROUTE)
        return error_set(error, "the keys given go on for %u frames; the search can start after at most %d",
                         search->opening, SEARCH_LONGEST_ROUTE);
    Folder folder;
    Exploration exploration = {0};
    bool done = folder_open(&folder, settings->folder, plan, search->opening, error);
    search->known = folder.routes;
    search->known_count = folder.route_count;
    signals_catch_endings();
    done =
        done && explore(plan, search, &exploration, error) && publish(settings, &folder, &exploration, error);
    exploration_free(&exploration);
    folder_free(&folder);
    return done;
}

static ExitStatus explore_game(ExploreSettings *settings, Game *game, Symbols *symbols, Error *error) {
    RunPlan plan;
    if (!run_plan(&plan, game, symbols, 0, &settings->probes, error) ||
        !run_find_course(&plan, game, true, error))
        return STATUS_BAD_INPUT;
    if (course_print_failures(&game->course, NULL))
        return STATUS_FAILED;
    plan.session.profile.skip = 0;
    return search_into_folder(settings, &plan, error) ? STATUS_FINE : STATUS_BAD_INPUT;
}

static ExitStatus run(void *context, const TextList *operands, Error *error) {
    ExploreSettings *settings = context;
    settings->game.rom = operands->items[0];
    if (!settings->folder || !*settings->folder || output_is_standard(settings->folder)) {
        error_format(error, "explore needs a folder for what it finds; name one with -o");
        return STATUS_BAD_INPUT;
    }
    Game game;
    if (!game_load(&settings->game, &game, error))
        return STATUS_BAD_INPUT;
    Symbols *symbols = game_symbols(&game, error);
    ExitStatus status = symbols ? explore_game(settings, &game, symbols, error) : STATUS_BAD_INPUT;
    if (symbols)
        symbols_destroy(symbols);
    game_free(&game);
    return status;
}

static const Option explore_options[] = {
    OPTION("output", "FOLDER", OPTION_TEXT, ExploreSettings, folder,
           "Where to write what it finds; a folder from an earlier search is carried on from", .letter = 'o'),
    OPTION("effort", "N", OPTION_NUMBER, ExploreSettings, search.effort,
           "The emulated frames to spend (default: 600000, about half a minute on two processors)",
           .max = UINT32_MAX, .given = offsetof(ExploreSettings, effort_given)),
    OPTION("seed", "N", OPTION_NUMBER, ExploreSettings, search.seed,
           "Make another choice of keys (default: 0)", .max = UINT32_MAX),
    OPTION("jobs", "N", OPTION_NUMBER, ExploreSettings, search.jobs,
           "Use N processors, up to 8 (default: all); the result is the same", .letter = 'j', .min = 1,
           .max = 256),
    OPTION("from", "CONDITION", OPTION_TEXT, ExploreSettings, game.conditions.from,
           "Start the search where this first holds, and not after the last of the keys given"),
    OPTION("mixer", "NAME", OPTION_LIST, ExploreSettings, probes.mixers, MIXER_OPTION_HELP),
    OUTPUT_OPTION("json", "FILE", OUTPUT_JSON, ExploreSettings, json,
                  "Write the discoveries as JSON; FILE may be -"),
    OPTION_FORCE_ROW,
    {0},
};

const Command explore_command = {
    .name = "explore",
    .operands = "ROM",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Play a ROM without a script, to find its heaviest frame and its faults",
    .description = "Plays the game by itself, going back to the places at which something was new. It looks "
                   "for the heaviest "
                   "frames of play, the most expensive mix, glitches, hangs, panics and crashes. Each "
                   "discovery is a short key "
                   "script from power-on. The folder also gets a budget file with a scenario for each, and a "
                   "page that shows "
                   "them. It exits with 0 whatever it finds, and Ctrl+C keeps what was found so far.",
    .examples = "gbascope explore game.elf -o found && gbascope check found/budget.yml\n"
                "gbascope explore game.elf -o found --input to-level-3.keys --effort 3000000\n",
    .groups = (const OptionGroup[]){{"The search", explore_options, 0},
                                    {"The console", game_options, offsetof(ExploreSettings, game)},
                                    {0}},
    .settings_size = sizeof(ExploreSettings),
    .run = run,
};
