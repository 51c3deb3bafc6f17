// Lines of the program's source files.
#pragma once

#include "base/text.h"
#include "emu/probe/symbols.h"
#include "frontend/load/game.h"

enum { SOURCE_MAX_FILE_SIZE = 16 << 20 };

// Keeps the file that was last asked for. It looks where the debugging information says, then in the folders.
typedef struct Sources {
    Symbols *symbols;    // borrowed
    TextList folders;    // borrowed; each is tried with the path, and with ever fewer of its leading parts
    const char *program; // borrowed, and may be null; its folder and the one above it are tried last
    char *name;
    char *text; // null if that file could not be read
} Sources;

// The path of the game's ELF file, or else of its ROM.
const char *sources_program(const Game *game);
// With its tabs expanded; the caller frees it. Null if there is no such file or line.
char *sources_line(Sources *sources, const char *file, uint32_t line);
void sources_free(Sources *sources);
