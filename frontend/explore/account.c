#include "frontend/explore/account.h"

#include "base/memory.h"
#include "base/output.h"
#include "frontend/report/formats.h"
#include "frontend/report/html/document.h"
#include "frontend/report/html/store.h"
#include "frontend/report/json_parts.h"
#include "frontend/report/page.h"
#include "frontend/report/wording.h"

#include <stdlib.h>

extern const char html_explore_script[];

enum { JSON_FORMAT = 1 };

#define PEAK_WORDS(constant, what, kind, words) words,

static const char *title_of(const Discovery *discovery) {
    static const char *const WORDS[] = {PEAK_KINDS(PEAK_WORDS)};
    const Lead *lead = &discovery->lead;
    return lead->kind == LEAD_PEAK      ? WORDS[lead->peak]
           : lead->kind == LEAD_FINDING ? finding_kind_symptom(lead->finding)
                                        : "The game crashes";
}

static char *describe_peak(const Discovery *discovery) {
    const Outcome *outcome = &discovery->outcome;
    if (outcome->score > GBA_FRAME_CYCLES)
        return text_format("a round of the main loop takes %s cycles, or %.1f frames, around frame %u",
                           phrase_number(outcome->score).text, (double)outcome->score / GBA_FRAME_CYCLES,
                           outcome->frame);
    return text_format("%s cycles, %s of a frame, in frame %u", phrase_number(outcome->value).text,
                       phrase_share(outcome->value).text, outcome->frame);
}

static char *message_of(const Discovery *discovery) {
    const Finding *finding = discovery_finding(discovery);
    if (finding)
        return text_format("%s in frame %u, culprit %s: %s", finding_kind_name(finding->kind),
                           finding->worst.frame, finding->culprit, finding->message);
    return discovery->lead.kind == LEAD_PEAK ? describe_peak(discovery)
                                             : describe_crash(&discovery->outcome.result->crash);
}

// The command that profiles a peak's frames alone, or opens the debugger on a fault.
static char *command_of(const Exploration *exploration, const Discovery *discovery) {
    Game game;
    const Result *result = discovery->outcome.result;
    RunPlan plan = exploration_plan(exploration, discovery->input, discovery->lead.route.frames, &game);
    plan.session.profile.skip = result->profile.skip;
    if (discovery->lead.kind == LEAD_FINDING)
        return finding_debug_command(&(ReportRun){.plan = plan}, discovery->outcome.finding);
    if (discovery->lead.kind == LEAD_CRASH)
        return run_debug_command_at(&plan, gba_moment(result->crash.cause.time));
    return run_command_line("profile", &plan, NULL);
}

static bool is_programs_function(const Symbol *symbol) {
    return symbol->kind == SYMBOL_FUNCTION && symbol->size && symbol->address >= GBA_BIOS_SIZE;
}

// One function may have several symbols, as a C++ constructor does.
static bool is_alias(const Symbol *symbol, const Symbol *other) {
    return symbol->address == other->address && symbol->section == other->section;
}

// Gives the number of the program's functions, and adds those that never ran to `unrun`.
static size_t list_unrun(const Exploration *exploration, json_t *unrun) {
    Symbols *symbols = exploration->plan.symbols;
    size_t count, functions = 0;
    const Symbol *list = symbols_list(symbols, &count), *last = NULL;
    for (const Symbol *symbol = list; symbol < list + count; symbol++) {
        if (!is_programs_function(symbol) || (last && is_alias(symbol, last)))
            continue;
        last = symbol;
        functions++;
        if (!novelty_has_run(exploration->search->novelty, symbol->address, symbol->size))
            json_array_append_new(unrun,
                                  json_pack("{so sI so}", "name", json_of_text(symbol_name(symbols, symbol)),
                                            "size", WHOLE(symbol->size), "source",
                                            json_of_source(symbols_line_in(symbols, symbol, 0))));
    }
    return functions;
}

static void put_discovery(Page *page, const Exploration *exploration, size_t index) {
    const Discovery *discovery = &exploration->discoveries.list[index];
    char *message = message_of(discovery), *command = command_of(exploration, discovery);
    page_item(page, 0, discovery->lead.kind == LEAD_PEAK ? TONE_STRONG : TONE_BAD, "#%zu %s", index + 1,
              title_of(discovery));
    page_item(page, 1, TONE_NORMAL, "%s", message);
    page_command(page, command);
    free(message);
    free(command);
}

static void put_files(Page *page, const Folder *folder, bool has_budget) {
    char *html = folder_file(folder, FOLDER_PAGE), *budget = folder_file(folder, FOLDER_BUDGET),
         *word = text_shell_word(budget);
    page_paragraph(page, TONE_NORMAL, "%s shows the places and the discoveries.", html);
    if (has_budget)
        page_paragraph(page, TONE_NORMAL, "To hold the ROM to them, run: gbascope check %s", word);
    free(html);
    free(budget);
    free(word);
}

void account_write_summary(const Exploration *exploration, const Folder *folder, FILE *out) {
    const Search *search = exploration->search;
    Page page = {.out = out, .style = report_wants_colour(out) ? PAGE_COLOUR : PAGE_PLAIN};
    page_heading(&page, 1, "Explored %s: %s%s", game_name(exploration->plan.game),
                 phrase_count((double)(search->frames + exploration->discoveries.frames), "frame").text,
                 search->interrupted ? ", until it was interrupted" : "");
    json_t *unrun = json_array();
    size_t functions = list_unrun(exploration, unrun);
    page_paragraph(&page, TONE_NORMAL, "It reached %s and ran %s.",
                   phrase_count((double)search->sights.count, "place").text,
                   phrase_count(novelty_instructions(search->novelty), "different instruction").text);
    if (functions)
        page_paragraph(&page, TONE_NORMAL, "%zu of %s never ran.", json_array_size(unrun),
                       phrase_count((double)functions, "function").text);
    json_decref(unrun);
    if (exploration->discoveries.count)
        page_heading(&page, 2, "Discoveries");
    for (size_t i = 0; i < exploration->discoveries.count; i++)
        put_discovery(&page, exploration, i);
    put_files(&page, folder, exploration->discoveries.count);
}

static json_t *of_discovery(const Exploration *exploration, const Discovery *discovery) {
    const Finding *finding = discovery_finding(discovery);
    return json_pack(
        "{ss ss sI so sI sI so so so so}", "what", discovery_what(discovery), "kind",
        discovery_kind(discovery), "value", WHOLE(discovery_value(discovery)), "input",
        json_of_text(discovery->input), "frames", WHOLE(discovery->lead.route.frames), "frame",
        WHOLE(discovery->outcome.frame), "culprit", json_of_text(finding ? finding->culprit : NULL), "fix",
        json_of_text(finding ? finding->fix : NULL), "message", json_of_owned_text(message_of(discovery)),
        "command", json_of_owned_text(command_of(exploration, discovery)));
}

static json_t *of_place(const Exploration *exploration, const Folder *folder, const Sight *sight) {
    char *input = folder_place_script(folder, sight);
    Game game;
    RunPlan plan = exploration_plan(exploration, input, sight->route.frames, &game);
    json_t *place =
        json_pack("{so sI so}", "input", json_of_text(input), "frames", WHOLE(sight->route.frames), "command",
                  json_of_owned_text(run_command_line("profile", &plan, NULL)));
    free(input);
    return place;
}

static json_t *of_exploration(const Exploration *exploration, const Folder *folder) {
    const Search *search = exploration->search;
    json_t *discoveries = json_array(), *places = json_array(), *unrun = json_array();
    for (size_t i = 0; i < exploration->discoveries.count; i++)
        json_array_append_new(discoveries, of_discovery(exploration, &exploration->discoveries.list[i]));
    for (size_t i = 0; i < search->sights.count; i++)
        json_array_append_new(places, of_place(exploration, folder, &search->sights.list[i]));
    size_t functions = list_unrun(exploration, unrun);
    return json_pack("{si so sI sb sI sI so so so}", "format", JSON_FORMAT, "rom",
                     json_of_text(game_name(exploration->plan.game)), "frames",
                     WHOLE(search->frames + exploration->discoveries.frames), "interrupted",
                     search->interrupted, "instructions", WHOLE(novelty_instructions(search->novelty)),
                     "functions", WHOLE(functions), "discoveries", discoveries, "places", places, "never_ran",
                     unrun);
}

bool account_write_json(const Exploration *exploration, const Folder *folder, const char *path,
                        Error *error) {
    OutputFile output;
    if (!output_open(&output, path, OUTPUT_JSON, error))
        return false;
    json_t *data = of_exploration(exploration, folder);
    json_dumpf(data, output.stream, JSON_INDENT(2));
    fputc('\n', output.stream);
    json_decref(data);
    return output_commit(&output, error);
}

static void add_evidence(json_t *object, Store *store, const Discovery *discovery) {
    const Finding *finding = discovery_finding(discovery);
    json_object_set_new(object, "title", json_string(title_of(discovery)));
    json_t *pictures = json_array();
    if (finding && finding->pictures) {
        uint16_t *difference = memory_allocate(GBA_PIXELS, sizeof *difference);
        damage_draw_difference(finding->pictures, difference);
        json_array_append_new(pictures, store_picture(store, finding->pictures->shown));
        json_array_append_new(pictures, store_picture(store, finding->pictures->meant));
        json_array_append_new(pictures, store_picture(store, difference));
        free(difference);
    } else {
        json_array_append_new(pictures, store_picture(store, discovery->picture));
    }
    store_end_part(store, object, "pictures", pictures, STORE_ALWAYS);
    char *clip = path_with_extension(path_name(discovery->input), ".wav");
    json_object_set_new(object, "clip", json_of_text(finding && finding->clip ? clip : NULL));
    free(clip);
}

static json_t *of_page(const Exploration *exploration, const Folder *folder) {
    json_t *data = of_exploration(exploration, folder);
    const Sights *sights = &exploration->search->sights;
    Store *store = store_create();
    for (size_t i = 0; i < exploration->discoveries.count; i++)
        add_evidence(json_array_get(json_object_get(data, "discoveries"), i), store,
                     &exploration->discoveries.list[i]);
    for (size_t i = 0; i < sights->count; i++)
        store_end_part(store, json_array_get(json_object_get(data, "places"), i), "picture",
                       store_picture(store, sights->list[i].picture), STORE_ALWAYS);
    json_object_set_new(data, "items", store_finish(store, SIZE_MAX));
    store_destroy(store);
    return data;
}

bool account_write_page(const Exploration *exploration, const Folder *folder, Error *error) {
    char *path = folder_file(folder, FOLDER_PAGE);
    OutputFile output;
    bool opened = output_open(&output, path, OUTPUT_HTML, error);
    free(path);
    if (!opened)
        return false;
    json_t *data = of_page(exploration, folder);
    html_write_document(output.stream, html_explore_script, data);
    json_decref(data);
    return output_commit(&output, error);
}
