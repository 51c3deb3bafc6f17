// What a Symbols holds, for the files that implement emu/probe/symbols.h.
#pragma once

#include "emu/probe/symbols.h"
#include "emu/probe/symbols/elf_file.h"

// Symbol.section of a name that lies in no section, such as a linker script's constant.
enum { NO_SECTION = 0xFFFF };

typedef enum ImageKind { IMAGE_PROGRAM, IMAGE_BIOS, IMAGE_COUNT } ImageKind;

typedef struct Image {
    ElfFile file;                 // its data is null if there is none
    struct DebugInfo *debug_info; // null until first used
} Image;

// Indices from `first` up to `end`.
typedef struct Span {
    uint32_t first, end;
} Span;

typedef struct Section {
    const uint8_t *bytes; // null if the file has none
    uint32_t address, size;
    uint32_t reach; // the greatest end address of this section and those before it
    uint32_t file_index;
    ImageKind image;
    bool executable, overlaid;
    Span symbols, covers, mappings;
} Section;

// An address and what starts there. Arrays of these are sorted by address, section by section.
typedef struct Mark {
    uint32_t address;
    uint32_t value;
} Mark;

struct Symbols {
    Image images[IMAGE_COUNT];
    Section *sections; // by address
    size_t section_count;
    Symbol *list;
    size_t count, program_count;
    char **names;      // readable names beside `list`, made on first use
    Inlines **inlines; // the same
    Mark *covers;      // the index of the one function or datum that speaks for each address
    size_t cover_count;
    Mark *mappings; // a CodeState
    size_t mapping_count;
    Mark *openings; // each function's first four bytes in place of an address; null until first used
    size_t opening_count;
};

// The index just past the last item in `span` whose 32-bit address, `offset` bytes into it, is at or below
// `address`.
uint32_t upper_bound(const void *items, size_t size, size_t offset, Span span, uint32_t address);
CodeState section_mapping_at(const Symbols *symbols, const Section *section, uint32_t address);
// What symbol_name() makes of a name in the file. The caller frees it.
char *readable_name(const char *raw_name);
// Whether `ending` is the path or its last parts, with either kind of slash.
bool source_path_ends_with(const char *path, const char *ending);
// False if no inlined function can have this identifier in its name.
bool symbols_may_inline(Symbols *symbols, const char *identifier);
void inlines_destroy(Inlines *inlines);
void debug_info_destroy(struct DebugInfo *info);
