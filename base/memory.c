#include "base/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *memory_check(void *allocation) {
    if (allocation)
        return allocation;
    fputs("gbascope: out of memory\n", stderr);
    exit(2);
}

void *memory_allocate(size_t count, size_t size) {
    return memory_check(calloc(count ? count : 1, size));
}

void *memory_resize(void *allocation, size_t count, size_t size) {
    size_t bytes;
    bool fits = !__builtin_mul_overflow(count ? count : 1, size, &bytes);
    return memory_check(fits ? realloc(allocation, bytes) : NULL);
}

void *memory_copy(const void *items, size_t count, size_t size) {
    return memcpy(memory_resize(NULL, count, size), items, count * size);
}

// The capacity is the count rounded up to a power of two, so it need not be stored.
void *memory_grow(void *array, size_t count, size_t size) {
    if ((count & (count - 1)) == 0)
        array = memory_resize(array, count * 2, size);
    memset((char *)array + count * size, 0, size);
    return array;
}

void *memory_put(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}

typedef int (*Comparison)(const void *, const void *);

// A merge sort. `spare` has room for half of the items.
static void sort_with(char *items, size_t count, size_t size, Comparison compare, char *spare) {
    if (count < 2)
        return;
    char *right = items + count / 2 * size, *end = items + count * size;
    sort_with(items, count / 2, size, compare, spare);
    sort_with(right, count - count / 2, size, compare, spare);
    if (compare(right - size, right) <= 0)
        return;
    char *left = spare, *left_end = memory_put(spare, items, (size_t)(right - items));
    while (left < left_end && right < end) {
        char **first = compare(left, right) <= 0 ? &left : &right;
        items = memory_put(items, *first, size);
        *first += size;
    }
    memcpy(items, left, (size_t)(left_end - left));
}

// Equal items keep their order. With qsort() that depends on the C library, and so would reports and banks.
void array_sort(void *items, size_t count, size_t size, Comparison compare) {
    if (count < 2)
        return;
    char *spare = memory_resize(NULL, count / 2, size);
    sort_with(items, count, size, compare, spare);
    free(spare);
}

bool array_is_uniform(const void *array, size_t count, size_t size) {
    return !count || !memcmp(array, (const char *)array + size, (count - 1) * size);
}
