#include "engine/pack/riff.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    RIFF_HEADER_SIZE = 12,
    ID_SIZE = 4,
    CHUNK_HEADER_SIZE = 8,
    UNKNOWN_LENGTH = 0x7FFFF000, // and above: written by programs that could not seek back
};

// A chunk of a RIFF file. `body` is as much of it as the file holds.
typedef struct Chunk {
    const uint8_t *id;
    uint32_t length;
    Bytes body;
} Chunk;

static uint32_t little_endian(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static Bytes after(Bytes bytes, size_t skipped) {
    skipped = MIN(skipped, bytes.size);
    return (Bytes){bytes.data + skipped, bytes.size - skipped};
}

// Takes chunks off the front of `chunks` until one has this id.
static bool take_chunk(Bytes *chunks, const char *id, Chunk *chunk) {
    while (chunks->size >= CHUNK_HEADER_SIZE) {
        *chunk =
            (Chunk){chunks->data, little_endian(chunks->data + ID_SIZE), after(*chunks, CHUNK_HEADER_SIZE)};
        *chunks = after(chunk->body, (size_t)chunk->length + chunk->length % 2);
        if (chunk->body.size > chunk->length)
            chunk->body.size = chunk->length;
        if (memcmp(chunk->id, id, ID_SIZE) == 0)
            return true;
    }
    return false;
}

bool riff_check_whole(const char *path, Bytes file, Error *error) {
    Bytes rest = after(file, RIFF_HEADER_SIZE);
    Chunk sound;
    if (!take_chunk(&rest, "data", &sound))
        return error_set(error, "%s: is truncated or damaged: it ends before any sound", path);
    if (sound.body.size < sound.length && sound.length < UNKNOWN_LENGTH)
        return error_set(error, "%s: is truncated: it has %zu bytes of sound of %u", path, sound.body.size,
                         sound.length);
    if (!sound.length && rest.size && little_endian(file.data + ID_SIZE) <= (size_t)(sound.id - file.data))
        return error_set(error, "%s: was never finished: its header counts none of its %zu bytes of sound",
                         path, rest.size);
    return true;
}

Bytes riff_without_lists(Bytes file) {
    static const char *const LISTS[] = {"LIST", "INFO"};
    Bytes copy = bytes_copy(file.data, file.size);
    Chunk list;
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        for (Bytes chunks = after(file, RIFF_HEADER_SIZE); take_chunk(&chunks, LISTS[i], &list);)
            memcpy(copy.data + (list.id - file.data), (uint8_t[]){'J', 'U', 'N', 'K'}, ID_SIZE);
    return copy;
}

static int compare_ids(const void *left, const void *right) {
    return COMPARE(((const SF_CUE_POINT *)left)->indx, ((const SF_CUE_POINT *)right)->indx);
}

void riff_read_labels(Bytes file, SF_CUE_POINT *points, size_t count) {
    array_sort(points, count, sizeof *points, compare_ids);
    Chunk list, label;
    for (Bytes chunks = after(file, RIFF_HEADER_SIZE); take_chunk(&chunks, "LIST", &list);) {
        if (list.body.size < ID_SIZE || memcmp(list.body.data, "adtl", ID_SIZE) != 0)
            continue;
        for (Bytes labels = after(list.body, ID_SIZE); take_chunk(&labels, "labl", &label);) {
            if (label.body.size < ID_SIZE)
                continue;
            SF_CUE_POINT key = {.indx = (int32_t)little_endian(label.body.data)};
            SF_CUE_POINT *point = bsearch(&key, points, count, sizeof *points, compare_ids);
            if (point)
                snprintf(point->name, sizeof point->name, "%.*s", (int)(label.body.size - ID_SIZE),
                         (const char *)label.body.data + ID_SIZE);
        }
    }
}
