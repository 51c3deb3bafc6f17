#include "emu/probe/symbols/elf_file.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { WORDS_OF_32_BITS = 1, LOW_BYTE_FIRST = 1, MACHINE_ARM = 40, METHOD_ZLIB = 1, METHOD_ZSTD = 2 };

// What a compressed section begins with.
typedef struct Compression {
    uint32_t method, size, alignment;
} Compression;

bool elf_recognise(const uint8_t *data, size_t size) {
    return size >= 4 && !memcmp(data, "\177ELF", 4);
}

static bool holds(const ElfFile *file, uint64_t offset, uint64_t size) {
    return offset + size <= file->size;
}

ElfStatus elf_open(ElfFile *file, const uint8_t *data, size_t size) {
    *file = (ElfFile){.data = data, .size = size};
    const ElfHeader *header = &file->header;
    if (!elf_recognise(data, size))
        return ELF_NOT_ELF;
    if (size < sizeof *header)
        return ELF_DAMAGED;
    memcpy(&file->header, data, sizeof *header);
    if (header->word_size != WORDS_OF_32_BITS || header->byte_order != LOW_BYTE_FIRST ||
        header->machine != MACHINE_ARM)
        return ELF_FOREIGN;
    bool whole = holds(file, header->segments_offset, header->segment_count * sizeof(ElfSegment)) &&
                 holds(file, header->sections_offset, header->section_count * sizeof(ElfSection)) &&
                 (header->section_count || !header->sections_offset);
    return whole ? ELF_READABLE : ELF_DAMAGED;
}

ElfSegment elf_segment(const ElfFile *file, size_t index) {
    ElfSegment segment = {0};
    if (index < file->header.segment_count)
        memcpy(&segment, file->data + file->header.segments_offset + index * sizeof segment, sizeof segment);
    return segment;
}

ElfSection elf_section(const ElfFile *file, size_t index) {
    ElfSection section = {0};
    if (index < file->header.section_count)
        memcpy(&section, file->data + file->header.sections_offset + index * sizeof section, sizeof section);
    return section;
}

const uint8_t *elf_section_bytes(const ElfFile *file, const ElfSection *section) {
    bool whole = section->type != ELF_SECTION_EMPTY && holds(file, section->offset, section->size);
    return whole ? file->data + section->offset : NULL;
}

const char *elf_string(const ElfFile *file, const ElfSection *strings, uint32_t offset) {
    const char *text = (const char *)elf_section_bytes(file, strings);
    return text && offset < strings->size && !text[strings->size - 1] ? text + offset : "";
}

const char *elf_section_name(const ElfFile *file, const ElfSection *section) {
    ElfSection names = elf_section(file, file->header.names_section);
    return elf_string(file, &names, section->name);
}

// Older linkers set no flag. They write "ZLIB" and then the size, as 64 bits with the high byte first.
static Compression compression_of(const ElfFile *file, const ElfSection *section) {
    const uint8_t *bytes = elf_section_bytes(file, section);
    Compression found = {0};
    if (!bytes || section->size < sizeof found || section->flags & ELF_FLAG_ALLOCATED)
        return found;
    memcpy(&found, bytes, sizeof found);
    if (section->flags & ELF_FLAG_COMPRESSED)
        return found;
    if (memcmp(bytes, "ZLIB", 4) != 0)
        return (Compression){0};
    return (Compression){METHOD_ZLIB, found.size ? UINT32_MAX : __builtin_bswap32(found.alignment), 1};
}

uint64_t elf_expanded_size(const ElfFile *file, const ElfSection *section) {
    return compression_of(file, section).size;
}

static bool expand(uint32_t method, const uint8_t *packed, size_t size, Bytes out) {
    if (method == METHOD_ZSTD)
        return ZSTD_decompress(out.data, out.size, packed, size) == out.size;
    uLongf length = out.size;
    return method == METHOD_ZLIB && uncompress(out.data, &length, packed, size) == Z_OK && length == out.size;
}

Bytes elf_expand(const ElfFile *file, const ElfSection *section) {
    Compression compression = compression_of(file, section);
    Bytes out = bytes_allocate(compression.size);
    if (!out.size || !expand(compression.method, file->data + section->offset + sizeof compression,
                             section->size - sizeof compression, out))
        bytes_free(&out);
    return out;
}
