// What macOS adds to posix.c.
#include "base/file.h"
#include "base/memory.h"
#include "base/system/library.h"
#include "base/system/posix.h"
#include "base/system/primitives.h"
#include "base/system/thread.h"
#include "base/text.h"

#include <crt_externs.h>
#include <mach-o/loader.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char POSIX_OPENER[] = "open";

char **posix_environment(void) {
    return *_NSGetEnviron();
}

// macOS takes neither of these pieces of advice.
void system_expect_filling(uint8_t *data, size_t size) {
    (void)data, (void)size;
}

void memory_keep_freed(void) {
}

// Nor can it tell whether a pipe or a file has a writer.
bool posix_pipe_has_no_writer(int descriptor) {
    (void)descriptor;
    return false;
}

bool file_is_being_written(const char *path) {
    (void)path;
    return false;
}

// Its disks ignore case unless they were formatted otherwise.
bool system_is_same_name(const char *a, const char *b) {
    return !strcasecmp(a, b);
}

size_t thread_count_processors(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (size_t)count : 1;
}

int posix_create_library_copy(char **path) {
    const char *folder = getenv("TMPDIR");
    *path = text_format("%s/gbascope-native-XXXXXX", folder && *folder ? folder : "/tmp");
    return mkstemp(*path);
}

// The header is followed by commands, some of which say where in the file each segment lies.
bool library_is_unfinished(Bytes file) {
    struct mach_header_64 header = {.magic = MH_MAGIC_64};
    if (memcmp(file.data, &header, MIN(file.size, sizeof header.magic)) != 0)
        return false;
    if (file.size < sizeof header)
        return true;
    memcpy(&header, file.data, sizeof header);
    size_t end = sizeof header + header.sizeofcmds;
    struct segment_command_64 command;
    for (size_t at = sizeof header; end <= file.size && at + sizeof command <= end; at += command.cmdsize) {
        memcpy(&command, file.data + at, sizeof command);
        if (!command.cmdsize)
            return false;
        if (command.cmd == LC_SEGMENT_64 && command.fileoff + command.filesize > file.size)
            return true;
    }
    return end > file.size;
}
