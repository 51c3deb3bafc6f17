#include "testsuite/support/media.h"

#include "engine/pack/buffer.h"
#include "testsuite/support/program.h"

enum { SHELF_SIZE = 64, LOOP_BYTES = 32, LEVEL_STEP = 8, LEVELS = 15, C2_PERIOD = 428 };

static struct {
    const char *name;
    Bytes bytes;
} shelf[SHELF_SIZE];

static size_t place_of(const char *name) {
    size_t place = 0;
    while (place < SHELF_SIZE && shelf[place].name && strcmp(shelf[place].name, name) != 0)
        place++;
    ck_assert_uint_lt(place, SHELF_SIZE);
    return place;
}

void media_put(const char *name, const void *data, size_t size) {
    size_t place = place_of(name);
    Bytes copy = bytes_copy(data, size);
    bytes_free(&shelf[place].bytes);
    shelf[place].name = name;
    shelf[place].bytes = copy;
}

void media_put_text(const char *name, const char *text) {
    media_put(name, text, strlen(text));
}

void media_save(const char *name, const char *path) {
    folder_write(path, media_get(name).data, media_get(name).size);
}

Bytes media_get(const char *name) {
    return shelf[place_of(name)].bytes;
}

static bool read_shelf(void *context, const char *path, Bytes *bytes, Error *error) {
    (void)context;
    Bytes found = media_get(path);
    if (!found.data)
        return error_set(error, "%s: no such file", path);
    *bytes = bytes_copy(found.data, found.size);
    return true;
}

PackOptions media_options(void) {
    return (PackOptions){.hertz = MEDIA_HERTZ, .read = read_shelf};
}

Pack *media_pack_file(const char *name) {
    Pack *pack = kept(memory_allocate(1, sizeof *pack));
    PackOptions options = media_options();
    expect_success(pack_files(&name, 1, &options, pack, &test_error));
    return pack;
}

Pack *media_pack(const char *sheet) {
    media_put_text("sheet.yml", sheet);
    return media_pack_file("sheet.yml");
}

const char *media_refusal(const char *name) {
    PackOptions options = media_options();
    Pack pack;
    ck_assert_msg(!pack_files(&name, 1, &options, &pack, &test_error), "%s was packed", name);
    pack_free(&pack);
    return test_error.message;
}

static void shelve(const char *name, Buffer *file) {
    media_put(name, file->data, file->size);
    buffer_free(file);
}

static void append_chunk(Buffer *file, const char *id, Buffer *body) {
    uint32_t size = body->size;
    buffer_append(file, id, 4);
    buffer_append(file, &size, sizeof size);
    buffer_append(file, body->data, body->size);
    buffer_extend(file, size % 2);
    buffer_free(body);
}

#define append_words(buffer, ...) \
    buffer_append(buffer, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

static void append_points(Buffer *chunks, const MediaPoint *points, uint32_t count) {
    Buffer cues = {0}, labels = {0};
    append_words(&cues, count);
    buffer_append(&labels, "adtl", 4);
    for (uint32_t i = 0; i < count; i++) {
        Buffer label = {0};
        append_words(&cues, i + 1, points[i].frame, 0x61746164, 0, 0, points[i].frame);
        append_words(&label, i + 1);
        buffer_append(&label, points[i].label, strlen(points[i].label) + 1);
        append_chunk(&labels, "labl", &label);
    }
    append_chunk(chunks, "cue ", &cues);
    append_chunk(chunks, "LIST", &labels);
}

void media_wav(const char *name, MediaWav wav) {
    uint32_t rate = wav.rate ? wav.rate : MEDIA_HERTZ, points = 0;
    Buffer file = {0}, chunks = {0}, body = {0};
    buffer_append(&chunks, "WAVE", 4);
    append_words(&body, 1 | 1 << 16, rate, 2 * rate, 2 | 16 << 16);
    append_chunk(&chunks, "fmt ", &body);
    for (char *at = (char *)wav.levels; *at;) {
        int16_t level = (int16_t)(strtol(at, &at, 10) * 256);
        for (long frames = strtol(at + 1, &at, 10); frames--;)
            buffer_append(&body, &level, sizeof level);
    }
    append_chunk(&chunks, "data", &body);
    if (wav.loop_end) {
        append_words(&body, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, wav.loop_start, wav.loop_end - 1, 0, 0);
        append_chunk(&chunks, "smpl", &body);
    }
    while (points < COUNT_OF(wav.points) && wav.points[points].label)
        points++;
    if (points)
        append_points(&chunks, wav.points, points);
    append_chunk(&file, "RIFF", &chunks);
    shelve(name, &file);
}

static void append_big_endian(Buffer *file, uint32_t value, unsigned size) {
    while (size--)
        *(uint8_t *)buffer_extend(file, 1) = value >> 8 * size;
}

static void put_cell(uint8_t *patterns, const MediaMod *mod, const MediaCell *cell) {
    unsigned period = cell->level ? C2_PERIOD : 0, instrument = cell->level / LEVEL_STEP;
    size_t index = (cell->pattern * SND_ROWS + cell->row) * mod->channels + cell->channel;
    memcpy(patterns + 4 * index,
           (uint8_t[]){period >> 8, period, instrument << 4 | cell->effect >> 8, cell->effect}, 4);
}

void media_mod(const char *name, MediaMod mod) {
    Buffer file = {0};
    buffer_extend(&file, 20);
    for (unsigned i = 0; i < (mod.tag ? SND_INSTRUMENTS : LEVELS); i++) {
        buffer_extend(&file, 22);
        append_big_endian(&file, i < LEVELS ? LOOP_BYTES / 2 << 16 | 64 : 0, 4);
        append_big_endian(&file, i < LEVELS ? LOOP_BYTES / 2 : 1, 4);
    }
    append_big_endian(&file, mod.patterns << 8, 2);
    for (unsigned order = 0; order < SND_MAX_ORDERS; order++)
        append_big_endian(&file, order < mod.patterns ? order : 0, 1);
    buffer_append(&file, mod.tag, mod.tag ? 4 : 0);
    uint8_t *patterns = buffer_extend(&file, (size_t)mod.patterns * SND_ROWS * mod.channels * 4);
    for (const MediaCell *cell = mod.cells; cell < mod.cells + COUNT_OF(mod.cells); cell++)
        if (cell->level || cell->effect)
            put_cell(patterns, &mod, cell);
    for (int i = 1; i <= LEVELS; i++)
        memset(buffer_extend(&file, LOOP_BYTES), i * LEVEL_STEP, LOOP_BYTES);
    shelve(name, &file);
}

static void append_track(Buffer *file, const char *text) {
    Buffer track = {0};
    for (char *at = (char *)text; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at + 1, "'");
        if (*at != '\'') {
            append_big_endian(&track, strtoul(at, &at, 16), 1);
            continue;
        }
        append_big_endian(&track, length, 1);
        buffer_append(&track, at + 1, length);
        at += length + 2;
    }
    append_big_endian(&track, 0x00FF2F00, 4);
    buffer_append(file, "MTrk", 4);
    append_big_endian(file, track.size, 4);
    buffer_append(file, track.data, track.size);
    buffer_free(&track);
}

void media_midi_tracks(const char *name, const char *const *tracks) {
    unsigned count = 0;
    while (tracks[count])
        count++;
    Buffer file = {0};
    buffer_append(&file, "MThd\0\0\0\6", 8);
    append_big_endian(&file, (count > 1) << 16 | count, 4);
    append_big_endian(&file, 100, 2);
    for (unsigned i = 0; i < count; i++)
        append_track(&file, tracks[i]);
    shelve(name, &file);
}
