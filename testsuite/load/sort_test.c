#include "testsuite/support/test.h"

typedef struct Item {
    int key;
    size_t place;
} Item;

static int compare_keys(const void *a, const void *b) {
    return COMPARE(((const Item *)a)->key, ((const Item *)b)->key);
}

TEST(equal_items_keep_their_order) {
    Item items[200];
    int keys[COUNT_OF(items)];
    unsigned seed = 1;
    for (size_t count = 0; count <= COUNT_OF(items); count++) {
        for (size_t i = 0; i < count; i++)
            items[i] = (Item){keys[i] = rand_r(&seed) % 8, i};
        array_sort(items, count, sizeof *items, compare_keys);
        bool ordered = true;
        for (size_t i = 0; i < count; i++) {
            int order = i ? compare_keys(&items[i - 1], &items[i]) : -1;
            ordered &= items[i].key == keys[items[i].place] &&
                       (order < 0 || (!order && items[i - 1].place < items[i].place));
        }
        ck_assert_msg(ordered, "%zu items", count);
    }
}
