// The tables of a 32-bit little-endian ELF file in memory. Each entry is checked against the file's size and
// copied out, so a damaged or misaligned file is safe to read.
#pragma once

#include "base/file.h"

#include <stdbool.h>

// The values that we use, which the ELF specification calls ET_REL, PT_LOAD, SHT_*, SHF_*, STT_* and so on.
enum {
    ELF_OBJECT_FILE = 1,
    ELF_SEGMENT_LOAD = 1,
    ELF_SECTION_UNDEFINED = 0,
    ELF_SECTION_CONTENTS = 1,
    ELF_SECTION_SYMBOLS = 2,
    ELF_SECTION_EMPTY = 8,
    ELF_FLAG_ALLOCATED = 2,
    ELF_FLAG_EXECUTABLE = 4,
    ELF_FLAG_COMPRESSED = 0x800,
    ELF_SYMBOL_OBJECT = 1,
    ELF_SYMBOL_FUNCTION = 2,
    ELF_SYMBOL_SECTION = 3,
    ELF_SYMBOL_FILE = 4,
    ELF_SYMBOL_THUMB_FUNCTION = 13,
    ELF_BINDING_LOCAL = 0,
};

typedef struct ElfHeader {
    uint8_t magic[4], word_size, byte_order, identity[10];
    uint16_t type, machine;
    uint32_t version, entry, segments_offset, sections_offset, flags;
    uint16_t header_size, segment_size, segment_count, section_size, section_count, names_section;
} ElfHeader;

typedef struct ElfSegment {
    uint32_t type, offset, run_address, load_address, file_size, memory_size, flags, alignment;
} ElfSegment;

typedef struct ElfSection {
    uint32_t name, type, flags, address, offset, size, link, info, alignment, entry_size;
} ElfSection;

typedef struct ElfSymbol {
    uint32_t name, value, size;
    uint8_t info, visibility; // `info` has the binding above the type, in four bits each
    uint16_t section;
} ElfSymbol;

typedef struct ElfFile {
    const uint8_t *data; // borrowed
    size_t size;
    ElfHeader header;
} ElfFile;

typedef enum ElfStatus { ELF_READABLE, ELF_NOT_ELF, ELF_FOREIGN, ELF_DAMAGED } ElfStatus;

bool elf_recognise(const uint8_t *data, size_t size);
// ELF_FOREIGN is for another processor than the GBA's. The entries below need ELF_READABLE.
ElfStatus elf_open(ElfFile *file, const uint8_t *data, size_t size);

// Both are all zero past the end of their table.
ElfSegment elf_segment(const ElfFile *file, size_t index);
ElfSection elf_section(const ElfFile *file, size_t index);

// Null if the file does not hold them all.
const uint8_t *elf_section_bytes(const ElfFile *file, const ElfSection *section);
// The string at `offset` in a table of strings; empty if either is damaged.
const char *elf_string(const ElfFile *file, const ElfSection *strings, uint32_t offset);
const char *elf_section_name(const ElfFile *file, const ElfSection *section);

// The size that a compressed section claims to expand to; 0 if it is not compressed.
uint64_t elf_expanded_size(const ElfFile *file, const ElfSection *section);
// Expands a section that zlib or zstd has compressed. The result is empty if the section is damaged.
Bytes elf_expand(const ElfFile *file, const ElfSection *section);
