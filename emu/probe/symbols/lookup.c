// Finds symbols by address, telling overlays apart and recognising copies by the bytes that are resident.
#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/symbols/table.h"

#include <string.h>

enum {
    OVERLAYS_COMPARED = 256,
    OVERLAY_WINDOW = 128, // bytes on each side of the address
    NESTED_SYMBOLS = 8,   // how far back an enclosing symbol is looked for
    COPY_MIN_SIZE = 8,
    COPY_WINDOW = 128,
    COPIES_COMPARED = 4096,
    FULL_LIKENESS = 1024,
    COPY_LIKENESS = FULL_LIKENESS * 7 / 8, // copied code may patch itself
};

size_t symbols_program_count(const Symbols *symbols) {
    return symbols->program_count;
}

bool symbols_has_builtin_bios(const Symbols *symbols) {
    return symbols->images[IMAGE_BIOS].file.data;
}

const Symbol *symbols_list(const Symbols *symbols, size_t *count) {
    *count = symbols->count;
    return symbols->list;
}

uint32_t symbols_sections_end(const Symbols *symbols, uint32_t first, uint32_t limit) {
    uint32_t end = first;
    for (const Section *section = symbols->sections; section < symbols->sections + symbols->section_count;
         section++)
        if (section->address >= first && section->address < limit)
            end = MAX(end, section->address + section->size);
    return end;
}

uint32_t upper_bound(const void *items, size_t size, size_t offset, Span span, uint32_t address) {
    while (span.first < span.end) {
        uint32_t middle = span.first + (span.end - span.first) / 2, found;
        memcpy(&found, (const char *)items + middle * size + offset, sizeof found);
        if (found <= address)
            span.first = middle + 1;
        else
            span.end = middle;
    }
    return span.first;
}

static uint32_t marks_upper_bound(const Mark *marks, Span span, uint32_t address) {
    return upper_bound(marks, sizeof(Mark), offsetof(Mark, address), span, address);
}

CodeState section_mapping_at(const Symbols *symbols, const Section *section, uint32_t address) {
    uint32_t after = marks_upper_bound(symbols->mappings, section->mappings, address);
    return after > section->mappings.first ? symbols->mappings[after - 1].value : CODE_UNKNOWN;
}

// Fills `found` with the sections that span `address`, the last in the file first.
static size_t sections_at(const Symbols *symbols, uint32_t address, const Section **found) {
    uint32_t after = upper_bound(symbols->sections, sizeof(Section), offsetof(Section, address),
                                 (Span){0, symbols->section_count}, address);
    size_t count = 0;
    for (unsigned tried = 0; after && tried < OVERLAYS_COMPARED; tried++) {
        const Section *section = &symbols->sections[--after];
        if (section->reach <= address)
            break;
        if (address - section->address < section->size)
            found[count++] = section;
    }
    return count;
}

// The share of `size` bytes that the console holds at `address`, out of FULL_LIKENESS.
static unsigned likeness(const Gba *gba, uint32_t address, const uint8_t *bytes, size_t size) {
    size_t available, same = 0;
    const uint8_t *resident = gba && bytes ? gba_memory(gba, address, &available) : NULL;
    for (size_t i = 0; resident && i < size && i < available; i++)
        same += resident[i] == bytes[i];
    return same ? same * FULL_LIKENESS / size : 0;
}

static unsigned section_likeness(const Section *section, const Gba *gba, uint32_t address) {
    if (!section->bytes)
        return 0;
    uint32_t offset = address - section->address;
    uint32_t first = offset > OVERLAY_WINDOW ? offset - OVERLAY_WINDOW : 0;
    uint32_t end = section->size - offset > OVERLAY_WINDOW ? offset + OVERLAY_WINDOW : section->size;
    return 1 + likeness(gba, section->address + first, section->bytes + first, end - first);
}

// The section that holds `address` now, or null.
static const Section *symbols_section_at(const Symbols *symbols, const Gba *gba, uint32_t address) {
    const Section *candidates[OVERLAYS_COMPARED], *best = NULL;
    size_t count = sections_at(symbols, address, candidates);
    unsigned best_likeness = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned found = count > 1 ? section_likeness(candidates[i], gba, address) : 0;
        if (found >= best_likeness) {
            best = candidates[i];
            best_likeness = found;
        }
    }
    return best;
}

static const Symbol *section_symbol_at(const Symbols *symbols, const Section *section, uint32_t address) {
    uint32_t after = marks_upper_bound(symbols->covers, section->covers, address);
    for (unsigned tried = 0; after > section->covers.first && tried < NESTED_SYMBOLS; tried++) {
        const Symbol *symbol = &symbols->list[symbols->covers[--after].value];
        if (address - symbol->address < symbol->size)
            return symbol;
    }
    return NULL;
}

const Symbol *symbols_at(Symbols *symbols, const Gba *gba, uint32_t address) {
    const Section *section = symbols_section_at(symbols, gba, address);
    return section ? section_symbol_at(symbols, section, address) : NULL;
}

const Symbol *symbols_label_at(Symbols *symbols, const Gba *gba, uint32_t address) {
    const Section *section = symbols_section_at(symbols, gba, address);
    if (!section)
        return NULL;
    const Symbol *label = NULL;
    uint32_t after =
        upper_bound(symbols->list, sizeof(Symbol), offsetof(Symbol, address), section->symbols, address);
    while (after > section->symbols.first && symbols->list[--after].address == address)
        if (symbols->list[after].kind == SYMBOL_LABEL)
            label = &symbols->list[after];
    return label;
}

bool symbols_is_entry(const Symbols *symbols, uint32_t address) {
    const Section *candidates[OVERLAYS_COMPARED];
    for (size_t i = sections_at(symbols, address, candidates); i--;) {
        const Symbol *symbol = section_symbol_at(symbols, candidates[i], address);
        // A function's cold part is reached by a branch and branches back: it is not a call.
        if (symbol && symbol->kind == SYMBOL_FUNCTION && symbol->address == address &&
            !strstr(symbol->raw_name, ".cold"))
            return true;
    }
    return false;
}

CodeState symbols_code_state(Symbols *symbols, const Gba *gba, uint32_t address) {
    const Section *section = symbols_section_at(symbols, gba, address);
    if (!section)
        return CODE_UNKNOWN;
    CodeState state = section_mapping_at(symbols, section, address);
    const Symbol *symbol = state == CODE_UNKNOWN ? section_symbol_at(symbols, section, address) : NULL;
    if (!symbol)
        return state;
    return symbol->kind == SYMBOL_DATA ? CODE_DATA : symbol->thumb ? CODE_THUMB : CODE_ARM;
}

static uint32_t opening_of(const uint8_t *bytes) {
    uint32_t opening;
    memcpy(&opening, bytes, sizeof opening);
    return opening;
}

static int compare_marks(const void *left, const void *right) {
    const Mark *a = left, *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->value, b->value);
}

static void index_openings(Symbols *symbols) {
    symbols->openings = memory_allocate(symbols->cover_count, sizeof(Mark));
    for (size_t i = 0; i < symbols->cover_count; i++) {
        const Symbol *symbol = &symbols->list[symbols->covers[i].value];
        if (symbol->kind == SYMBOL_FUNCTION && symbol->bytes && symbol->size >= COPY_MIN_SIZE &&
            symbol->address >= GBA_BIOS_SIZE)
            symbols->openings[symbols->opening_count++] =
                (Mark){opening_of(symbol->bytes), symbols->covers[i].value};
    }
    array_sort(symbols->openings, symbols->opening_count, sizeof(Mark), compare_marks);
}

const Symbol *symbols_copy_at(Symbols *symbols, const Gba *gba, uint32_t address) {
    size_t available;
    const uint8_t *resident = gba_memory(gba, address, &available);
    if (!resident || available < COPY_MIN_SIZE || address < GBA_EWRAM || address >= GBA_IO)
        return NULL;
    if (!symbols->openings)
        index_openings(symbols);
    uint32_t opening = opening_of(resident);
    uint32_t after = marks_upper_bound(symbols->openings, (Span){0, symbols->opening_count}, opening);
    const Symbol *best = NULL;
    unsigned best_likeness = COPY_LIKENESS;
    for (unsigned tried = 0; after && tried < COPIES_COMPARED; tried++) {
        if (symbols->openings[--after].address != opening)
            break;
        const Symbol *symbol = &symbols->list[symbols->openings[after].value];
        unsigned found =
            likeness(gba, address, symbol->bytes, symbol->size < COPY_WINDOW ? symbol->size : COPY_WINDOW);
        if (found >= best_likeness) {
            best = symbol;
            best_likeness = found;
        }
    }
    return best;
}
