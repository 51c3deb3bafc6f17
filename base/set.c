#include "base/set.h"

#include "base/memory.h"

#include <search.h>

void *set_add(Set *set, void *item, SetOrder order) {
    return *(void **)memory_check(tsearch(item, set, order));
}

void set_put(Set *set, void *item, SetOrder order) {
    *(void **)memory_check(tsearch(item, set, order)) = item;
}

void *set_find(const Set *set, const void *key, SetOrder order) {
    void **found = tfind(key, set, order);
    return found ? *found : NULL;
}

// A node, and so the root, begins with a pointer to its item.
void set_free(Set *set, SetOrder order, void (*destroy)(void *item)) {
    while (*set) {
        void *item = *(void **)*set;
        tdelete(item, set, order);
        if (destroy)
            destroy(item);
    }
}
