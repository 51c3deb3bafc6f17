// Works out which entries of a list or map, as it is written, become which entries of its new value.
#pragma once

#include "frontend/edit/yaml_value.h"

#define YAML_NEW SIZE_MAX

typedef struct YamlMatch {
    size_t old;          // an index in the node's `written`, or YAML_NEW
    const char *key;     // null in a list
    const json_t *value; // null for a `<<` entry, which stays as it is
} YamlMatch;

// The entries to write, in order. A map keeps the order that it has, with new keys last. `can_merge` says
// that its `<<` entry, if it has one, still refers to something. The caller frees them.
YamlMatch *yaml_match(const Node *node, const json_t *wanted, bool can_merge, size_t *count);
// Null if the map has none.
const WrittenEntry *yaml_merge_entry(const Node *node);
