// The folder that `explore` carries on from. Each file of an input starts with a line `>NAME`, and goes to
// the places or the discoveries, or is the budget file or the page.
#include "testsuite/fuzz/fuzz.h"

#include "base/memory.h"
#include "frontend/explore/folder.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FILES = 4, LONGEST_NAME = 40, MOST_FRAMES_PLAYED = 40 };

static void write_file(const char *folder, const char *text) {
    int length = (int)strcspn(text, "/\\\n");
    char *stem = text_format("%.*s", MIN(length, LONGEST_NAME), text + (*text == '>'));
    stem[strcspn(stem, "/\\\n")] = 0;
    bool is_script = strcmp(stem, FOLDER_BUDGET) != 0 && strcmp(stem, FOLDER_PAGE) != 0;
    char *name = is_script ? text_format("%s/%s.keys", *stem == 'p' ? "places" : "discoveries", stem)
                           : text_copy(stem);
    const char *contents = text + strcspn(text, "\n");
    contents += *contents != 0;
    free(fuzz_write_file(folder, name, contents, strlen(contents)));
    free(name);
    free(stem);
}

// What a search leaves in the folder must open again.
static void search_on(const Folder *folder, const RunPlan *plan) {
    ExploreOptions options = {.jobs = 1, .known = folder->routes, .known_count = folder->route_count};
    Exploration exploration;
    Folder again;
    Error error;
    fuzz_require(explore(plan, &options, &exploration, &error) && folder_save(folder, &exploration, &error));
    fuzz_require(folder_open(&again, folder->path, plan, 0, &error));
    folder_free(&again);
    exploration_free(&exploration);
}

static bool is_quick_to_play(const Folder *folder) {
    uint64_t frames = 0;
    for (size_t i = 0; i < folder->route_count; i++)
        frames += folder->routes[i].frames;
    return frames && frames <= MOST_FRAMES_PLAYED;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static FuzzGame rom = {.name = "racer"};
    RunPlan plan = {.game = &fuzz_game(&rom)->game, .symbols = rom.symbols};
    char *path = fuzz_make_folder();
    for (unsigned i = 0; i < MOST_FILES && size; i++) {
        char *text = fuzz_take_text(&data, &size, "\n>");
        write_file(path, text);
        free(text);
    }
    Folder folder;
    Error error;
    if (!folder_open(&folder, path, &plan, 0, &error))
        fuzz_check_refusal(&error, path);
    else if (is_quick_to_play(&folder))
        search_on(&folder, &plan);
    folder_free(&folder);
    fuzz_remove_folder(path);
    return 0;
}
