#include "frontend/report/html/store.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct Item {
    const char *text; // in base64; it is a key of Store.numbers
    size_t size;
    bool kept;
} Item;

typedef struct Part {
    json_t *owner;
    char *key;
    unsigned rank;
    size_t first_use, end_use;
} Part;

struct Store {
    json_t *numbers; // of the items, by their text
    Item *items;
    size_t item_count;
    size_t *uses; // the items of each part, in a row
    size_t use_count;
    Part *parts;
    size_t part_count;
};

Store *store_create(void) {
    Store *store = memory_allocate(1, sizeof *store);
    store->numbers = memory_check(json_object());
    return store;
}

void store_destroy(Store *store) {
    for (size_t i = 0; i < store->part_count; i++) {
        json_decref(store->parts[i].owner);
        free(store->parts[i].key);
    }
    json_decref(store->numbers);
    free(store->items);
    free(store->uses);
    free(store->parts);
    free(store);
}

// Takes over the bytes.
static json_t *add_item(Store *store, Bytes bytes) {
    char *text = text_base64(bytes.data, bytes.size);
    if (!json_object_get(store->numbers, text)) {
        json_object_set_new_nocheck(store->numbers, text, json_integer((json_int_t)store->item_count));
        *ARRAY_APPEND(store->items, store->item_count) = (Item){
            .text = json_object_iter_key(json_object_iter_at(store->numbers, text)), .size = strlen(text)};
    }
    json_t *number = json_incref(json_object_get(store->numbers, text));
    *ARRAY_APPEND(store->uses, store->use_count) = json_integer_value(number);
    free(text);
    bytes_free(&bytes);
    return number;
}

json_t *store_bytes(Store *store, const void *bytes, size_t size) {
    uLongf packed_size = compressBound(size);
    Bytes packed = bytes_allocate(packed_size);
    memory_check(compress(packed.data, &packed_size, bytes, size) == Z_OK ? packed.data : NULL);
    packed.size = packed_size;
    return add_item(store, packed);
}

json_t *store_halfwords(Store *store, const uint16_t *values, size_t count) {
    uint8_t *bytes = memory_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        bytes[i] = values[i];
        bytes[count + i] = values[i] >> 8;
    }
    json_t *number = store_bytes(store, bytes, count * sizeof *values);
    free(bytes);
    return number;
}

json_t *store_json(Store *store, json_t *value) {
    char *text = memory_check(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
    json_t *number = store_bytes(store, text, strlen(text));
    free(text);
    json_decref(value);
    return number;
}

json_t *store_picture(Store *store, const uint16_t *pixels) {
    return add_item(store, picture_encode(pixels));
}

void store_end_part(Store *store, json_t *owner, const char *key, json_t *value, unsigned rank) {
    size_t first_use = store->part_count ? store->parts[store->part_count - 1].end_use : 0;
    json_object_set_new(owner, key, value);
    *ARRAY_APPEND(store->parts, store->part_count) =
        (Part){json_incref(owner), text_copy(key), rank, first_use, store->use_count};
}

static int compare_parts(const void *left, const void *right) {
    const Part *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->end_use, b->end_use);
}

// Returns what that adds to the page: nothing if it does not fit in `room`.
static size_t keep_part(Store *store, const Part *part, size_t room) {
    bool *wanted = memory_allocate(store->item_count, sizeof *wanted);
    size_t size = 0;
    for (const size_t *use = store->uses + part->first_use; use < store->uses + part->end_use; use++) {
        size += wanted[*use] || store->items[*use].kept ? 0 : store->items[*use].size;
        wanted[*use] = true;
    }
    bool fits = size <= room || part->rank == STORE_ALWAYS;
    for (size_t i = 0; fits && i < store->item_count; i++)
        store->items[i].kept |= wanted[i];
    if (!fits)
        json_object_del(part->owner, part->key);
    free(wanted);
    return fits ? size : 0;
}

json_t *store_finish(Store *store, size_t room) {
    array_sort(store->parts, store->part_count, sizeof *store->parts, compare_parts);
    for (const Part *part = store->parts; part < store->parts + store->part_count; part++) {
        size_t size = keep_part(store, part, room);
        room -= MIN(size, room);
    }
    json_t *list = json_array();
    for (const Item *item = store->items; item < store->items + store->item_count; item++)
        json_array_append_new(list, json_string(item->kept ? item->text : ""));
    return list;
}
