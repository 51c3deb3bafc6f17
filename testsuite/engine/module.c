#include "testsuite/engine/module.h"

#include "base/memory.h"
#include "engine/pack/buffer.h"
#include "testsuite/support/kept.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 1024, MAX_CHANNELS = 32, INSTRUMENTS = MODULE_DRUM, DRUM_LENGTH = 4000, WAVE = 32 };
enum { S3M_ROWS = 64 };

typedef struct Cell {
    uint8_t note, instrument, volume, effect, parameter;
} Cell;

typedef struct Score {
    Cell cells[MAX_ROWS][MAX_CHANNELS];
    unsigned patterns;
} Score;

static const Score *read_score(unsigned rows, const char *text) {
    Score *score = kept(memory_allocate(1, sizeof *score));
    score->patterns = 1;
    for (char *at = (char *)text; *at; at += *at == ',') {
        unsigned long row = strtoul(at, &at, 10), channel = strtoul(at + 1, &at, 10);
        unsigned long note = strtoul(at + 1, &at, 10), instrument = strtoul(at, &at, 10);
        unsigned long volume = strtoul(at, &at, 16), effect = strtoul(at, &at, 16);
        ck_assert(row < MAX_ROWS && channel < MAX_CHANNELS);
        score->cells[row][channel] = (Cell){note, instrument, volume, effect >> 8, effect};
        score->patterns = MAX(score->patterns, row / rows + 1);
    }
    return score;
}

static void put(Buffer *file, size_t offset, uint32_t value, size_t size) {
    memcpy(file->data + offset, &value, size);
}

// Adds a record of zeros that begins with some text, and returns its offset.
static size_t begin(Buffer *file, size_t size, const char *text) {
    memcpy(buffer_extend(file, size), text, strlen(text));
    return file->size - size;
}

static unsigned length_of(unsigned instrument) {
    return instrument == MODULE_DRUM ? DRUM_LENGTH : WAVE;
}

static int16_t frame_of(unsigned instrument, unsigned i) {
    if (instrument == MODULE_DRUM)
        return (int16_t)(20000 * sin(i * 0.2) * (1 - (double)i / DRUM_LENGTH));
    if (instrument == MODULE_SWING)
        return (int16_t)(20000 * cos(M_PI * i / (WAVE - 1)));
    return (int16_t)(instrument == MODULE_LEVEL ? 0x4000 : 20000 * sin(2 * M_PI * i / WAVE));
}

static const uint16_t envelope[][2] = {
    {0, 64}, {4, 32}, {30, 0}}; // tick and volume; the second point sustains

static void add_xm_instrument(Buffer *file, unsigned instrument) {
    size_t head = begin(file, 263, "");
    put(file, head, 263, 4);
    put(file, head + 27, 1, 2);
    put(file, head + 29, 40, 4);
    memcpy(file->data + head + 129, envelope, sizeof envelope);
    put(file, head + 225, COUNT_OF(envelope) | 1 << 16, 3);
    put(file, head + 233, instrument == MODULE_PLUCK ? 3 : 0, 1);
    put(file, head + 236, instrument == MODULE_SWING ? 10 | 15 << 8 | 22 << 16 : 0, 3);
    size_t sample = begin(file, 40, "");
    put(file, sample, 2 * length_of(instrument), 4);
    put(file, sample + 8, instrument == MODULE_DRUM ? 0 : 2 * WAVE, 4);
    put(file, sample + 12,
        64 | (0x10 | (instrument == MODULE_SWING ? 2 : instrument != MODULE_DRUM)) << 16 | 128u << 24, 4);
    for (unsigned i = 0; i < length_of(instrument); i++)
        buffer_append(
            file, &(int16_t){(int16_t)(frame_of(instrument, i) - (i ? frame_of(instrument, i - 1) : 0))}, 2);
}

Bytes module_xm(unsigned channels, unsigned rows, const char *cells) {
    const Score *score = read_score(rows, cells);
    Buffer file = {0};
    begin(&file, 336, "Extended Module: test                \032FastTracker v2.00   \4\1");
    const uint16_t fields[] = {276, 0, score->patterns, 0, channels, score->patterns, INSTRUMENTS, 1, 6, 125};
    memcpy(file.data + 60, fields, sizeof fields);
    for (unsigned pattern = 0; pattern < score->patterns; pattern++) {
        put(&file, 80 + pattern, pattern, 1);
        put(&file, begin(&file, 9, "\x09") + 5, rows | rows * channels * sizeof(Cell) << 16, 4);
        for (unsigned row = 0; row < rows; row++)
            buffer_append(&file, score->cells[pattern * rows + row], channels * sizeof(Cell));
    }
    for (unsigned instrument = 1; instrument <= INSTRUMENTS; instrument++)
        add_xm_instrument(&file, instrument);
    return (Bytes){kept(file.data), file.size};
}

static void add_it_instrument(Buffer *file, unsigned instrument) {
    size_t head = begin(file, 554, "IMPI");
    put(file, head + 0x11, instrument == MODULE_PLUCK ? 2 : 0, 1); // a new note lets go of the last one's key
    put(file, head + 0x18, 128 | 0xA0 << 8, 2);
    for (size_t note = 0; note < 120; note++)
        put(file, head + 0x40 + 2 * note, note | instrument << 8, 2);
    put(file, head + 0x130, (instrument == MODULE_PLUCK ? 5 : 0) | COUNT_OF(envelope) << 8, 2);
    put(file, head + 0x134, 1 | 1 << 8, 2);
    for (size_t i = 0; i < COUNT_OF(envelope); i++)
        put(file, head + 0x136 + 3 * i, envelope[i][1] | envelope[i][0] << 8, 3);
}

static void add_it_sample(Buffer *file, unsigned instrument) {
    size_t head = begin(file, 80, "IMPS");
    unsigned loop = instrument == MODULE_DRUM ? 0x20 : instrument == MODULE_SWING ? 0x50 : 0x10;
    put(file, head + 0x11, 64 | (3 | loop) << 8 | 64 << 16, 3);
    put(file, head + 0x2E, 1, 1);
    const uint32_t fields[] = {length_of(instrument), 0, WAVE, 8400, 1000, 1400, file->size};
    memcpy(file->data + head + 0x30, fields, sizeof fields);
    for (unsigned i = 0; i < length_of(instrument); i++)
        buffer_append(file, &(int16_t){frame_of(instrument, i)}, 2);
}

static void add_it_pattern(Buffer *file, const Cell (*cells)[MAX_CHANNELS], unsigned channels,
                           unsigned rows) {
    size_t head = begin(file, 8, "");
    for (unsigned row = 0; row < rows; row++) {
        for (unsigned channel = 0; channel < channels; channel++) {
            Cell cell = cells[row][channel];
            uint8_t note = cell.note == MODULE_KEY_OFF ? 255 : cell.note + 11;
            if (cell.note)
                buffer_append(file,
                              (uint8_t[]){0x81 + channel, 15, note, cell.instrument, cell.volume, cell.effect,
                                          cell.parameter},
                              7);
            else if (cell.effect)
                buffer_append(file, (uint8_t[]){0x81 + channel, 8, cell.effect, cell.parameter}, 4);
        }
        buffer_extend(file, 1);
    }
    put(file, head, (file->size - head - 8) | rows << 16, 4);
}

Bytes module_it(unsigned channels, unsigned rows, const char *cells) {
    const Score *score = read_score(rows, cells);
    Buffer file = {0};
    size_t table = 0xC0 + score->patterns;
    begin(&file, table + (size_t)4 * (2 * INSTRUMENTS + score->patterns), "IMPMtest");
    const uint16_t fields[] = {score->patterns, INSTRUMENTS,  INSTRUMENTS, score->patterns,
                               0x214,           0x214,        13,          0,
                               128 | 48 << 8,   6 | 125 << 8, 128};
    memcpy(file.data + 0x20, fields, sizeof fields);
    memset(file.data + 0x40, 32, 64);
    memset(file.data + 0x80, 64, 64);
    for (size_t i = 0; i < 2 * INSTRUMENTS + score->patterns; i++) {
        put(&file, table + 4 * i, file.size, 4);
        size_t pattern = i - (size_t)2 * INSTRUMENTS;
        if (i < (size_t)2 * INSTRUMENTS) {
            (i < INSTRUMENTS ? add_it_instrument : add_it_sample)(&file, i % INSTRUMENTS + 1);
        } else {
            put(&file, 0xC0 + pattern, pattern, 1);
            add_it_pattern(&file, score->cells + pattern * rows, channels, rows);
        }
    }
    return (Bytes){kept(file.data), file.size};
}

// Each part begins a paragraph of 16 bytes, whose number is put at `pointer`.
static size_t begin_s3m_part(Buffer *file, size_t pointer, size_t size) {
    buffer_extend(file, -file->size % 16);
    put(file, pointer, file->size / 16, 2);
    return begin(file, size, "");
}

static void add_s3m_sample(Buffer *file, size_t pointer, unsigned instrument) {
    size_t head = begin_s3m_part(file, pointer, 80);
    const uint32_t fields[] = {length_of(instrument), 0, WAVE, 64 | (4u | (instrument != MODULE_DRUM)) << 24,
                               8363};
    put(file, head, 1, 1);
    memcpy(file->data + head + 0x10, fields, sizeof fields);
    memcpy(file->data + head + 0x4C, "SCRS", 4);
    begin_s3m_part(file, head + 0x0E, 0);
    for (unsigned i = 0; i < length_of(instrument); i++)
        buffer_append(file, &(uint16_t){frame_of(instrument, i) + 0x8000}, 2);
}

static void add_s3m_pattern(Buffer *file, size_t pointer, const Cell (*cells)[MAX_CHANNELS],
                            unsigned channels) {
    size_t head = begin_s3m_part(file, pointer, 2);
    for (unsigned row = 0; row < S3M_ROWS; row++) {
        for (unsigned channel = 0; channel < channels; channel++) {
            Cell cell = cells[row][channel];
            uint8_t note =
                cell.note == MODULE_KEY_OFF ? 254 : (cell.note - 1) / 12 << 4 | (cell.note - 1) % 12;
            if (cell.note)
                buffer_append(
                    file, (uint8_t[]){0xA0 + channel, note, cell.instrument, cell.effect, cell.parameter}, 5);
            else if (cell.effect)
                buffer_append(file, (uint8_t[]){0x80 + channel, cell.effect, cell.parameter}, 3);
        }
        buffer_extend(file, 1);
    }
    put(file, head, file->size - head, 2);
}

Bytes module_s3m(unsigned channels, const char *cells) {
    const Score *score = read_score(S3M_ROWS, cells);
    Buffer file = {0};
    size_t table = 0x60 + score->patterns;
    begin(&file, table + (size_t)2 * (INSTRUMENTS + score->patterns), "test                        \032\020");
    const uint16_t fields[] = {score->patterns, INSTRUMENTS, score->patterns, 0, 0x1320, 2};
    memcpy(file.data + 0x20, fields, sizeof fields);
    memcpy(file.data + 0x2C, "SCRM\x40\x06\x7D\x30\x10", 9);
    for (unsigned channel = 0; channel < MAX_CHANNELS; channel++)
        put(&file, 0x40 + channel, channel < channels ? channel : 255, 1);
    for (size_t i = 0; i < INSTRUMENTS; i++)
        add_s3m_sample(&file, table + 2 * i, i + 1);
    for (size_t i = 0; i < score->patterns; i++) {
        put(&file, 0x60 + i, i, 1);
        add_s3m_pattern(&file, table + 2 * (INSTRUMENTS + i), score->cells + i * S3M_ROWS, channels);
    }
    return (Bytes){kept(file.data), file.size};
}
