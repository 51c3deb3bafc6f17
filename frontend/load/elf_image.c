#include "frontend/load/elf_image.h"

#include "base/memory.h"
#include "frontend/load/debug_file.h"

#include "emu/gba.h"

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
    return elf_recognise(file.data, file.size);
}

static bool fail_damaged(const char *name, Error *error) {
    return error_set(error, "%s: the ELF is damaged or cut short", name);
}

static size_t list_loaded_segments(const ElfFile *elf, Piece *loaded) {
    size_t count = 0;
    for (size_t i = 0; i < elf->header.segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);
        if (segment.type == ELF_SEGMENT_LOAD && segment.file_size)
            loaded[count++] = (Piece){segment.load_address, segment.offset, segment.file_size};
    }
    return count;
}

static void add_section(Layout *layout, ElfSection section, const Piece *segments, size_t count) {
    if (!(section.flags & ELF_FLAG_ALLOCATED) || section.type == ELF_SECTION_EMPTY || !section.size)
        return;
    for (const Piece *segment = segments; segment < segments + count; segment++) {
        uint32_t inside = section.offset - segment->offset;
        if (inside < segment->size) {
            *ARRAY_APPEND(layout->pieces, layout->count) =
                (Piece){segment->address + inside, section.offset, section.size};
            return;
        }
    }
}

static bool open_linked(const char *name, Bytes file, ElfFile *elf, Error *error) {
    ElfStatus status = elf_open(elf, file.data, file.size);
    if (status == ELF_NOT_ELF)
        return error_set(error, "%s: is not an ELF file", name);
    if (status == ELF_FOREIGN)
        return error_set(error, "%s: is an ELF for another processor than the GBA's", name);
    if (status == ELF_DAMAGED)
        return fail_damaged(name, error);
    if (elf->header.type == ELF_OBJECT_FILE)
        return error_set(error, "%s: is an object file that has not been linked", name);
    if (elf->header.segment_count > ELF_IMAGE_MAX_SEGMENTS ||
        elf->header.section_count > ELF_IMAGE_MAX_SECTIONS)
        return error_set(error, "%s: is over the limit of %d segments or %d sections", name,
                         ELF_IMAGE_MAX_SEGMENTS, ELF_IMAGE_MAX_SECTIONS);
    return true;
}

// Sections come first because a segment may also cover the file's own headers.
static void find_pieces(const ElfFile *elf, Layout *layout) {
    Piece segments[ELF_IMAGE_MAX_SEGMENTS];
    size_t segment_count = list_loaded_segments(elf, segments);
    for (size_t i = 1; i < elf->header.section_count; i++)
        add_section(layout, elf_section(elf, i), segments, segment_count);
    for (size_t i = 0; !elf->header.section_count && i < segment_count; i++)
        *ARRAY_APPEND(layout->pieces, layout->count) = segments[i];
}

static bool starts_at(const Layout *layout, uint32_t base) {
    for (size_t i = 0; i < layout->count; i++)
        if (layout->pieces[i].address == base)
            return true;
    return false;
}

static bool is_zero(const uint8_t *data, size_t size) {
    return !data[0] && array_is_uniform(data, size, 1);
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
    ElfFile elf;
    if (!open_linked(name, file, &elf, error))
        return false;
    if (debug_file_recognise(&elf))
        return error_set(error, "%s: has debug information but no code; give the ROM, and this with --elf",
                         name);
    find_pieces(&elf, layout);
    return place_pieces(name, file, layout, error);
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

bool elf_image_match(const char *name, Bytes *symbols, Bytes image, bool *multiboot, Error *error) {
    ElfFile elf;
    if (!open_linked(name, *symbols, &elf, error))
        return false;
    if (debug_file_recognise(&elf))
        return debug_file_complete(name, symbols, image, multiboot, error);
    Bytes file = *symbols;
    Layout layout = {0};
    find_pieces(&elf, &layout);
    bool matches = place_pieces(name, file, &layout, error);
    for (size_t i = 0; matches && i < layout.count; i++) {
        Piece piece = layout.pieces[i];
        matches =
            match_piece(name, file.data + piece.offset, piece, piece.address - layout.base, image, error);
    }
    *multiboot = layout.base == GBA_EWRAM;
    free(layout.pieces);
    return matches;
}
