#include "frontend/load/rom.h"

#include "base/memory.h"
#include "base/text.h"
#include "frontend/load/archive.h"
#include "frontend/load/elf_image.h"

#include "emu/gba.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 0xC0,
    CONDITION_ALWAYS = 0xE,
    START_UP_CODE_END = 0x400,
    MULTIBOOT_LEAST_POINTERS = 2,
};

// An unfixed header still begins with its branch. A bare program without one needs a telling name.
static bool looks_like_rom(const char *name, Bytes image) {
    if (image.size < sizeof(uint32_t) || image.data[3] >> 4 != CONDITION_ALWAYS)
        return false;
    bool has_header = image.size >= HEADER_SIZE && image.data[ROM_FIXED_OFFSET] == ROM_FIXED_VALUE;
    bool jpeg = image.data[0] == 0xFF && image.data[1] == 0xD8 && image.data[2] == 0xFF;
    bool named = text_ends_with(name, ".gba") || text_ends_with(name, ".mb");
    return rom_is_branch(image.data) || has_header || (named && !jpeg);
}

// The words in the start-up code that would point into the image if it were at `base`.
static unsigned count_pointers(Bytes image, uint32_t base) {
    unsigned count = 0;
    for (size_t offset = HEADER_SIZE; offset < START_UP_CODE_END && offset + 4 <= image.size; offset += 4) {
        uint32_t word;
        memcpy(&word, image.data + offset, sizeof word);
        count += word - base > HEADER_SIZE && word - base <= image.size;
    }
    return count;
}

// A multiboot image has a second entry branch after the header, and start-up code that refers to the
// image in EWRAM and never in the cartridge.
static bool looks_like_multiboot(const char *name, Bytes image) {
    if (text_ends_with(name, ".mb"))
        return true;
    return image.size <= GBA_EWRAM_SIZE && count_pointers(image, GBA_EWRAM) >= MULTIBOOT_LEAST_POINTERS &&
           !count_pointers(image, GBA_ROM) && rom_is_branch(image.data + HEADER_SIZE);
}

static Bytes take(Bytes *bytes) {
    Bytes taken = *bytes;
    *bytes = (Bytes){0};
    return taken;
}

// Takes over `file` if it keeps it. `inner_name` differs from `name` for a file from an archive.
static bool adopt_plain(const char *name, const char *inner_name, Bytes *file, RomBoot boot, Rom *rom,
                        Error *error) {
    if (!file->size)
        return error_set(error, "%s: is empty", name);
    if (elf_image_recognise(*file)) {
        rom->elf = take(file);
        return elf_image_build(name, rom->elf, rom, error);
    }
    if (file->size > GBA_ROM_MAX)
        return error_over_limit(error, name, GBA_ROM_MAX);
    if (boot == ROM_BOOT_DETECT && !looks_like_rom(inner_name, *file))
        return error_set(error, "%s: is not a GBA ROM, an ELF, or a zip or gzip file that holds one", name);
    rom->image = take(file);
    rom->multiboot = looks_like_multiboot(inner_name, rom->image);
    return true;
}

// Takes over `elf` if it matches.
static bool adopt_symbols(const char *name, Bytes *elf, Rom *rom, Error *error) {
    bool multiboot;
    if (!elf_image_match(name, elf, rom->image, &multiboot, error))
        return false;
    bytes_free(&rom->elf);
    rom->elf = take(elf);
    rom->multiboot = multiboot;
    return true;
}

static void warn_of_unused_symbols(Rom *rom, const Error *cause) {
    free(rom->warning);
    rom->warning = text_format("%s; its symbols are not used", cause->message);
}

static void adopt_packed_symbols(const char *name, Unpacked *unpacked, Rom *rom) {
    char *inner_name = path_with_extension(unpacked->name, ".elf");
    char *elf_name = text_format("%s: %s", name, inner_name);
    Error cause;
    if (!adopt_symbols(elf_name, &unpacked->elf, rom, &cause))
        warn_of_unused_symbols(rom, &cause);
    free(elf_name);
    free(inner_name);
}

static bool adopt(const char *name, Bytes *file, RomBoot boot, Rom *rom, Error *error) {
    if (!archive_recognise(*file))
        return adopt_plain(name, name, file, boot, rom, error);
    Unpacked unpacked;
    bool adopted = archive_unpack(name, *file, &unpacked, error) &&
                   adopt_plain(name, unpacked.name, &unpacked.rom, boot, rom, error);
    if (adopted && unpacked.elf.size)
        adopt_packed_symbols(name, &unpacked, rom);
    unpacked_free(&unpacked);
    return adopted;
}

static bool settle_boot(const char *name, RomBoot boot, Rom *rom, Error *error) {
    if (boot != ROM_BOOT_DETECT)
        rom->multiboot = boot == ROM_BOOT_MULTIBOOT;
    return !rom->multiboot || rom->image.size <= GBA_EWRAM_SIZE ||
           error_set(error, "%s: is over the 256 KB that a multiboot image can have", name);
}

static bool load_symbols(const char *path, Rom *rom, Error *error) {
    Bytes elf;
    bool loaded = file_read(path, ROM_MAX_FILE_SIZE, &elf, error) && adopt_symbols(path, &elf, rom, error);
    bytes_free(&elf);
    if (loaded)
        rom->elf_path = text_copy(path);
    return loaded;
}

// game.elf, GAME.ELF, or cargo's plain `game`, for game.gba, game.zip or game.gba.gz.
static void load_symbols_beside(const char *path, Rom *rom) {
    static const char *const extensions[] = {".elf", ".ELF", ""};
    char *unpacked = text_ends_with(path, ".gz") ? path_with_extension(path, "") : text_copy(path);
    char *first =
        path_with_extension(unpacked, extensions[0]); // where case is ignored, the second is the same
    for (size_t i = 0; i < COUNT_OF(extensions) && !rom->elf.size; i++) {
        char *candidate = path_with_extension(unpacked, extensions[i]);
        Error cause;
        bool present =
            file_is_regular(candidate) && !file_same(candidate, path) && !(i && file_same(candidate, first));
        if (present && !load_symbols(candidate, rom, &cause) && *extensions[i])
            warn_of_unused_symbols(rom, &cause);
        free(candidate);
    }
    free(first);
    free(unpacked);
}

// Refuses an oversized image by its first bytes, without reading it all.
static size_t limit_for_file(const char *path) {
    Bytes start;
    Error ignored;
    if (!file_is_regular(path) || !file_read_head(path, sizeof(uint32_t), &start, &ignored))
        return ROM_MAX_FILE_SIZE;
    bool may_be_larger = elf_image_recognise(start) || archive_recognise(start);
    bytes_free(&start);
    return may_be_larger ? ROM_MAX_FILE_SIZE : GBA_ROM_MAX;
}

bool rom_load(const char *path, const char *elf_path, RomBoot boot, Rom *rom, Error *error) {
    *rom = (Rom){0};
    Bytes file;
    bool loaded = file_read(path, limit_for_file(path), &file, error) && adopt(path, &file, boot, rom, error);
    bytes_free(&file);
    if (loaded && elf_path)
        loaded = load_symbols(elf_path, rom, error);
    else if (loaded)
        load_symbols_beside(path, rom);
    loaded = loaded && settle_boot(path, boot, rom, error);
    if (!loaded)
        rom_free(rom);
    return loaded;
}

bool rom_parse(const char *name, const uint8_t *data, size_t size, RomBoot boot, Rom *rom, Error *error) {
    *rom = (Rom){0};
    Bytes file = bytes_copy(data, size);
    bool parsed = adopt(name, &file, boot, rom, error) && settle_boot(name, boot, rom, error);
    bytes_free(&file);
    if (!parsed)
        rom_free(rom);
    return parsed;
}

void rom_free(Rom *rom) {
    bytes_free(&rom->image);
    bytes_free(&rom->elf);
    free(rom->elf_path);
    free(rom->warning);
    *rom = (Rom){0};
}
