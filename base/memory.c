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

void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count)
        qsort(items, count, size, compare);
}
