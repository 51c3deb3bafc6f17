// A growing run of bytes. A zeroed one is empty.
#pragma once

#include "engine/bank.h"

typedef struct Buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
} Buffer;

// Adds zeroed bytes and returns them. They move when the buffer next grows.
void *buffer_extend(Buffer *buffer, size_t size) __attribute__((returns_nonnull));
// Returns the offset of the copy.
size_t buffer_append(Buffer *buffer, const void *data, size_t size);
// Pads to a multiple of four bytes.
void buffer_align(Buffer *buffer);
// Makes the SndLink at offset `field` lead to offset `target`.
void buffer_link(Buffer *buffer, size_t field, size_t target);
// Appends records and makes the BankTable at offset `field` describe them. Returns their offset.
size_t buffer_append_table(Buffer *buffer, size_t field, const void *records, size_t count, size_t size);
void buffer_free(Buffer *buffer);
