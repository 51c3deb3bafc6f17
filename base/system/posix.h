// What posix.c needs from linux.c or macos.c.
#pragma once

#include <stdbool.h>

// The program that shows a file or an address in whatever the user has chosen for it.
extern const char POSIX_OPENER[];

char **posix_environment(void);
// Asked of an empty pipe, which it must not read from. False if the system cannot tell.
bool posix_pipe_has_no_writer(int descriptor);
// Opens a new, empty file that dlopen() can load by `path`, which the caller frees. -1 on failure.
int posix_create_library_copy(char **path);
