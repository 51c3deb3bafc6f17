// The compilation units of a program: which has the code at an address, and each one's files and lines.
#include "emu/probe/symbols/debug_info.h"

#include "base/memory.h"
#include "emu/probe/symbols/paths.h"

#include <stdlib.h>
#include <string.h>

enum { UNIT_RANGES_MAX = 1 << 21 };

static void branch_free(Branch *branch) {
    for (size_t i = 0; i < branch->count; i++)
        branch_free(&branch->children[i]);
    free(branch->children);
}

static void unit_free(Unit *unit) {
    for (size_t i = 0; i < unit->file_count; i++)
        free(unit->files[i]);
    free(unit->files);
    free(unit->shown);
    free(unit->rows);
    free(unit->bodies);
    branch_free(&unit->root);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(left, right);
}

void debug_info_destroy(DebugInfo *info) {
    if (!info)
        return;
    for (size_t i = 0; i < info->unit_count; i++)
        unit_free(&info->units[i]);
    inlines_forget_functions(info);
    set_free(&info->paths, compare_paths, free);
    die_tree_destroy(info->dies);
    dwarf_file_close(info->file);
    free(info->units);
    free(info->ranges);
    free(info->root);
    free(info);
}

static void index_unit(DebugInfo *info, Die die) {
    Unit unit = {.root.offset = die.offset,
                 .folder = die_text(die, DW_AT_comp_dir),
                 .base = die_address(die, DW_AT_low_pc, 0)};
    AddressRanges ranges = die_ranges(die, unit.base);
    for (size_t i = 0; i < ranges.count && info->range_count < UNIT_RANGES_MAX; i++)
        if (ranges.list[i].first >= info->lowest)
            *ARRAY_APPEND(info->ranges, info->range_count) =
                (UnitRange){.range = ranges.list[i], .unit = info->unit_count};
    *ARRAY_APPEND(info->units, info->unit_count) = unit;
}

static int compare_ranges(const void *left, const void *right) {
    const UnitRange *a = left, *b = right;
    return a->range.first != b->range.first ? COMPARE(a->range.first, b->range.first)
                                            : COMPARE(b->unit, a->unit);
}

static void index_units(DebugInfo *info) {
    info->dies = die_tree_create(info->file);
    for (size_t i = 0; i < die_tree_unit_count(info->dies); i++) {
        Die root = die_of_unit(info->dies, i);
        if (root.offset)
            index_unit(info, root);
    }
    array_sort(info->ranges, info->range_count, sizeof(UnitRange), compare_ranges);
    uint32_t reach = 0;
    for (size_t i = 0; i < info->range_count; i++) {
        UnitRange *range = &info->ranges[i];
        range->reach = reach = range->range.end > reach ? range->range.end : reach;
    }
}

// The unit in whose source `main` is written. After link-time optimisation its code is in another.
static Unit *main_unit(Symbols *symbols, DebugInfo *info) {
    const Symbol *main_function;
    Unit *unit = NULL;
    Dwarf_Off die =
        symbols_find(symbols, "main", &main_function, 1) ? definition_find(info, main_function, &unit) : 0;
    if (!die)
        return info->units;
    Die body = die_at(info->dies, die);
    Unit *origin = debug_info_unit_of(info, die_reference(body, DW_AT_abstract_origin));
    return origin ? origin : unit;
}

static void find_root(DebugInfo *info, const Unit *unit) {
    Die die = die_at(info->dies, unit->root.offset);
    const char *name = die_text(die, DW_AT_name), *folder = unit->folder;
    char *build_folder = source_path_join(folder, "."), *file = source_path_join(folder, name ? name : "");
    info->root = source_path_root(build_folder, file);
    free(build_folder);
    free(file);
}

DebugInfo *debug_info_of(Symbols *symbols, ImageKind kind) {
    Image *image = &symbols->images[kind];
    if (image->debug_info)
        return image->debug_info;
    DebugInfo *info = image->debug_info = memory_allocate(1, sizeof *info);
    info->lowest = kind == IMAGE_BIOS ? 0 : GBA_EWRAM;
    info->file = dwarf_file_open(&image->file);
    if (info->file)
        index_units(info);
    if (info->unit_count)
        find_root(info, kind == IMAGE_BIOS ? info->units : main_unit(symbols, info));
    return info;
}

char *symbols_source_path(Symbols *symbols, const char *file) {
    return source_path_whole(debug_info_of(symbols, IMAGE_PROGRAM)->root, file);
}

size_t debug_info_units_at(DebugInfo *info, uint32_t address, Unit **found) {
    uint32_t after = upper_bound(info->ranges, sizeof(UnitRange), offsetof(UnitRange, range.first),
                                 (Span){0, info->range_count}, address);
    size_t count = 0;
    for (unsigned tried = 0; after && tried < OVERLAPPING_UNITS; tried++) {
        const UnitRange *range = &info->ranges[--after];
        if (range->reach <= address)
            break;
        if (address < range->range.end)
            found[count++] = &info->units[range->unit];
    }
    return count;
}

Unit *debug_info_unit_of(DebugInfo *info, Dwarf_Off die) {
    uint32_t after =
        upper_bound(info->units, sizeof(Unit), offsetof(Unit, root.offset), (Span){0, info->unit_count}, die);
    return after ? &info->units[after - 1] : NULL;
}

// libdwarf has already put the unit's DW_AT_comp_dir before a relative path.
static const char *show_path(DebugInfo *info, const Unit *unit, const char *path) {
    char *joined = source_path_join(NULL, source_path_unmapped(unit->folder, path));
    char *shown = source_path_shown(info->root, joined);
    free(joined);
    char *known = set_add(&info->paths, shown, compare_paths);
    if (known != shown)
        free(shown);
    return known;
}

SourceLine unit_source(DebugInfo *info, Unit *unit, uint64_t file, uint64_t line) {
    if (!unit->shown) {
        unit->files = dwarf_file_sources(info->file, unit->root.offset, &unit->file_count);
        unit->shown = memory_allocate(unit->file_count + 1, sizeof *unit->shown);
    }
    if (!line || line > INT32_MAX || file >= unit->file_count || !unit->files[file])
        return (SourceLine){0};
    if (!unit->shown[file])
        unit->shown[file] = show_path(info, unit, unit->files[file]);
    return (SourceLine){unit->shown[file], line};
}

typedef struct RowReader {
    const DebugInfo *info;
    Unit *unit;
} RowReader;

static void add_row(void *context, Dwarf_Line line) {
    const DebugInfo *info = ((RowReader *)context)->info;
    Unit *unit = ((RowReader *)context)->unit;
    Dwarf_Addr address = 0;
    Dwarf_Unsigned file = 0, number = 0;
    Dwarf_Bool ends = true, statement = false;
    dwarf_lineaddr(line, &address, NULL);
    if (address < info->lowest || address > UINT32_MAX)
        return;
    dwarf_line_srcfileno(line, &file, NULL);
    dwarf_lineno(line, &number, NULL);
    dwarf_lineendsequence(line, &ends, NULL);
    dwarf_linebeginstatement(line, &statement, NULL);
    Row row = {address, ends ? 0 : unit->row_count + 1, file, ends ? 0 : number, statement};
    *ARRAY_APPEND(unit->rows, unit->row_count) = row;
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->order, b->order);
}

void unit_read_rows(DebugInfo *info, Unit *unit) {
    if (unit->has_read_rows)
        return;
    unit->has_read_rows = true;
    dwarf_file_read_lines(info->file, unit->root.offset, add_row, &(RowReader){info, unit});
    array_sort(unit->rows, unit->row_count, sizeof(Row), compare_rows);
}
