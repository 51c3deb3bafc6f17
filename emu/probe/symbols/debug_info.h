// What an ELF file's DWARF says, for the files that implement emu/probe/symbols.h. Only the address ranges of
// the compilation units are read at first. A unit's files, lines and functions are each read when they are
// first asked for, since a run touches a small part of a large program.
#pragma once

#include "base/set.h"
#include "emu/probe/symbols/die.h"
#include "emu/probe/symbols/table.h"

enum { OVERLAPPING_UNITS = 256, DIE_DEPTH_MAX = 256 };

// A row of a line table. One that ends a run of addresses, or is damaged, has line 0.
typedef struct Row {
    uint32_t address;
    uint32_t order; // settles which of the rows at one address counts: the last
    uint32_t file, line;
    bool statement;
} Row;

// A DIE and, once they have been listed, its children.
typedef struct Branch {
    Dwarf_Off offset;
    struct Branch *children;
    uint32_t count;
    uint16_t tag;
    bool listed;
} Branch;

// One address range of a function's code.
typedef struct Body {
    AddressRange range;
    Dwarf_Off die;
} Body;

typedef enum BodySearch { BODIES_NONE, BODIES_AT_TOP, BODIES_ALL } BodySearch;

typedef struct Unit {
    Branch root;
    uint32_t base;
    const char *folder; // where it was compiled; may be null
    char **files;       // as the unit spells them
    const char **shown; // beside `files`, made on first use; null until they are read
    size_t file_count;
    Row *rows; // by address
    size_t row_count;
    bool has_read_rows;
    Body *bodies; // by address
    size_t body_count;
    BodySearch searched;
} Unit;

typedef struct UnitRange {
    AddressRange range;
    uint32_t reach; // the greatest `end` of this range and those before it
    uint32_t unit;
} UnitRange;

typedef struct DebugInfo {
    DwarfFile *file; // null if there is none, and then there are no units
    DieTree *dies;
    uint32_t lowest; // code that the linker discarded is still described, at addresses below this
    Unit *units;     // by offset
    size_t unit_count;
    UnitRange *ranges; // by address
    size_t range_count;
    char *root;
    Set paths;                    // each that has been shown, so that one file has one pointer
    Set origins, inlined_by_name; // inlines.c's
    uint32_t inlined_count;
} DebugInfo;

// What the chain of DIEs behind a function says of it. Its names are null if it has none.
typedef struct Definition {
    const char *name, *linkage_name;
    SourceLine source;
    Dwarf_Off declaration; // the last of the chain, which stands in the function's namespace or class
} Definition;

// debug_info.c
DebugInfo *debug_info_of(Symbols *symbols, ImageKind kind);
// Fills `found` with up to OVERLAPPING_UNITS units that have code at `address`: several only for overlays.
size_t debug_info_units_at(DebugInfo *info, uint32_t address, Unit **found);
// The unit that holds a DIE, or null.
Unit *debug_info_unit_of(DebugInfo *info, Dwarf_Off die);
// Its file is null if the unit has no such file, or `line` is 0.
SourceLine unit_source(DebugInfo *info, Unit *unit, uint64_t file, uint64_t line);
void unit_read_rows(DebugInfo *info, Unit *unit);

// inlines.c
void inlines_forget_functions(DebugInfo *info);

// definitions.c
Definition definition_of(DebugInfo *info, Dwarf_Off offset);
// With its namespaces and classes. The caller frees it.
char *definition_name(DebugInfo *info, const Definition *definition);
// The DIE of the function that a symbol is, or is a part of, and its unit; 0 if it has none.
Dwarf_Off definition_find(DebugInfo *info, const Symbol *function, Unit **unit);
