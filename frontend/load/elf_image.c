#include "frontend/load/elf_image.h"

#include "base/memory.h"

#include "emu/gba.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

// A header fixer rewrites all of the header but the branch that it begins with.
enum { FIXED_HEADER_START = 4, FIXED_HEADER_END = 0xC0 };

typedef struct Piece {
    uint32_t address, offset, size;
} Piece;

typedef struct Layout {
    Piece *pieces;
    size_t count;
    uint32_t base, size;
} Layout;

bool elf_image_recognise(Bytes file) {
    return file.size >= SELFMAG && !memcmp(file.data, ELFMAG, SELFMAG);
}

static void add_piece(Layout *layout, Piece piece) {
    layout->pieces = memory_grow(layout->pieces, layout->count, sizeof piece);
    layout->pieces[layout->count++] = piece;
}

static bool fail_damaged(const char *name, Error *error) {
    return error_set(error, "%s: the ELF is damaged or cut short", name);
}

static size_t list_loaded_segments(Elf *elf, size_t segment_count, Piece *loaded) {
    size_t count = 0;
    GElf_Phdr segment;
    for (size_t i = 0; i < segment_count; i++)
        if (gelf_getphdr(elf, (int)i, &segment) && segment.p_type == PT_LOAD && segment.p_filesz)
            loaded[count++] = (Piece){segment.p_paddr, segment.p_offset, segment.p_filesz};
    return count;
}

static void add_section(Layout *layout, Elf_Scn *handle, const Piece *segments, size_t count) {
    GElf_Shdr section;
    if (!gelf_getshdr(handle, &section) || !(section.sh_flags & SHF_ALLOC) || section.sh_type == SHT_NOBITS ||
        !section.sh_size)
        return;
    for (const Piece *segment = segments; segment < segments + count; segment++) {
        uint32_t inside = section.sh_offset - segment->offset;
        if (inside < segment->size) {
            add_piece(layout, (Piece){segment->address + inside, section.sh_offset, section.sh_size});
            return;
        }
    }
}

static bool check_header(const char *name, Elf *elf, GElf_Ehdr *header, Error *error) {
    if (!gelf_getehdr(elf, header))
        return fail_damaged(name, error);
    if (header->e_machine != EM_ARM || header->e_ident[EI_CLASS] != ELFCLASS32 ||
        header->e_ident[EI_DATA] != ELFDATA2LSB)
        return error_set(error, "%s: is an ELF for another processor than the GBA's", name);
    return header->e_type != ET_REL ||
           error_set(error, "%s: is an object file that has not been linked", name);
}

// Sections come first because a segment may also cover the file's own headers.
static bool find_pieces(const char *name, Elf *elf, Layout *layout, Error *error) {
    GElf_Ehdr header;
    size_t segment_count, section_count;
    if (!check_header(name, elf, &header, error))
        return false;
    if (elf_getphdrnum(elf, &segment_count) || elf_getshdrnum(elf, &section_count) ||
        (!section_count && header.e_shoff))
        return fail_damaged(name, error);
    if (segment_count > ELF_IMAGE_MAX_SEGMENTS || section_count > ELF_IMAGE_MAX_SECTIONS)
        return error_set(error, "%s: is over the limit of %d segments or %d sections", name,
                         ELF_IMAGE_MAX_SEGMENTS, ELF_IMAGE_MAX_SECTIONS);
    Piece segments[ELF_IMAGE_MAX_SEGMENTS];
    segment_count = list_loaded_segments(elf, segment_count, segments);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        add_section(layout, section, segments, segment_count);
    for (size_t i = 0; !section_count && i < segment_count; i++)
        add_piece(layout, segments[i]);
    return true;
}

static bool starts_at(const Layout *layout, uint32_t base) {
    for (size_t i = 0; i < layout->count; i++)
        if (layout->pieces[i].address == base)
            return true;
    return false;
}

static bool is_zero(const uint8_t *data, size_t size) {
    return !data[0] && !memcmp(data, data + 1, size - 1);
}

// Linkers sometimes store a RAM section of zeros at its run address. It is no part of the image.
static bool place_pieces(const char *name, Bytes file, Layout *layout, Error *error) {
    layout->base = starts_at(layout, GBA_ROM) ? GBA_ROM : GBA_EWRAM;
    if (!starts_at(layout, layout->base))
        return error_set(error, "%s: loads nothing at 0x08000000 or 0x02000000, where a GBA program starts",
                         name);
    uint64_t room = layout->base == GBA_ROM ? GBA_ROM_MAX : GBA_EWRAM_SIZE, total = 0;
    size_t kept = 0;
    for (size_t i = 0; i < layout->count; i++) {
        Piece piece = layout->pieces[i];
        total += piece.size;
        if ((uint64_t)piece.offset + piece.size > file.size || total > file.size)
            return fail_damaged(name, error);
        uint64_t end = (uint64_t)(piece.address - layout->base) + piece.size;
        if (end <= room) {
            layout->pieces[kept++] = piece;
            layout->size = end > layout->size ? end : layout->size;
        } else if (piece.address == layout->base || !is_zero(file.data + piece.offset, piece.size)) {
            return error_set(error, "%s: loads %u bytes at 0x%08X, which do not fit in %s", name, piece.size,
                             piece.address, layout->base == GBA_ROM ? "a cartridge" : "a multiboot image");
        }
    }
    layout->count = kept;
    return true;
}

static bool read_layout(const char *name, Bytes file, Layout *layout, Error *error) {
    if (!elf_image_recognise(file))
        return error_set(error, "%s: is not an ELF file", name);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)file.data, file.size);
    bool found = find_pieces(name, elf, layout, error);
    elf_end(elf);
    return found && place_pieces(name, file, layout, error);
}

bool elf_image_build(const char *name, Bytes file, Rom *rom, Error *error) {
    Layout layout = {0};
    bool built = read_layout(name, file, &layout, error);
    if (built) {
        rom->image = bytes_allocate(layout.size);
        rom->multiboot = layout.base == GBA_EWRAM;
        for (const Piece *piece = layout.pieces; piece < layout.pieces + layout.count; piece++)
            memcpy(rom->image.data + (piece->address - layout.base), file.data + piece->offset, piece->size);
    }
    free(layout.pieces);
    return built;
}

static bool holds_byte(Bytes image, size_t offset, uint8_t byte) {
    if (offset >= image.size)
        return byte == 0x00 || byte == 0xFF;
    bool fixable = offset >= FIXED_HEADER_START && offset < FIXED_HEADER_END && rom_is_branch(image.data);
    return image.data[offset] == byte || fixable;
}

static bool match_piece(const char *name, const uint8_t *bytes, Piece piece, size_t start, Bytes image,
                        Error *error) {
    if (start + piece.size <= image.size && !memcmp(image.data + start, bytes, piece.size))
        return true;
    for (uint32_t i = 0; i < piece.size; i++)
        if (!holds_byte(image, start + i, bytes[i]))
            return error_set(error, "%s: does not match the ROM (they differ at 0x%08X)", name,
                             piece.address + i);
    return true;
}

bool elf_image_match(const char *name, Bytes file, Bytes image, bool *multiboot, Error *error) {
    Layout layout = {0};
    bool matches = read_layout(name, file, &layout, error);
    for (size_t i = 0; matches && i < layout.count; i++) {
        Piece piece = layout.pieces[i];
        matches =
            match_piece(name, file.data + piece.offset, piece, piece.address - layout.base, image, error);
    }
    *multiboot = layout.base == GBA_EWRAM;
    free(layout.pieces);
    return matches;
}
