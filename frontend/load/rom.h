// A ROM as users bring it: a cartridge or multiboot image, an ELF, or a zip or gzip file that holds one.
// Files are recognised by their contents, so the name may be anything.
#pragma once

#include "base/file.h"

// An ELF can be this large with its debugging information; so can an archive, packed or unpacked.
enum { ROM_MAX_FILE_SIZE = 256 << 20 };

typedef enum RomBoot { ROM_BOOT_DETECT, ROM_BOOT_CARTRIDGE, ROM_BOOT_MULTIBOOT } RomBoot;

typedef struct Rom {
    Bytes image;
    bool multiboot;
    Bytes elf;      // the file with its symbols; empty if there is none
    char *elf_path; // null unless that file is not the ROM's own
    char *warning;  // why an ELF beside the ROM was not used, or null
} Rom;

// Also takes the symbols from `elf_path`, which must match the ROM, or if that is null from a matching
// .elf beside the ROM.
bool rom_load(const char *path, const char *elf_path, RomBoot boot, Rom *rom, Error *error);
// Reads no file. `name` is for errors, and for its extension.
bool rom_parse(const char *name, const uint8_t *data, size_t size, RomBoot boot, Rom *rom, Error *error);
void rom_free(Rom *rom);

// Every ROM whose header has been fixed has this byte.
enum { ROM_FIXED_OFFSET = 0xB2, ROM_FIXED_VALUE = 0x96 };

// Whether four bytes are an ARM branch, which is how a ROM's header begins.
static inline bool rom_is_branch(const uint8_t *instruction) {
    return instruction[3] == 0xEA;
}
