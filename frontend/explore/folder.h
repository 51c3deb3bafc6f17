// The folder that a search fills, and that a later one carries on from.
//
// All that carries over is key scripts, so a rebuilt ROM can use them. A script's name holds its length and a
// hash of its keys, so the folders of several searches can be merged by copying them over each other.
#pragma once

#include "frontend/explore/explore.h"

enum { FOLDER_MAX_SCRIPTS = 1000 };

#define FOLDER_PAGE "index.html"
#define FOLDER_BUDGET "budget.yml"

typedef struct Folder {
    const char *path;
    Route *routes; // of its scripts that begin with the opening, less those that another one contains
    size_t route_count;
    char **old_places; // the paths of the places' scripts that were read
    size_t old_place_count;
} Folder;

// Makes the folder if need be, and fails if its files could not be written. `opening` is as in
// ExploreOptions.
bool folder_open(Folder *folder, const char *path, const RunPlan *plan, uint32_t opening, Error *error);
// Writes the scripts, which gives each discovery its `input`, and the budget file. The scripts of earlier
// discoveries stay, since budgets may name them; those of earlier places give way to the new ones.
bool folder_save(const Folder *folder, Exploration *exploration, Error *error);
void folder_free(Folder *folder);

// The caller frees these.
char *folder_file(const Folder *folder, const char *name);
char *folder_place_script(const Folder *folder, const Sight *sight);
