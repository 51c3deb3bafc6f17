#include "base/file.h"
#include "base/system/primitives.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t MARK_MULTIPLIER = 0x9E3779B97F4A7C15; // odd, so that no fact is lost

Bytes bytes_allocate(size_t size) {
    return (Bytes){memory_allocate(size + BYTES_PADDING, 1), size};
}

Bytes bytes_copy(const void *data, size_t size) {
    Bytes bytes = bytes_allocate(size);
    if (size)
        memcpy(bytes.data, data, size);
    return bytes;
}

bool bytes_hold(Bytes bytes, size_t offset, const char *text) {
    return bytes.size >= offset + strlen(text) && memcmp(bytes.data + offset, text, strlen(text)) == 0;
}

bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}

BytesOutcome bytes_collect(BytesSource source, void *context, size_t expected, size_t limit, Bytes *bytes) {
    size_t capacity = (expected < limit ? expected : limit) + 1;
    *bytes = (Bytes){memory_resize(NULL, capacity + BYTES_PADDING, 1), 0};
    system_expect_filling(bytes->data, capacity);
    ptrdiff_t count;
    while ((count = source(context, bytes->data + bytes->size, capacity - bytes->size)) > 0) {
        bytes->size += count;
        if (bytes->size > limit)
            break;
        if (bytes->size == capacity) {
            capacity = capacity > limit / 2 ? limit + 1 : capacity * 2;
            bytes->data = memory_resize(bytes->data, capacity + BYTES_PADDING, 1);
        }
    }
    if (count) {
        bytes_free(bytes);
        return count < 0 ? BYTES_UNREADABLE : BYTES_OVER_LIMIT;
    }
    memset(bytes->data + bytes->size, 0, BYTES_PADDING);
    return BYTES_READ;
}

bool error_over_limit(Error *error, const char *name, size_t limit) {
    bool megabytes = limit >= 1 << 20;
    return error_set(error, "%s: is over the limit of %zu %s", name, limit >> (megabytes ? 20 : 10),
                     megabytes ? "MB" : "KB");
}

bool error_from_system(Error *error, const char *path, const char *action) {
    return error_set(error, "%s: cannot %s: %s", path, action, strerror(errno));
}

static ptrdiff_t read_descriptor(void *context, uint8_t *buffer, size_t size) {
    return system_read(*(int *)context, buffer, size);
}

static bool read_open_file(int descriptor, const char *path, size_t limit, Bytes *bytes, Error *error) {
    size_t size = file_size(path);
    BytesOutcome outcome =
        size > limit ? BYTES_OVER_LIMIT : bytes_collect(read_descriptor, &descriptor, size, limit, bytes);
    if (outcome == BYTES_OVER_LIMIT)
        return error_over_limit(error, path, limit);
    return outcome == BYTES_READ || error_from_system(error, path, "read");
}

bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error) {
    *bytes = (Bytes){0};
    int descriptor = file_open(path, error);
    if (descriptor < 0)
        return false;
    bool done = read_open_file(descriptor, path, limit, bytes, error);
    system_close(descriptor);
    return done;
}

bool file_read_head(const char *path, size_t size, Bytes *bytes, Error *error) {
    *bytes = (Bytes){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_from_system(error, path, "read");
    *bytes = bytes_allocate(size);
    bytes->size = fread(bytes->data, 1, size, file);
    bool done = !ferror(file) || error_from_system(error, path, "read");
    fclose(file);
    if (!done)
        bytes_free(bytes);
    return done;
}

bool file_same(const char *a, const char *b) {
    if (system_is_same_file(a, b))
        return true;
    char *first = path_beside(a, "."), *second = path_beside(b, ".");
    bool same = system_is_same_name(path_name(a), path_name(b)) && system_is_same_file(first, second);
    free(first);
    free(second);
    return same;
}

uint64_t file_mark_of(const uint64_t *facts, size_t count) {
    uint64_t mark = 0;
    for (size_t i = 0; i < count; i++)
        mark = (mark + facts[i]) * MARK_MULTIPLIER;
    return mark ? mark : 1;
}

bool path_is_yaml(const char *path) {
    return text_ends_with(path, ".yml") || text_ends_with(path, ".yaml");
}

const char *path_name(const char *path) {
    path += path_root_length(path);
    for (const char *separator; (separator = strpbrk(path, PATH_SEPARATORS));)
        path = separator + 1;
    return path;
}

char *path_beside(const char *base, const char *relative) {
    int folder_length = path_root_length(relative) ? 0 : (int)(path_name(base) - base);
    char *path = text_format("%.*s%s", folder_length, base, relative);
    for (char *at = path + folder_length; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

// Absolute, without links, and ending in a slash.
static char *real_folder(const char *path) {
    char *folder = path_beside(path, "."), *real = path_real(folder);
    char *result = text_format("%s%s", real ? real : "", real && text_ends_with(real, "/") ? "" : "/");
    free(real);
    free(folder);
    return result;
}

char *path_relative(const char *base, const char *path) {
    char *from = real_folder(base), *to = real_folder(path);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    if (shared < path_root_length(to)) { // no relative path leads to another drive
        shared = 0;
        *from = '\0';
    }
    TextBuilder relative;
    FILE *out = text_begin(&relative);
    for (const char *at = from + shared; *at; at++)
        fputs(*at == '/' ? "../" : "", out);
    fprintf(out, "%s%s", to + shared, path_name(path));
    free(from);
    free(to);
    return text_end(&relative);
}

char *path_with_extension(const char *path, const char *extension) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - path) : strlen(path);
    return text_format("%.*s%s", (int)length, path, extension);
}

bool path_make_folders(const char *path, Error *error) {
    char *folder = text_copy(path);
    bool made = true;
    for (char *at = folder + path_root_length(folder); made && (at = strpbrk(at, PATH_SEPARATORS));
         *at++ = '/') {
        *at = '\0';
        made = system_make_folder(folder) || error_from_system(error, folder, "create");
    }
    free(folder);
    return made;
}

typedef struct Listing {
    const char *folder, *ending;
    char **paths;
    size_t count;
} Listing;

static void take_name(void *context, const char *name) {
    Listing *listing = context;
    if (*name != '.' && text_ends_with(name, listing->ending))
        *ARRAY_APPEND(listing->paths, listing->count) = text_format("%s/%s", listing->folder, name);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **path_list(const char *folder, const char *ending, size_t *count) {
    Listing listing = {.folder = folder, .ending = ending};
    system_list(folder, take_name, &listing);
    array_sort(listing.paths, listing.count, sizeof *listing.paths, compare_paths);
    *count = listing.count;
    return listing.paths;
}
