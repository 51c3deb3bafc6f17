#include "frontend/native/library.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LIBRARY_SIZE = 256 << 20 };

typedef struct Stamp {
    int64_t inode, size, seconds, nanoseconds;
} Stamp;

typedef struct Version {
    void *handle;
    char *path;
} Version;

struct NativeLibrary {
    char *path;
    const HwProgram *program;
    Version *versions;
    size_t version_count;
    Stamp seen, tried;
};

static Stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status))
        return (Stamp){0};
    return (Stamp){(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

static bool same_stamp(Stamp a, Stamp b) {
    return !memcmp(&a, &b, sizeof a);
}

// The table of sections comes last. dlopen() would map a file that stops short, and crash on touching it.
static bool is_unfinished(Bytes file) {
    ElfW(Ehdr) header;
    if (file.size < sizeof header)
        return !memcmp(file.data, ELFMAG, file.size < SELFMAG ? file.size : SELFMAG);
    memcpy(&header, file.data, sizeof header);
    return !memcmp(header.e_ident, ELFMAG, SELFMAG) &&
           (header.e_shoff > file.size ||
            (size_t)header.e_shnum * header.e_shentsize > file.size - header.e_shoff);
}

// A private copy has a new name, which dlopen() needs, and cannot change under the running code. It stays on
// disk while it is loaded, for a debugger to read.
static bool load_copy(NativeLibrary *library, Bytes file, Version *version, Error *error) {
    const char *folder = getenv("TMPDIR");
    version->path = text_format("%s/gbascope-native-XXXXXX", folder && *folder ? folder : "/tmp");
    int descriptor = mkstemp(version->path);
    if (descriptor < 0)
        return error_set(error, "%s: %s", version->path, strerror(errno));
    close(descriptor);
    if (!output_write(version->path, OUTPUT_UNGUARDED, file.data, file.size, error))
        return false;
    version->handle = dlopen(version->path, RTLD_NOW | RTLD_LOCAL);
    if (!version->handle) {
        const char *reason = dlerror(), *after_name = strstr(reason, ": ");
        return error_set(error, "%s: cannot be loaded: %s", library->path,
                         after_name ? after_name + 2 : reason);
    }
    const HwProgram *program = dlsym(version->handle, "hw_program");
    if (!program)
        return error_set(error, "%s: defines no hw_program", library->path);
    library->program = program;
    return true;
}

static void unload(Version version) {
    if (version.handle)
        dlclose(version.handle);
    unlink(version.path);
    free(version.path);
}

// NATIVE_UNCHANGED if the file is still being written.
static NativeReload load(NativeLibrary *library, Error *error) {
    Bytes file;
    if (!file_read(library->path, MAX_LIBRARY_SIZE, &file, error))
        return NATIVE_BROKEN;
    Version version = {0};
    NativeReload outcome = NATIVE_UNCHANGED;
    if (!is_unfinished(file))
        outcome = load_copy(library, file, &version, error) ? NATIVE_RELOADED : NATIVE_BROKEN;
    free(file.data);
    if (outcome == NATIVE_BROKEN)
        unload(version);
    if (outcome == NATIVE_RELOADED) {
        library->versions = memory_grow(library->versions, library->version_count, sizeof version);
        library->versions[library->version_count++] = version;
    }
    return outcome;
}

NativeLibrary *native_library_open(const char *path, Error *error) {
    NativeLibrary *library = memory_allocate(1, sizeof *library);
    library->path = memory_check(strdup(path));
    library->seen = library->tried = stamp_of(path);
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
        unload(library->versions[i]);
    free(library->versions);
    free(library->path);
    free(library);
}

const HwProgram *native_library_program(const NativeLibrary *library) {
    return library->program;
}

NativeReload native_library_poll(NativeLibrary *library, Error *error) {
    Stamp stamp = stamp_of(library->path);
    bool settled = same_stamp(stamp, library->seen);
    library->seen = stamp;
    if (!settled || !stamp.size || same_stamp(stamp, library->tried))
        return NATIVE_UNCHANGED;
    library->tried = stamp;
    return load(library, error);
}
