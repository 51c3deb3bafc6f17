// A YAML file as a tree whose nodes know their file and line, for budget files and cue sheets.
// Aliases and `<<` merges are resolved; a repeated key, a key that is not text and a second document are
// errors. Every error reads "FILE:LINE: what is wrong".
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum {
    DOCUMENT_MAX_SIZE = 4 << 20,
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_DIRECTIVES = 100,
    DOCUMENT_MAX_ALIASES = 10000,
    DOCUMENT_MAX_NODES = 500000,       // with aliases expanded,
    DOCUMENT_MAX_EXPANSION = 32 << 20, // and the same for the bytes of text
};

typedef enum NodeKind { NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;

typedef struct NodeEntry {
    const Node *key; // a scalar; null in a list
    const Node *value;
} NodeEntry;

// A stretch of the file, in characters that count from after any byte order mark.
typedef struct NodeSpan {
    uint32_t begin, end;
} NodeSpan;

// An entry as it is written, for a program that edits the file. Here `<<` is a key like any other.
typedef struct WrittenEntry {
    NodeEntry entry;
    NodeSpan key, value; // each with its anchor and quotes; for an alias, the alias itself
    bool alias;          // the value is one
} WrittenEntry;

struct Node {
    NodeKind kind;
    const char *file;
    uint32_t line;
    const char *text; // a scalar's; "" for a missing value, a list or a map
    NodeEntry *entries;
    size_t count;
    // How it is written.
    NodeSpan span;
    const char *anchor; // null if it has none
    bool flow;          // a list or map in brackets or braces, and not one entry to a line
    WrittenEntry *written;
    size_t written_count;
};

typedef struct Document Document;

// Null on failure. A file with nothing in it is an error.
Document *document_load(const char *path, Error *error);
Document *document_parse(const char *name, const uint8_t *data, size_t size, Error *error);
void document_free(Document *document);
const Node *document_root(const Document *document);
// Orders nodes that have anchors, for a Set.
int node_compare_anchors(const void *a, const void *b);

// Reading nodes. `what` names the value in the error, and is usually its key.

void node_format_error(const Node *node, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// For `return node_error(node, error, "...");`
#define node_error(...) (node_format_error(__VA_ARGS__), false)

// Null if `map` is null, is not a map or lacks the key.
const Node *node_find(const Node *map, const char *key);
// As node_find(), but a missing key is an error.
const Node *node_require(const Node *map, const char *key, Error *error);
bool node_expect(const Node *node, NodeKind kind, const char *what, Error *error);
// A map with no key outside the null-terminated list. A misspelt key gets a suggestion.
bool node_check_keys(const Node *map, const char *what, const char *const *keys, Error *error);
// Fails as node_check_keys() does, for a map whose keys cannot all be listed.
bool node_unknown_key(const Node *key, const char *what, const char *const *keys, Error *error);

// Each of these succeeds on a null node and leaves the result alone, so defaults are set beforehand.

// Not empty. The text lives as long as the document.
bool node_text(const Node *node, const char *what, const char **text, Error *error);
bool node_integer(const Node *node, const char *what, int64_t min, int64_t max, int64_t *number,
                  Error *error);
bool node_real(const Node *node, const char *what, double min, double max, double *number, Error *error);
bool node_boolean(const Node *node, const char *what, bool *value, Error *error);
// The index in a null-terminated list, ignoring case.
bool node_choice(const Node *node, const char *what, const char *const *choices, size_t *index, Error *error);
// A path relative to the document's file. The caller frees it.
bool node_path(const Node *node, const char *what, char **path, Error *error);
