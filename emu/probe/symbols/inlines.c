// Reads which functions the compiler has inlined into a function, and which instructions belong to each copy.
#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/symbols/debug_info.h"

#include <stdlib.h>
#include <string.h>

// Each unit has its own DIE for an inlined function, and all of them lead to one InlinedFunction.
typedef struct Origin {
    Dwarf_Off die;
    const InlinedFunction *function;
} Origin;

typedef struct Reader {
    DebugInfo *info;
    Unit *unit;
    const Symbol *symbol;
    const char *name;
    Inlines *inlines;
} Reader;

static int compare_origins(const void *left, const void *right) {
    return COMPARE(((const Origin *)left)->die, ((const Origin *)right)->die);
}

static int compare_functions(const void *left, const void *right) {
    const InlinedFunction *a = left, *b = right;
    if (a->source.line != b->source.line)
        return COMPARE(a->source.line, b->source.line);
    return a->source.file != b->source.file ? COMPARE((uintptr_t)a->source.file, (uintptr_t)b->source.file)
                                            : strcmp(a->name, b->name);
}

static void free_function(void *function) {
    free((char *)((InlinedFunction *)function)->name);
    free(function);
}

static const InlinedFunction *define_function(DebugInfo *info, Dwarf_Off die) {
    Definition definition = definition_of(info, die);
    InlinedFunction *function = memory_allocate(1, sizeof *function);
    function->name = definition_name(info, &definition);
    function->raw_name = definition.linkage_name ? definition.linkage_name : function->name;
    function->source = definition.source;
    function->number = info->inlined_count;
    const InlinedFunction *known = set_add(&info->inlined_by_name, function, compare_functions);
    if (known == function)
        info->inlined_count++;
    else
        free_function(function);
    return known;
}

static const InlinedFunction *function_of(DebugInfo *info, Dwarf_Off die) {
    Origin *origin = set_find(&info->origins, &(Origin){.die = die}, compare_origins);
    if (!origin) {
        origin = memory_allocate(1, sizeof *origin);
        *origin = (Origin){die, define_function(info, die)};
        set_add(&info->origins, origin, compare_origins);
    }
    return origin->function;
}

void inlines_forget_functions(DebugInfo *info) {
    set_free(&info->origins, compare_origins, free);
    set_free(&info->inlined_by_name, compare_functions, free_function);
}

// Gives a call the instructions in its ranges, and says how many bytes those are. Its callees take theirs
// afterwards.
static uint32_t claim_code(const Reader *reader, AddressRanges ranges, uint16_t call) {
    uint32_t start = reader->symbol->address, end = start + reader->inlines->size, claimed = 0;
    for (const AddressRange *range = ranges.list; range < ranges.list + ranges.count; range++)
        for (uint32_t at = MAX(range->first, start); at < MIN(range->end, end); at += 2, claimed += 2)
            reader->inlines->owners[(at - start) / 2] = call;
    return claimed;
}

// GCC splits the rare part off a function, and may then inline it back as if the function had called itself.
static bool is_rejoined_part(const Reader *reader, const InlinedCall *call) {
    const InlinedFunction *caller = reader->inlines->calls[call->parent].function;
    return call->site.file == call->function->source.file && call->site.line == call->function->source.line &&
           !strcmp(call->function->name, caller ? caller->name : reader->name);
}

// Returns the call that this one's callees are to stand under.
static uint16_t read_call(const Reader *reader, Die die, uint16_t parent) {
    Inlines *inlines = reader->inlines;
    AddressRanges ranges = die_ranges(die, reader->unit->base);
    if (!ranges.count || inlines->count == INLINED_CALLS_MAX)
        return parent;
    InlinedCall call = {.function = function_of(reader->info, die_reference(die, DW_AT_abstract_origin)),
                        .site = unit_source(reader->info, reader->unit,
                                            die_number(die, DW_AT_call_file, UINT64_MAX),
                                            die_number(die, DW_AT_call_line, 0)),
                        .parent = parent};
    if (is_rejoined_part(reader, &call) || !(call.size = claim_code(reader, ranges, inlines->count)))
        return parent;
    uint32_t entry = die_address(die, DW_AT_entry_pc, ranges.list[0].first);
    call.entry = ((entry ? entry : ranges.list[0].first) & ~1U) - reader->symbol->address;
    *ARRAY_APPEND(inlines->calls, inlines->count) = call;
    return inlines->count - 1;
}

static void read_calls(const Reader *reader, Die scope, uint16_t parent, unsigned depth) {
    for (Die die = die_child(scope); die.offset; die = die_next(die)) {
        unsigned tag = die.tag;
        if (depth < DIE_DEPTH_MAX && (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block))
            read_calls(reader, die, tag == DW_TAG_lexical_block ? parent : read_call(reader, die, parent),
                       depth + 1);
    }
}

static Inlines *read_inlines(Symbols *symbols, const Symbol *function) {
    Reader reader = {.info = debug_info_of(symbols, IMAGE_PROGRAM),
                     .symbol = function,
                     .name = symbol_name(symbols, function),
                     .inlines = memory_allocate(1, sizeof(Inlines))};
    Inlines *inlines = reader.inlines;
    Dwarf_Off body = definition_find(reader.info, function, &reader.unit);
    if (!body || function->size > GBA_ROM_MAX)
        return inlines;
    inlines->size = function->size & ~1U;
    inlines->owners = memory_allocate(inlines->size / 2 + 1, sizeof *inlines->owners);
    (void)ARRAY_APPEND(inlines->calls, inlines->count);
    Die die = die_at(reader.info->dies, body);
    read_calls(&reader, die, 0, 0);
    return inlines;
}

const Inlines *symbols_inlines(Symbols *symbols, const Symbol *function) {
    if (function->kind != SYMBOL_FUNCTION || function->address < GBA_EWRAM)
        return NULL;
    Inlines **inlines = &symbols->inlines[function - symbols->list];
    if (!*inlines)
        *inlines = read_inlines(symbols, function);
    return (*inlines)->count > 1 ? *inlines : NULL;
}

void inlines_destroy(Inlines *inlines) {
    if (!inlines)
        return;
    free(inlines->calls);
    free(inlines->owners);
    free(inlines);
}

bool symbols_may_inline(Symbols *symbols, const char *identifier) {
    DebugInfo *info = debug_info_of(symbols, IMAGE_PROGRAM);
    return info->file && dwarf_file_mentions(info->file, identifier);
}
