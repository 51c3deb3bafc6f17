#include "testsuite/window/layout.h"

#include "base/text.h"
#include "emu/console.h"

#include <check.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { NAME_SIZE = 200 };

// The layout is read from this program's own debugging information, which describes what this points to.
static const Gba *volatile described;

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned attribute) {
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, attribute, &(Dwarf_Attribute){0}), &number);
    return number;
}

// Without typedefs and qualifiers.
static Dwarf_Die type_of(Dwarf_Die *entry) {
    Dwarf_Die type;
    ck_assert(dwarf_formref_die(dwarf_attr(entry, DW_AT_type, &(Dwarf_Attribute){0}), &type) &&
              !dwarf_peel_type(&type, &type));
    return type;
}

static size_t size_of(Dwarf_Die *type) {
    Dwarf_Word size;
    ck_assert(!dwarf_aggregate_size(type, &size));
    return size;
}

// A line for each integer, or array of them, that lies in the field. An array of structs is listed once.
static void list_members(FILE *out, Dwarf_Die *structure, const char *prefix, size_t offset,
                         SavedField field) {
    Dwarf_Die member;
    for (int end = dwarf_child(structure, &member); !end; end = dwarf_siblingof(&member, &member)) {
        if (dwarf_tag(&member) != DW_TAG_member)
            continue;
        Dwarf_Die type = type_of(&member), element = type;
        size_t start = offset + number_of(&member, DW_AT_data_member_location);
        if (start >= field.offset + field.size || start + size_of(&type) <= field.offset)
            continue;
        while (dwarf_tag(&element) == DW_TAG_array_type)
            element = type_of(&element);
        char name[NAME_SIZE];
        int length = snprintf(name, sizeof name, "%s%s%s", prefix, *prefix ? "." : "",
                              dwarf_diename(&member) ? dwarf_diename(&member) : "");
        if (dwarf_tag(&type) == DW_TAG_array_type)
            snprintf(name + length, sizeof name - length, "[%zu]", size_of(&type) / size_of(&element));
        if (dwarf_haschildren(&element) && dwarf_tag(&element) != DW_TAG_enumeration_type)
            list_members(out, &element, name, start, field);
        else
            fprintf(out, "%s %c%zu\n", name, number_of(&element, DW_AT_encoding) == DW_ATE_signed ? 's' : 'u',
                    8 * size_of(&element));
    }
}

static Dwarf_Die find_console(Dwarf *dwarf) {
    Dwarf_Die unit, entry;
    for (Dwarf_CU *last = NULL; !dwarf_get_units(dwarf, last, &last, NULL, NULL, &unit, NULL);)
        for (int end = dwarf_child(&unit, &entry); !end; end = dwarf_siblingof(&entry, &entry))
            if (dwarf_tag(&entry) == DW_TAG_structure_type && dwarf_haschildren(&entry) &&
                dwarf_diename(&entry) && !strcmp(dwarf_diename(&entry), "Gba"))
                return entry;
    ck_abort_msg("this program has no debugging information on the console at %p", (const void *)described);
    return unit;
}

char *layout_list(void) {
    int self = open("/proc/self/exe", O_RDONLY);
    Dwarf *dwarf = dwarf_begin(self, DWARF_C_READ);
    Dwarf_Die console = find_console(dwarf);
    TextBuilder text;
    FILE *out = text_begin(&text);
    size_t count;
    const SavedField *fields = snapshot_fields(&count);
    for (size_t i = 0; i < count; i++)
        list_members(out, &console, "", 0, fields[i]);
    fprintf(out, "%zu bytes\n", gba_snapshot_size(NULL));
    dwarf_end(dwarf);
    close(self);
    return text_end(&text);
}
