// Copies of a snapshot, kept in pages. Little of a console's memory changes in a second, so a copy shares the
// pages in which it agrees with a neighbour, and costs only the rest.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Page Page;

typedef struct PageStore {
    size_t size;  // of each copy
    size_t bytes; // the memory that the copies take together
} PageStore;

// `neighbour` is another of the store's copies, or null.
Page **pages_copy(PageStore *store, const uint8_t *snapshot, Page *const *neighbour);
// Reads the first `size` bytes of a copy.
void pages_read(Page *const *pages, uint8_t *snapshot, size_t size);
void pages_free(PageStore *store, Page **pages);
