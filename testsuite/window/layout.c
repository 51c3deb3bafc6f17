#include "testsuite/window/layout.h"

#include "base/text.h"
#include "emu/console.h"

#include <check.h>
#include <dwarf.h>
#include <fcntl.h>
#include <libdwarf.h>
#include <string.h>
#include <unistd.h>

enum { NAME_SIZE = 200 };

// The layout is read from this program's own debugging information, which describes what this points to.
static const Gba *volatile described;

// Closing it frees every DIE.
static Dwarf_Debug debug;

static Dwarf_Die next_of(Dwarf_Die entry) {
    Dwarf_Die next;
    return dwarf_siblingof_b(debug, entry, true, &next, NULL) == DW_DLV_OK ? next : NULL;
}

static Dwarf_Die die_child(Dwarf_Die entry) {
    Dwarf_Die child;
    return dwarf_child(entry, &child, NULL) == DW_DLV_OK ? child : NULL;
}

static Dwarf_Half die_tag(Dwarf_Die entry) {
    Dwarf_Half tag;
    return dwarf_tag(entry, &tag, NULL) == DW_DLV_OK ? tag : 0;
}

static const char *name_of(Dwarf_Die entry) {
    char *name;
    return dwarf_diename(entry, &name, NULL) == DW_DLV_OK ? name : NULL;
}

// GCC puts a number that many DIEs share into their abbreviation, with a sign.
static uint64_t die_number(Dwarf_Die entry, Dwarf_Half name, uint64_t otherwise) {
    Dwarf_Attribute attribute;
    Dwarf_Half form;
    Dwarf_Unsigned number;
    Dwarf_Signed shared;
    if (dwarf_attr(entry, name, &attribute, NULL) != DW_DLV_OK ||
        dwarf_whatform(attribute, &form, NULL) != DW_DLV_OK)
        return otherwise;
    if (form == DW_FORM_implicit_const)
        return dwarf_formsdata(attribute, &shared, NULL) == DW_DLV_OK ? (uint64_t)shared : otherwise;
    return dwarf_formudata(attribute, &number, NULL) == DW_DLV_OK ? number : otherwise;
}

// Without typedefs and qualifiers.
static Dwarf_Die type_of(Dwarf_Die entry) {
    Dwarf_Die type;
    Dwarf_Off offset;
    ck_assert_int_eq(dwarf_dietype_offset(entry, &offset, NULL), DW_DLV_OK);
    ck_assert_int_eq(dwarf_offdie_b(debug, offset, true, &type, NULL), DW_DLV_OK);
    Dwarf_Half tag = die_tag(type);
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ? type_of(type)
                                                                                            : type;
}

static size_t size_of(Dwarf_Die type) {
    if (die_tag(type) != DW_TAG_array_type)
        return die_number(type, DW_AT_byte_size, sizeof(void *));
    size_t size = size_of(type_of(type));
    for (Dwarf_Die range = die_child(type); range; range = next_of(range))
        size *= die_number(range, DW_AT_count, die_number(range, DW_AT_upper_bound, 0) + 1);
    return size;
}

// A line for each integer, or array of them, that lies in the field. An array of structs is listed once.
static void list_members(FILE *out, Dwarf_Die structure, const char *prefix, size_t offset,
                         SavedField field) {
    for (Dwarf_Die member = die_child(structure); member; member = next_of(member)) {
        if (die_tag(member) != DW_TAG_member)
            continue;
        Dwarf_Die type = type_of(member), element = type;
        size_t start = offset + die_number(member, DW_AT_data_member_location, 0);
        if (start >= field.offset + field.size || start + size_of(type) <= field.offset)
            continue;
        while (die_tag(element) == DW_TAG_array_type)
            element = type_of(element);
        char name[NAME_SIZE];
        const char *own_name = name_of(member);
        int length =
            snprintf(name, sizeof name, "%s%s%s", prefix, *prefix ? "." : "", own_name ? own_name : "");
        if (die_tag(type) == DW_TAG_array_type)
            snprintf(name + length, sizeof name - length, "[%zu]", size_of(type) / size_of(element));
        if (die_child(element) && die_tag(element) != DW_TAG_enumeration_type)
            list_members(out, element, name, start, field);
        else
            fprintf(out, "%s %c%zu\n", name,
                    die_number(element, DW_AT_encoding, 0) == DW_ATE_signed ? 's' : 'u',
                    8 * size_of(element));
    }
}

static Dwarf_Die find_console(void) {
    while (dwarf_next_cu_header_d(debug, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                                  &(Dwarf_Unsigned){0}, NULL, NULL) == DW_DLV_OK)
        for (Dwarf_Die entry = die_child(next_of(NULL)); entry; entry = next_of(entry)) {
            const char *name = die_tag(entry) == DW_TAG_structure_type ? name_of(entry) : NULL;
            if (name && !strcmp(name, "Gba") && die_child(entry))
                return entry;
        }
    ck_abort_msg("this program has no debugging information on the console at %p", (const void *)described);
    return NULL;
}

char *layout_list(void) {
    int self = open("/proc/self/exe", O_RDONLY);
    ck_assert_int_eq(dwarf_init_b(self, DW_DLC_READ, DW_GROUPNUMBER_ANY, NULL, NULL, &debug, NULL),
                     DW_DLV_OK);
    Dwarf_Die console = find_console();
    TextBuilder text;
    FILE *out = text_begin(&text);
    size_t count;
    const SavedField *fields = snapshot_fields(&count);
    for (size_t i = 0; i < count; i++)
        list_members(out, console, "", 0, fields[i]);
    fprintf(out, "%zu bytes\n", gba_snapshot_size(NULL));
    dwarf_finish(debug, NULL);
    close(self);
    return text_end(&text);
}
