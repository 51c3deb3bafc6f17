// The media files that the editor offers, and the edge of what its page may reach: the sheets' folders, and
// whatever else the sheets named when they were read.
#pragma once

#include "base/file.h"
#include "base/text.h"

#include <jansson.h>

// The media files beside a sheet and in its `media` folder, as the sheet would name them.
json_t *pool_list(const char *sheet);
// A number that changes when that list may have.
uint64_t pool_mark(const char *sheet);
// The endings of the files that it takes, and then a null.
extern const char *const pool_endings[];

// Stores a file in the sheet's `media` folder. It replaces nothing: a different file of the same name makes
// it take another. Returns how the sheet would name it, which the caller frees, or null.
char *pool_add(const char *sheet, const char *name, Bytes bytes, Error *error);

// Fails if any text in a sheet's new value names a file outside the sheets' folders, unless `known` has that
// text as a key.
bool pool_check_reach(const TextList *sheets, const char *sheet, const json_t *value, const json_t *known,
                      Error *error);
// Makes each text in a value a key of `known`.
void pool_learn(json_t *known, const json_t *value);
