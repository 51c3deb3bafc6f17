// Loading a shared library that may be rebuilt while it is in use.
#pragma once

#include "base/file.h"

typedef struct Library Library;

// Whether these are only the first bytes of a library, as when the linker is still writing it.
bool library_is_unfinished(Bytes file);
// Loads a private copy of the bytes, so each version of one file can be loaded. Null on failure.
// A crash leaves no copy behind, except on Windows, where the next load removes it.
Library *library_load(const char *name, Bytes file, Error *error);
// Null if there is no such symbol.
void *library_find(Library *library, const char *symbol);
void library_unload(Library *library);

// If a library of the system's with this name is loaded, it stays so until the program ends.
void library_keep_loaded(const char *name);
