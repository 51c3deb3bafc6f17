#include "emu/probe/symbols/paths.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_drive(const char *part) {
    return isalpha((unsigned char)part[0]) && part[1] == ':' && (!part[2] || strchr("/\\", part[2]));
}

static bool is_absolute(const char *path) {
    return *path == '/' || *path == '\\' || is_drive(path);
}

static void drop_last_part(char *path) {
    char *slash = strrchr(path, '/');
    *(slash ? slash : path) = '\0';
}

// libdwarf may have put the build folder before a path that starts with a drive, so a drive starts afresh.
char *source_path_join(const char *folder, const char *path) {
    char *whole =
        folder && *folder && !is_absolute(path) ? text_format("%s/%s", folder, path) : text_copy(path);
    char *joined = memory_allocate(strlen(whole) + 2, 1), *rest;
    bool rooted = *whole == '/' || *whole == '\\';
    for (char *part = strtok_r(whole, "/\\", &rest); part; part = strtok_r(NULL, "/\\", &rest)) {
        size_t length = is_drive(part) ? 0 : strlen(joined);
        if (!strcmp(part, "..") && length && strcmp(path_name(joined), "..") != 0) {
            drop_last_part(joined);
        } else if (strcmp(part, ".") != 0) {
            if (length || (rooted && !is_drive(part)))
                joined[length++] = '/';
            memcpy(joined + length, part, strlen(part) + 1);
        }
    }
    free(whole);
    return joined;
}

static bool is_inside(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return !strncmp(folder, path, length) && (path[length] == '/' || !path[length]);
}

const char *source_path_unmapped(const char *build_folder, const char *path) {
    if (!build_folder || !*build_folder || is_absolute(build_folder) || !is_inside(build_folder, path))
        return path;
    const char *rest = path + strlen(build_folder);
    return *rest && strncmp(rest, "/..", strlen("/..")) != 0 ? rest + 1 : path;
}

// The length of the home folder that a path starts with, or 0. The file may have been built by somebody else.
static size_t home_length(const char *path) {
    static const char *const parents[] = {"/home/", "/Users/", "/var/home/", "/c/Users/", "/mnt/c/Users/"};
    char *home = path_home();
    size_t length = home && is_inside(home, path) ? strlen(home) : 0;
    free(home);
    if (length > 1)
        return length;
    const char *start = is_drive(path) ? path + 2 : path;
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        if (!strncmp(start, parents[i], strlen(parents[i]))) {
            const char *user = start + strlen(parents[i]);
            return user - path + strcspn(user, "/");
        }
    return is_inside("/root", path) ? strlen("/root") : 0;
}

// Whether a folder is below the home folder that `file` is in or, outside those, below the top of the disk.
static bool may_be_root(const char *folder, const char *file) {
    return strlen(folder) > home_length(file) && strchr(folder, '/');
}

static bool is_checkout(const char *folder, const char *unused) {
    (void)unused;
    char *mark = text_format("%s/.git", folder);
    bool found = file_exists(mark);
    free(mark);
    return found;
}

static bool is_not_for_sources(const char *folder, const char *unused) {
    (void)unused;
    return strcmp(path_name(folder), "src") != 0 && strcmp(path_name(folder), "source") != 0;
}

// The nearest folder above `file` that passes a test, or null.
static char *find_above(const char *file, bool (*passes)(const char *, const char *), const char *argument) {
    char *folder = text_copy(file);
    for (drop_last_part(folder); may_be_root(folder, file); drop_last_part(folder))
        if (passes(folder, argument))
            return folder;
    free(folder);
    return NULL;
}

char *source_path_root(const char *build_folder, const char *main_file) {
    if (!is_absolute(main_file))
        return NULL;
    char *root = find_above(main_file, is_checkout, NULL);
    root = root ? root : find_above(main_file, is_inside, build_folder);
    return root ? root : find_above(main_file, is_not_for_sources, NULL);
}

char *source_path_shown(const char *root, const char *path) {
    if (root && is_inside(root, path) && path[strlen(root)])
        return text_copy(path + strlen(root) + 1);
    size_t home = home_length(path);
    return text_format("%s%s", home ? "~" : "", path + home);
}

char *source_path_whole(const char *root, const char *shown) {
    if (strncmp(shown, "~/", 2) != 0)
        return source_path_join(root, shown);
    char *home = path_home(), *whole = source_path_join(home, shown + 2);
    free(home);
    return whole;
}
