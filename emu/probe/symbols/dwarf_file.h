// libdwarf, reading an ELF file's debug sections from memory. Whatever is missing or damaged comes back as
// null or zero.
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

typedef enum DebugSection { DEBUG_INFO = 1, DEBUG_STRINGS, DEBUG_ABBREVIATIONS } DebugSection;

// A compilation unit. The first three are offsets into DEBUG_INFO.
typedef struct UnitHeader {
    uint32_t start, root, end;
    Dwarf_Off abbreviations;
    Dwarf_Half version, address_size, offset_size;
} UnitHeader;

// Null if the file has no debug information. `elf` is borrowed.
DwarfFile *dwarf_file_open(const ElfFile *elf);
void dwarf_file_close(DwarfFile *file);
Bytes dwarf_file_section(const DwarfFile *file, DebugSection section);
// Replaces a header, which is all zero at first, with that of the next unit. False after the last.
bool dwarf_file_next_unit(DwarfFile *file, UnitHeader *header);
// The ranges at an offset into .debug_ranges, which are valid until the next are read.
AddressRanges dwarf_file_old_ranges(DwarfFile *file, uint64_t at, uint64_t base);
// Whether the names in the debug information have this text anywhere in them.
bool dwarf_file_mentions(DwarfFile *file, const char *text);

// The rest take a DIE (see die.h) by its offset.

// The source files that a unit refers to, by their numbers. Entry 0 is null before DWARF 5. The caller frees
// the array and each path.
char **dwarf_file_sources(DwarfFile *file, Dwarf_Off unit, size_t *count);
// Calls `take` with each row of a unit's line table.
void dwarf_file_read_lines(DwarfFile *file, Dwarf_Off unit, void (*take)(void *context, Dwarf_Line line),
                           void *context);
const char *dwarf_file_text(DwarfFile *file, Dwarf_Off offset, Dwarf_Half name);
// An entry of the table of addresses that the DIE's unit has.
uint32_t dwarf_file_address(DwarfFile *file, Dwarf_Off offset, uint64_t index);
// Its DW_AT_ranges in DWARF 5, which are valid until the next call.
AddressRanges dwarf_file_ranges(DwarfFile *file, Dwarf_Off offset, uint32_t base);
