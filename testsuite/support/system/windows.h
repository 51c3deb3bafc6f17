// What the tests use of Linux's C library, and MinGW lacks. The build includes this in each test's source.
#pragma once

#include <stddef.h>

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
char *stpcpy(char *to, const char *from);
char *strsep(char **rest, const char *separators);
int rand_r(unsigned *seed);
char *mkdtemp(char *pattern);
int setenv(const char *name, const char *value, int replace);
int unsetenv(const char *name);
// The tests use it only to free memory for the leak checker, so it does nothing.
#define on_exit(function, context) ((void)(function), (void)(context))

// Each of these ends the test as skipped.
int mkfifo(const char *path, unsigned mode);
int symlink(const char *target, const char *path);
#define ACCESSPERMS 0777
