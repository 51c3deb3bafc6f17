// Notices when files have been written anew, and waits until the writing is over: each must have stayed the
// same for a moment, and no program may still have it open for writing.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct WatchedFile {
    char *path;
    uint64_t mark; // of its size, times and identity; 0 if it is missing
} WatchedFile;

// All zero watches nothing.
typedef struct FileWatch {
    WatchedFile *files;
    size_t count;
    bool changed;
    double next_look, quiet_at;
} FileWatch;

// From its present state; it need not exist.
void file_watch_add(FileWatch *watch, const char *path);
// Watches these files alone. Those that it had already keep the state in which it last saw them.
void file_watch_replace(FileWatch *watch, char *const *paths, size_t count);
void file_watch_free(FileWatch *watch);
// True, once, when a change is complete. It is cheap enough to call every frame.
bool file_watch_poll(FileWatch *watch, double now);
// Reports the last change again at `time`, unless another comes first.
void file_watch_repeat(FileWatch *watch, double time);
