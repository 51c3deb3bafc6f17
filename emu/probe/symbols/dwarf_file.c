#include "emu/probe/symbols/dwarf_file.h"

#include "base/memory.h"
#include "base/system/clock.h"
#include "base/text.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef DW_LIBDWARF_VERSION_MAJOR
typedef Dwarf_Obj_Access_Interface_a Access;
typedef Dwarf_Obj_Access_Methods_a Methods;
typedef Dwarf_Obj_Access_Section_a SectionInfo;
typedef Dwarf_Unsigned SectionIndex;
typedef Dwarf_Small ByteOrder;
#define METHOD(name) om_##name
#define SECTION(name) as_##name
#define LOW_BYTE_FIRST DW_END_little
#else
typedef Dwarf_Obj_Access_Interface Access;
typedef Dwarf_Obj_Access_Methods Methods;
typedef Dwarf_Obj_Access_Section SectionInfo;
typedef Dwarf_Half SectionIndex;
typedef Dwarf_Endianness ByteOrder;
#define METHOD(name) name
#define SECTION(name) name
#define LOW_BYTE_FIRST DW_OBJECT_LSB
#define dwarf_object_finish(debug) dwarf_object_finish(debug, NULL)
#endif

// The sections that libdwarf is shown. Its section 0 must be empty, as in an ELF file.
enum { LINES = DEBUG_ABBREVIATIONS + 1, RANGE_LISTS, OLD_RANGES, SECTION_COUNT = 10 };
static const char *const SECTION_NAMES[SECTION_COUNT] = {
    "",
    ".debug_info",
    ".debug_str",
    ".debug_abbrev",
    ".debug_line",
    ".debug_rnglists",
    ".debug_ranges",
    ".debug_addr",
    ".debug_line_str",
    ".debug_str_offsets",
};

struct DwarfFile {
    Dwarf_Debug debug;
    Access access;
    Bytes sections[SECTION_COUNT];
    bool owned[SECTION_COUNT];
    AddressRanges ranges;
};

static int describe_section(void *context, SectionIndex index, SectionInfo *info, int *error) {
    const DwarfFile *file = context;
    *error = 0;
    *info = (SectionInfo){.SECTION(name) = SECTION_NAMES[index], .SECTION(size) = file->sections[index].size};
    return DW_DLV_OK;
}

static int load_section(void *context, SectionIndex index, Dwarf_Small **data, int *error) {
    const DwarfFile *file = context;
    *error = 0;
    *data = file->sections[index].data;
    return *data ? DW_DLV_OK : DW_DLV_NO_ENTRY;
}

static ByteOrder byte_order(void *context) {
    (void)context;
    return LOW_BYTE_FIRST;
}

static Dwarf_Small word_size(void *context) {
    (void)context;
    return sizeof(uint32_t);
}

static Dwarf_Unsigned section_count(void *context) {
    (void)context;
    return SECTION_COUNT;
}

#ifdef DW_LIBDWARF_VERSION_MAJOR
// The library only checks sizes against this, and expanded sections can be larger than their file.
static Dwarf_Unsigned file_size(void *context) {
    (void)context;
    return UINT32_MAX;
}
#endif

static const Methods METHODS = {
    .METHOD(get_section_info) = describe_section,
    .METHOD(get_byte_order) = byte_order,
    .METHOD(get_length_size) = word_size,
    .METHOD(get_pointer_size) = word_size,
    .METHOD(get_section_count) = section_count,
    .METHOD(load_section) = load_section,
#ifdef DW_LIBDWARF_VERSION_MAJOR
    .om_get_filesize = file_size,
#endif
};

// Without a handler, libdwarf would end the process.
static void ignore_error(Dwarf_Error error, Dwarf_Ptr context) {
    (void)error, (void)context;
}

// libdwarf may read on past a damaged section, up to some zeros. A file usually ends with those, and
// otherwise a copy has them.
static bool is_followed_by_zeros(const ElfFile *elf, const ElfSection *section) {
    static const uint8_t zeros[BYTES_PADDING];
    return (uint64_t)section->offset + section->size + sizeof zeros <= elf->size &&
           !memcmp(elf->data + elf->size - sizeof zeros, zeros, sizeof zeros);
}

// Older linkers mark a compressed section by naming it .zdebug_*.
static void take_section(DwarfFile *file, const ElfFile *elf, const ElfSection *section) {
    const char *name = elf_section_name(elf, section);
    const uint8_t *bytes = elf_section_bytes(elf, section);
    if (!bytes || name[0] != '.')
        return;
    for (size_t i = DEBUG_INFO; i < SECTION_COUNT; i++) {
        if (file->sections[i].data || strcmp(name + 1 + (name[1] == 'z'), SECTION_NAMES[i] + 1) != 0)
            continue;
        bool compressed = elf_expanded_size(elf, section);
        file->owned[i] = compressed || !is_followed_by_zeros(elf, section);
        file->sections[i] = compressed       ? elf_expand(elf, section)
                            : file->owned[i] ? bytes_copy(bytes, section->size)
                                             : (Bytes){(uint8_t *)bytes, section->size};
    }
}

// Debian 12's libdwarf frees memory twice when it meets a damaged header among the range lists, so it is
// shown only the lists that come before one.
static size_t sound_range_lists(Bytes section) {
    struct {
        uint32_t length; // of what follows it
        uint16_t version;
        uint8_t address_size, segment_size;
        uint32_t offset_count;
    } header;
    size_t at = 0;
    for (uint64_t size; section.size - at >= sizeof header; at += size) {
        memcpy(&header, section.data + at, sizeof header);
        size = (uint64_t)header.length + sizeof header.length;
        if (size > section.size - at ||
            sizeof header + (uint64_t)header.offset_count * sizeof(uint32_t) > size || header.version != 5 ||
            header.address_size != sizeof(uint32_t) || header.segment_size)
            break;
    }
    return at;
}

DwarfFile *dwarf_file_open(const ElfFile *elf) {
    DwarfFile *file = memory_allocate(1, sizeof *file);
    for (size_t i = 0; i < elf->header.section_count; i++) {
        ElfSection section = elf_section(elf, i);
        take_section(file, elf, &section);
    }
    file->sections[RANGE_LISTS].size = sound_range_lists(file->sections[RANGE_LISTS]);
    file->access = (Access){file, &METHODS};
    Dwarf_Debug debug;
    Dwarf_Error error = NULL; // this call does not use the handler
    if (file->sections[DEBUG_INFO].size &&
        dwarf_object_init_b(&file->access, ignore_error, NULL, DW_GROUPNUMBER_BASE, &debug, &error) ==
            DW_DLV_OK) {
        file->debug = debug;
        return file;
    }
    if (error)
        dwarf_dealloc_error(NULL, error);
    dwarf_file_close(file);
    return NULL;
}

void dwarf_file_close(DwarfFile *file) {
    if (!file)
        return;
    if (file->debug)
        dwarf_object_finish(file->debug);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (file->owned[i])
            bytes_free(&file->sections[i]);
    free(file->ranges.list);
    free(file);
}

Bytes dwarf_file_section(const DwarfFile *file, DebugSection section) {
    return file->sections[section];
}

static void release(Dwarf_Die die) {
    if (die)
        dwarf_dealloc_die(die);
}

bool dwarf_file_next_unit(DwarfFile *file, UnitHeader *header) {
    Dwarf_Unsigned end;
    Dwarf_Die root;
    Dwarf_Off offset = 0;
    if (dwarf_next_cu_header_d(file->debug, true, NULL, &header->version, &header->abbreviations,
                               &header->address_size, &header->offset_size, NULL, NULL, NULL, &end, NULL,
                               NULL) != DW_DLV_OK ||
        end <= header->end || end > file->sections[DEBUG_INFO].size)
        return false;
    if (dwarf_siblingof_b(file->debug, NULL, true, &root, NULL) == DW_DLV_OK) {
        dwarf_dieoffset(root, &offset, NULL);
        release(root);
    }
    header->start = header->end;
    header->end = end;
    header->root = offset > header->start && offset < end ? offset : end;
    return true;
}

static bool section_mentions(Bytes section, const char *text) {
    for (size_t at = 0; at < section.size; at += strlen((const char *)section.data + at) + 1)
        if (strstr((const char *)section.data + at, text))
            return true;
    return false;
}

// A short name stands in its DIE, and a longer one among the strings.
bool dwarf_file_mentions(DwarfFile *file, const char *text) {
    return section_mentions(file->sections[DEBUG_STRINGS], text) ||
           section_mentions(file->sections[DEBUG_INFO], text);
}

static Dwarf_Die fetch(DwarfFile *file, Dwarf_Off offset) {
    Dwarf_Die die;
    bool inside = offset && offset < file->sections[DEBUG_INFO].size;
    return inside && dwarf_offdie_b(file->debug, offset, true, &die, NULL) == DW_DLV_OK ? die : NULL;
}

static Dwarf_Attribute attribute_of(Dwarf_Die die, Dwarf_Half name) {
    Dwarf_Attribute attribute;
    return die && dwarf_attr(die, name, &attribute, NULL) == DW_DLV_OK ? attribute : NULL;
}

static Dwarf_Off reference_of(Dwarf_Attribute attribute) {
    Dwarf_Off offset;
    return dwarf_global_formref(attribute, &offset, NULL) == DW_DLV_OK ? offset : 0;
}

// A line table has a version of its own, after its length, and before version 5 it counts files from 1.
static size_t first_source_number(const DwarfFile *file, Dwarf_Die unit) {
    Dwarf_Attribute table = attribute_of(unit, DW_AT_stmt_list);
    if (!table)
        return 0;
    uint64_t version_at = reference_of(table) + sizeof(uint32_t);
    dwarf_dealloc_attribute(table);
    return version_at >= file->sections[LINES].size || file->sections[LINES].data[version_at] < 5;
}

// Debian 12's libdwarf puts file names together in static buffers, so only one thread at a time may ask for
// them, even of different files.
static bool list_sources(Dwarf_Die unit, char ***names, Dwarf_Signed *count) {
    static atomic_flag busy = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&busy))
        host_sleep_until(host_time() + 0.0001);
    bool listed = dwarf_srcfiles(unit, names, count, NULL) == DW_DLV_OK;
    atomic_flag_clear(&busy);
    return listed;
}

static char **copy_sources(DwarfFile *file, Dwarf_Die unit, size_t *count) {
    char **names;
    Dwarf_Signed listed;
    *count = 0;
    if (!unit || !list_sources(unit, &names, &listed))
        return NULL;
    *count = first_source_number(file, unit);
    char **paths = memory_allocate(*count + listed, sizeof *paths);
    for (Dwarf_Signed i = 0; i < listed; i++) {
        paths[(*count)++] = text_copy(names[i]);
        dwarf_dealloc(file->debug, names[i], DW_DLA_STRING);
    }
    dwarf_dealloc(file->debug, names, DW_DLA_LIST);
    return paths;
}

char **dwarf_file_sources(DwarfFile *file, Dwarf_Off unit, size_t *count) {
    Dwarf_Die die = fetch(file, unit);
    char **paths = copy_sources(file, die, count);
    release(die);
    return paths;
}

void dwarf_file_read_lines(DwarfFile *file, Dwarf_Off unit, void (*take)(void *context, Dwarf_Line line),
                           void *context) {
    Dwarf_Die die = fetch(file, unit);
    Dwarf_Line_Context table;
    if (die && dwarf_srclines_b(die, &(Dwarf_Unsigned){0}, &(Dwarf_Small){0}, &table, NULL) == DW_DLV_OK) {
        Dwarf_Line *lines;
        Dwarf_Signed count = 0;
        dwarf_srclines_from_linecontext(table, &lines, &count, NULL);
        for (Dwarf_Signed i = 0; i < count; i++)
            take(context, lines[i]);
        dwarf_srclines_dealloc_b(table);
    }
    release(die);
}

const char *dwarf_file_text(DwarfFile *file, Dwarf_Off offset, Dwarf_Half name) {
    Dwarf_Die die = fetch(file, offset);
    char *text;
    bool found = die && dwarf_die_text(die, name, &text, NULL) == DW_DLV_OK;
    release(die);
    return found ? text : NULL;
}

uint32_t dwarf_file_address(DwarfFile *file, Dwarf_Off offset, uint64_t index) {
    Dwarf_Die die = fetch(file, offset);
    Dwarf_Addr address;
    bool found = die && dwarf_debug_addr_index_to_addr(die, index, &address, NULL) == DW_DLV_OK;
    release(die);
    return found ? address : 0;
}

static void add_range(DwarfFile *file, uint64_t first, uint64_t end) {
    if (first < end && end <= UINT32_MAX)
        *ARRAY_APPEND(file->ranges.list, file->ranges.count) = (AddressRange){first, end};
}

// Before DWARF 5, ranges are pairs of words. A pair of zeros ends them, and one that starts with all ones
// gives a new base.
AddressRanges dwarf_file_old_ranges(DwarfFile *file, uint64_t at, uint64_t base) {
    Bytes section = file->sections[OLD_RANGES];
    file->ranges.count = 0;
    for (AddressRange pair; at < section.size && section.size - at >= sizeof pair; at += sizeof pair) {
        memcpy(&pair, section.data + at, sizeof pair);
        if (!pair.first && !pair.end)
            break;
        if (pair.first == UINT32_MAX)
            base = pair.end;
        else
            add_range(file, base + pair.first, base + pair.end);
    }
    return file->ranges;
}

static void read_range_list(DwarfFile *file, Dwarf_Attribute attribute, uint64_t base) {
    Dwarf_Half form = 0;
    Dwarf_Unsigned place = 0, count;
    dwarf_whatform(attribute, &form, NULL);
    if (form == DW_FORM_rnglistx)
        dwarf_formudata(attribute, &place, NULL);
    else
        place = reference_of(attribute);
    Dwarf_Rnglists_Head list;
    if (dwarf_rnglists_get_rle_head(attribute, form, place, &list, &count, &(Dwarf_Unsigned){0}, NULL) !=
        DW_DLV_OK)
        return;
    for (Dwarf_Unsigned i = 0, written[2], first, end; i < count; i++) {
        unsigned kind, length;
        Dwarf_Bool unresolved;
        if (dwarf_get_rnglists_entry_fields_a(list, i, &length, &kind, &written[0], &written[1], &unresolved,
                                              &first, &end, NULL) != DW_DLV_OK ||
            kind == DW_RLE_end_of_list)
            break;
        if (kind == DW_RLE_base_address || kind == DW_RLE_base_addressx)
            base = first;
        else if (kind == DW_RLE_offset_pair)
            add_range(file, base + written[0], base + written[1]);
        else
            add_range(file, first, end);
    }
    dwarf_dealloc_rnglists_head(list);
}

AddressRanges dwarf_file_ranges(DwarfFile *file, Dwarf_Off offset, uint32_t base) {
    file->ranges.count = 0;
    Dwarf_Die die = fetch(file, offset);
    Dwarf_Attribute attribute = attribute_of(die, DW_AT_ranges);
    if (attribute) {
        read_range_list(file, attribute, base);
        dwarf_dealloc_attribute(attribute);
    }
    release(die);
    return file->ranges;
}
