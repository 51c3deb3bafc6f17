// The bulky data of a page: pictures, samples and long lists.
//
// Each item is compressed, and the page unpacks it only when it is shown. Equal items are stored once, which
// matters because frames of one run share most of their tiles and maps. The page has a limit on its size, so
// items belong to parts, such as one drawn frame, and the least important parts are left out if need be.
#pragma once

#include "frontend/load/picture.h"

#include <jansson.h>

typedef struct Store Store;

Store *store_create(void);
void store_destroy(Store *store);

// Each of these returns the item's number, by which the page asks for it.
json_t *store_bytes(Store *store, const void *bytes, size_t size);
// All the low bytes and then all the high bytes, which compresses better.
json_t *store_halfwords(Store *store, const uint16_t *values, size_t count);
// Takes over the value.
json_t *store_json(Store *store, json_t *value);
// As a PNG file.
json_t *store_picture(Store *store, const uint16_t *pixels);

enum { STORE_ALWAYS = 0 };

// Sets `owner[key]` to `value`, which it takes over. That is a part, and has the items stored since the last
// one. A part of rank STORE_ALWAYS is never left out; of the others, those with the lowest rank come first.
void store_end_part(Store *store, json_t *owner, const char *key, json_t *value, unsigned rank);

// Deletes the parts that do not fit in `room` bytes from their owners, and returns the list of items.
json_t *store_finish(Store *store, size_t room);
