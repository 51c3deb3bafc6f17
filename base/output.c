#include "base/output.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The name is unique to this process and this OutputFile.
static FILE *open_temporary(OutputFile *output) {
    char *resolved = realpath(output->path, NULL);
    output->target = resolved ? resolved : text_copy(output->path);
    char *name = text_format(".gbascope-%d-%p.tmp", (int)getpid(), (void *)output);
    output->temporary = path_beside(output->target, name);
    free(name);
    return fopen(output->temporary, "wxe");
}

bool output_is_standard(const char *path) {
    return path && (!strcmp(path, "-") || !strcmp(path, "/dev/stdout"));
}

// A name under /dev stands for an open file, which others may be writing too.
static bool is_written_directly(const char *path) {
    struct stat status;
    return !strncmp(path, "/dev/fd/", strlen("/dev/fd/")) || !strcmp(path, "/dev/stderr") ||
           (!stat(path, &status) && !S_ISREG(status.st_mode));
}

bool output_open(OutputFile *output, const char *path, OutputKind kind, Error *error) {
    *output = (OutputFile){0};
    if (!output_is_standard(path) && !is_written_directly(path) && !output_may_replace(path, kind, error))
        return false;
    output->path = text_copy(path);
    struct stat status;
    bool exists = !stat(path, &status);
    if (output_is_standard(path))
        output->stream = stdout;
    else if (is_written_directly(path))
        output->stream = fopen(path, "ae");
    else if (!exists || !access(path, W_OK))
        output->stream = open_temporary(output);
    if (!output->stream) {
        error_from_system(error, path, "write");
        output_discard(output);
        return false;
    }
    if (exists && output->temporary)
        fchmod(fileno(output->stream), status.st_mode & ACCESSPERMS);
    return true;
}

void output_discard(OutputFile *output) {
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->stream && output->temporary)
        unlink(output->temporary);
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (OutputFile){0};
}

bool output_commit(OutputFile *output, Error *error) {
    bool done = !fflush(output->stream) && !ferror(output->stream) &&
                (!output->temporary || !rename(output->temporary, output->target));
    if (!done)
        error_from_system(error, output->path, "write");
    output_discard(output);
    return done;
}

bool output_possible(const char *path, OutputKind kind, Error *error) {
    struct stat status;
    if (!stat(path, &status) && S_ISFIFO(status.st_mode))
        return true; // opening and closing it would end its reader's input
    OutputFile output;
    bool possible = output_open(&output, path, kind, error);
    output_discard(&output);
    return possible;
}

static bool write_whole(const char *path, OutputKind kind, const void *data, size_t size, bool durably,
                        Error *error) {
    OutputFile output;
    if (!output_open(&output, path, kind, error))
        return false;
    fwrite(data, 1, size, output.stream);
    if (durably && output.temporary && (fflush(output.stream) || fsync(fileno(output.stream)))) {
        error_from_system(error, path, "write");
        output_discard(&output);
        return false;
    }
    return output_commit(&output, error);
}

bool output_write(const char *path, OutputKind kind, const void *data, size_t size, Error *error) {
    return write_whole(path, kind, data, size, false, error);
}

bool output_write_durably(const char *path, OutputKind kind, const void *data, size_t size, Error *error) {
    return write_whole(path, kind, data, size, true, error);
}
