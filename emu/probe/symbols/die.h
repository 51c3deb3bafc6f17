// Walks DWARF's tree of DIEs, the entries that describe a program, where it lies in the file. libdwarf
// allocates each DIE and attribute that it hands out, and a C++ game has so many that this took a quarter of
// a profile's time. Values that lie in other tables still come from libdwarf.
//
// Whatever is missing or damaged comes back as null or zero.
#pragma once

#include "emu/probe/symbols/dwarf_file.h"

typedef struct DieTree DieTree;

// It is valid for as long as its tree. The null DIE is all zero, and every function accepts it.
typedef struct Die {
    Dwarf_Off offset;
    uint32_t tag;
    const struct DieUnit *unit;
    const struct Abbreviation *abbreviation;
    const uint8_t *values;
} Die;

// `file` is borrowed.
DieTree *die_tree_create(DwarfFile *file);
// Accepts null.
void die_tree_destroy(DieTree *tree);
size_t die_tree_unit_count(const DieTree *tree);
// The DIE of a compilation unit. They are numbered in the order of their offsets.
Die die_of_unit(const DieTree *tree, size_t index);

// `tree` may be null.
Die die_at(const DieTree *tree, Dwarf_Off offset);
Die die_child(Die die);
Die die_next(Die die);

bool die_has(Die die, unsigned name);
const char *die_text(Die die, unsigned name);
uint64_t die_number(Die die, unsigned name, uint64_t otherwise);
// The offset of the DIE that an attribute refers to.
Dwarf_Off die_reference(Die die, unsigned name);
// An attribute that is an address, or a distance from `base`.
uint32_t die_address(Die die, unsigned name, uint32_t base);
// Where a variable is, if it always has one address; otherwise 0.
uint32_t die_static_address(Die die);
// The addresses of its code; `base` is its unit's DW_AT_low_pc. They are valid until the next call.
AddressRanges die_ranges(Die die, uint32_t base);
