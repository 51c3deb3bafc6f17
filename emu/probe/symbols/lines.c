// Source lines from DWARF. Only the units' address ranges are indexed; libdw reads a unit's lines when one
// of its addresses is first asked for.
#include "base/memory.h"
#include "emu/probe/symbols/table.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { UNIT_RANGES_MAX = 1 << 21, OVERLAPPING_RANGES = 256 };

typedef struct UnitRange {
    uint32_t first, end;
    uint32_t reach; // the greatest `end` of this range and those before it
    uint32_t unit;
} UnitRange;

typedef struct LineTable {
    char *copy;
    Elf *elf;
    Dwarf *dwarf;
    Dwarf_Die *units;
    size_t unit_count;
    UnitRange *ranges; // by address
    size_t range_count;
} LineTable;

void line_table_destroy(LineTable *table) {
    if (!table)
        return;
    dwarf_end(table->dwarf);
    elf_end(table->elf);
    free(table->copy);
    free(table->units);
    free(table->ranges);
    free(table);
}

static void index_unit(LineTable *table, Dwarf_Die *unit, uint32_t lowest) {
    Dwarf_Addr base, first, end;
    ptrdiff_t next = 0;
    while (table->range_count < UNIT_RANGES_MAX && (next = dwarf_ranges(unit, next, &base, &first, &end)) > 0)
        if (first >= lowest && first < end && end <= UINT32_MAX)
            *ARRAY_APPEND(table->ranges, table->range_count) =
                (UnitRange){.first = first, .end = end, .unit = table->unit_count};
    *ARRAY_APPEND(table->units, table->unit_count) = *unit;
}

static int compare_ranges(const void *left, const void *right) {
    const UnitRange *a = left, *b = right;
    return a->first != b->first ? COMPARE(a->first, b->first) : COMPARE(b->unit, a->unit);
}

// Code that the linker discarded keeps its lines, at addresses below `lowest`.
static void index_units(LineTable *table, uint32_t lowest) {
    Dwarf_Off offset = 0, next;
    size_t header_size;
    for (; !dwarf_nextcu(table->dwarf, offset, &next, &header_size, NULL, NULL, NULL); offset = next) {
        Dwarf_Die unit;
        if (dwarf_offdie(table->dwarf, offset + header_size, &unit))
            index_unit(table, &unit, lowest);
    }
    array_sort(table->ranges, table->range_count, sizeof(UnitRange), compare_ranges);
    uint32_t reach = 0;
    for (UnitRange *range = table->ranges; range && range < table->ranges + table->range_count; range++)
        range->reach = reach = range->end > reach ? range->end : reach;
}

static LineTable *line_table(Symbols *symbols, ImageKind kind) {
    Image *image = &symbols->images[kind];
    if (image->lines)
        return image->lines;
    LineTable *table = image->lines = memory_allocate(1, sizeof *table);
    if (!image->file)
        return table;
    // libelf rewrites a section's header when it expands the section, and the file is only borrowed.
    if (image->expanded_size)
        table->copy = memcpy(memory_allocate(image->size, 1), image->file, image->size);
    table->elf = elf_memory(table->copy ? table->copy : (char *)image->file, image->size);
    table->dwarf = dwarf_begin_elf(table->elf, DWARF_C_READ, NULL);
    if (table->dwarf)
        index_units(table, kind == IMAGE_BIOS ? 0 : GBA_EWRAM);
    return table;
}

// Fills `found` with the units that have code at `address`: several only where there are overlays.
static size_t units_at(LineTable *table, uint32_t address, Dwarf_Die **found) {
    uint32_t after = upper_bound(table->ranges, sizeof(UnitRange), offsetof(UnitRange, first),
                                 (Span){0, table->range_count}, address);
    size_t count = 0;
    for (unsigned tried = 0; after && tried < OVERLAPPING_RANGES; tried++) {
        const UnitRange *range = &table->ranges[--after];
        if (range->reach <= address)
            break;
        if (address < range->end)
            found[count++] = &table->units[range->unit];
    }
    return count;
}

typedef struct Row {
    SourceLine source;
    Dwarf_Addr address;
    bool statement;
} Row;

// A row that ends a sequence, or is damaged, has no file.
static Row row_of(Dwarf_Line *line) {
    Row row = {0};
    int number = 0;
    bool ends = true;
    if (!line || dwarf_lineaddr(line, &row.address) || dwarf_lineno(line, &number) ||
        dwarf_lineendsequence(line, &ends) || dwarf_linebeginstatement(line, &row.statement) || ends ||
        number <= 0)
        return row;
    row.source = (SourceLine){dwarf_linesrc(line, NULL, NULL), number};
    return row;
}

// Overlays' rows are interleaved, so a function's own are known by the stretch of source that it spans.
typedef struct Definition {
    const Symbol *symbol;
    const char *file;
    int first_line, end_line;
} Definition;

static bool has_name(Dwarf_Die *function, unsigned attribute, const char *raw_name) {
    Dwarf_Attribute value;
    const char *name = dwarf_formstring(dwarf_attr_integrate(function, attribute, &value));
    size_t length = name ? strlen(name) : 0;
    return name && !strncmp(name, raw_name, length) && (!raw_name[length] || raw_name[length] == '.');
}

static int find_definition(Dwarf_Die *function, void *context) {
    Definition *definition = context;
    const char *raw_name = definition->symbol->raw_name;
    if (dwarf_haspc(function, definition->symbol->address) <= 0 ||
        !(has_name(function, DW_AT_name, raw_name) || has_name(function, DW_AT_linkage_name, raw_name)))
        return DWARF_CB_OK;
    definition->end_line = INT_MAX;
    if (!dwarf_decl_line(function, &definition->first_line))
        definition->file = dwarf_decl_file(function);
    return DWARF_CB_ABORT;
}

static int find_next_definition(Dwarf_Die *function, void *context) {
    Definition *definition = context;
    const char *file = dwarf_decl_file(function);
    int line;
    if (file && !strcmp(file, definition->file) && !dwarf_decl_line(function, &line) &&
        line > definition->first_line && line < definition->end_line)
        definition->end_line = line;
    return DWARF_CB_OK;
}

static SourceLine line_in_definition(Dwarf_Die *unit, const Definition *definition, uint32_t address) {
    Dwarf_Lines *lines;
    size_t count = 0;
    SourceLine found = {definition->file, definition->first_line};
    dwarf_getsrclines(unit, &lines, &count);
    for (size_t i = 0; i < count; i++) {
        Row row = row_of(dwarf_onesrcline(lines, i));
        if (row.address > address)
            break;
        if (row.address >= definition->symbol->address && row.source.file &&
            (int)row.source.line >= definition->first_line && (int)row.source.line < definition->end_line &&
            !strcmp(row.source.file, definition->file))
            found = row.source;
    }
    return found;
}

// `overlay` is the function at `address` if other code shares its addresses.
static SourceLine find_line(LineTable *table, const Symbol *overlay, uint32_t address) {
    Dwarf_Die *units[OVERLAPPING_RANGES];
    size_t count = units_at(table, address, units);
    for (size_t i = 0; overlay && i < count; i++) {
        Definition definition = {.symbol = overlay};
        dwarf_getfuncs(units[i], find_definition, &definition, 0);
        if (definition.file) {
            dwarf_getfuncs(units[i], find_next_definition, &definition, 0);
            return line_in_definition(units[i], &definition, address);
        }
        if (definition.end_line)
            return row_of(dwarf_getsrc_die(units[i], address)).source;
    }
    return count ? row_of(dwarf_getsrc_die(units[0], address)).source : (SourceLine){0};
}

SourceLine symbols_line_in(Symbols *symbols, const Symbol *function, uint32_t offset) {
    if (function->section == NO_SECTION)
        return (SourceLine){0};
    LineTable *table = line_table(symbols, symbols->sections[function->section].image);
    return find_line(table, function->overlaid ? function : NULL, function->address + offset);
}

SourceLine symbols_line_at(Symbols *symbols, const Gba *gba, uint32_t address) {
    const Symbol *symbol = symbols_at(symbols, gba, address);
    if (symbol)
        return symbols_line_in(symbols, symbol, address - symbol->address);
    return find_line(line_table(symbols, IMAGE_PROGRAM), NULL, address);
}

typedef struct LineSearch {
    Symbols *symbols;
    const char *file;
    uint32_t wanted, best;
    uint32_t *addresses;
    size_t count, capacity;
} LineSearch;

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static bool path_ends_with(const char *path, const char *ending) {
    const char *a = path + strlen(path), *b = ending + strlen(ending);
    while (a > path && b > ending && (a[-1] == b[-1] || (is_separator(a[-1]) && is_separator(b[-1]))))
        a--, b--;
    return b == ending && (a == path || is_separator(a[-1]));
}

// Rows come in address order, so the first one kept in each function is its first.
static void consider_row(LineSearch *search, const Row *row) {
    if (!row->source.file || !row->statement || row->address < GBA_EWRAM || row->address > UINT32_MAX ||
        row->source.line < search->wanted || row->source.line > search->best ||
        !(path_ends_with(row->source.file, search->file) || path_ends_with(search->file, row->source.file)))
        return;
    if (row->source.line < search->best)
        search->count = 0;
    search->best = row->source.line;
    const Symbol *function = symbols_at(search->symbols, NULL, row->address);
    for (size_t i = 0; i < search->count; i++)
        if (symbols_at(search->symbols, NULL, search->addresses[i]) == function)
            return;
    if (search->count < search->capacity)
        search->addresses[search->count++] = row->address;
}

size_t symbols_line_addresses(Symbols *symbols, const char *file, uint32_t *line, uint32_t *addresses,
                              size_t capacity) {
    LineTable *table = line_table(symbols, IMAGE_PROGRAM);
    LineSearch search = {symbols, file, *line, UINT32_MAX, addresses, 0, capacity};
    for (size_t unit = 0; unit < table->unit_count; unit++) {
        Dwarf_Lines *lines;
        size_t count = 0;
        dwarf_getsrclines(&table->units[unit], &lines, &count);
        for (size_t i = 0; i < count; i++) {
            Row row = row_of(dwarf_onesrcline(lines, i));
            consider_row(&search, &row);
        }
    }
    if (search.count)
        *line = search.best;
    return search.count;
}
