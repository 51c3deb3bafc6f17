// The sheets that are being edited. The files are the truth: each change is packed, and saved at once if it
// packs, and the files are read again before any change is made, so what another program wrote is never
// overwritten.
#pragma once

#include "base/file_watch.h"
#include "base/text.h"
#include "engine/pack/pack.h"

#include <jansson.h>

enum { WORKSPACE_MAX_SHEETS = 64 };

typedef struct Sheet {
    const char *path;
    char *text;     // null while the file cannot be read
    json_t *value;  // null unless the text is a YAML map
    json_t *shared; // the paths, as arrays, of its values that have anchors
    json_t *known;  // its keys are the texts that the file has held without the page's help
} Sheet;

// All the sheets' texts at one time.
typedef struct Draft {
    char *texts[WORKSPACE_MAX_SHEETS];
} Draft;

typedef struct Workspace {
    TextList paths;
    Sheet sheets[WORKSPACE_MAX_SHEETS];
    Draft *history; // `present` is what the files hold; those before it can be undone, and those after redone
    size_t history_count, present;
    uint32_t revision;     // counts changes to the texts
    uint32_t packings;     // counts those and changes to the media
    uint32_t bank_version; // counts changes to the bank; 0 until there is one
    Pack pack;             // the last that succeeded
    Error problem;         // why the sheets do not pack; empty if they do
    PackCache *cache;
    FileWatch media;
} Workspace;

// The paths are borrowed. With `create`, a sheet that does not exist is started. A sheet may be broken, but
// must be readable. Close it whatever the outcome.
bool workspace_open(Workspace *workspace, const TextList *paths, bool create, Error *error);
void workspace_close(Workspace *workspace);
// Takes up what other programs have done to the sheets and their media. A change to a sheet ends the history.
void workspace_refresh(Workspace *workspace);

// These two fail, and change nothing, if the texts are no longer those of `revision`.

// `values` has a sheet's new value, or null, for each. Sheets that pack must still pack afterwards; those
// that were broken from outside may stay so, to be mended step by step.
bool workspace_edit(Workspace *workspace, uint32_t revision, const json_t *values, Error *error);
// Undoes or redoes one change.
bool workspace_travel(Workspace *workspace, uint32_t revision, bool forwards, Error *error);

// Writes the bank, its header and its ROM beside the first sheet, as `gbascope pack` would. Returns their
// paths, or null.
json_t *workspace_export(Workspace *workspace, Error *error);
