// Reads from the debug information whether a variable is signed.
#include "emu/probe/symbols/debug_info.h"

typedef struct Search {
    DwarfFile *file;
    uint32_t address;
    bool in_functions;
    Dwarf_Off found;
} Search;

static bool may_hold_variables(const Search *search, Dwarf_Half tag) {
    return tag == DW_TAG_namespace ||
           (search->in_functions && (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block));
}

static void search_scope(Search *search, Dwarf_Die scope, unsigned depth) {
    Dwarf_Die die = die_child(scope);
    for (; die && !search->found; die = die_next(search->file, die)) {
        Dwarf_Half tag = die_tag(die);
        if (tag == DW_TAG_variable && die_static_address(search->file, die) == search->address)
            search->found = die_offset(die);
        else if (depth < DIE_DEPTH_MAX && may_hold_variables(search, tag))
            search_scope(search, die, depth + 1);
    }
    die_free(die);
}

static void search_units(Search *search, const DebugInfo *info) {
    for (size_t i = 0; i < info->unit_count && !search->found; i++) {
        Dwarf_Die unit = die_at(info->file, info->units[i].root.offset);
        search_scope(search, unit, 0);
        die_free(unit);
    }
}

// 0 unless the structure has just one field, as a fixed-point number does.
static Dwarf_Off only_field(DwarfFile *file, Dwarf_Die structure) {
    Dwarf_Off field = 0;
    unsigned count = 0;
    for (Dwarf_Die die = die_child(structure); die; die = die_next(file, die)) {
        Dwarf_Bool is_field = false;
        dwarf_hasattr(die, DW_AT_data_member_location, &is_field, NULL);
        if (!is_field)
            continue;
        field = die_offset(die);
        count++;
    }
    return count == 1 ? field : 0;
}

// The next DIE on the way from a variable to the type of number that it holds, or 0.
static Dwarf_Off towards_number(DwarfFile *file, Dwarf_Die die) {
    Dwarf_Half tag = die_tag(die);
    if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
        return only_field(file, die);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_array_type)
        return 0;
    Dwarf_Off next = die_reference(die, DW_AT_type);
    next = next ? next : die_reference(die, DW_AT_specification);
    return next ? next : die_reference(die, DW_AT_abstract_origin);
}

bool symbols_is_signed(Symbols *symbols, const Symbol *variable) {
    const DebugInfo *info = debug_info_of(symbols, IMAGE_PROGRAM);
    Search search = {.file = info->file, .address = variable->address};
    search_units(&search, info);
    search.in_functions = true;
    if (!variable->global)
        search_units(&search, info);
    uint64_t encoding = 0;
    for (unsigned steps = 0; search.found && !encoding && steps < DIE_DEPTH_MAX; steps++) {
        Dwarf_Die die = die_at(info->file, search.found);
        encoding = die_number(die, DW_AT_encoding, 0);
        search.found = towards_number(info->file, die);
        die_free(die);
    }
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}
