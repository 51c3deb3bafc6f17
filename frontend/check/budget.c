#include "frontend/check/budget.h"

#include "base/memory.h"
#include "frontend/run/capture.h"

#include "emu/probe/registers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool exit_register_named(const char *name, uint8_t *index) {
    uint64_t number = !strcasecmp(name, "sp") ? REGISTER_SP : REGISTER_LR;
    bool known = !strcasecmp(name, "sp") || !strcasecmp(name, "lr") ||
                 text_to_number(name + (tolower((uint8_t)*name) == 'r'), REGISTER_LR, &number);
    *index = number;
    return known;
}

bool budget_read_texts(const Node *node, const char *what, TextList *texts, Error *error) {
    size_t count = !node ? 0 : node->kind == NODE_LIST ? node->count : 1;
    for (size_t i = 0; i < count; i++) {
        const char *text = NULL;
        if (!node_text(node->kind == NODE_LIST ? node->entries[i].value : node, what, &text, error))
            return false;
        text_list_add(texts, text);
    }
    return true;
}

static char *join_lines(const TextList *texts) {
    TextBuilder joined;
    FILE *out = text_begin(&joined);
    for (size_t i = 0; i < texts->count; i++)
        fprintf(out, "%s\n", texts->items[i]);
    return text_end(&joined);
}

static bool check_key_script(const Node *node, const char *text, Error *error) {
    KeyScript script;
    Error cause;
    bool valid = keys_parse("keys", text, &script, &cause);
    keys_free(&script);
    return valid || node_error(node, error, "%s", cause.message);
}

static bool read_keys(const Node *node, Scenario *scenario, Error *error) {
    const Node *keys = node_find(node, "keys"), *input = node_find(node, "input");
    if (keys && input)
        return node_error(input, error, "give 'keys' or 'input', not both");
    if (!keys)
        return node_path(input, "input", &scenario->input, error);
    TextList entries = {0};
    bool read = budget_read_texts(keys, "keys", &entries, error);
    scenario->keys = join_lines(&entries);
    free(entries.items);
    return read && check_key_script(keys, scenario->keys, error);
}

static bool read_conditions(const Node *node, ConditionOptions *conditions, Error *error) {
    int64_t length = 0;
    bool read = node_text(node_find(node, "from"), "from", &conditions->from, error) &&
                node_text(node_find(node, "until"), "until", &conditions->until, error) &&
                node_integer(node_find(node, "for"), "for", 1, RUN_MAX_FRAMES, &length, error) &&
                budget_read_texts(node_find(node, "reach"), "reach", &conditions->reach, error) &&
                budget_read_texts(node_find(node, "never"), "never", &conditions->never, error);
    conditions->length = length;
    return read;
}

// The most frames that a scenario can take, as far as that is known without running it.
static uint32_t most_frames(const Scenario *scenario) {
    const ConditionOptions *conditions = &scenario->conditions;
    if (scenario->frames)
        return scenario->frames;
    return conditions->from || conditions->until || conditions->length ? RUN_MAX_FRAMES : RUN_DEFAULT_FRAMES;
}

static bool read_length(const Node *node, Scenario *scenario, Error *error) {
    int64_t frames = 0, skip = 0;
    bool read = node_integer(node_find(node, "frames"), "frames", 1, RUN_MAX_FRAMES, &frames, error);
    scenario->frames = frames;
    read = read && node_integer(node_find(node, "skip"), "skip", 0, most_frames(scenario) - 1, &skip, error);
    scenario->probes.skip = skip;
    return read;
}

static bool read_mixers(const Node *node, Scenario *scenario, Error *error) {
    if (node && node->kind == NODE_MAP)
        return node_error(node, error,
                          "this 'mixer' names the mixer's functions; its limits go under 'budgets'");
    if (node && node->count > BUDGET_MAX_FUNCTIONS)
        return node_error(node, error, "is over the limit of %d mixer functions", BUDGET_MAX_FUNCTIONS);
    return budget_read_texts(node, "mixer", &scenario->probes.mixers, error);
}

static bool read_exit(const Node *node, DebugOutputOptions *exit, Error *error) {
    static const char *const keys[] = {"swi", "register", NULL};
    if (!node)
        return true;
    int64_t swi = 0;
    const char *name = "r0";
    if (!node_check_keys(node, "exit", keys, error) || !node_require(node, "swi", error) ||
        !node_integer(node_find(node, "swi"), "swi", 0, UINT8_MAX, &swi, error) ||
        !node_text(node_find(node, "register"), "register", &name, error))
        return false;
    *exit = (DebugOutputOptions){.exit_on_swi = true, .exit_swi = swi};
    return exit_register_named(name, &exit->exit_register) ||
           node_error(node_find(node, "register"), error, "register must be r0 to r14, not '%.80s'", name);
}

// The ending keeps --update from replacing some other file.
static bool read_golden(const Node *node, const char *what, const char *ending, Golden *golden,
                        Error *error) {
    if (!node)
        return true;
    golden->line = node->line;
    return node_path(node, what, &golden->path, error) &&
           (text_ends_with(golden->path, ending) ||
            node_error(node, error, "%s must be a %s file", what, ending));
}

static int compare_goldens(const void *a, const void *b) {
    const Golden *first = a, *second = b;
    return first->frames != second->frames ? COMPARE(first->frames, second->frames)
                                           : strcmp(first->path, second->path);
}

static bool read_screenshots(const Node *map, Scenario *scenario, Error *error) {
    if (!map)
        return true;
    if (!node_expect(map, NODE_MAP, "screenshots", error))
        return false;
    if (map->count > BUDGET_MAX_SCREENSHOTS)
        return node_error(map, error, "is over the limit of %d screenshots", BUDGET_MAX_SCREENSHOTS);
    scenario->screenshots = memory_allocate(map->count, sizeof *scenario->screenshots);
    for (const NodeEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
        Golden *golden = &scenario->screenshots[scenario->screenshot_count++];
        int64_t frames = 0;
        if (!node_integer(entry->key, "a screenshot's frame", 1, most_frames(scenario), &frames, error) ||
            !read_golden(entry->value, "a screenshot", ".png", golden, error))
            return false;
        golden->frames = frames;
    }
    array_sort(scenario->screenshots, map->count, sizeof *scenario->screenshots, compare_goldens);
    return true;
}

static bool read_expectations(const Node *node, Scenario *scenario, Error *error) {
    static const char *const keys[] = {"screenshots", "audio", NULL};
    return !node || (node_check_keys(node, "expect", keys, error) &&
                     read_screenshots(node_find(node, "screenshots"), scenario, error) &&
                     read_golden(node_find(node, "audio"), "audio", ".wav", &scenario->audio, error));
}

static bool read_scenario(const Node *node, const Node *root, Scenario *scenario, Error *error) {
    static const char *const keys[] = {"name",   "frames",   "keys",         "input",     "save",
                                       "skip",   "mixer",    "sound_buffer", "exit",      "budgets",
                                       "expect", "from",     "until",        "for",       "reach",
                                       "never",  "snapshot", "usual",        "whole_run", NULL};
    const Node *mixer = node_find(node, "mixer"), *buffer = node_find(node, "sound_buffer");
    scenario->line = node->line;
    return node_check_keys(node, "a scenario", keys, error) && node_require(node, "name", error) &&
           node_text(node_find(node, "name"), "name", &scenario->name, error) &&
           read_conditions(node, &scenario->conditions, error) && read_length(node, scenario, error) &&
           node_boolean(node_find(node, "whole_run"), "whole_run", &scenario->whole_run, error) &&
           node_path(node_find(node, "snapshot"), "snapshot", &scenario->snapshot, error) &&
           read_keys(node, scenario, error) &&
           node_path(node_find(node, "save"), "save", &scenario->save, error) &&
           read_mixers(mixer ? mixer : node_find(root, "mixer"), scenario, error) &&
           budget_read_texts(buffer ? buffer : node_find(root, "sound_buffer"), "sound_buffer",
                             &scenario->probes.buffers, error) &&
           read_exit(node_find(node, "exit"), &scenario->exit, error) &&
           limits_read(node_find(node, "budgets"), scenario, error) &&
           usual_read(node_find(node, "usual"), &scenario->usual, error) &&
           read_expectations(node_find(node, "expect"), scenario, error);
}

static bool check_name_is_new(const Node *node, const Budget *budget, const Scenario *scenario,
                              Error *error) {
    for (const Scenario *other = budget->scenarios; other < scenario; other++)
        if (!strcmp(other->name, scenario->name))
            return node_error(node, error, "the scenario on line %u is also called '%.200s'", other->line,
                              other->name);
    return true;
}

static bool read_scenarios(const Node *root, Budget *budget, Error *error) {
    const Node *list = node_require(root, "scenarios", error);
    if (!list || !node_expect(list, NODE_LIST, "scenarios", error))
        return false;
    if (!list->count || list->count > BUDGET_MAX_SCENARIOS)
        return node_error(list, error, "there must be from 1 to %d scenarios", BUDGET_MAX_SCENARIOS);
    budget->scenarios = memory_allocate(list->count, sizeof *budget->scenarios);
    for (size_t i = 0; i < list->count; i++) {
        const Node *node = list->entries[i].value;
        Scenario *scenario = &budget->scenarios[budget->scenario_count++];
        if (!read_scenario(node, root, scenario, error) || !check_name_is_new(node, budget, scenario, error))
            return false;
    }
    return true;
}

static bool read_budget(const Node *root, Budget *budget, Error *error) {
    static const char *const keys[] = {"rom",   "elf",          "bios",      "boot",
                                       "mixer", "sound_buffer", "scenarios", NULL};
    static const char *const boots[] = {[ROM_BOOT_DETECT] = "detect",
                                        [ROM_BOOT_CARTRIDGE] = "cartridge",
                                        [ROM_BOOT_MULTIBOOT] = "multiboot",
                                        NULL};
    size_t boot = ROM_BOOT_DETECT;
    bool read = node_check_keys(root, "a budget file", keys, error) &&
                node_path(node_find(root, "rom"), "rom", &budget->rom, error) &&
                node_path(node_find(root, "elf"), "elf", &budget->elf, error) &&
                node_path(node_find(root, "bios"), "bios", &budget->bios, error) &&
                node_choice(node_find(root, "boot"), "boot", boots, &boot, error) &&
                read_scenarios(root, budget, error);
    budget->boot = boot;
    return read;
}

static bool adopt(const char *path, Document *document, Budget *budget, Error *error) {
    *budget = (Budget){.document = document, .path = path};
    if (document && read_budget(document_root(document), budget, error))
        return true;
    budget_free(budget);
    return false;
}

bool budget_load(const char *path, Budget *budget, Error *error) {
    return adopt(path, document_load(path, error), budget, error);
}

bool budget_parse(const char *path, const uint8_t *data, size_t size, Budget *budget, Error *error) {
    return adopt(path, document_parse(path, data, size, error), budget, error);
}

Budget budget_for_rom(const char *name) {
    Budget budget = {
        .rom = text_copy(name), .scenarios = memory_allocate(1, sizeof(Scenario)), .scenario_count = 1};
    budget.scenarios[0] = (Scenario){.name = name};
    return budget;
}

static void add_file(TextList *files, const char *path) {
    if (path)
        text_list_add(files, path);
}

TextList budget_files(const Budget *budget) {
    TextList files = {0};
    add_file(&files, budget->rom);
    add_file(&files, budget->elf);
    add_file(&files, budget->bios);
    for (const Scenario *s = budget->scenarios; s < budget->scenarios + budget->scenario_count; s++) {
        add_file(&files, s->input);
        add_file(&files, s->save);
        add_file(&files, s->snapshot);
        add_file(&files, s->audio.path);
        for (size_t i = 0; i < s->screenshot_count; i++)
            add_file(&files, s->screenshots[i].path);
    }
    return files;
}

static void scenario_free(Scenario *scenario) {
    for (size_t i = 0; i < scenario->limit_count; i++) {
        free(scenario->limits[i].name);
        free(scenario->limits[i].excepted.items);
    }
    for (size_t i = 0; i < scenario->screenshot_count; i++)
        free(scenario->screenshots[i].path);
    free(scenario->limits);
    free(scenario->usual.list);
    free(scenario->screenshots);
    free(scenario->audio.path);
    free(scenario->functions.items);
    free(scenario->probes.mixers.items);
    free(scenario->probes.buffers.items);
    free(scenario->keys);
    free(scenario->input);
    free(scenario->save);
    free(scenario->snapshot);
    free(scenario->conditions.reach.items);
    free(scenario->conditions.never.items);
}

void budget_free(Budget *budget) {
    for (size_t i = 0; i < budget->scenario_count; i++)
        scenario_free(&budget->scenarios[i]);
    free(budget->scenarios);
    free(budget->rom);
    free(budget->elf);
    free(budget->bios);
    document_free(budget->document);
    *budget = (Budget){0};
}
