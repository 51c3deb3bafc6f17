// Allocation and growing arrays. Inputs are limited in size, so running out of memory is the machine's
// fault: it ends the program with one line and status 2, and nothing here returns null.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files and the console's memory are read in place");

// Passes on the result of a library's allocator.
void *memory_check(void *allocation) __attribute__((returns_nonnull));
// Zeroed.
void *memory_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *allocation, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
// Makes room for element `count`, zeroed, in an array that began as null and has only grown this way.
void *memory_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
// Counts one more element of such an array, and gives its address.
#define ARRAY_APPEND(items, count) \
    ((items) = memory_grow(items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])

// Copies, and returns the end of the copy.
void *memory_put(void *to, const void *from, size_t size);

// Advice that large blocks will be freed and allocated over and over, so they should not go back to the
// system each time. It is the system's: see base/system/primitives.h.
void memory_keep_freed(void);

// qsort() that accepts an empty array's null pointer.
void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
// Whether every item has the same bytes as the first. That is so of an empty array too.
bool array_is_uniform(const void *array, size_t count, size_t size);
// Negative, zero or positive as `a` is below, at or above `b`.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
