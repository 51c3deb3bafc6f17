// Source lines by address, and addresses by source line.
#include "base/memory.h"
#include "emu/probe/symbols/debug_info.h"

#include <string.h>

// The index just past the last row at or before an address.
static uint32_t rows_up_to(DebugInfo *info, Unit *unit, uint32_t address) {
    unit_read_rows(info, unit);
    return upper_bound(unit->rows, sizeof(Row), offsetof(Row, address), (Span){0, unit->row_count}, address);
}

static SourceLine row_source(DebugInfo *info, Unit *unit, size_t index) {
    return unit_source(info, unit, unit->rows[index].file, unit->rows[index].line);
}

static SourceLine line_in_unit(DebugInfo *info, Unit *unit, uint32_t address) {
    uint32_t after = rows_up_to(info, unit, address);
    return after ? row_source(info, unit, after - 1) : (SourceLine){0};
}

static SourceLine line_at(DebugInfo *info, uint32_t address) {
    Unit *units[OVERLAPPING_UNITS];
    return debug_info_units_at(info, address, units) ? line_in_unit(info, units[0], address)
                                                     : (SourceLine){0};
}

static uint32_t next_definition_line(DebugInfo *info, const Unit *unit, SourceLine start) {
    uint32_t next = UINT32_MAX;
    for (size_t i = 0; i < unit->body_count; i++) {
        SourceLine other = definition_of(info, unit->bodies[i].die).source;
        if (other.file == start.file && other.line > start.line && other.line < next)
            next = other.line;
    }
    return next;
}

// Overlays' rows are interleaved, so a function's own are known by the stretch of source that it spans.
static SourceLine line_in_overlay(DebugInfo *info, const Symbol *function, uint32_t address) {
    Unit *unit;
    Dwarf_Off die = definition_find(info, function, &unit);
    if (!die)
        return line_at(info, address);
    SourceLine start = definition_of(info, die).source;
    if (!start.file)
        return line_in_unit(info, unit, address);
    uint32_t end = next_definition_line(info, unit, start);
    for (uint32_t i = rows_up_to(info, unit, address); i-- && unit->rows[i].address >= function->address;) {
        SourceLine source = row_source(info, unit, i);
        if (source.file == start.file && source.line >= start.line && source.line < end)
            return source;
    }
    return start;
}

SourceLine symbols_line_in(Symbols *symbols, const Symbol *function, uint32_t offset) {
    if (function->section == NO_SECTION)
        return (SourceLine){0};
    DebugInfo *info = debug_info_of(symbols, symbols->sections[function->section].image);
    uint32_t address = function->address + offset;
    return function->overlaid ? line_in_overlay(info, function, address) : line_at(info, address);
}

SourceLine symbols_line_at(Symbols *symbols, const Gba *gba, uint32_t address) {
    const Symbol *symbol = symbols_at(symbols, gba, address);
    if (symbol)
        return symbols_line_in(symbols, symbol, address - symbol->address);
    return line_at(debug_info_of(symbols, IMAGE_PROGRAM), address);
}

SourceLine symbols_definition(Symbols *symbols, const Symbol *function) {
    if (function->section == NO_SECTION)
        return (SourceLine){0};
    DebugInfo *info = debug_info_of(symbols, symbols->sections[function->section].image);
    Unit *unit;
    SourceLine source = definition_of(info, definition_find(info, function, &unit)).source;
    return source.file ? source : symbols_line_in(symbols, function, 0);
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

bool source_path_ends_with(const char *path, const char *ending) {
    const char *a = path + strlen(path), *b = ending + strlen(ending);
    while (a > path && b > ending && (a[-1] == b[-1] || (is_separator(a[-1]) && is_separator(b[-1]))))
        a--, b--;
    return b == ending && (a == path || is_separator(a[-1]));
}

// Whether two addresses are in one function and, if they are in inlined code, in one copy of it.
static bool share_a_function(Symbols *symbols, uint32_t first, uint32_t second) {
    const Symbol *function = symbols_at(symbols, NULL, first);
    if (function != symbols_at(symbols, NULL, second))
        return false;
    const Inlines *inlines = function ? symbols_inlines(symbols, function) : NULL;
    if (!inlines)
        return true;
    uint16_t a = inlines_owner(inlines, first - function->address);
    uint16_t b = inlines_owner(inlines, second - function->address);
    return a == b || !a || !b || inlines->calls[a].function != inlines->calls[b].function;
}

// Rows come in address order, so the first one kept in each function is its first.
static void consider_line(LineSearch *search, SourceLine source, uint32_t address) {
    if (!source.file || !(source_path_ends_with(source.file, search->file) ||
                          source_path_ends_with(search->file, source.file)))
        return;
    if (source.line < search->best)
        search->count = 0;
    search->best = source.line;
    for (size_t i = 0; i < search->count; i++)
        if (share_a_function(search->symbols, search->addresses[i], address))
            return;
    if (search->count < search->capacity)
        search->addresses[search->count++] = address;
}

size_t symbols_line_addresses(Symbols *symbols, const char *file, uint32_t *line, uint32_t *addresses,
                              size_t capacity) {
    DebugInfo *info = debug_info_of(symbols, IMAGE_PROGRAM);
    LineSearch search = {symbols, file, *line, UINT32_MAX, addresses, 0, capacity};
    for (size_t index = 0; index < info->unit_count; index++) {
        Unit *unit = &info->units[index];
        unit_read_rows(info, unit);
        for (size_t i = 0; i < unit->row_count; i++)
            if (unit->rows[i].statement && unit->rows[i].line >= search.wanted &&
                unit->rows[i].line <= search.best)
                consider_line(&search, row_source(info, unit, i), unit->rows[i].address);
    }
    if (search.count)
        *line = search.best;
    return search.count;
}
