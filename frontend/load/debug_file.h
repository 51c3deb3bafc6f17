// The file that `objcopy --only-keep-debug` makes: an ELF with its symbols and debug information, whose
// sections of code and data are empty.
#pragma once

#include "emu/probe/symbols/elf_file.h"

bool debug_file_recognise(const ElfFile *elf);
// Fills the file's code and constants in from the ROM's image, so that it reads like the ELF that it came
// from. Fails if it describes another build. Sets `multiboot` to where it is linked.
bool debug_file_complete(const char *name, Bytes *file, Bytes image, bool *multiboot, Error *error);
