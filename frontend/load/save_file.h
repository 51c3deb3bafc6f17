// A cartridge's .sav file. It holds a player's progress, which cannot be made again, so a write never
// destroys data that the console has not seen.
#pragma once

#include "base/file.h"

enum { SAVE_FILE_MAX_SIZE = 256 << 10 };

// A missing file gives no bytes. A ROM or ELF file is refused, since it would be written over later.
bool save_file_read(const char *path, Bytes *save, Error *error);

// `origin` is the save data that `save` was made from. If the file holds something else, because another
// program has written it or the console has gone back in time, that is first copied to NAME-kept-N.sav.
// `kept` is then a sentence that says so, which the caller shows and frees. Otherwise it is null.
bool save_file_write(const char *path, Bytes origin, Bytes save, char **kept, Error *error);
