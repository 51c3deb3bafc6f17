#include "engine/pack/patterns.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SPEED_EFFECT = 0xF };
enum { HASH_SIZE = 1 << 15 }; // twice the rows that a song can have

static size_t write_row(const SndCell *cells, unsigned channels, uint8_t *row) {
    size_t size = 1;
    for (unsigned i = 0; i < channels; i++) {
        SndCell cell = cells[i];
        uint32_t bits = cell.note | cell.instrument << 7 | cell.effect << 12 | cell.parameter << 16;
        if (bits) {
            row[0] |= 1 << i;
            memcpy(row + size, &bits, SND_PACKED_CELL_SIZE);
            size += SND_PACKED_CELL_SIZE;
        }
    }
    return size + size % 2;
}

// Returns the offset of the row, or of an equal one. `known` is a hash table of the offsets so far.
static size_t store_row(Buffer *packed, uint32_t *known, const uint8_t *row, size_t size) {
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 251 + row[i];
    while (known[hash %= HASH_SIZE] &&
           (known[hash] + size > packed->size || memcmp(packed->data + known[hash], row, size) != 0))
        hash++;
    if (!known[hash])
        known[hash] = buffer_append(packed, row, size);
    return known[hash];
}

static bool sets_timing(const SndCell *cells, unsigned channels) {
    for (unsigned i = 0; i < channels; i++)
        if (cells[i].effect == SPEED_EFFECT)
            return true;
    return false;
}

static bool is_played(const SndSong *song, size_t pattern) {
    return memchr(song->orders, (int)pattern, song->order_count);
}

void patterns_pack(Buffer *bytes) {
    SndSong *song = (SndSong *)bytes->data;
    size_t rows = (size_t)song->pattern_count * SND_ROWS;
    uint32_t *known = memory_allocate(HASH_SIZE, sizeof *known);
    Buffer packed = {0};
    buffer_extend(&packed, (1 + rows) * sizeof(uint16_t));
    for (size_t i = 0; i < rows; i++) {
        uint8_t row[SND_LONGEST_PACKED_ROW + 1] = {0};
        size_t size = write_row(song->cells + i * song->channels,
                                is_played(song, i / SND_ROWS) ? song->channels : 0, row);
        size_t offset = store_row(&packed, known, row, size);
        ((uint16_t *)packed.data)[1 + i] =
            offset + sets_timing(song->cells + i * song->channels, song->channels);
    }
    if (packed.size <= UINT16_MAX) {
        ((uint16_t *)packed.data)[0] = packed.size;
        song->flags |= SND_SONG_PACKED;
        bytes->size = sizeof *song;
        buffer_append(bytes, packed.data, packed.size);
        buffer_extend(bytes, SND_LONGEST_PACKED_ROW);
        buffer_align(bytes);
    }
    buffer_free(&packed);
    free(known);
}
