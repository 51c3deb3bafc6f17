// Finds a function's DIE, and from it the function's name and the place where it is defined.
#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/symbols/debug_info.h"

#include <stdlib.h>
#include <string.h>

// A body refers to the function's abstract form, that to its declaration, and link-time optimisation adds
// one more step. The limit is for a damaged file, whose chain may be a circle.
enum { CHAIN_MAX = 8 };

Definition definition_of(DebugInfo *info, Dwarf_Off offset) {
    Definition found = {0};
    uint64_t line = 0;
    for (unsigned step = 0; offset && step < CHAIN_MAX; step++) {
        Die die = die_at(info->dies, offset);
        Unit *unit = debug_info_unit_of(info, offset);
        found.declaration = offset;
        found.name = found.name ? found.name : die_text(die, DW_AT_name);
        found.linkage_name = found.linkage_name ? found.linkage_name : die_text(die, DW_AT_linkage_name);
        found.linkage_name = found.linkage_name ? found.linkage_name : die_text(die, DW_AT_MIPS_linkage_name);
        line = line ? line : die_number(die, DW_AT_decl_line, 0);
        if (unit && line && !found.source.file)
            found.source = unit_source(info, unit, die_number(die, DW_AT_decl_file, UINT64_MAX), line);
        offset = die_reference(die, DW_AT_abstract_origin);
        offset = offset ? offset : die_reference(die, DW_AT_specification);
    }
    return found;
}

static void list_children(DebugInfo *info, Branch *branch) {
    if (branch->listed)
        return;
    branch->listed = true;
    Die parent = die_at(info->dies, branch->offset);
    for (Die die = die_child(parent); die.offset; die = die_next(die))
        *ARRAY_APPEND(branch->children, branch->count) = (Branch){.offset = die.offset, .tag = die.tag};
}

// Appends a scope's name. A function's linkage name has its own scopes in it, so it replaces those.
static char *add_scope(DebugInfo *info, char *scopes, const Branch *scope) {
    if (scope->tag == DW_TAG_lexical_block)
        return scopes;
    Definition definition = definition_of(info, scope->offset);
    bool whole = scope->tag == DW_TAG_subprogram && definition.linkage_name;
    const char *unnamed = scope->tag == DW_TAG_namespace ? ANONYMOUS_NAMESPACE : "{lambda}";
    char *name = whole ? readable_name(definition.linkage_name)
                       : text_copy(definition.name ? definition.name : unnamed);
    char *longer = text_format("%.*s%s::", whole ? 0 : SYMBOL_NAME_MAX, scopes, name);
    free(name);
    free(scopes);
    return longer;
}

// Such as "game::Player::". A DIE does not know its parent, so this walks down to it from its unit.
static char *scopes_of(DebugInfo *info, Dwarf_Off die) {
    char *scopes = text_copy("");
    Unit *unit = debug_info_unit_of(info, die);
    Branch *branch = unit ? &unit->root : NULL;
    for (unsigned depth = 0; branch && depth < DIE_DEPTH_MAX; depth++) {
        list_children(info, branch);
        uint32_t after = upper_bound(branch->children, sizeof(Branch), offsetof(Branch, offset),
                                     (Span){0, branch->count}, die);
        branch = after && branch->children[after - 1].offset < die ? &branch->children[after - 1] : NULL;
        if (branch)
            scopes = add_scope(info, scopes, branch);
    }
    return scopes;
}

// GCC gives no linkage name to a function that other files cannot call.
char *definition_name(DebugInfo *info, const Definition *definition) {
    if (definition->linkage_name)
        return readable_name(definition->linkage_name);
    char *scopes = scopes_of(info, definition->declaration);
    char *name = text_format("%s%s", scopes, definition->name ? definition->name : "(unnamed)");
    if (strlen(name) > SYMBOL_NAME_MAX)
        name[SYMBOL_NAME_MAX] = '\0';
    free(scopes);
    return name;
}

static void add_bodies(DebugInfo *info, Unit *unit, Dwarf_Off offset) {
    Die die = die_at(info->dies, offset);
    AddressRanges ranges = die_ranges(die, unit->base);
    for (size_t i = 0; i < ranges.count; i++)
        if (ranges.list[i].first >= info->lowest)
            *ARRAY_APPEND(unit->bodies, unit->body_count) = (Body){ranges.list[i], offset};
}

static bool may_hold_functions(unsigned tag) {
    return tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
           tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type;
}

static void search_bodies(DebugInfo *info, Unit *unit, Branch *branch, unsigned depth) {
    list_children(info, branch);
    for (size_t i = 0; i < branch->count; i++) {
        Branch *child = &branch->children[i];
        if (child->tag == DW_TAG_subprogram)
            add_bodies(info, unit, child->offset);
        if (depth && may_hold_functions(child->tag))
            search_bodies(info, unit, child, depth - 1);
    }
}

static int compare_bodies(const void *left, const void *right) {
    const Body *a = left, *b = right;
    return a->range.first != b->range.first ? COMPARE(a->range.first, b->range.first)
                                            : COMPARE(b->die, a->die);
}

// GCC describes nearly all code at the top of its unit, which is a small part of a C++ unit's DIEs. Lambdas
// and Rust's functions lie deeper.
static bool search_further(DebugInfo *info, Unit *unit) {
    if (unit->searched == BODIES_ALL)
        return false;
    unit->searched++;
    unit->body_count = 0;
    search_bodies(info, unit, &unit->root, unit->searched == BODIES_ALL ? DIE_DEPTH_MAX : 0);
    array_sort(unit->bodies, unit->body_count, sizeof(Body), compare_bodies);
    return true;
}

static bool is_name_of(const char *name, const Symbol *symbol) {
    size_t length = name ? strlen(name) : 0;
    return name && !strncmp(name, symbol->raw_name, length) &&
           (!symbol->raw_name[length] || symbol->raw_name[length] == '.');
}

// Overlays share their addresses, so their names must agree too.
static bool is_body_of(DebugInfo *info, const Body *body, const Symbol *function) {
    if (function->address >= body->range.end)
        return false;
    if (!function->overlaid)
        return true;
    Definition definition = definition_of(info, body->die);
    return is_name_of(definition.name, function) || is_name_of(definition.linkage_name, function);
}

static Dwarf_Off find_in_unit(DebugInfo *info, Unit *unit, const Symbol *function) {
    do {
        uint32_t after = upper_bound(unit->bodies, sizeof(Body), offsetof(Body, range.first),
                                     (Span){0, unit->body_count}, function->address);
        for (unsigned tried = 0; after && tried < OVERLAPPING_UNITS; tried++)
            if (is_body_of(info, &unit->bodies[--after], function))
                return unit->bodies[after].die;
    } while (search_further(info, unit));
    return 0;
}

Dwarf_Off definition_find(DebugInfo *info, const Symbol *function, Unit **unit) {
    Unit *units[OVERLAPPING_UNITS];
    size_t count = debug_info_units_at(info, function->address, units);
    for (size_t i = 0; i < count; i++) {
        Dwarf_Off die = find_in_unit(info, *unit = units[i], function);
        if (die)
            return die;
    }
    return 0;
}
