// Taking the ROM out of a zip or gzip file.
#pragma once

#include "base/file.h"

enum {
    ARCHIVE_MAX_ENTRIES = 10000,
    ARCHIVE_MAX_SEARCHED = 100, // among more files than this, the ROM needs a telling extension
};

typedef struct Unpacked {
    Bytes rom;
    char *name; // of the ROM inside the archive
    Bytes elf;  // a zip file's .elf of the same name, or empty
} Unpacked;

bool archive_recognise(Bytes file);
bool archive_unpack(const char *name, Bytes file, Unpacked *unpacked, Error *error);
void unpacked_free(Unpacked *unpacked);
