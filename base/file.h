// Reading whole files under a size limit, replacing files atomically, and paths.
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

// Reads up to `size` bytes; returns their count, 0 at the end, or a negative number on failure.
typedef ptrdiff_t (*BytesSource)(void *context, uint8_t *buffer, size_t size);
typedef enum BytesOutcome { BYTES_READ, BYTES_UNREADABLE, BYTES_OVER_LIMIT } BytesOutcome;

// Reads a source to its end. `expected` is a guess at its size.
BytesOutcome bytes_collect(BytesSource source, void *context, size_t expected, size_t limit, Bytes *bytes);
// Fails with "NAME: is over the limit of 32 MB".
bool error_over_limit(Error *error, const char *name, size_t limit);

// A descriptor to read from, or -1. It gives up on a named pipe that has no writer.
int file_open(const char *path, Error *error);
// Pipes and devices are read too. An empty file is no error.
bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error);
bool file_exists(const char *path);
// Whether both paths name one file, which need not exist yet.
bool file_same(const char *a, const char *b);

// A file being written. Until it is committed the text goes to a temporary file beside it, so a failure
// leaves what was there before. "-" is standard output; pipes and devices are written directly.
typedef struct OutputFile {
    FILE *stream;
    char *path;
    char *target;    // `path` with links followed
    char *temporary; // null if written directly
} OutputFile;

bool output_open(OutputFile *output, const char *path, Error *error);
// Reports any earlier failure of a write to the stream. Closes the file whatever the outcome.
bool output_commit(OutputFile *output, Error *error);
// Closes the file and keeps what was there before. Does nothing to a closed or zeroed OutputFile.
void output_discard(OutputFile *output);
// Whether output_open() would succeed, for refusing before a long run.
bool output_possible(const char *path, Error *error);
// Accepts null.
bool output_is_standard(const char *path);
// Opens, writes and commits.
bool file_write(const char *path, const void *data, size_t size, Error *error);
// For what cannot be made again, such as a player's progress: it reaches the disk before the old file goes.
bool file_write_durably(const char *path, const void *data, size_t size, Error *error);

// Each `char *` returned below is the caller's to free.

// `relative` as named in the file `base`. Backslashes separate folders, as they do on Windows.
char *path_beside(const char *base, const char *relative);
// The inverse: how the file `base` should name `path`. Both folders must exist.
char *path_relative(const char *base, const char *path);
// `path` with its extension, if it has one, replaced; `extension` brings its own dot.
char *path_with_extension(const char *path, const char *extension);
// The part after the last slash.
const char *path_name(const char *path);
// Makes the folders that lead to a file.
bool path_make_folders(const char *path, Error *error);
