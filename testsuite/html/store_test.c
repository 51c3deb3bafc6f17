// How a page is kept within its size.
#include "frontend/report/html/store.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"

// Random bytes do not compress, so an item takes 4/3 of this in the page.
enum { ITEM_BYTES = 3000, ITEM_ROOM = 4100 };

static json_t *store_noise(Store *store, uint64_t seed) {
    uint8_t bytes[ITEM_BYTES];
    random_fill(&seed, bytes, sizeof bytes);
    return store_bytes(store, bytes, sizeof bytes);
}

static bool has_item(json_t *items, size_t number) {
    return json_string_length(json_array_get(items, number));
}

TEST(the_least_important_parts_go_and_a_shared_item_counts_once) {
    Store *store = store_create();
    json_t *page = json_object();
    store_end_part(store, page, "last", store_noise(store, 0), 3);
    store_end_part(store, page, "first", store_noise(store, 1), 1);
    store_end_part(store, page, "same as first", store_noise(store, 1), 4);
    store_end_part(store, page, "second", store_noise(store, 2), 2);
    json_t *items = store_finish(store, 2 * ITEM_ROOM);
    ck_assert_ptr_null(json_object_get(page, "last"));
    ck_assert_uint_eq(json_object_size(page), 3);
    ck_assert(json_equal(json_object_get(page, "first"), json_object_get(page, "same as first")));
    ck_assert(json_array_size(items) == 3 && !has_item(items, 0) && has_item(items, 1) && has_item(items, 2));
    json_decref(items);
    json_decref(page);
    store_destroy(store);
}

TEST(a_part_that_the_page_needs_stays_even_without_room) {
    Store *store = store_create();
    json_t *page = json_object();
    store_end_part(store, page, "optional", store_noise(store, 0), 1);
    store_end_part(store, page, "needed", store_noise(store, 1), STORE_ALWAYS);
    json_t *items = store_finish(store, 0);
    ck_assert(json_object_size(page) == 1 && json_object_get(page, "needed") && has_item(items, 1));
    json_decref(items);
    json_decref(page);
    store_destroy(store);
}
