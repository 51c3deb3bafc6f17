#include "frontend/load/save_file.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"
#include "frontend/load/elf_image.h"

#include <stdlib.h>
#include <string.h>

enum { ERASED = 0xFF };

// A ROM's header starts with an ARM branch, which usually leads just past it, and has one fixed byte.
static bool is_rom(Bytes file) {
    return elf_image_recognise(file) ||
           (file.size > ROM_FIXED_OFFSET && rom_is_branch(file.data) &&
            (file.data[ROM_FIXED_OFFSET] == ROM_FIXED_VALUE || !memcmp(file.data, "\x2E\0\0", 3)));
}

bool save_file_read(const char *path, Bytes *save, Error *error) {
    *save = (Bytes){0};
    if (!file_exists(path))
        return true;
    return file_read(path, SAVE_FILE_MAX_SIZE, save, error) &&
           (!is_rom(*save) || error_set(error, "%s: is a ROM, and not a save file", path));
}

// An image that has only grown, by erased bytes, holds the same.
static bool holds_the_same(Bytes a, Bytes b) {
    for (size_t i = 0; i < MAX(a.size, b.size); i++)
        if ((i < a.size ? a.data[i] : ERASED) != (i < b.size ? b.data[i] : ERASED))
            return false;
    return true;
}

static bool file_holds(const char *path, Bytes save) {
    Bytes held;
    bool same = file_read(path, SAVE_FILE_MAX_SIZE, &held, &(Error){""}) && holds_the_same(held, save);
    bytes_free(&held);
    return same;
}

// The first name that is free, or that has this data already.
static char *name_copy(const char *path, Bytes old) {
    for (unsigned number = 1;; number++) {
        char *ending = text_format("-kept-%u.sav", number), *name = path_with_extension(path, ending);
        free(ending);
        if (!file_exists(name) || file_holds(name, old))
            return name;
        free(name);
    }
}

static bool keep_copy(const char *path, Bytes old, char **kept, Error *error) {
    char *copy = name_copy(path, old);
    bool written = output_write_durably(copy, OUTPUT_UNGUARDED, old.data, old.size, error);
    if (written)
        *kept = text_format("%s held other progress, which is kept as %s", path, copy);
    free(copy);
    return written;
}

bool save_file_write(const char *path, Bytes origin, Bytes save, char **kept, Error *error) {
    *kept = NULL;
    Bytes old = {0};
    if (file_is_regular(path) && !file_read(path, SAVE_FILE_MAX_SIZE, &old, error))
        return false;
    bool loses_nothing =
        holds_the_same(old, origin) || holds_the_same(old, save) || holds_the_same(old, (Bytes){0});
    bool written = (loses_nothing || keep_copy(path, old, kept, error)) &&
                   output_write_durably(path, OUTPUT_UNGUARDED, save.data, save.size, error);
    bytes_free(&old);
    return written;
}
