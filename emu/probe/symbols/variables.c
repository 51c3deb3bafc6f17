// Reads from the debug information whether a variable is signed.
#include "emu/probe/symbols/debug_info.h"

typedef struct Search {
    uint32_t address;
    bool in_functions;
    Dwarf_Off found;
} Search;

static bool may_hold_variables(const Search *search, unsigned tag) {
    return tag == DW_TAG_namespace ||
           (search->in_functions && (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block));
}

static void search_scope(Search *search, Die scope, unsigned depth) {
    for (Die die = die_child(scope); die.offset && !search->found; die = die_next(die)) {
        unsigned tag = die.tag;
        if (tag == DW_TAG_variable && die_static_address(die) == search->address)
            search->found = die.offset;
        else if (depth < DIE_DEPTH_MAX && may_hold_variables(search, tag))
            search_scope(search, die, depth + 1);
    }
}

static void search_units(Search *search, const DebugInfo *info) {
    for (size_t i = 0; i < info->unit_count && !search->found; i++) {
        Die unit = die_at(info->dies, info->units[i].root.offset);
        search_scope(search, unit, 0);
    }
}

// 0 unless the structure has just one field, as a fixed-point number does.
static Dwarf_Off only_field(Die structure) {
    Dwarf_Off field = 0;
    unsigned count = 0;
    for (Die die = die_child(structure); die.offset; die = die_next(die)) {
        if (!die_has(die, DW_AT_data_member_location))
            continue;
        field = die.offset;
        count++;
    }
    return count == 1 ? field : 0;
}

// The next DIE on the way from a variable to the type of number that it holds, or 0.
static Dwarf_Off towards_number(Die die) {
    unsigned tag = die.tag;
    if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
        return only_field(die);
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type || tag == DW_TAG_array_type)
        return 0;
    Dwarf_Off next = die_reference(die, DW_AT_type);
    next = next ? next : die_reference(die, DW_AT_specification);
    return next ? next : die_reference(die, DW_AT_abstract_origin);
}

bool symbols_is_signed(Symbols *symbols, const Symbol *variable) {
    const DebugInfo *info = debug_info_of(symbols, IMAGE_PROGRAM);
    Search search = {.address = variable->address};
    search_units(&search, info);
    search.in_functions = true;
    if (!variable->global)
        search_units(&search, info);
    uint64_t encoding = 0;
    for (unsigned steps = 0; search.found && !encoding && steps < DIE_DEPTH_MAX; steps++) {
        Die die = die_at(info->dies, search.found);
        encoding = die_number(die, DW_AT_encoding, 0);
        search.found = towards_number(die);
    }
    return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}
