// libdwarf, reading an ELF file's debug sections from memory. A DIE is DWARF's name for one entry of the tree
// that describes a program. Whatever is missing or damaged comes back as null or zero.
//
// libdwarf renamed its types and some calls in 2021, and Debian 12 has the older ones. Only dwarf_file.c
// knows the difference.
#pragma once

#include "emu/probe/symbols/elf_file.h"

#include <dwarf.h>
#include <libdwarf.h>

typedef struct DwarfFile DwarfFile;

typedef struct AddressRange {
    uint32_t first, end;
} AddressRange;

typedef struct AddressRanges {
    AddressRange *list;
    size_t count;
} AddressRanges;

// Null if the file has no debug information. `elf` is borrowed.
DwarfFile *dwarf_file_open(const ElfFile *elf);
void dwarf_file_close(DwarfFile *file);
// The DIE of each compilation unit in turn, and then null.
Dwarf_Die dwarf_file_next_unit(DwarfFile *file);
// Whether the names in the debug information have this text anywhere in them.
bool dwarf_file_mentions(DwarfFile *file, const char *text);
// The source files that a unit refers to, by their numbers. Entry 0 is null before DWARF 5. The caller frees
// the array and each path.
char **dwarf_file_sources(DwarfFile *file, Dwarf_Die unit, size_t *count);

// The caller frees each DIE that it is given, or passes it to die_next().
Dwarf_Die die_at(DwarfFile *file, Dwarf_Off offset);
Dwarf_Die die_child(Dwarf_Die die);
Dwarf_Die die_next(DwarfFile *file, Dwarf_Die die);
void die_free(Dwarf_Die die);

Dwarf_Off die_offset(Dwarf_Die die);
Dwarf_Half die_tag(Dwarf_Die die);
const char *die_text(Dwarf_Die die, Dwarf_Half name);
uint64_t die_number(Dwarf_Die die, Dwarf_Half name, uint64_t otherwise);
// The offset of the DIE that an attribute refers to.
Dwarf_Off die_reference(Dwarf_Die die, Dwarf_Half name);
// An attribute that is an address, or a distance from `base`.
uint32_t die_address(Dwarf_Die die, Dwarf_Half name, uint32_t base);
// Where a variable is, if it always has one address; otherwise 0.
uint32_t die_static_address(DwarfFile *file, Dwarf_Die die);
// The addresses of its code; `base` is its unit's DW_AT_low_pc. They are valid until the next call.
AddressRanges die_ranges(DwarfFile *file, Dwarf_Die die, uint32_t base);
