// Where the entries of a list or map lie in a file's text, with the comments that belong to each, and what
// stands between them.
#pragma once

#include "base/document.h"

#include <stdio.h>

// A file's text, from after any byte order mark. Offsets here count its bytes.
typedef struct YamlText {
    const char *bytes;
    size_t *offsets; // of each character, and of the end
    const char *newline;
} YamlText;

typedef struct YamlRange {
    size_t begin, end;
} YamlRange;

// The text is borrowed, and must be UTF-8.
YamlText yaml_text_open(const char *bytes);
void yaml_text_close(YamlText *text);
// Without any white space at its end.
YamlRange yaml_range(const YamlText *text, NodeSpan span);

// In a block, an entry has the comment lines right above it, and the rest of its last line.
typedef struct YamlChunk {
    size_t begin, end;
    size_t lead_end; // just after its key or dash; in a flow list, its beginning
} YamlChunk;

typedef struct YamlLayout {
    const YamlText *text;
    bool flow;
    size_t column; // of a block's keys or dashes
    YamlChunk *chunks;
    size_t count;
} YamlLayout;

// For a list or map that has entries. No comment above `floor` is taken to be its own. Free `chunks`.
YamlLayout yaml_lay_out(const YamlText *text, const Node *node, size_t floor);

// Writes what goes in front of an entry that stands where chunk `last` stood. Chunks from `first` up to it
// are gone, but comments that stood apart from them are kept. `leads` says that no entry has been written
// yet.
void yaml_write_gap(FILE *out, const YamlLayout *layout, size_t first, size_t last, bool leads);
// What goes in front of a new entry that follows another.
void yaml_write_new_gap(FILE *out, const YamlLayout *layout, bool spaced);
// The comments that stood apart from the chunks from `first` on, which are all gone.
void yaml_write_last_gaps(FILE *out, const YamlLayout *layout, size_t first);
