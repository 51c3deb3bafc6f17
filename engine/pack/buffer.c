#include "engine/pack/buffer.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_CAPACITY = 64 };

void *buffer_extend(Buffer *buffer, size_t size) {
    if (!buffer->data || buffer->size + size > buffer->capacity) {
        buffer->capacity = 2 * buffer->size + size + SPARE_CAPACITY;
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    buffer->size += size;
    return memset(buffer->data + buffer->size - size, 0, size);
}

size_t buffer_append(Buffer *buffer, const void *data, size_t size) {
    if (size)
        memcpy(buffer_extend(buffer, size), data, size);
    return buffer->size - size;
}

void buffer_align(Buffer *buffer) {
    buffer_extend(buffer, -buffer->size % 4);
}

void buffer_link(Buffer *buffer, size_t field, size_t target) {
    SndLink link = (SndLink)(target - field);
    memcpy(buffer->data + field, &link, sizeof link);
}

size_t buffer_append_table(Buffer *buffer, size_t field, const void *records, size_t count, size_t size) {
    size_t offset = buffer_append(buffer, records, count * size);
    buffer_align(buffer);
    BankTable table = {.first = count ? (SndLink)(offset - field) : 0, .count = count};
    memcpy(buffer->data + field, &table, sizeof table);
    return offset;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
