// YAML values as JSON, which is how the editor's page sees a sheet: objects, arrays and strings, and nothing
// else.
#pragma once

#include "base/document.h"

#include <jansson.h>
#include <stdio.h>

enum { YAML_INDENT = 2, YAML_WIDTH = 100 };

// Aliases and merges are resolved.
json_t *yaml_to_json(const Node *node);
bool yaml_equals(const Node *node, const json_t *value);
// Whether it holds only objects, arrays and strings, and is no deeper than a document may be.
bool yaml_can_hold(const json_t *value);

// Writing values that are new to a file.

// It is quoted only if it has to be. `flow` says that it stands inside brackets or braces.
void yaml_write_text(FILE *out, const char *text, bool flow);
// On one line.
void yaml_write_flow(FILE *out, const json_t *value, bool flow);
size_t yaml_flow_width(const json_t *value);

// Where a value is to stand.
typedef struct YamlPlace {
    const char *newline;
    size_t column;  // of the key or dash in front of it
    unsigned depth; // 0 for the root
} YamlPlace;

// The entries of a list or map, the first at the cursor, which is at `column`.
void yaml_write_block(FILE *out, const json_t *value, YamlPlace place);
// One of those entries. `key` is null in a list.
void yaml_write_entry(FILE *out, const char *key, const json_t *value, YamlPlace place);
// What follows a key's colon or, if `in_list`, a dash.
void yaml_write_after(FILE *out, const json_t *value, YamlPlace place, bool in_list);
