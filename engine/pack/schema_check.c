// Holding a sheet's maps to the tables of schema.c.
#include "engine/pack/schema.h"

#include <string.h>

enum { MAX_FIELDS = 32 };

const Field *schema_field(const Field *fields, const char *key) {
    while (fields->key && strcmp(fields->key, key) != 0)
        fields++;
    return fields;
}

bool schema_check_keys(const Node *map, const char *what, const Field *fields, Error *error) {
    const char *keys[MAX_FIELDS + 1] = {0};
    for (size_t i = 0; i < MAX_FIELDS && fields[i].key; i++)
        keys[i] = fields[i].key;
    return node_check_keys(map, what, keys, error);
}

bool schema_check(const Node *map, const char *what, const Field *fields, Error *error) {
    if (!schema_check_keys(map, what, fields, error))
        return false;
    for (; fields->key; fields++)
        if (fields->required && !node_require(map, fields->key, error))
            return false;
    return true;
}

// A key such as `marker` implies its `start: marker`, so only another value is an error.
static bool check_company(const Node *map, const Field *field, Error *error) {
    const Node *node = node_find(map, field->key), *other = field->with ? node_find(map, field->with) : NULL;
    if (node && field->being && other && strcasecmp(other->text, field->being) != 0)
        return node_error(node, error, "'%s' goes only with '%s: %s'", field->key, field->with, field->being);
    return !node || !field->with || field->being || node_require(map, field->with, error);
}

bool schema_check_company(const Node *map, const Field *fields, Error *error) {
    for (; fields->key; fields++)
        if (!check_company(map, fields, error))
            return false;
    return true;
}

bool schema_integer(const Node *map, const Field *fields, const char *key, int64_t *number, Error *error) {
    const Field *field = schema_field(fields, key);
    return node_integer(node_find(map, key), key, (int64_t)field->min, (int64_t)field->max, number, error);
}

bool schema_real(const Node *map, const Field *fields, const char *key, double *number, Error *error) {
    const Field *field = schema_field(fields, key);
    return node_real(node_find(map, key), key, field->min, field->max, number, error);
}

bool schema_choice(const Node *map, const Field *fields, const char *key, size_t *index, Error *error) {
    return node_choice(node_find(map, key), key, schema_field(fields, key)->words, index, error);
}
