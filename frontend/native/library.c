#include "frontend/native/library.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/system/library.h"
#include "base/text.h"

#include <stdlib.h>

enum { MAX_LIBRARY_SIZE = 256 << 20 };

struct NativeLibrary {
    char *path;
    const HwProgram *program;
    Library **versions;
    size_t version_count;
    uint64_t seen, tried; // marks of the file
};

static bool load_version(NativeLibrary *library, Bytes file, Error *error) {
    Library *version = library_load(library->path, file, error);
    if (!version)
        return false;
    const HwProgram *program = library_find(version, "hw_program");
    if (!program) {
        library_unload(version);
        return error_set(error, "%s: defines no hw_program", library->path);
    }
    library->program = program;
    *ARRAY_APPEND(library->versions, library->version_count) = version;
    return true;
}

// NATIVE_UNCHANGED if the file is still being written.
static NativeReload load(NativeLibrary *library, Error *error) {
    Bytes file;
    if (!file_read(library->path, MAX_LIBRARY_SIZE, &file, error))
        return NATIVE_BROKEN;
    NativeReload outcome = NATIVE_UNCHANGED;
    if (!library_is_unfinished(file))
        outcome = load_version(library, file, error) ? NATIVE_RELOADED : NATIVE_BROKEN;
    free(file.data);
    return outcome;
}

NativeLibrary *native_library_open(const char *path, Error *error) {
    NativeLibrary *library = memory_allocate(1, sizeof *library);
    library->path = text_copy(path);
    library->seen = library->tried = file_mark(path);
    NativeReload outcome = load(library, error);
    if (outcome == NATIVE_RELOADED)
        return library;
    if (outcome == NATIVE_UNCHANGED)
        error_format(error, "%s: is truncated", path);
    native_library_close(library);
    return NULL;
}

void native_library_close(NativeLibrary *library) {
    for (size_t i = 0; i < library->version_count; i++)
        library_unload(library->versions[i]);
    free(library->versions);
    free(library->path);
    free(library);
}

const HwProgram *native_library_program(const NativeLibrary *library) {
    return library->program;
}

NativeReload native_library_poll(NativeLibrary *library, Error *error) {
    uint64_t mark = file_mark(library->path);
    bool settled = mark == library->seen;
    library->seen = mark;
    if (!settled || !mark || mark == library->tried)
        return NATIVE_UNCHANGED;
    library->tried = mark;
    return load(library, error);
}
