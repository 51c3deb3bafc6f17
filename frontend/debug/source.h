// Lines of the program's source files.
#pragma once

#include "base/text.h"
#include "emu/probe/symbols.h"

enum { SOURCE_MAX_FILE_SIZE = 16 << 20 };

// Keeps the file that was last asked for. With no folders, it looks only where the debugging information
// says.
typedef struct Sources {
    Symbols *symbols; // borrowed
    TextList folders; // borrowed; each is tried with the path, and with ever fewer of its leading parts
    char *name;
    char *text; // null if that file could not be read
} Sources;

// With its tabs expanded; the caller frees it. Null if there is no such file or line.
char *sources_line(Sources *sources, const char *file, uint32_t line);
void sources_free(Sources *sources);
