#include "emu/probe/symbols/die.h"

#include "base/memory.h"
#include "base/set.h"
#include "emu/probe/symbols/table.h"

#include <stdlib.h>
#include <string.h>

// An attribute may take no bytes in its DIE, so without a limit a small file could take very long to walk.
enum { ATTRIBUTES_MAX = 128 };

// What the DIEs with one code share.
typedef struct Abbreviation {
    uint32_t code, tag;
    const uint8_t *fields; // the name and form of each attribute
    uint64_t names;        // has the name_bit() of each
    int32_t size;          // of the values, or VARIES
    int32_t sibling_at;    // where among them the next DIE is named by four bytes, or VARIES
    bool has_children;
} Abbreviation;

enum { VARIES = -1 };

typedef struct Abbreviations {
    UnitHeader header;  // of the first unit that uses it
    Abbreviation *list; // by code
    size_t count;
} Abbreviations;

typedef struct DieUnit {
    UnitHeader header;
    const Abbreviations *abbreviations;
    DieTree *tree;
} DieUnit;

struct DieTree {
    DwarfFile *file;
    Bytes info, abbreviations, strings;
    DieUnit *units;
    size_t unit_count;
    Set tables;           // of Abbreviations, which units may share
    size_t tables_size;   // in the file
    AddressRange scratch; // for die_ranges()
};

// Reading past the end stays there, and gives zeros.
typedef struct Cursor {
    const uint8_t *at, *end;
} Cursor;

typedef struct Attribute {
    unsigned name, form;  // both 0 after the last
    uint64_t number;      // or the size of `bytes`
    const uint8_t *bytes; // of a block or a string that stands in the DIE
} Attribute;

static const uint8_t *take_bytes(Cursor *cursor, uint64_t size) {
    const uint8_t *bytes = size <= (size_t)(cursor->end - cursor->at) ? cursor->at : NULL;
    cursor->at = bytes ? bytes + size : cursor->end;
    return bytes;
}

static inline uint64_t take_number(Cursor *cursor, size_t size) {
    const uint8_t *bytes = take_bytes(cursor, size);
    uint64_t number = 0;
    if (bytes)
        memcpy(&number, bytes, MIN(size, sizeof number));
    return number;
}

// A number in LEB128 has seven bits in each byte. We read no attribute that can be negative.
static inline uint64_t take_leb128(Cursor *cursor) {
    uint64_t number = 0;
    for (unsigned shift = 0; cursor->at < cursor->end && shift < 64; shift += 7) {
        uint8_t byte = *cursor->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

static inline Attribute take_field(Cursor *fields) {
    Attribute attribute = {.name = take_leb128(fields)};
    attribute.form = take_leb128(fields);
    if (attribute.form == DW_FORM_implicit_const)
        attribute.number = take_leb128(fields);
    return attribute;
}

// The bytes that a form's number takes. A block's number is its size.
enum { UNKNOWN_FORM, NO_BYTES = 32, LEB128, AN_ADDRESS, AN_OFFSET, A_STRING };

static unsigned usual_width(unsigned form) {
    // clang-format off
    static const uint8_t widths[] = {
        [DW_FORM_data1] = 1, [DW_FORM_data2] = 2, [DW_FORM_data4] = 4, [DW_FORM_data8] = 8, [DW_FORM_data16] = 16,
        [DW_FORM_ref1] = 1, [DW_FORM_ref2] = 2, [DW_FORM_ref4] = 4, [DW_FORM_ref8] = 8, [DW_FORM_ref_sig8] = 8,
        [DW_FORM_strx1] = 1, [DW_FORM_strx2] = 2, [DW_FORM_strx3] = 3, [DW_FORM_strx4] = 4,
        [DW_FORM_addrx1] = 1, [DW_FORM_addrx2] = 2, [DW_FORM_addrx3] = 3, [DW_FORM_addrx4] = 4,
        [DW_FORM_block1] = 1, [DW_FORM_block2] = 2, [DW_FORM_block4] = 4,
        [DW_FORM_flag] = 1, [DW_FORM_ref_sup4] = 4, [DW_FORM_ref_sup8] = 8,
        [DW_FORM_flag_present] = NO_BYTES, [DW_FORM_implicit_const] = NO_BYTES,
        [DW_FORM_sdata] = LEB128, [DW_FORM_udata] = LEB128, [DW_FORM_ref_udata] = LEB128,
        [DW_FORM_strx] = LEB128, [DW_FORM_addrx] = LEB128, [DW_FORM_loclistx] = LEB128,
        [DW_FORM_rnglistx] = LEB128, [DW_FORM_block] = LEB128, [DW_FORM_exprloc] = LEB128,
        [DW_FORM_strp] = AN_OFFSET, [DW_FORM_line_strp] = AN_OFFSET, [DW_FORM_strp_sup] = AN_OFFSET,
        [DW_FORM_sec_offset] = AN_OFFSET, [DW_FORM_ref_addr] = AN_OFFSET,
        [DW_FORM_addr] = AN_ADDRESS, [DW_FORM_string] = A_STRING,
    };
    // clang-format on
    if (form < COUNT_OF(widths))
        return widths[form];
    if (form == DW_FORM_GNU_addr_index || form == DW_FORM_GNU_str_index)
        return LEB128;
    return form == DW_FORM_GNU_ref_alt || form == DW_FORM_GNU_strp_alt ? AN_OFFSET : UNKNOWN_FORM;
}

static inline unsigned width_of(unsigned form, const UnitHeader *header) {
    unsigned width = usual_width(form);
    if (width == AN_ADDRESS || (form == DW_FORM_ref_addr && header->version == 2))
        return header->address_size;
    return width == AN_OFFSET ? header->offset_size : width;
}

static uint64_t name_bit(unsigned name) {
    return (uint64_t)1 << name % 64;
}

static bool is_block(unsigned form) {
    return form == DW_FORM_exprloc || form == DW_FORM_block1 || form == DW_FORM_block2 ||
           form == DW_FORM_block4 || form == DW_FORM_block;
}

// Nothing can be found after a form whose size is unknown, so that ends the unit.
static inline void take_value(Cursor *values, const UnitHeader *header, Attribute *attribute) {
    if (attribute->form == DW_FORM_indirect)
        attribute->form = take_leb128(values);
    unsigned width = width_of(attribute->form, header);
    if (width == sizeof(uint32_t))
        attribute->number = take_number(values, sizeof(uint32_t));
    else if (width == sizeof(uint8_t))
        attribute->number = take_number(values, sizeof(uint8_t));
    else if (width == UNKNOWN_FORM)
        values->at = values->end;
    else if (width < NO_BYTES)
        attribute->number = take_number(values, width);
    else if (width == LEB128)
        attribute->number = take_leb128(values);
    else if (width == A_STRING)
        attribute->bytes =
            take_bytes(values, strnlen((const char *)values->at, values->end - values->at) + 1);
    if (is_block(attribute->form))
        attribute->bytes = take_bytes(values, attribute->number);
}

static Cursor cursor_in_unit(const DieUnit *unit, const uint8_t *at) {
    return (Cursor){at, unit->tree->info.data + unit->header.end};
}

// Moves `values` from the DIE's first attribute to just past the one of this name, or past the last.
static Attribute find_from(const Die *die, unsigned name, Cursor *values) {
    const DieUnit *unit = die->unit;
    Cursor fields = {die->abbreviation->fields,
                     unit->tree->abbreviations.data + unit->tree->abbreviations.size};
    Cursor cursor = cursor_in_unit(unit, die->values);
    Attribute attribute;
    while ((attribute = take_field(&fields)).name) {
        take_value(&cursor, &unit->header, &attribute);
        if (attribute.name == name)
            break;
    }
    *values = cursor;
    return attribute.name ? attribute : (Attribute){0};
}

static Attribute find(Die die, unsigned name) {
    return die.offset && die.abbreviation->names & name_bit(name) ? find_from(&die, name, &(Cursor){0})
                                                                  : (Attribute){0};
}

static int compare_codes(const void *left, const void *right) {
    return COMPARE(((const Abbreviation *)left)->code, ((const Abbreviation *)right)->code);
}

// The sizes of values depend on the unit.
static uint64_t table_key(const UnitHeader *header) {
    return header->abbreviations << 24 | header->version << 16 | header->address_size << 8 |
           header->offset_size;
}

static int compare_tables(const void *left, const void *right) {
    uint64_t a = table_key(&((const Abbreviations *)left)->header),
             b = table_key(&((const Abbreviations *)right)->header);
    return COMPARE(a, b);
}

static bool take_fields(Cursor *cursor, const UnitHeader *header, Abbreviation *abbreviation) {
    int32_t size = 0;
    abbreviation->names = 0;
    abbreviation->sibling_at = VARIES;
    for (unsigned count = 0; count < ATTRIBUTES_MAX; count++) {
        Attribute field = take_field(cursor);
        abbreviation->size = size;
        if (!field.name)
            return true;
        abbreviation->names |= name_bit(field.name);
        if (field.name == DW_AT_sibling && field.form == DW_FORM_ref4)
            abbreviation->sibling_at = size;
        unsigned width = width_of(field.form, header);
        if (size == VARIES || width == UNKNOWN_FORM || width > NO_BYTES || is_block(field.form))
            size = VARIES;
        else if (width != NO_BYTES)
            size += (int32_t)width;
    }
    return false;
}

// Only in a damaged file do tables overlap, and so add up to more than their section.
static void read_abbreviations(DieTree *tree, Abbreviations *table) {
    Bytes section = tree->abbreviations;
    Dwarf_Off offset = table->header.abbreviations;
    if (offset >= section.size || tree->tables_size > section.size)
        return;
    Cursor cursor = {section.data + offset, section.data + section.size};
    bool in_order = true;
    for (Abbreviation next = {0}; (next.code = take_leb128(&cursor));) {
        next.tag = take_leb128(&cursor);
        next.has_children = take_number(&cursor, 1);
        next.fields = cursor.at;
        if (!take_fields(&cursor, &table->header, &next))
            break;
        in_order &= next.code == table->count + 1;
        *ARRAY_APPEND(table->list, table->count) = next;
    }
    tree->tables_size += cursor.at - (section.data + offset);
    if (!in_order)
        array_sort(table->list, table->count, sizeof *table->list, compare_codes);
}

static const Abbreviations *abbreviations_for(DieTree *tree, UnitHeader header) {
    Abbreviations *table = set_find(&tree->tables, &(Abbreviations){.header = header}, compare_tables);
    if (table)
        return table;
    table = memory_allocate(1, sizeof *table);
    table->header = header;
    read_abbreviations(tree, table);
    return set_add(&tree->tables, table, compare_tables);
}

static const Abbreviation *find_abbreviation(const Abbreviations *table, uint32_t code) {
    if (!code || !table->count)
        return NULL;
    if (code <= table->count && table->list[code - 1].code == code)
        return &table->list[code - 1];
    return bsearch(&(Abbreviation){.code = code}, table->list, table->count, sizeof *table->list,
                   compare_codes);
}

DieTree *die_tree_create(DwarfFile *file) {
    DieTree *tree = memory_allocate(1, sizeof *tree);
    *tree = (DieTree){.file = file,
                      .info = dwarf_file_section(file, DEBUG_INFO),
                      .abbreviations = dwarf_file_section(file, DEBUG_ABBREVIATIONS),
                      .strings = dwarf_file_section(file, DEBUG_STRINGS)};
    while (tree->strings.size && tree->strings.data[tree->strings.size - 1])
        tree->strings.size--;
    for (UnitHeader header = {0}; dwarf_file_next_unit(file, &header);)
        *ARRAY_APPEND(tree->units, tree->unit_count) =
            (DieUnit){header, abbreviations_for(tree, header), tree};
    return tree;
}

static void free_table(void *table) {
    free(((Abbreviations *)table)->list);
    free(table);
}

void die_tree_destroy(DieTree *tree) {
    if (!tree)
        return;
    set_free(&tree->tables, compare_tables, free_table);
    free(tree->units);
    free(tree);
}

size_t die_tree_unit_count(const DieTree *tree) {
    return tree->unit_count;
}

// Code 0 ends a list of children.
static Die take_die(const DieUnit *unit, Cursor *cursor) {
    Dwarf_Off offset = cursor->at - unit->tree->info.data;
    const Abbreviation *found = find_abbreviation(unit->abbreviations, take_leb128(cursor));
    return found ? (Die){offset, found->tag, unit, found, cursor->at} : (Die){0};
}

static Die die_in_unit(const DieUnit *unit, Dwarf_Off offset) {
    if (offset >= unit->header.end)
        return (Die){0};
    Cursor cursor = cursor_in_unit(unit, unit->tree->info.data + offset);
    return take_die(unit, &cursor);
}

Die die_of_unit(const DieTree *tree, size_t index) {
    return die_in_unit(&tree->units[index], tree->units[index].header.root);
}

Die die_at(const DieTree *tree, Dwarf_Off offset) {
    uint32_t after = tree && offset <= UINT32_MAX
                         ? upper_bound(tree->units, sizeof(DieUnit), offsetof(DieUnit, header.root),
                                       (Span){0, tree->unit_count}, offset)
                         : 0;
    return after ? die_in_unit(&tree->units[after - 1], offset) : (Die){0};
}

static void skip_values(const Die *die, Cursor *cursor) {
    *cursor = cursor_in_unit(die->unit, die->values);
    if (die->abbreviation->size == VARIES)
        find_from(die, 0, cursor);
    else
        take_bytes(cursor, die->abbreviation->size);
}

Die die_child(Die die) {
    if (!die.offset || !die.abbreviation->has_children)
        return (Die){0};
    Cursor cursor;
    skip_values(&die, &cursor);
    return take_die(die.unit, &cursor);
}

static Dwarf_Off reference_of(const Die *die, Attribute attribute) {
    if (attribute.form >= DW_FORM_ref1 && attribute.form <= DW_FORM_ref_udata)
        return die->unit->header.start + attribute.number;
    return attribute.form == DW_FORM_ref_addr ? attribute.number : 0;
}

// Moves past a DIE, and past its children too if it says where they end. Returns whether they are still to
// come. A damaged DIE can name itself, or an earlier one, as the next.
static bool step_over(const Die *die, Cursor *cursor) {
    const Abbreviation *abbreviation = die->abbreviation;
    Attribute sibling = {DW_AT_sibling, DW_FORM_ref4, 0, NULL};
    if (abbreviation->sibling_at != VARIES) {
        *cursor = cursor_in_unit(die->unit, die->values);
        take_bytes(cursor, abbreviation->sibling_at);
        sibling.number = take_number(cursor, sizeof(uint32_t));
    } else if (!abbreviation->has_children || !(abbreviation->names & name_bit(DW_AT_sibling))) {
        skip_values(die, cursor);
        return abbreviation->has_children;
    } else if (!(sibling = find_from(die, DW_AT_sibling, cursor)).name) {
        return true;
    }
    Dwarf_Off next = reference_of(die, sibling);
    cursor->at =
        next > die->offset && next < die->unit->header.end ? die->unit->tree->info.data + next : cursor->end;
    return false;
}

Die die_next(Die die) {
    if (!die.offset)
        return die;
    Cursor cursor;
    for (size_t depth = step_over(&die, &cursor); depth && cursor.at < cursor.end;) {
        Die inner = take_die(die.unit, &cursor);
        depth = inner.offset ? depth + step_over(&inner, &cursor) : depth - 1;
    }
    return take_die(die.unit, &cursor);
}

bool die_has(Die die, unsigned name) {
    return find(die, name).name;
}

const char *die_text(Die die, unsigned name) {
    Attribute attribute = find(die, name);
    if (!attribute.name || attribute.form == DW_FORM_string)
        return (const char *)attribute.bytes;
    const DieTree *tree = die.unit->tree;
    if (attribute.form != DW_FORM_strp)
        return dwarf_file_text(tree->file, die.offset, name);
    return attribute.number < tree->strings.size ? (const char *)tree->strings.data + attribute.number : NULL;
}

uint64_t die_number(Die die, unsigned name, uint64_t otherwise) {
    Attribute attribute = find(die, name);
    return attribute.name && !attribute.bytes ? attribute.number : otherwise;
}

Dwarf_Off die_reference(Die die, unsigned name) {
    return reference_of(&die, find(die, name));
}

uint32_t die_address(Die die, unsigned name, uint32_t base) {
    Attribute attribute = find(die, name);
    if (!attribute.name || attribute.form == DW_FORM_addr)
        return attribute.number;
    return dwarf_addr_form_is_indexed(attribute.form)
               ? dwarf_file_address(die.unit->tree->file, die.offset, attribute.number)
               : base + attribute.number;
}

uint32_t die_static_address(Die die) {
    Attribute location = find(die, DW_AT_location);
    if (!location.bytes || location.number < 2)
        return 0;
    Cursor operand = {location.bytes + 1, location.bytes + location.number};
    if (*location.bytes == DW_OP_addr && location.number == 1 + sizeof(uint32_t))
        return take_number(&operand, sizeof(uint32_t));
    uint64_t index = take_leb128(&operand);
    return *location.bytes == DW_OP_addrx && operand.at == operand.end
               ? dwarf_file_address(die.unit->tree->file, die.offset, index)
               : 0;
}

AddressRanges die_ranges(Die die, uint32_t base) {
    Attribute list = find(die, DW_AT_ranges);
    if (list.name)
        return die.unit->header.version >= 5 ? dwarf_file_ranges(die.unit->tree->file, die.offset, base)
                                             : dwarf_file_old_ranges(die.unit->tree->file, list.number, base);
    uint32_t first = die_address(die, DW_AT_low_pc, 0), end = die_address(die, DW_AT_high_pc, first);
    if (!die.offset || first >= end)
        return (AddressRanges){0};
    die.unit->tree->scratch = (AddressRange){first, end};
    return (AddressRanges){&die.unit->tree->scratch, 1};
}
