// Reading whole files under a size limit, and paths.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { BYTES_PADDING = 4 };

// What this folder allocates is followed by BYTES_PADDING zero bytes, so text is terminated.
typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

// Zeroed.
Bytes bytes_allocate(size_t size);
Bytes bytes_copy(const void *data, size_t size);
void bytes_free(Bytes *bytes);
bool bytes_equal(Bytes a, Bytes b);
// Whether they have this text at `offset`.
bool bytes_hold(Bytes bytes, size_t offset, const char *text);

// Reads up to `size` bytes; returns their count, 0 at the end, or a negative number on failure.
typedef ptrdiff_t (*BytesSource)(void *context, uint8_t *buffer, size_t size);
typedef enum BytesOutcome { BYTES_READ, BYTES_UNREADABLE, BYTES_OVER_LIMIT } BytesOutcome;

// Reads a source to its end. `expected` is a guess at its size.
BytesOutcome bytes_collect(BytesSource source, void *context, size_t expected, size_t limit, Bytes *bytes);
// Fails with "NAME: is over the limit of 32 MB".
bool error_over_limit(Error *error, const char *name, size_t limit);

// Fails with "PATH: cannot ACTION: " and the reason that errno gives.
bool error_from_system(Error *error, const char *path, const char *action);

// Pipes and devices are read too. An empty file is no error.
bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error);
// The first `size` bytes of a file, or all of a shorter one.
bool file_read_head(const char *path, size_t size, Bytes *bytes, Error *error);
// Whether both paths name one file, which need not exist yet.
bool file_same(const char *a, const char *b);

// Each `char *` returned below is the caller's to free.

// `relative` as named in the file `base`. Backslashes separate folders, as they do on Windows.
char *path_beside(const char *base, const char *relative);
// The inverse: how the file `base` should name `path`. Both folders must exist.
char *path_relative(const char *base, const char *path);
// `path` with its extension, if it has one, replaced; `extension` brings its own dot.
char *path_with_extension(const char *path, const char *extension);
// The part after the last folder.
const char *path_name(const char *path);
bool path_is_yaml(const char *path);
// The paths of the files in a folder whose names have this ending, in the order of their bytes. A missing
// folder has none. The caller frees each, and the list.
char **path_list(const char *folder, const char *ending, size_t *count);
// Makes the folders that lead to a file.
bool path_make_folders(const char *path, Error *error);

// The rest is the system's: see base/system/primitives.h.

// The characters that part folders. The first is always the slash, which is the one that we write.
extern const char PATH_SEPARATORS[];
// The name of the file that discards what is written to it.
extern const char PATH_NULL_DEVICE[];
// The length of the slash, drive or network share that a path starts with; 0 if it is relative.
size_t path_root_length(const char *path);
// Opens a new file for writing. Null, with errno set, if it exists already.
FILE *file_create(const char *path);
// Opens a file for writing and reading that is gone once it is closed.
FILE *file_create_nameless(void);
// A descriptor to read from, or -1. It gives up on a named pipe that has no writer.
int file_open(const char *path, Error *error);
bool file_exists(const char *path);
// Whether it exists and is no folder, pipe or device.
bool file_is_regular(const char *path);
// 0 unless it is a regular file.
size_t file_size(const char *path);
// A number that changes whenever the file is written or replaced; 0 if it is missing.
uint64_t file_mark(const char *path);
// Whether some program has it open for writing. False if the system cannot tell.
bool file_is_being_written(const char *path);
// Absolute and without links. Null if there is no such file.
char *path_real(const char *path);
// The user's home folder, or null.
char *path_home(void);
// Where the user keeps a file of this program's settings.
char *path_in_settings(const char *name);
