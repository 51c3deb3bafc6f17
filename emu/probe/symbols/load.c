// Reads ELF symbol tables, and decides what each symbol is and how far it reaches.
#include "base/memory.h"
#include "bios/bios.h"
#include "emu/probe/symbols/table.h"

#include <endian.h>
#include <libelf.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
    const char *name;
    uint32_t address, size;
    uint16_t section;
    uint8_t rank;
    bool thumb, global;
} RawSymbol;

typedef struct Loader {
    Symbols *symbols;
    RawSymbol *raw;
    size_t raw_count;
} Loader;

static void start_libelf(void) {
    elf_version(EV_CURRENT);
}

static Elf *open_image(const Image *image, const char **error) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libelf);
    Elf *elf = elf_memory((char *)image->file, image->size);
    const Elf32_Ehdr *header = elf ? elf32_getehdr(elf) : NULL;
    size_t sections = 0;
    if (!header || header->e_machine != EM_ARM || header->e_ident[EI_DATA] != ELFDATA2LSB)
        *error = "not a 32-bit little-endian ARM ELF file";
    else if (elf_getshdrnum(elf, &sections) || sections > SECTIONS_MAX)
        *error = "its section table is damaged or has over 30,000 entries";
    else
        return elf;
    elf_end(elf);
    return NULL;
}

// A section's bytes, or null if the file does not hold them all.
static const uint8_t *section_bytes(const Image *image, const Elf32_Shdr *header) {
    bool whole = header && header->sh_type != SHT_NOBITS &&
                 (uint64_t)header->sh_offset + header->sh_size <= image->size;
    return whole ? image->file + header->sh_offset : NULL;
}

// What libdw would expand a section to; 0 if it is not compressed. Older linkers write "ZLIB" and the size.
static uint64_t expanded_size(const Image *image, const Elf32_Shdr *header) {
    const uint8_t *bytes = section_bytes(image, header);
    Elf32_Chdr compression;
    uint64_t size;
    if (!bytes || header->sh_size < sizeof compression)
        return 0;
    memcpy(&compression, bytes, sizeof compression);
    if (header->sh_flags & SHF_COMPRESSED)
        return (uint64_t)compression.ch_size + 1;
    memcpy(&size, bytes + strlen("ZLIB"), sizeof size);
    bool old = !memcmp(bytes, "ZLIB", strlen("ZLIB")) && !(header->sh_flags & SHF_ALLOC);
    return old ? MIN(be64toh(size), UINT32_MAX) + 1 : 0;
}

static void read_sections(Symbols *symbols, Elf *elf, ImageKind kind) {
    Image *image = &symbols->images[kind];
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        const Elf32_Shdr *header = elf32_getshdr(section);
        if (!header)
            continue;
        image->expanded_size += expanded_size(image, header);
        bool placed = kind == IMAGE_BIOS ? header->sh_addr < GBA_BIOS_SIZE : header->sh_addr >= GBA_BIOS_SIZE;
        if (!placed || !(header->sh_flags & SHF_ALLOC) ||
            header->sh_addr + header->sh_size <= header->sh_addr)
            continue;
        *ARRAY_APPEND(symbols->sections, symbols->section_count) =
            (Section){.bytes = section_bytes(image, header),
                      .address = header->sh_addr,
                      .size = header->sh_size,
                      .file_index = elf_ndxscn(section),
                      .image = kind,
                      .executable = header->sh_flags & SHF_EXECINSTR};
    }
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

static Rank rank_of(const Elf32_Sym *entry, const char *name) {
    if (mapping_state(name) != CODE_UNKNOWN)
        return RANK_MAPPING;
    switch (ELF32_ST_TYPE(entry->st_info)) {
    case STT_FUNC:
    case STT_ARM_TFUNC:
        return entry->st_size ? RANK_SIZED_FUNCTION : RANK_FUNCTION;
    case STT_OBJECT:
        return RANK_OBJECT;
    default:
        if (is_boundary(name))
            return RANK_BOUNDARY;
        return ELF32_ST_BIND(entry->st_info) == STB_LOCAL ? RANK_LOCAL : RANK_GLOBAL;
    }
}

static bool is_function(Rank rank) {
    return rank == RANK_SIZED_FUNCTION || rank == RANK_FUNCTION;
}

static void add_raw(Loader *loader, const Elf32_Sym *entry, const char *name, uint16_t section_index) {
    RawSymbol raw = {.name = name,
                     .address = entry->st_value,
                     .size = entry->st_size,
                     .section = NO_SECTION,
                     .rank = rank_of(entry, name),
                     .global = ELF32_ST_BIND(entry->st_info) != STB_LOCAL};
    if (is_function(raw.rank)) {
        raw.thumb = raw.address & 1 || ELF32_ST_TYPE(entry->st_info) == STT_ARM_TFUNC;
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

static const Elf32_Shdr *find_symbol_table(Elf *elf, Elf_Scn **section) {
    for (*section = elf_nextscn(elf, NULL); *section; *section = elf_nextscn(elf, *section)) {
        const Elf32_Shdr *header = elf32_getshdr(*section);
        if (header && header->sh_type == SHT_SYMTAB)
            return header;
    }
    return NULL;
}

// Gives an error phrase, or null.
static const char *read_symbols(Loader *loader, Elf *elf, ImageKind kind) {
    Elf_Scn *section;
    const Elf32_Shdr *header = find_symbol_table(elf, &section);
    if (!header)
        return NULL;
    const Elf32_Shdr *strings = elf32_getshdr(elf_getscn(elf, header->sh_link));
    const char *names = (const char *)section_bytes(&loader->symbols->images[kind], strings);
    const Elf_Data *data = header->sh_flags & SHF_COMPRESSED ? NULL : elf_getdata(section, NULL);
    if (!data || !names || !strings->sh_size || names[strings->sh_size - 1])
        return "its symbol table is damaged";
    size_t count = data->d_size / sizeof(Elf32_Sym);
    if (count > SYMBOLS_MAX)
        return "it has over 2,097,152 symbols";
    uint16_t *numbers = section_numbers(loader->symbols, kind);
    size_t name_bytes = 0;
    for (size_t i = 0; i < count && name_bytes <= NAME_BYTES_MAX; i++) {
        const Elf32_Sym *entry = (const Elf32_Sym *)data->d_buf + i;
        unsigned type = ELF32_ST_TYPE(entry->st_info);
        if (type == STT_FILE || type == STT_SECTION || entry->st_shndx == SHN_UNDEF ||
            entry->st_name >= strings->sh_size || !names[entry->st_name])
            continue;
        name_bytes += strlen(names + entry->st_name);
        add_raw(loader, entry, names + entry->st_name,
                entry->st_shndx < SECTIONS_MAX ? numbers[entry->st_shndx] : NO_SECTION);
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
    Elf *files[IMAGE_COUNT] = {0};
    for (ImageKind kind = 0; kind < IMAGE_COUNT && !error; kind++)
        if (symbols->images[kind].file && (files[kind] = open_image(&symbols->images[kind], &error)))
            read_sections(symbols, files[kind], kind);
    if (symbols->images[IMAGE_PROGRAM].expanded_size > EXPANDED_BYTES_MAX)
        error = "its compressed sections expand to over 512 MB";
    arrange_sections(symbols);
    Loader loader = {.symbols = symbols};
    for (ImageKind kind = 0; kind < IMAGE_COUNT; kind++) {
        if (files[kind] && !error)
            error = read_symbols(&loader, files[kind], kind);
        elf_end(files[kind]);
    }
    if (!error)
        build_table(&loader);
    free(loader.raw);
    return error;
}

Symbols *symbols_create(const uint8_t *elf, size_t size, bool builtin_bios, const char **error) {
    Symbols *symbols = memory_allocate(1, sizeof *symbols);
    symbols->images[IMAGE_PROGRAM] = (Image){.file = elf, .size = size};
    if (builtin_bios)
        symbols->images[IMAGE_BIOS] = (Image){.file = bios_elf, .size = bios_elf_size};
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
        line_table_destroy(symbols->images[kind].lines);
    for (size_t i = 0; i < symbols->count; i++)
        free(symbols->names[i]);
    free(symbols->names);
    free(symbols->list);
    free(symbols->covers);
    free(symbols->mappings);
    free(symbols->openings);
    free(symbols->sections);
    free(symbols);
}
