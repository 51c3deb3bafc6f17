#include "frontend/load/archive.h"

#include "base/memory.h"
#include "base/text.h"
#include "frontend/load/elf_image.h"
#include "frontend/load/rom.h"

#include "emu/gba.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>
#include <zlib.h>

enum { MAGIC_SIZE = 4, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

static bool is_gzip(const uint8_t *data, size_t size) {
    return size >= 3 && !memcmp(data, "\x1F\x8B\x08", 3);
}

bool archive_recognise(Bytes file) {
    return is_gzip(file.data, file.size) || bytes_hold(file, 0, "PK\3\4") || bytes_hold(file, 0, "PK\5\6");
}

// Only an ELF may be larger than a cartridge, so anything else is refused before it has filled memory.
static size_t limit_for(uint8_t magic[MAGIC_SIZE]) {
    return elf_image_recognise((Bytes){magic, MAGIC_SIZE}) ? ROM_MAX_FILE_SIZE : GBA_ROM_MAX;
}

static bool check_outcome(BytesOutcome outcome, const char *name, size_t limit, Error *error) {
    if (outcome == BYTES_OVER_LIMIT)
        return error_set(error, "%s: unpacks to more than the limit of %zu MB", name, limit >> 20);
    return outcome == BYTES_READ || error_set(error, "%s: the archive is damaged or cut short", name);
}

static ptrdiff_t read_gzip(void *context, uint8_t *buffer, size_t size) {
    z_stream *stream = context;
    stream->next_out = buffer;
    stream->avail_out = size;
    int status;
    do {
        status = inflate(stream, Z_NO_FLUSH);
        if (status == Z_STREAM_END && is_gzip(stream->next_in, stream->avail_in))
            status = inflateReset(stream);
    } while (status == Z_OK && stream->avail_out);
    return status == Z_OK || status == Z_STREAM_END ? (ptrdiff_t)(size - stream->avail_out) : -1;
}

static void begin_gzip(z_stream *stream, Bytes file) {
    *stream = (z_stream){.next_in = file.data, .avail_in = file.size};
    memory_check(inflateInit2(stream, GZIP_WINDOW_BITS) == Z_OK ? stream : NULL);
}

static bool unpack_gzip(const char *name, Bytes file, Unpacked *unpacked, Error *error) {
    z_stream stream;
    uint8_t magic[MAGIC_SIZE] = {0};
    begin_gzip(&stream, file);
    read_gzip(&stream, magic, sizeof magic);
    inflateEnd(&stream);
    begin_gzip(&stream, file);
    BytesOutcome outcome = bytes_collect(read_gzip, &stream, file.size, limit_for(magic), &unpacked->rom);
    inflateEnd(&stream);
    unpacked->name = text_ends_with(name, ".gz") ? path_with_extension(name, "") : text_copy(name);
    return check_outcome(outcome, name, limit_for(magic), error);
}

static ptrdiff_t read_zip(void *context, uint8_t *buffer, size_t size) {
    return zip_fread(context, buffer, size);
}

static void read_magic(zip_t *zip, zip_uint64_t index, uint8_t magic[MAGIC_SIZE]) {
    memset(magic, 0, MAGIC_SIZE);
    zip_file_t *entry = zip_fopen_index(zip, index, 0);
    if (entry) {
        zip_fread(entry, magic, MAGIC_SIZE);
        zip_fclose(entry);
    }
}

static bool extract(const char *name, zip_t *zip, zip_uint64_t index, Bytes *bytes, Error *error) {
    uint8_t magic[MAGIC_SIZE];
    read_magic(zip, index, magic);
    zip_stat_t status;
    zip_file_t *entry = zip_stat_index(zip, index, 0, &status) ? NULL : zip_fopen_index(zip, index, 0);
    if (!entry)
        return error_set(error, "%s: cannot unpack: %s", name, zip_strerror(zip));
    size_t limit = limit_for(magic);
    BytesOutcome outcome =
        status.size > limit ? BYTES_OVER_LIMIT : bytes_collect(read_zip, entry, status.size, limit, bytes);
    zip_fclose(entry);
    return check_outcome(outcome, name, limit, error);
}

typedef enum Likelihood { NOT_A_ROM, ROM_BY_CONTENTS, ELF_BY_NAME, ROM_BY_NAME } Likelihood;

static Likelihood judge_entry(zip_t *zip, zip_uint64_t index) {
    const char *name = zip_get_name(zip, index, 0);
    if (!name || strstr(name, "__MACOSX/") || *path_name(name) == '.' || !*path_name(name))
        return NOT_A_ROM;
    if (text_ends_with(name, ".gba") || text_ends_with(name, ".agb") || text_ends_with(name, ".mb"))
        return ROM_BY_NAME;
    if (text_ends_with(name, ".elf"))
        return ELF_BY_NAME;
    if (zip_get_num_entries(zip, 0) > ARCHIVE_MAX_SEARCHED)
        return NOT_A_ROM;
    uint8_t magic[MAGIC_SIZE];
    read_magic(zip, index, magic);
    bool rom = elf_image_recognise((Bytes){magic, MAGIC_SIZE}) || rom_is_branch(magic);
    return rom ? ROM_BY_CONTENTS : NOT_A_ROM;
}

static bool choose_entry(const char *name, zip_t *zip, zip_int64_t *chosen, Error *error) {
    zip_int64_t count = zip_get_num_entries(zip, 0), rival = -1;
    Likelihood best = NOT_A_ROM;
    for (zip_int64_t index = 0; index < count; index++) {
        Likelihood likelihood = judge_entry(zip, index);
        if (likelihood > best) {
            best = likelihood;
            *chosen = index;
            rival = -1;
        } else if (likelihood == best && rival < 0) {
            rival = index;
        }
    }
    if (best == NOT_A_ROM)
        return error_set(error, "%s: holds no .gba, .mb or .elf file", name);
    return rival < 0 || error_set(error, "%s: holds more than one ROM (%s, %s); unpack the one that you want",
                                  name, zip_get_name(zip, *chosen, 0), zip_get_name(zip, rival, 0));
}

static bool unpack_entries(const char *name, zip_t *zip, Unpacked *unpacked, Error *error) {
    zip_int64_t index = 0;
    if (!choose_entry(name, zip, &index, error) || !extract(name, zip, index, &unpacked->rom, error))
        return false;
    unpacked->name = text_copy(zip_get_name(zip, index, 0));
    char *elf_name = path_with_extension(unpacked->name, ".elf");
    zip_int64_t elf_index = zip_name_locate(zip, elf_name, ZIP_FL_NOCASE);
    free(elf_name);
    return elf_index < 0 || elf_index == index || extract(name, zip, elf_index, &unpacked->elf, error);
}

// libzip builds its whole directory on opening, in many times the file's size, so this counts the records'
// signatures beforehand.
static bool has_too_many_entries(Bytes file) {
    const uint8_t *at = file.data, *end = file.data + file.size;
    for (size_t count = 0; (at = memchr(at, 'P', end - at)) && end - at >= MAGIC_SIZE; at++)
        if (!memcmp(at, "PK\1\2", MAGIC_SIZE) && ++count > ARCHIVE_MAX_ENTRIES)
            return true;
    return false;
}

static bool unpack_zip(const char *name, Bytes file, Unpacked *unpacked, Error *error) {
    if (has_too_many_entries(file))
        return error_set(error, "%s: is over the limit of %d files", name, ARCHIVE_MAX_ENTRIES);
    zip_source_t *source = memory_check(zip_source_buffer_create(file.data, file.size, 0, NULL));
    zip_t *zip = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!zip) {
        zip_source_free(source);
        return check_outcome(BYTES_UNREADABLE, name, 0, error);
    }
    bool done = unpack_entries(name, zip, unpacked, error);
    zip_discard(zip);
    return done;
}

bool archive_unpack(const char *name, Bytes file, Unpacked *unpacked, Error *error) {
    *unpacked = (Unpacked){0};
    bool done = (is_gzip(file.data, file.size) ? unpack_gzip : unpack_zip)(name, file, unpacked, error);
    if (!done)
        unpacked_free(unpacked);
    return done;
}

void unpacked_free(Unpacked *unpacked) {
    bytes_free(&unpacked->rom);
    bytes_free(&unpacked->elf);
    free(unpacked->name);
    unpacked->name = NULL;
}
