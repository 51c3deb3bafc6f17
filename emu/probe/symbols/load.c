// Reads ELF symbol tables, and decides what each symbol is and how far it reaches.
#include "base/memory.h"
#include "bios/bios.h"
#include "emu/probe/symbols/table.h"

#include <stdlib.h>
#include <string.h>

enum { SECTIONS_MAX = 30000, NAME_BYTES_MAX = 256 << 20, EXPANDED_BYTES_MAX = 512 << 20 };

// Of several symbols at one address, the first in this order names it.
typedef enum Rank {
    RANK_MAPPING,
    RANK_SIZED_FUNCTION,
    RANK_FUNCTION,
    RANK_OBJECT,
    RANK_GLOBAL,
    RANK_LOCAL,
    RANK_BOUNDARY, // a linker script's mark
} Rank;

typedef struct RawSymbol {
    const char *name, *file;
    uint32_t address, size;
    uint16_t section;
    uint8_t rank;
    bool thumb, global;
} RawSymbol;

typedef struct Loader {
    Symbols *symbols;
    RawSymbol *raw;
    size_t raw_count;
    const char *file; // the source file of the local symbols that follow
} Loader;

// Gives an error phrase, or null.
static const char *read_sections(Symbols *symbols, ImageKind kind) {
    ElfFile *file = &symbols->images[kind].file;
    ElfStatus status = elf_open(file, file->data, file->size);
    if (status == ELF_NOT_ELF || status == ELF_FOREIGN)
        return "not a 32-bit little-endian ARM ELF file";
    if (status == ELF_DAMAGED || file->header.section_count > SECTIONS_MAX)
        return "its section table is damaged or has over 30,000 entries";
    uint64_t expanded_size = 0;
    for (size_t i = 1; i < file->header.section_count; i++) {
        ElfSection header = elf_section(file, i);
        expanded_size += elf_expanded_size(file, &header);
        bool placed = kind == IMAGE_BIOS ? header.address < GBA_BIOS_SIZE : header.address >= GBA_BIOS_SIZE;
        if (!placed || !(header.flags & ELF_FLAG_ALLOCATED) || header.address + header.size <= header.address)
            continue;
        *ARRAY_APPEND(symbols->sections, symbols->section_count) =
            (Section){.bytes = elf_section_bytes(file, &header),
                      .address = header.address,
                      .size = header.size,
                      .file_index = i,
                      .image = kind,
                      .executable = header.flags & ELF_FLAG_EXECUTABLE};
    }
    return expanded_size > EXPANDED_BYTES_MAX ? "its compressed sections expand to over 512 MB" : NULL;
}

static int compare_sections(const void *left, const void *right) {
    const Section *a = left, *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->file_index, b->file_index);
}

static void arrange_sections(Symbols *symbols) {
    array_sort(symbols->sections, symbols->section_count, sizeof(Section), compare_sections);
    uint32_t reach = 0;
    for (size_t i = 0; i < symbols->section_count; i++) {
        Section *section = &symbols->sections[i];
        uint32_t end = section->address + section->size;
        section->overlaid =
            section->address < reach || (i + 1 < symbols->section_count && section[1].address < end);
        section->reach = reach = end > reach ? end : reach;
    }
}

static CodeState mapping_state(const char *name) {
    if (name[0] != '$' || !name[1] || (name[2] && name[2] != '.'))
        return CODE_UNKNOWN;
    return name[1] == 'a' ? CODE_ARM : name[1] == 't' ? CODE_THUMB : CODE_DATA;
}

static bool is_boundary(const char *name) {
    return !strncmp(name, "__", 2) &&
           (strstr(name, "_start") || strstr(name, "_end") || strstr(name, "_lma"));
}

static unsigned type_of(const ElfSymbol *entry) {
    return entry->info % 16;
}

static bool is_global(const ElfSymbol *entry) {
    return entry->info / 16 != ELF_BINDING_LOCAL;
}

static Rank rank_of(const ElfSymbol *entry, const char *name) {
    if (mapping_state(name) != CODE_UNKNOWN)
        return RANK_MAPPING;
    switch (type_of(entry)) {
    case ELF_SYMBOL_FUNCTION:
    case ELF_SYMBOL_THUMB_FUNCTION:
        return entry->size ? RANK_SIZED_FUNCTION : RANK_FUNCTION;
    case ELF_SYMBOL_OBJECT:
        return RANK_OBJECT;
    default:
        if (is_boundary(name))
            return RANK_BOUNDARY;
        return is_global(entry) ? RANK_GLOBAL : RANK_LOCAL;
    }
}

static bool is_function(Rank rank) {
    return rank == RANK_SIZED_FUNCTION || rank == RANK_FUNCTION;
}

static void add_raw(Loader *loader, const ElfSymbol *entry, const char *name, uint16_t section_index) {
    RawSymbol raw = {.name = name,
                     .file = is_global(entry) ? NULL : loader->file,
                     .address = entry->value,
                     .size = entry->size,
                     .section = NO_SECTION,
                     .rank = rank_of(entry, name),
                     .global = is_global(entry)};
    if (is_function(raw.rank)) {
        raw.thumb = raw.address & 1 || type_of(entry) == ELF_SYMBOL_THUMB_FUNCTION;
        raw.address &= ~1u;
    }
    if (section_index != NO_SECTION) {
        const Section *section = &loader->symbols->sections[section_index];
        if (raw.address - section->address < section->size)
            raw.section = section_index;
    }
    if (raw.section != NO_SECTION || (raw.global && raw.rank != RANK_MAPPING))
        *ARRAY_APPEND(loader->raw, loader->raw_count) = raw;
}

// Our section for each of the file's, by its index there.
static uint16_t *section_numbers(const Symbols *symbols, ImageKind kind) {
    uint16_t *numbers = memory_resize(NULL, SECTIONS_MAX, sizeof *numbers);
    memset(numbers, 0xFF, SECTIONS_MAX * sizeof *numbers);
    for (size_t i = 0; i < symbols->section_count; i++)
        if (symbols->sections[i].image == kind)
            numbers[symbols->sections[i].file_index] = i;
    return numbers;
}

// All zero if there is none.
static ElfSection find_symbol_table(const ElfFile *file) {
    size_t index = 0;
    while (index < file->header.section_count && elf_section(file, index).type != ELF_SECTION_SYMBOLS)
        index++;
    return elf_section(file, index);
}

// Gives an error phrase, or null.
static const char *read_symbols(Loader *loader, ImageKind kind) {
    const ElfFile *file = &loader->symbols->images[kind].file;
    ElfSection table = find_symbol_table(file), strings = elf_section(file, table.link);
    if (table.type != ELF_SECTION_SYMBOLS)
        return NULL;
    const uint8_t *entries = elf_section_bytes(file, &table), *names = elf_section_bytes(file, &strings);
    if (!entries || table.flags & ELF_FLAG_COMPRESSED || !names || !strings.size || names[strings.size - 1])
        return "its symbol table is damaged";
    size_t count = table.size / sizeof(ElfSymbol), name_bytes = 0;
    if (count > SYMBOLS_MAX)
        return "it has over 2,097,152 symbols";
    uint16_t *numbers = section_numbers(loader->symbols, kind);
    for (size_t i = 0; i < count && name_bytes <= NAME_BYTES_MAX; i++) {
        ElfSymbol entry;
        memcpy(&entry, entries + i * sizeof entry, sizeof entry);
        const char *name = elf_string(file, &strings, entry.name);
        name_bytes += strlen(name);
        if (type_of(&entry) == ELF_SYMBOL_FILE)
            loader->file = *name ? name : NULL;
        else if (*name && type_of(&entry) != ELF_SYMBOL_SECTION && entry.section != ELF_SECTION_UNDEFINED)
            add_raw(loader, &entry, name, entry.section < SECTIONS_MAX ? numbers[entry.section] : NO_SECTION);
    }
    free(numbers);
    return name_bytes > NAME_BYTES_MAX ? "its symbols' names add up to over 256 MB" : NULL;
}

typedef struct SortKey {
    uint64_t key;
    const RawSymbol *raw;
} SortKey;

static int compare_keys(const void *left, const void *right) {
    const SortKey *a = left, *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->raw, b->raw);
}

static SortKey *sort_raw(const Loader *loader) {
    SortKey *keys = memory_allocate(loader->raw_count, sizeof *keys);
    for (size_t i = 0; i < loader->raw_count; i++) {
        const RawSymbol *raw = &loader->raw[i];
        uint64_t place = (uint64_t)raw->section << 32 | raw->address;
        keys[i] = (SortKey){place << 8 | raw->rank << 1 | !raw->global, raw};
    }
    array_sort(keys, loader->raw_count, sizeof *keys, compare_keys);
    return keys;
}

// `cover` is the last function or datum before it in the section; its size is still 0 if the file gave none.
static SymbolKind classify(const RawSymbol *raw, const Symbol *cover, bool code) {
    if (is_function(raw->rank))
        return SYMBOL_FUNCTION;
    if (raw->rank == RANK_OBJECT)
        return SYMBOL_DATA;
    if (raw->rank == RANK_BOUNDARY)
        return SYMBOL_LABEL;
    if (cover && cover->address == raw->address)
        return cover->kind;
    bool inside_sized = cover && raw->address - cover->address < cover->size;
    bool inside_sizeless = cover && cover->kind == SYMBOL_FUNCTION && !cover->size && !raw->global;
    if (inside_sized || inside_sizeless)
        return SYMBOL_LABEL;
    return code ? SYMBOL_FUNCTION : SYMBOL_DATA;
}

static void place_in_section(Symbols *symbols, const RawSymbol *raw, Symbol *symbol) {
    Section *section = &symbols->sections[raw->section];
    const Symbol *cover = NULL;
    if (section->covers.end > section->covers.first)
        cover = &symbols->list[symbols->covers[section->covers.end - 1].value];
    CodeState state = section_mapping_at(symbols, section, raw->address);
    uint32_t offset = raw->address - section->address, room = section->size - offset;
    symbol->kind = classify(raw, cover, state == CODE_UNKNOWN ? section->executable : state != CODE_DATA);
    symbol->thumb = raw->thumb || state == CODE_THUMB;
    symbol->overlaid = section->overlaid;
    symbol->bytes = section->bytes ? section->bytes + offset : NULL;
    section->symbols.end = symbols->count;
    symbols->program_count += section->image == IMAGE_PROGRAM;
    if (symbol->kind == SYMBOL_LABEL)
        return;
    symbol->size = raw->size < room ? raw->size : room;
    symbol->sized = raw->size;
    if (!cover || cover->address != raw->address) {
        *ARRAY_APPEND(symbols->covers, symbols->cover_count) = (Mark){raw->address, symbols->count - 1};
        section->covers.end = symbols->cover_count;
    }
}

static void place(Symbols *symbols, const RawSymbol *raw) {
    if (raw->rank == RANK_MAPPING) {
        *ARRAY_APPEND(symbols->mappings, symbols->mapping_count) =
            (Mark){raw->address, mapping_state(raw->name)};
        symbols->sections[raw->section].mappings.end = symbols->mapping_count;
        return;
    }
    Symbol *symbol = &symbols->list[symbols->count++];
    *symbol = (Symbol){.raw_name = raw->name,
                       .file = raw->file,
                       .address = raw->address,
                       .kind = SYMBOL_LABEL,
                       .thumb = raw->thumb,
                       .global = raw->global,
                       .section = raw->section};
    if (raw->section != NO_SECTION)
        place_in_section(symbols, raw, symbol);
}

static void open_section(Symbols *symbols, Section *section) {
    section->symbols = (Span){symbols->count, symbols->count};
    section->covers = (Span){symbols->cover_count, symbols->cover_count};
    section->mappings = (Span){symbols->mapping_count, symbols->mapping_count};
}

// An alias takes the size of the symbol that speaks for its address; that one reaches up to the next.
static void complete_sizes(Symbols *symbols, const Section *section) {
    for (uint32_t i = section->covers.first; i < section->covers.end; i++) {
        Symbol *cover = &symbols->list[symbols->covers[i].value];
        uint32_t next =
            i + 1 < section->covers.end ? symbols->covers[i + 1].address : section->address + section->size;
        const Symbol *end = &symbols->list[section->symbols.end];
        for (Symbol *alias = cover; alias < end && alias->address == cover->address; alias++)
            if (!alias->size && alias->kind != SYMBOL_LABEL)
                alias->size = cover->size ? cover->size : next - cover->address;
    }
}

static void build_table(const Loader *loader) {
    Symbols *symbols = loader->symbols;
    SortKey *keys = sort_raw(loader);
    symbols->list = memory_allocate(loader->raw_count, sizeof(Symbol));
    symbols->names = memory_allocate(loader->raw_count, sizeof(char *));
    symbols->inlines = memory_allocate(loader->raw_count, sizeof(Inlines *));
    for (size_t i = 0; i < loader->raw_count; i++) {
        const RawSymbol *raw = keys[i].raw;
        if (raw->section != NO_SECTION && (!i || keys[i - 1].raw->section != raw->section))
            open_section(symbols, &symbols->sections[raw->section]);
        place(symbols, raw);
    }
    free(keys);
    for (size_t i = 0; i < symbols->section_count; i++)
        complete_sizes(symbols, &symbols->sections[i]);
}

// Gives an error phrase, or null.
static const char *load(Symbols *symbols) {
    const char *error = NULL;
    for (ImageKind kind = 0; kind < IMAGE_COUNT && !error; kind++)
        if (symbols->images[kind].file.data)
            error = read_sections(symbols, kind);
    arrange_sections(symbols);
    Loader loader = {.symbols = symbols};
    for (ImageKind kind = 0; kind < IMAGE_COUNT && !error; kind++)
        error = read_symbols(&loader, kind);
    if (!error)
        build_table(&loader);
    free(loader.raw);
    return error;
}

Symbols *symbols_create(const uint8_t *elf, size_t size, bool builtin_bios, const char **error) {
    Symbols *symbols = memory_allocate(1, sizeof *symbols);
    symbols->images[IMAGE_PROGRAM] = (Image){.file = {.data = elf, .size = size}};
    if (builtin_bios)
        symbols->images[IMAGE_BIOS] = (Image){.file = {.data = bios_elf, .size = bios_elf_size}};
    const char *problem = load(symbols);
    if (!problem)
        return symbols;
    if (error)
        *error = problem;
    symbols_destroy(symbols);
    return NULL;
}

void symbols_destroy(Symbols *symbols) {
    if (!symbols)
        return;
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++)
        debug_info_destroy(symbols->images[kind].debug_info);
    for (size_t i = 0; i < symbols->count; i++) {
        free(symbols->names[i]);
        inlines_destroy(symbols->inlines[i]);
    }
    free(symbols->inlines);
    free(symbols->names);
    free(symbols->list);
    free(symbols->covers);
    free(symbols->mappings);
    free(symbols->openings);
    free(symbols->sections);
    free(symbols);
}
