// Gives a YAML file a new value by changing as little of its text as it can. Comments, order, indentation,
// quotes and line ends stay as they are wherever the value does, and an entry's comments move and go with it.
//
// A change under an anchor reaches all its aliases, as it would in a text editor. An alias whose own value is
// changed, or whose anchor goes, is written out in full.
#pragma once

#include "frontend/edit/yaml_value.h"

// `text` is UTF-8 and holds a map. The result is read back and checked, so it is right or there is an error.
// The caller frees it.
char *yaml_rewrite(const char *name, const char *text, const json_t *wanted, Error *error);
