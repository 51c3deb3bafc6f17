#include "frontend/report/json_layout.h"

#include "base/memory.h"

#include <stdlib.h>

enum { INDENT = 2 };

static void write_on_one_line(FILE *out, const json_t *value) {
    char *text = memory_check(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)));
    fputs(text, out);
    free(text);
}

static void begin_member(JsonWriter *writer, const char *key) {
    fprintf(writer->out, "%c\n%*s\"%s\": ", writer->begun ? ',' : '{', writer->indent + INDENT, "", key);
    writer->begun = true;
}

static void begin_item(const JsonWriter *writer, size_t index) {
    fprintf(writer->out, "%c\n%*s", index ? ',' : '[', writer->indent + 2 * INDENT, "");
}

static void end_list(const JsonWriter *writer, size_t count) {
    if (count)
        fprintf(writer->out, "\n%*s]", writer->indent + INDENT, "");
    else
        fputs("[]", writer->out);
}

void json_write_list(JsonWriter *writer, const char *key, size_t count, JsonItem *item, const void *context) {
    begin_member(writer, key);
    for (size_t index = 0; index < count; index++) {
        json_t *value = memory_check(item(context, index));
        begin_item(writer, index);
        write_on_one_line(writer->out, value);
        json_decref(value);
    }
    end_list(writer, count);
}

void json_write_objects(JsonWriter *writer, const char *key, size_t count,
                        void (*write)(JsonWriter *writer, const void *context, size_t index),
                        const void *context) {
    begin_member(writer, key);
    for (size_t index = 0; index < count; index++) {
        JsonWriter inner = {.out = writer->out, .indent = writer->indent + 2 * INDENT};
        begin_item(writer, index);
        write(&inner, context, index);
        json_write_end(&inner);
    }
    end_list(writer, count);
}

static json_t *item_of_array(const void *array, size_t index) {
    return json_incref(json_array_get(array, index));
}

static bool holds_others(json_t *value) {
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        if (json_is_array(member) || json_is_object(member))
            return true;
    }
    return false;
}

static void write_member(JsonWriter *writer, const char *key, json_t *value) {
    if (json_is_object(json_array_get(value, 0))) {
        json_write_list(writer, key, json_array_size(value), item_of_array, value);
        return;
    }
    begin_member(writer, key);
    if (holds_others(value)) {
        JsonWriter inner = {.out = writer->out, .indent = writer->indent + INDENT};
        json_write_members(&inner, json_incref(value));
        json_write_end(&inner);
    } else {
        write_on_one_line(writer->out, value);
    }
}

void json_write_members(JsonWriter *writer, json_t *object) {
    const char *key;
    json_t *value;
    memory_check(object);
    json_object_foreach(object, key, value) {
        write_member(writer, key, value);
    }
    json_decref(object);
}

void json_write_end(JsonWriter *writer) {
    fprintf(writer->out, "\n%*s}", writer->indent, "");
}
