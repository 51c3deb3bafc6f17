#include "base/file_watch.h"
#include "base/file.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// In seconds. Many files are looked at less often.
static const double LOOK_EVERY = 0.04, LOOK_PER_FILE = 0.0001, QUIET = 0.1;

void file_watch_add(FileWatch *watch, const char *path) {
    *ARRAY_APPEND(watch->files, watch->count) = (WatchedFile){text_copy(path), file_mark(path)};
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(((const WatchedFile *)left)->path, ((const WatchedFile *)right)->path);
}

void file_watch_replace(FileWatch *watch, char *const *paths, size_t count) {
    FileWatch old = *watch;
    *watch = (FileWatch){0};
    array_sort(old.files, old.count, sizeof *old.files, compare_paths);
    for (size_t i = 0; i < count; i++) {
        file_watch_add(watch, paths[i]);
        const WatchedFile *known =
            old.count ? bsearch(&watch->files[i], old.files, old.count, sizeof *known, compare_paths) : NULL;
        if (known)
            watch->files[i].mark = known->mark;
    }
    file_watch_free(&old);
}

void file_watch_free(FileWatch *watch) {
    for (size_t i = 0; i < watch->count; i++)
        free(watch->files[i].path);
    free(watch->files);
    *watch = (FileWatch){0};
}

static bool any_is_being_written(const FileWatch *watch) {
    for (size_t i = 0; i < watch->count; i++)
        if (file_is_being_written(watch->files[i].path))
            return true;
    return false;
}

bool file_watch_poll(FileWatch *watch, double now) {
    if (now < watch->next_look)
        return false;
    watch->next_look = now + LOOK_EVERY + LOOK_PER_FILE * watch->count;
    for (WatchedFile *file = watch->files; file < watch->files + watch->count; file++) {
        uint64_t mark = file_mark(file->path);
        if (mark != file->mark)
            file_watch_repeat(watch, now + QUIET);
        file->mark = mark;
    }
    if (!watch->changed || now < watch->quiet_at || any_is_being_written(watch))
        return false;
    watch->changed = false;
    return true;
}

void file_watch_repeat(FileWatch *watch, double time) {
    watch->changed = true;
    watch->quiet_at = time;
}
