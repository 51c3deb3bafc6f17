#include "emu/probe/record/pages.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 2048 };

struct Page {
    size_t users;
    uint8_t bytes[PAGE_BYTES];
};

static size_t count_pages(size_t size) {
    return (size + PAGE_BYTES - 1) / PAGE_BYTES;
}

static size_t bytes_in_page(size_t size, size_t page) {
    return MIN(size - page * PAGE_BYTES, (size_t)PAGE_BYTES);
}

Page **pages_copy(PageStore *store, const uint8_t *snapshot, Page *const *neighbour) {
    size_t count = count_pages(store->size);
    Page **pages = (Page **)memory_allocate(count, sizeof(Page *));
    store->bytes += count * sizeof(Page *);
    for (size_t i = 0; i < count; i++, snapshot += PAGE_BYTES) {
        size_t size = bytes_in_page(store->size, i);
        if (neighbour && !memcmp(neighbour[i]->bytes, snapshot, size)) {
            pages[i] = neighbour[i];
            pages[i]->users++;
            continue;
        }
        pages[i] = memory_resize(NULL, 1, sizeof(Page));
        pages[i]->users = 1;
        memcpy(pages[i]->bytes, snapshot, size);
        store->bytes += sizeof(Page);
    }
    return pages;
}

void pages_read(Page *const *pages, uint8_t *snapshot, size_t size) {
    for (size_t i = 0; i < count_pages(size); i++)
        memcpy(snapshot + i * PAGE_BYTES, pages[i]->bytes, bytes_in_page(size, i));
}

void pages_free(PageStore *store, Page **pages) {
    size_t count = count_pages(store->size);
    for (size_t i = 0; i < count; i++) {
        if (--pages[i]->users)
            continue;
        free(pages[i]);
        store->bytes -= sizeof(Page);
    }
    free((void *)pages);
    store->bytes -= count * sizeof(Page *);
}
