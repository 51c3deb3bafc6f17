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
#define dwarf_dealloc_ranges dwarf_ranges_dealloc
#endif

// The sections that libdwarf is shown. Its section 0 must be empty, as in an ELF file.
enum { NO_NAME, INFO, STRINGS, LINES, RANGE_LISTS, SECTION_COUNT = 10 };
static const char *const SECTION_NAMES[SECTION_COUNT] = {
    "",
    ".debug_info",
    ".debug_str",
    ".debug_line",
    ".debug_rnglists",
    ".debug_abbrev",
    ".debug_addr",
    ".debug_line_str",
    ".debug_ranges",
    ".debug_str_offsets",
};

struct DwarfFile {
    Dwarf_Debug debug;
    Access access;
    Bytes sections[SECTION_COUNT]; // copies, since libdwarf may read a few bytes past a damaged one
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

// Older linkers mark a compressed section by naming it .zdebug_*.
static void take_section(DwarfFile *file, const ElfFile *elf, const ElfSection *section) {
    const char *name = elf_section_name(elf, section);
    const uint8_t *bytes = elf_section_bytes(elf, section);
    if (!bytes || name[0] != '.')
        return;
    for (size_t i = INFO; i < SECTION_COUNT; i++)
        if (!file->sections[i].data && !strcmp(name + 1 + (name[1] == 'z'), SECTION_NAMES[i] + 1))
            file->sections[i] =
                elf_expanded_size(elf, section) ? elf_expand(elf, section) : bytes_copy(bytes, section->size);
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
    if (file->sections[INFO].size && dwarf_object_init_b(&file->access, ignore_error, NULL,
                                                         DW_GROUPNUMBER_BASE, &debug, &error) == DW_DLV_OK) {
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
        bytes_free(&file->sections[i]);
    free(file->ranges.list);
    free(file);
}

Dwarf_Die dwarf_file_next_unit(DwarfFile *file) {
    Dwarf_Unsigned next;
    Dwarf_Die unit;
    while (dwarf_next_cu_header_d(file->debug, true, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, &next,
                                  NULL, NULL) == DW_DLV_OK)
        if (dwarf_siblingof_b(file->debug, NULL, true, &unit, NULL) == DW_DLV_OK)
            return unit;
    return NULL;
}

static bool section_mentions(Bytes section, const char *text) {
    for (size_t at = 0; at < section.size; at += strlen((const char *)section.data + at) + 1)
        if (strstr((const char *)section.data + at, text))
            return true;
    return false;
}

// A short name stands in its DIE, and a longer one among the strings.
bool dwarf_file_mentions(DwarfFile *file, const char *text) {
    return section_mentions(file->sections[STRINGS], text) || section_mentions(file->sections[INFO], text);
}

static Dwarf_Attribute attribute_of(Dwarf_Die die, Dwarf_Half name) {
    Dwarf_Attribute attribute;
    return die && dwarf_attr(die, name, &attribute, NULL) == DW_DLV_OK ? attribute : NULL;
}

// A line table has a version of its own, after its length, and before version 5 it counts files from 1.
static size_t first_source_number(const DwarfFile *file, Dwarf_Die unit) {
    uint64_t version_at = die_reference(unit, DW_AT_stmt_list) + sizeof(uint32_t);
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

char **dwarf_file_sources(DwarfFile *file, Dwarf_Die unit, size_t *count) {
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

Dwarf_Die die_at(DwarfFile *file, Dwarf_Off offset) {
    Dwarf_Die die;
    bool inside = offset && offset < file->sections[INFO].size;
    return inside && dwarf_offdie_b(file->debug, offset, true, &die, NULL) == DW_DLV_OK ? die : NULL;
}

Dwarf_Die die_child(Dwarf_Die die) {
    Dwarf_Die child;
    return die && dwarf_child(die, &child, NULL) == DW_DLV_OK ? child : NULL;
}

// A damaged DIE can name itself, or an earlier one, as the next.
Dwarf_Die die_next(DwarfFile *file, Dwarf_Die die) {
    Dwarf_Die next;
    if (dwarf_siblingof_b(file->debug, die, true, &next, NULL) != DW_DLV_OK)
        next = NULL;
    bool onward = die_offset(next) > die_offset(die);
    die_free(die);
    if (onward)
        return next;
    die_free(next);
    return NULL;
}

void die_free(Dwarf_Die die) {
    if (die)
        dwarf_dealloc_die(die);
}

Dwarf_Off die_offset(Dwarf_Die die) {
    Dwarf_Off offset;
    return die && dwarf_dieoffset(die, &offset, NULL) == DW_DLV_OK ? offset : 0;
}

Dwarf_Half die_tag(Dwarf_Die die) {
    Dwarf_Half tag;
    return die && dwarf_tag(die, &tag, NULL) == DW_DLV_OK ? tag : 0;
}

const char *die_text(Dwarf_Die die, Dwarf_Half name) {
    char *text;
    return die && dwarf_die_text(die, name, &text, NULL) == DW_DLV_OK ? text : NULL;
}

static Dwarf_Half form_of(Dwarf_Attribute attribute) {
    Dwarf_Half form;
    return dwarf_whatform(attribute, &form, NULL) == DW_DLV_OK ? form : 0;
}

static uint64_t number_of(Dwarf_Attribute attribute, uint64_t otherwise) {
    Dwarf_Unsigned number;
    Dwarf_Signed constant;
    if (form_of(attribute) == DW_FORM_implicit_const)
        return dwarf_formsdata(attribute, &constant, NULL) == DW_DLV_OK ? (uint64_t)constant : otherwise;
    return dwarf_formudata(attribute, &number, NULL) == DW_DLV_OK ? number : otherwise;
}

static Dwarf_Off reference_of(Dwarf_Attribute attribute) {
    Dwarf_Off offset;
    return dwarf_global_formref(attribute, &offset, NULL) == DW_DLV_OK ? offset : 0;
}

uint64_t die_number(Dwarf_Die die, Dwarf_Half name, uint64_t otherwise) {
    Dwarf_Attribute attribute = attribute_of(die, name);
    if (!attribute)
        return otherwise;
    uint64_t number = number_of(attribute, otherwise);
    dwarf_dealloc_attribute(attribute);
    return number;
}

Dwarf_Off die_reference(Dwarf_Die die, Dwarf_Half name) {
    Dwarf_Attribute attribute = attribute_of(die, name);
    if (!attribute)
        return 0;
    Dwarf_Off offset = reference_of(attribute);
    dwarf_dealloc_attribute(attribute);
    return offset;
}

uint32_t die_address(Dwarf_Die die, Dwarf_Half name, uint32_t base) {
    Dwarf_Attribute attribute = attribute_of(die, name);
    if (!attribute)
        return 0;
    Dwarf_Half form = form_of(attribute);
    Dwarf_Addr address;
    if (form != DW_FORM_addr && !dwarf_addr_form_is_indexed(form))
        address = base + number_of(attribute, 0);
    else if (dwarf_formaddr(attribute, &address, NULL) != DW_DLV_OK)
        address = 0;
    dwarf_dealloc_attribute(attribute);
    return address;
}

static uint32_t address_in(Dwarf_Die die, uint8_t *location, size_t size) {
    uint32_t address = 0;
    Dwarf_Unsigned length, index;
    Dwarf_Addr indexed;
    if (size == 1 + sizeof address && *location == DW_OP_addr)
        memcpy(&address, location + 1, sizeof address);
    else if (size > 1 && *location == DW_OP_addrx &&
             dwarf_decode_leb128((char *)location + 1, &length, &index, (char *)location + size) ==
                 DW_DLV_OK &&
             1 + length == size && dwarf_debug_addr_index_to_addr(die, index, &indexed, NULL) == DW_DLV_OK)
        address = indexed;
    return address;
}

// Before DWARF 4, a location is a plain block.
uint32_t die_static_address(DwarfFile *file, Dwarf_Die die) {
    Dwarf_Attribute attribute = attribute_of(die, DW_AT_location);
    if (!attribute)
        return 0;
    uint32_t address = 0;
    Dwarf_Block whole, *block;
    if (form_of(attribute) == DW_FORM_exprloc &&
        dwarf_formexprloc(attribute, &whole.bl_len, &whole.bl_data, NULL) == DW_DLV_OK) {
        address = address_in(die, whole.bl_data, whole.bl_len);
    } else if (form_of(attribute) == DW_FORM_block1 &&
               dwarf_formblock(attribute, &block, NULL) == DW_DLV_OK) {
        address = address_in(die, block->bl_data, block->bl_len);
        dwarf_dealloc(file->debug, block, DW_DLA_BLOCK);
    }
    dwarf_dealloc_attribute(attribute);
    return address;
}

static void add_range(DwarfFile *file, uint64_t first, uint64_t end) {
    if (first < end && end <= UINT32_MAX)
        *ARRAY_APPEND(file->ranges.list, file->ranges.count) = (AddressRange){first, end};
}

static void read_old_ranges(DwarfFile *file, Dwarf_Die die, Dwarf_Attribute attribute, uint64_t base) {
    Dwarf_Ranges *ranges;
    Dwarf_Signed count;
    if (dwarf_get_ranges_b(file->debug, reference_of(attribute), die, &(Dwarf_Off){0}, &ranges, &count,
                           &(Dwarf_Unsigned){0}, NULL) != DW_DLV_OK)
        return;
    for (const Dwarf_Ranges *range = ranges; range < ranges + count; range++)
        if (range->dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = range->dwr_addr2;
        else if (range->dwr_type == DW_RANGES_ENTRY)
            add_range(file, base + range->dwr_addr1, base + range->dwr_addr2);
    dwarf_dealloc_ranges(file->debug, ranges, count);
}

static void read_range_list(DwarfFile *file, Dwarf_Attribute attribute, uint64_t base) {
    Dwarf_Half form = form_of(attribute);
    Dwarf_Unsigned place = form == DW_FORM_rnglistx ? number_of(attribute, 0) : reference_of(attribute),
                   count;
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

AddressRanges die_ranges(DwarfFile *file, Dwarf_Die die, uint32_t base) {
    file->ranges.count = 0;
    Dwarf_Attribute attribute = attribute_of(die, DW_AT_ranges);
    if (!attribute) {
        uint32_t first = die_address(die, DW_AT_low_pc, 0);
        add_range(file, first, die_address(die, DW_AT_high_pc, first));
        return file->ranges;
    }
    Dwarf_Half version = 0;
    dwarf_get_version_of_die(die, &version, &(Dwarf_Half){0});
    if (version >= 5)
        read_range_list(file, attribute, base);
    else
        read_old_ranges(file, die, attribute, base);
    dwarf_dealloc_attribute(attribute);
    return file->ranges;
}
