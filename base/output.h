// Writing files without costing the user one.
//
// There is one rule, and it goes by content and never by name: an output may replace only an empty file or a
// file of its own kind. So a command can be run twice, but a slip such as `profile --json game.gba` is
// refused. A file is written under a temporary name and then renamed, so a failure leaves the old one whole.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

// To add a kind, name it here and give it a row in output_kinds.c.
typedef enum OutputKind {
    OUTPUT_UNGUARDED, // replaces anything: only for a file that the caller has read or made itself
    OUTPUT_PNG,
    OUTPUT_WAV,
    OUTPUT_JSON,
    OUTPUT_COMPARISON,
    OUTPUT_HTML,
    OUTPUT_JUNIT,
    OUTPUT_MARKDOWN,
    OUTPUT_CALLGRIND,
    OUTPUT_TIMELINE,
    OUTPUT_LOG,
    OUTPUT_KEYS,
    OUTPUT_INSTRUCTIONS,
    OUTPUT_SNAPSHOT,
    OUTPUT_BANK,
    OUTPUT_BANK_HEADER,
    OUTPUT_PACKED_ROM,
    OUTPUT_EXPLORED_BUDGET,
    OUTPUT_KIND_COUNT,
} OutputKind;

// Lifts the rule for the whole process, for --force. Call it before starting any thread.
void output_force(void);
// The rule itself: fails if `path` is a file that an output of this kind may not replace.
bool output_may_replace(const char *path, OutputKind kind, Error *error);

// A file being written. "-" is standard output; pipes and devices are written directly.
typedef struct OutputFile {
    FILE *stream;
    char *path;
    char *target;    // `path` with links followed
    char *temporary; // null if written directly
} OutputFile;

bool output_open(OutputFile *output, const char *path, OutputKind kind, Error *error);
// Reports any earlier failure of a write to the stream. Closes the file whatever the outcome.
bool output_commit(OutputFile *output, Error *error);
// Closes the file and keeps what was there before. Does nothing to a closed or zeroed OutputFile.
void output_discard(OutputFile *output);
// Whether output_open() would succeed, for refusing before a long run.
bool output_possible(const char *path, OutputKind kind, Error *error);
// Accepts null.
bool output_is_standard(const char *path);
// Whether it is standard output, a pipe or a device, and so has no folder for other files to go in.
bool output_is_stream(const char *path);
// Opens, writes and commits.
bool output_write(const char *path, OutputKind kind, const void *data, size_t size, Error *error);
// For what cannot be made again, such as a player's progress: it reaches the disk before the old file goes.
bool output_write_durably(const char *path, OutputKind kind, const void *data, size_t size, Error *error);
