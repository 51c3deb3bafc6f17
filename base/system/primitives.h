// What the rest of base/ needs from the system, beyond ISO C. A port implements this header, the others in
// this folder, and the functions that base/file.h marks as the system's, in one file like windows.c.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// A stream that gathers its text in memory. `text` and `size` are valid once it is closed.
FILE *system_open_text_stream(char **text, size_t *size);
bool system_close_text_stream(FILE *stream, char **text, size_t *size);
// Advice that a large block is about to be filled.
void system_expect_filling(uint8_t *data, size_t size);

// Reads from a descriptor that file_open() gave. Returns a count, 0 at the end, or a negative number.
ptrdiff_t system_read(int descriptor, void *buffer, size_t size);
void system_close(int descriptor);
// Whether both exist and are one file.
bool system_is_same_file(const char *a, const char *b);
// Whether two names in one folder would be one file.
bool system_is_same_name(const char *a, const char *b);
// Hands the name of each thing in a folder to `take`, in any order.
void system_list(const char *folder, void (*take)(void *context, const char *name), void *context);
// For file_mark(): a number, never 0, that depends on each of the facts. base/file.c has it.
uint64_t file_mark_of(const uint64_t *facts, size_t count);
// Succeeds if it exists already.
bool system_make_folder(const char *path);

// Whether the name stands for a pipe, a device or an open file, which cannot be replaced by renaming.
bool system_is_stream(const char *path);
bool system_is_pipe(const char *path);
// Creates `temporary` with the permissions of `target`. Null if `target` exists and may not be written.
FILE *system_create_replacement(const char *temporary, const char *target);
bool system_replace(const char *temporary, const char *target);
// Returns once what was written to the stream is on the disk.
bool system_flush_to_disk(FILE *stream);
unsigned system_process_id(void);
