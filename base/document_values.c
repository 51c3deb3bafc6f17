// Reading typed values from a document's nodes.
#include "base/document.h"

#include "base/file.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void node_format_error(const Node *node, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *problem = text_format_list(format, arguments);
    va_end(arguments);
    error_format(error, "%s:%u: %s", node->file, node->line, problem);
    free(problem);
}

const Node *node_find(const Node *map, const char *key) {
    if (!map || map->kind != NODE_MAP)
        return NULL;
    for (size_t i = 0; i < map->count; i++)
        if (!strcmp(map->entries[i].key->text, key))
            return map->entries[i].value;
    return NULL;
}

const Node *node_require(const Node *map, const char *key, Error *error) {
    const Node *value = node_find(map, key);
    if (!value)
        node_format_error(map, error, "'%s' is missing", key);
    return value;
}

bool node_expect(const Node *node, NodeKind kind, const char *what, Error *error) {
    static const char *const names[] = {
        [NODE_SCALAR] = "a single value", [NODE_LIST] = "a list", [NODE_MAP] = "'key: value' pairs"};
    return node->kind == kind || node_error(node, error, "%s must be %s", what, names[kind]);
}

static bool fail_unknown(const Node *node, const char *kind, const char *what, const char *const *choices,
                         Error *error) {
    node_format_error(node, error, "unknown %s '%.80s' in %s", kind, node->text, what);
    return error_suggest(error, node->text, choices);
}

bool node_unknown_key(const Node *key, const char *what, const char *const *keys, Error *error) {
    return fail_unknown(key, "key", what, keys, error);
}

bool node_check_keys(const Node *map, const char *what, const char *const *keys, Error *error) {
    if (!node_expect(map, NODE_MAP, what, error))
        return false;
    for (size_t i = 0; i < map->count; i++) {
        const char *const *known = keys;
        while (*known && strcmp(*known, map->entries[i].key->text) != 0)
            known++;
        if (!*known)
            return node_unknown_key(map->entries[i].key, what, keys, error);
    }
    return true;
}

bool node_text(const Node *node, const char *what, const char **text, Error *error) {
    if (!node)
        return true;
    if (!node_expect(node, NODE_SCALAR, what, error))
        return false;
    *text = node->text;
    return *node->text || node_error(node, error, "%s has no value", what);
}

bool node_integer(const Node *node, const char *what, int64_t min, int64_t max, int64_t *number,
                  Error *error) {
    const char *text = NULL;
    if (!node_text(node, what, &text, error) || !text)
        return !node;
    uint64_t magnitude = 0;
    bool whole = text_to_number(text + (*text == '-' || *text == '+'), INT64_MAX, &magnitude);
    int64_t value = !whole ? 0 : *text == '-' ? -(int64_t)magnitude : (int64_t)magnitude;
    if (!whole || value < min || value > max)
        return node_error(node, error,
                          "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%.80s'", what, min,
                          max, text);
    *number = value;
    return true;
}

bool node_real(const Node *node, const char *what, double min, double max, double *number, Error *error) {
    const char *text = NULL;
    if (!node_text(node, what, &text, error) || !text)
        return !node;
    double value;
    if (!text_to_real(text, "", &value) || value < min || value > max)
        return node_error(node, error, "%s must be a number from %g to %g, not '%.80s'", what, min, max,
                          text);
    *number = value;
    return true;
}

bool node_choice(const Node *node, const char *what, const char *const *choices, size_t *index,
                 Error *error) {
    const char *text = NULL;
    if (!node_text(node, what, &text, error) || !text)
        return !node;
    for (size_t i = 0; choices[i]; i++) {
        if (!strcasecmp(choices[i], text)) {
            *index = i;
            return true;
        }
    }
    return fail_unknown(node, "value", what, choices, error);
}

bool node_boolean(const Node *node, const char *what, bool *value, Error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    size_t index = *value;
    bool known = node_choice(node, what, words, &index, error);
    *value = index % 2;
    return known;
}

bool node_path(const Node *node, const char *what, char **path, Error *error) {
    const char *text = NULL;
    if (!node_text(node, what, &text, error) || !text)
        return !node;
    *path = path_beside(node->file, text);
    return true;
}
