#include "base/output.h"
#include "base/system/primitives.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// The name is unique to this process and this OutputFile.
static FILE *open_temporary(OutputFile *output) {
    char *resolved = path_real(output->path);
    output->target = resolved ? resolved : text_copy(output->path);
    char *name = text_format(".gbascope-%u-%p.tmp", system_process_id(), (void *)output);
    output->temporary = path_beside(output->target, name);
    free(name);
    return system_create_replacement(output->temporary, output->target);
}

bool output_is_standard(const char *path) {
    return path && (!strcmp(path, "-") || !strcmp(path, "/dev/stdout"));
}

bool output_is_stream(const char *path) {
    return output_is_standard(path) || system_is_stream(path);
}

bool output_open(OutputFile *output, const char *path, OutputKind kind, Error *error) {
    *output = (OutputFile){.path = text_copy(path)};
    if (output_is_standard(path)) {
        output->stream = stdout;
    } else if (system_is_stream(path)) {
        output->stream = fopen(path, "ab");
    } else if (output_may_replace(path, kind, error)) {
        output->stream = open_temporary(output);
    } else {
        output_discard(output);
        return false;
    }
    if (output->stream)
        return true;
    error_from_system(error, path, "write");
    output_discard(output);
    return false;
}

void output_discard(OutputFile *output) {
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->stream && output->temporary)
        remove(output->temporary);
    free(output->path);
    free(output->target);
    free(output->temporary);
    *output = (OutputFile){0};
}

bool output_commit(OutputFile *output, Error *error) {
    bool done = !fflush(output->stream) && !ferror(output->stream) &&
                (!output->temporary || system_replace(output->temporary, output->target));
    if (!done)
        error_from_system(error, output->path, "write");
    output_discard(output);
    return done;
}

bool output_possible(const char *path, OutputKind kind, Error *error) {
    if (system_is_pipe(path))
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
    if (durably && output.temporary && !system_flush_to_disk(output.stream)) {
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
