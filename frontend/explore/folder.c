#include "frontend/explore/folder.h"

#include "base/memory.h"
#include "base/output.h"
#include "frontend/check/draft_text.h"
#include "frontend/report/evidence.h"
#include "frontend/run/pilot.h"

#include <stdlib.h>
#include <string.h>

#define DISCOVERIES "discoveries"
#define PLACES "places"

enum { FRAMES_AFTER_LAST_KEY = 60, SLACK_FRAMES = 600 };

char *folder_file(const Folder *folder, const char *name) {
    return text_format("%s%s%s", folder->path, text_ends_with(folder->path, "/") ? "" : "/", name);
}

static char *script_path(const Folder *folder, const char *stem, const Route *route) {
    char *name = text_format("%s-%u-%08x.keys", stem, route->frames, (uint32_t)route_hash(route));
    char *path = folder_file(folder, name);
    free(name);
    return path;
}

char *folder_place_script(const Folder *folder, const Sight *sight) {
    return script_path(folder, PLACES "/place", &sight->route);
}

// The length in a name that script_path() made, or else 0.
static uint32_t length_in_name(const char *path) {
    const char *dash = strchr(path_name(path), '-');
    char *end = NULL;
    unsigned long frames = dash ? strtoul(dash + 1, &end, 10) : 0;
    return end && *end == '-' && frames <= RUN_MAX_FRAMES ? frames : 0;
}

// In a rebuilt ROM, a script's waits may take longer than they did.
static bool read_route(const char *path, const RunPlan *plan, uint32_t opening, Route *route, Error *error) {
    Game game = *plan->game;
    game.options.conditions = (ConditionOptions){0};
    game.script = game.keys = (KeyScript){0};
    game.course = (Course){0};
    uint32_t longest = opening + SEARCH_LONGEST_ROUTE, named = MIN(length_in_name(path), longest);
    PilotOptions options = {.frames = named ? MIN(2 * named + SLACK_FRAMES, longest) : longest};
    bool read = keys_load(path, &game.script, error);
    Error cause;
    if (read && pilot_find_course(&game, plan->symbols, &options, &cause)) {
        uint32_t last = game.keys.count ? game.keys.changes[game.keys.count - 1].frame : 0;
        bool as_named = named && last <= named + 1;
        *route = route_of_script(&game.keys, as_named ? named : MIN(last + FRAMES_AFTER_LAST_KEY, longest));
    } else if (read) {
        error_print("warning: %s is left out: %s", path, cause.message);
    }
    keys_free(&game.script);
    game_forget_course(&game);
    return read;
}

static bool begins_with(const Route *route, const Route *start) {
    return route->frames >= start->frames &&
           !memcmp(route->keys, start->keys, start->frames * sizeof *route->keys);
}

// Takes over the route.
static void add_route(Folder *folder, Route route) {
    for (Route *other = folder->routes; other < folder->routes + folder->route_count; other++) {
        if (begins_with(&route, other)) {
            Route shorter = *other;
            *other = route;
            route = shorter;
        }
        if (begins_with(other, &route)) {
            route_free(&route);
            return;
        }
    }
    *ARRAY_APPEND(folder->routes, folder->route_count) = route;
}

static bool read_scripts(Folder *folder, const char *part, const RunPlan *plan, const Route *opening,
                         Error *error) {
    char *place = folder_file(folder, part);
    size_t count;
    char **paths = path_list(place, ".keys", &count);
    bool read = count <= FOLDER_MAX_SCRIPTS ||
                error_set(error, "%s: has more than %d scripts; delete some", place, FOLDER_MAX_SCRIPTS);
    for (size_t i = 0; i < count; i++) {
        Route route = {0};
        read = read && read_route(paths[i], plan, opening->frames, &route, error);
        bool usable = route.frames && begins_with(&route, opening);
        if (usable && !strcmp(part, PLACES) && length_in_name(paths[i]))
            *ARRAY_APPEND(folder->old_places, folder->old_place_count) = text_copy(paths[i]);
        usable ? add_route(folder, route) : route_free(&route);
        free(paths[i]);
    }
    free(paths);
    free(place);
    return read;
}

static bool may_write(const Folder *folder, const char *name, OutputKind kind, Error *error) {
    char *path = folder_file(folder, name);
    bool possible = path_make_folders(path, error) && output_possible(path, kind, error);
    free(path);
    return possible;
}

bool folder_open(Folder *folder, const char *path, const RunPlan *plan, uint32_t opening, Error *error) {
    *folder = (Folder){.path = path};
    Route start = route_of_script(&plan->game->keys, opening);
    bool opened = may_write(folder, FOLDER_BUDGET, OUTPUT_EXPLORED_BUDGET, error) &&
                  may_write(folder, FOLDER_PAGE, OUTPUT_HTML, error) &&
                  read_scripts(folder, DISCOVERIES, plan, &start, error) &&
                  read_scripts(folder, PLACES, plan, &start, error);
    route_free(&start);
    return opened;
}

static bool save_script(const char *path, const KeyScript *script, uint32_t frames, Error *error) {
    return path_make_folders(path, error) && keys_save(path, script, frames + 1, error);
}

static bool save_discovery(const Folder *folder, Discovery *discovery, Error *error) {
    char *stem = text_format(DISCOVERIES "/%s", discovery_kind(discovery));
    discovery->input = script_path(folder, stem, &discovery->lead.route);
    free(stem);
    const Finding *finding = discovery_finding(discovery);
    char *evidence = path_with_extension(discovery->input, "");
    bool saved = save_script(discovery->input, &discovery->script, discovery->lead.route.frames, error) &&
                 (!finding || evidence_save(evidence, finding, error));
    free(evidence);
    return saved;
}

static bool save_places(const Folder *folder, const Search *search, Error *error) {
    const Sights *sights = &search->sights;
    bool *kept = memory_allocate(folder->old_place_count, sizeof *kept), saved = true;
    for (const Sight *sight = sights->list; saved && sight < sights->list + sights->count; sight++) {
        char *path = folder_place_script(folder, sight);
        KeyScript script = route_script(&sight->route);
        saved = save_script(path, &script, sight->route.frames, error);
        for (size_t i = 0; i < folder->old_place_count; i++)
            kept[i] |= !strcmp(path, folder->old_places[i]);
        keys_free(&script);
        free(path);
    }
    for (size_t i = 0; saved && !search->interrupted && i < folder->old_place_count; i++)
        if (!kept[i])
            remove(folder->old_places[i]);
    free(kept);
    return saved;
}

// A peak is held to what it measured. A fault has no budget, so its scenario fails until the fault is fixed.
static Scenario scenario_of(const Discovery *discovery, const char *name) {
    const Route *route = &discovery->lead.route;
    uint32_t first = discovery->outcome.result->profile.skip;
    Scenario scenario = {.name = name, .frames = route->frames, .probes.skip = first};
    if (discovery->scene) {
        scenario.conditions = (ConditionOptions){.from = discovery->scene, .length = route->frames - first};
        scenario.probes.skip = first - discovery->scene_began;
        scenario.frames = 2 * route->frames + SLACK_FRAMES;
    } else if (discovery->script.stage_count && discovery->lead.kind != LEAD_PEAK) {
        scenario.frames += SLACK_FRAMES;
    }
    return scenario;
}

static void write_budget(FILE *out, const char *path, const Exploration *exploration) {
    size_t count = exploration->discoveries.count;
    Budget budget = {.scenarios = memory_allocate(count, sizeof(Scenario)), .scenario_count = count};
    ReportRun *runs = memory_allocate(count, sizeof *runs);
    Game *games = memory_allocate(count, sizeof *games);
    for (size_t i = 0; i < count; i++) {
        const Discovery *discovery = &exploration->discoveries.list[i];
        runs[i] = (ReportRun){
            .name = text_format("%zu %s", i + 1, discovery_kind(discovery)),
            .plan = exploration_plan(exploration, discovery->input, discovery->lead.route.frames, &games[i]),
            .result = discovery->lead.kind == LEAD_PEAK ? discovery->outcome.result : NULL};
        budget.scenarios[i] = scenario_of(discovery, runs[i].name);
    }
    fputs("# Written by `gbascope explore`, which replaces it each time. To change it, copy it under another "
          "name.\n",
          out);
    draft_write(out, path, &budget, runs);
    for (size_t i = 0; i < count; i++)
        free((char *)runs[i].name);
    free(games);
    free(runs);
    free(budget.scenarios);
}

static bool save_budget(const Folder *folder, const Exploration *exploration, Error *error) {
    char *path = folder_file(folder, FOLDER_BUDGET);
    OutputFile output;
    bool opened = output_open(&output, path, OUTPUT_EXPLORED_BUDGET, error);
    if (opened)
        write_budget(output.stream, path, exploration);
    free(path);
    return opened && output_commit(&output, error);
}

bool folder_save(const Folder *folder, Exploration *exploration, Error *error) {
    const Discoveries *discoveries = &exploration->discoveries;
    for (size_t i = 0; i < discoveries->count; i++)
        if (!save_discovery(folder, &discoveries->list[i], error))
            return false;
    return save_places(folder, exploration->search, error) &&
           (!discoveries->count || save_budget(folder, exploration, error));
}

void folder_free(Folder *folder) {
    for (size_t i = 0; i < folder->route_count; i++)
        route_free(&folder->routes[i]);
    for (size_t i = 0; i < folder->old_place_count; i++)
        free(folder->old_places[i]);
    free(folder->routes);
    free(folder->old_places);
}
