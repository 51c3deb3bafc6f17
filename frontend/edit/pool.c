#include "frontend/edit/pool.h"

#include "base/memory.h"
#include "base/output.h"
#include "engine/pack/import.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200, MOST_NAMESAKES = 1000 };

const char *const pool_endings[] = {".wav", ".aif", ".aiff", ".flac", ".ogg",  ".mod",
                                    ".xm",  ".s3m", ".it",   ".mid",  ".midi", NULL};

static const char *const folders[] = {"./", "media/"};

// Null if it has none of them.
static const char *ending_of(const char *name) {
    for (const char *const *ending = pool_endings; *ending; ending++)
        if (text_ends_with(name, *ending))
            return name + strlen(name) - strlen(*ending);
    return NULL;
}

json_t *pool_list(const char *sheet) {
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        size_t count;
        char *folder = path_beside(sheet, folders[i]), **paths = path_list(folder, "", &count);
        for (size_t j = 0; j < count; j++) {
            if (ending_of(paths[j]))
                json_array_append_new(list, json_sprintf("%s%s", i ? folders[i] : "", path_name(paths[j])));
            free(paths[j]);
        }
        free(paths);
        free(folder);
    }
    return list;
}

uint64_t pool_mark(const char *sheet) {
    uint64_t mark = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char *folder = path_beside(sheet, folders[i]);
        mark += file_mark(folder);
        free(folder);
    }
    return mark;
}

// Links are followed, so the path must exist.
static bool is_beside(const char *sheet, const char *path) {
    char *folder = path_beside(sheet, "."), *real_folder = path_real(folder), *real = path_real(path);
    size_t length = real_folder ? strlen(real_folder) : 0;
    bool inside = length && real && !strncmp(real, real_folder, length) &&
                  (real[length] == '/' || real[length - 1] == '/');
    free(folder);
    free(real_folder);
    free(real);
    return inside;
}

// A name that is one file's on every system, and is not hidden.
static char *safe_name(const char *name) {
    char *safe = text_copy(name);
    for (char *at = safe; *at; at++)
        if ((uint8_t)*at < ' ' || strchr("/\\:*?\"<>|", *at) || (at == safe && *at == '.'))
            *at = '_';
    return safe;
}

static bool holds(const char *path, Bytes bytes) {
    Bytes old = {0};
    bool same = file_size(path) == bytes.size && file_read(path, bytes.size, &old, &(Error){0}) &&
                bytes_equal(old, bytes);
    bytes_free(&old);
    return same;
}

// Null if all its names are taken.
static char *choose_name(const char *sheet, const char *name, Bytes bytes) {
    const char *ending = ending_of(name);
    for (unsigned number = 1; number <= MOST_NAMESAKES; number++) {
        char *relative = number == 1
                             ? text_format("media/%s", name)
                             : text_format("media/%.*s-%u%s", (int)(ending - name), name, number, ending);
        char *path = path_beside(sheet, relative);
        bool usable = !file_exists(path) || holds(path, bytes);
        free(path);
        if (usable)
            return relative;
        free(relative);
    }
    return NULL;
}

static bool store(const char *sheet, const char *relative, Bytes bytes, Error *error) {
    char *path = path_beside(sheet, relative), *folder = path_beside(sheet, "media");
    bool done =
        path_make_folders(path, error) &&
        (is_beside(sheet, folder) || error_set(error, "%s: leads out of the sheet's folder", folder)) &&
        (file_exists(path) || output_write_durably(path, OUTPUT_UNGUARDED, bytes.data, bytes.size, error));
    free(path);
    free(folder);
    return done;
}

static bool check_upload(const char *name, Bytes bytes, Error *error) {
    json_t *as_text = json_string(name);
    bool usable = as_text && strlen(name) <= LONGEST_NAME;
    json_decref(as_text);
    if (!usable)
        return error_set(error, "a file's name must be UTF-8, of up to %d bytes", LONGEST_NAME);
    if (!ending_of(name))
        return error_set(error, "%s: is not a WAV, AIFF, FLAC, Ogg, MOD, XM, S3M, IT or MIDI file", name);
    return import_recognise(&(ImportFile){.path = name, .name = name, .bytes = bytes}, &(CueMediumKind){0},
                            error);
}

char *pool_add(const char *sheet, const char *name, Bytes bytes, Error *error) {
    if (!check_upload(name, bytes, error))
        return NULL;
    char *safe = safe_name(name), *relative = ending_of(safe) ? choose_name(sheet, safe, bytes) : NULL;
    free(safe);
    if (!relative)
        error_format(error, "%s: cannot be given a name of its own; rename it", name);
    if (relative && store(sheet, relative, bytes, error))
        return relative;
    free(relative);
    return NULL;
}

void pool_learn(json_t *known, const json_t *value) {
    json_t *whole = (json_t *)value;
    if (json_is_string(value))
        json_object_set_new_nocheck(known, json_string_value(value), json_null());
    for (size_t i = 0; i < json_array_size(value); i++)
        pool_learn(known, json_array_get(value, i));
    for (void *each = json_object_iter(whole); each; each = json_object_iter_next(whole, each))
        pool_learn(known, json_object_iter_value(each));
}

static bool is_within_reach(const TextList *sheets, const char *sheet, const char *text) {
    char *path = path_beside(sheet, text);
    bool within = !file_is_regular(path);
    for (size_t i = 0; !within && i < sheets->count; i++)
        within = is_beside(sheets->items[i], path);
    free(path);
    return within;
}

bool pool_check_reach(const TextList *sheets, const char *sheet, const json_t *value, const json_t *known,
                      Error *error) {
    json_t *texts = json_object();
    pool_learn(texts, value);
    bool within = true;
    for (void *each = json_object_iter(texts); within && each; each = json_object_iter_next(texts, each)) {
        const char *text = json_object_iter_key(each);
        within =
            json_object_get(known, text) || is_within_reach(sheets, sheet, text) ||
            error_set(error, "%s: is outside the sheet's folder; drop it on the page to copy it in", text);
    }
    json_decref(texts);
    return within;
}
