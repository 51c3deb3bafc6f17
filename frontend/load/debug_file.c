#include "frontend/load/debug_file.h"

#include "emu/probe/branches.h"
#include "emu/probe/symbols.h"

#include <string.h>

// Hand-written assembly may call into the middle of another function, but not as often as once in this many
// calls.
enum { CALLS_FOR_EACH_STRAY = 200 };

static bool is_code(ElfSection section) {
    return section.flags & ELF_FLAG_ALLOCATED && section.flags & ELF_FLAG_EXECUTABLE && section.size;
}

bool debug_file_recognise(const ElfFile *elf) {
    bool has_code = false;
    for (size_t i = 1; i < elf->header.section_count; i++) {
        ElfSection section = elf_section(elf, i);
        if (is_code(section) && section.type != ELF_SECTION_EMPTY)
            return false;
        has_code |= is_code(section);
    }
    return has_code;
}

static bool runs_at(const ElfFile *elf, uint32_t address) {
    for (size_t i = 1; i < elf->header.section_count; i++)
        if (elf_section(elf, i).address == address && elf_section(elf, i).size)
            return true;
    return false;
}

static unsigned earlier_overlays(const ElfFile *elf, size_t index) {
    unsigned count = 0;
    for (size_t i = 1; i < index; i++)
        count += elf_section(elf, i).size && elf_section(elf, i).address == elf_section(elf, index).address;
    return count;
}

// 0 if no segment holds it. Overlays run at one address, and their segments are in their order.
static uint32_t load_address(const ElfFile *elf, size_t index) {
    ElfSection section = elf_section(elf, index);
    unsigned to_skip = section.address < GBA_ROM ? earlier_overlays(elf, index) : 0;
    for (size_t i = 0; i < elf->header.segment_count; i++) {
        ElfSegment segment = elf_segment(elf, i);
        uint32_t inside = section.address - segment.run_address;
        if (segment.type == ELF_SEGMENT_LOAD && inside < segment.memory_size && !to_skip--)
            return segment.load_address + inside;
    }
    return 0;
}

// Points the empty sections at the image, which has been put after the file. False if code is missing from
// it.
static bool fill_sections(const ElfFile *elf, Bytes whole, uint32_t base) {
    for (size_t i = 1; i < elf->header.section_count; i++) {
        ElfSection section = elf_section(elf, i);
        if (!is_code(section) && !(section.flags & ELF_FLAG_ALLOCATED && section.address >= GBA_ROM))
            continue;
        uint64_t offset = elf->size + (uint32_t)(load_address(elf, i) - base);
        bool present = offset + section.size <= whole.size;
        if (!present && is_code(section) && section.address >= base)
            return false;
        if (!present)
            continue;
        section.type = ELF_SECTION_CONTENTS;
        section.offset = offset;
        memcpy(whole.data + elf->header.sections_offset + i * sizeof section, &section, sizeof section);
    }
    return true;
}

typedef struct CallCount {
    size_t all, stray;
} CallCount;

static void count_calls(Symbols *symbols, const Symbol *function, CallCount *calls) {
    for (uint32_t offset = 0; offset < function->size; offset += function->thumb ? 2 : 4) {
        DirectBranch branch = direct_branch_at(function, offset);
        if (!branch.links || symbols_code_state(symbols, NULL, function->address + offset) == CODE_DATA)
            continue;
        const Symbol *target = symbols_at(symbols, NULL, branch.target);
        calls->all++;
        calls->stray += !target || (target != function && target->address != branch.target && target->sized &&
                                    !target->overlaid && !symbols_label_at(symbols, NULL, branch.target));
    }
}

// There are no bytes to compare. But once a function has grown, shrunk or moved, the calls in the ROM no
// longer lead to where the symbols say that functions start.
static bool calls_agree(Bytes whole) {
    Symbols *symbols = symbols_create(whole.data, whole.size, true, NULL);
    CallCount calls = {0};
    size_t count = 0;
    const Symbol *list = symbols ? symbols_list(symbols, &count) : NULL;
    for (size_t i = 0; i < count; i++)
        if (list[i].kind == SYMBOL_FUNCTION && list[i].address >= GBA_EWRAM && !list[i].overlaid &&
            symbols_at(symbols, NULL, list[i].address) == &list[i])
            count_calls(symbols, &list[i], &calls);
    symbols_destroy(symbols);
    return calls.stray * CALLS_FOR_EACH_STRAY <= calls.all;
}

bool debug_file_complete(const char *name, Bytes *file, Bytes image, bool *multiboot, Error *error) {
    ElfFile elf;
    elf_open(&elf, file->data, file->size);
    *multiboot = !runs_at(&elf, GBA_ROM);
    Bytes whole = bytes_allocate(file->size + image.size);
    memcpy(whole.data, file->data, file->size);
    memcpy(whole.data + file->size, image.data, image.size);
    if (!fill_sections(&elf, whole, *multiboot ? GBA_EWRAM : GBA_ROM) || !calls_agree(whole)) {
        bytes_free(&whole);
        return error_set(error, "%s: does not match the ROM (its functions are elsewhere)", name);
    }
    bytes_free(file);
    *file = whole;
    return true;
}
