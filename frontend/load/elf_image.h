// The image that an ELF file stands for: its sections at their load addresses, as objcopy would write them.
#pragma once

#include "frontend/load/rom.h"

enum { ELF_IMAGE_MAX_SEGMENTS = 256, ELF_IMAGE_MAX_SECTIONS = 30000 };

bool elf_image_recognise(Bytes file);
// Fills `image` and `multiboot`.
bool elf_image_build(const char *name, Bytes file, Rom *rom, Error *error);
// Fails unless `image` holds the ELF's bytes. It may have a fixed header, padding or files appended, and
// padding trimmed. Sets `multiboot` to where the ELF is linked. A file of debug information alone is
// given its code back, as debug_file.h describes.
bool elf_image_match(const char *name, Bytes *symbols, Bytes image, bool *multiboot, Error *error);
