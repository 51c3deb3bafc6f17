#include "frontend/edit/yaml_value.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRY_DEPTH = 2, USUAL_KEY_WIDTH = 14 }; // a cue lies two deep, under `cues` and its name

json_t *yaml_to_json(const Node *node) {
    if (node->kind == NODE_SCALAR)
        return json_string_nocheck(node->text);
    json_t *value = node->kind == NODE_MAP ? json_object() : json_array();
    for (size_t i = 0; i < node->count; i++) {
        json_t *child = yaml_to_json(node->entries[i].value);
        if (node->kind == NODE_MAP)
            json_object_set_new_nocheck(value, node->entries[i].key->text, child);
        else
            json_array_append_new(value, child);
    }
    return value;
}

static size_t count_of(const json_t *value) {
    return json_array_size(value) + json_object_size(value);
}

bool yaml_equals(const Node *node, const json_t *value) {
    if (node->kind == NODE_SCALAR)
        return json_is_string(value) && !strcmp(node->text, json_string_value(value));
    bool map = node->kind == NODE_MAP;
    if (!(map ? json_is_object(value) : json_is_array(value)) || node->count != count_of(value))
        return false;
    for (size_t i = 0; i < node->count; i++)
        if (!yaml_equals(node->entries[i].value,
                         map ? json_object_get(value, node->entries[i].key->text) : json_array_get(value, i)))
            return false;
    return true;
}

// Walks the entries of an object or an array alike.
typedef struct Cursor {
    json_t *whole;
    void *iterator;
    size_t next;
    const char *key; // null in an array
    const json_t *value;
} Cursor;

static Cursor cursor_of(const json_t *whole) {
    return (Cursor){.whole = (json_t *)whole, .iterator = json_object_iter((json_t *)whole)};
}

static bool advance(Cursor *cursor) {
    cursor->key = json_object_iter_key(cursor->iterator);
    cursor->value =
        cursor->key ? json_object_iter_value(cursor->iterator) : json_array_get(cursor->whole, cursor->next);
    cursor->iterator = json_object_iter_next(cursor->whole, cursor->iterator);
    cursor->next++;
    return cursor->value != NULL;
}

static bool can_hold(const json_t *value, unsigned depth) {
    for (Cursor each = cursor_of(value); advance(&each);)
        if (depth == DOCUMENT_MAX_DEPTH || !can_hold(each.value, depth + 1))
            return false;
    return json_is_string(value) || json_is_array(value) || json_is_object(value);
}

bool yaml_can_hold(const json_t *value) {
    return can_hold(value, 0);
}

// Text outside ASCII is always quoted, since some of it is special to YAML or to our reader.
static bool can_be_plain(const char *text, bool flow) {
    size_t length = strlen(text);
    bool negative = text[0] == '-' && isdigit((uint8_t)text[1]);
    if (!length || (strchr("-?:,[]{}#&*!|>'\"%@`<~ .", text[0]) && !negative) || text[length - 1] == ' ')
        return false;
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        if (*at < ' ' || *at > '~' || *at == ':' || *at == '#' || (flow && strchr(",[]{}?", *at)))
            return false;
    return true;
}

// The code of a character that cannot stand in quotes as it is, or else 0. `size` becomes its length.
static unsigned special_character(const uint8_t *at, size_t *size) {
    *size = at[0] >= 0xE0 ? 3 : at[0] >= 0xC0 ? 2 : 1;
    if (at[0] < ' ' || at[0] == 0x7F)
        return at[0];
    if (at[0] == 0xC2 && at[1] <= 0xA0)
        return at[1];
    unsigned code = at[0] >> 4 == 0xE ? (at[0] & 0xF) << 12 | (at[1] & 0x3F) << 6 | (at[2] & 0x3F) : 0;
    return code == 0x2028 || code == 0x2029 || code == 0xFEFF || code >= 0xFFFE ? code : 0;
}

void yaml_write_text(FILE *out, const char *text, bool flow) {
    if (can_be_plain(text, flow)) {
        fputs(text, out);
        return;
    }
    fputc('"', out);
    for (size_t size; *text; text += size) {
        unsigned special = special_character((const uint8_t *)text, &size);
        size = special ? size : 1;
        if (special)
            fprintf(out, "\\u%04X", special);
        else
            fprintf(out, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    }
    fputc('"', out);
}

void yaml_write_flow(FILE *out, const json_t *value, bool flow) {
    if (json_is_string(value)) {
        yaml_write_text(out, json_string_value(value), flow);
        return;
    }
    fputc(json_is_object(value) ? '{' : '[', out);
    for (Cursor each = cursor_of(value); advance(&each);) {
        fputs(each.next > 1 ? ", " : "", out);
        if (each.key) {
            yaml_write_text(out, each.key, true);
            fputs(": ", out);
        }
        yaml_write_flow(out, each.value, true);
    }
    fputc(json_is_object(value) ? '}' : ']', out);
}

size_t yaml_flow_width(const json_t *value) {
    TextBuilder text;
    yaml_write_flow(text_begin(&text), value, false);
    free(text_end(&text));
    return text.size;
}

static bool holds_list_of_maps(const json_t *value) {
    for (Cursor each = cursor_of(value); advance(&each);)
        if ((!each.key && json_is_object(each.value)) || holds_list_of_maps(each.value))
            return true;
    return false;
}

// Whether it reads better with an entry on each line: sections, their entries, scripts, and whatever is long.
static bool suits_block(const json_t *value, YamlPlace place) {
    return count_of(value) &&
           ((json_is_object(value) && place.depth <= ENTRY_DEPTH) || holds_list_of_maps(value) ||
            place.column + USUAL_KEY_WIDTH + yaml_flow_width(value) > YAML_WIDTH);
}

static void begin_line(FILE *out, YamlPlace place) {
    fprintf(out, "%s%*s", place.newline, (int)place.column, "");
}

void yaml_write_after(FILE *out, const json_t *value, YamlPlace place, bool in_list) {
    YamlPlace inner = {place.newline, place.column + YAML_INDENT, place.depth};
    bool block = suits_block(value, place) || (in_list && json_object_size(value) == 1);
    if (block && !in_list)
        begin_line(out, inner);
    else
        fputc(' ', out);
    if (block)
        yaml_write_block(out, value, inner);
    else
        yaml_write_flow(out, value, false);
}

void yaml_write_entry(FILE *out, const char *key, const json_t *value, YamlPlace place) {
    if (key)
        yaml_write_text(out, key, false);
    fputc(key ? ':' : '-', out);
    place.depth++;
    yaml_write_after(out, value, place, !key);
}

void yaml_write_block(FILE *out, const json_t *value, YamlPlace place) {
    for (Cursor each = cursor_of(value); advance(&each);) {
        if (each.next > 1)
            begin_line(out, place);
        yaml_write_entry(out, each.key, each.value, place);
    }
}
