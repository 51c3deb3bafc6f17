#include "emu/probe/functions.h"

#include "base/memory.h"
#include "base/text.h"
#include "bios/bios.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    INDEX_SLOTS = 1 << 16,
    THUMB_BX = 0x4700,
    FIRST_SPECIAL_REGISTER = 13,
    WITNESSES = 256,
    WITNESS_SIZE = 128,
    NO_ADDRESS = 1, // no instruction has an odd address
};

// A call target whose function depends on what is resident: it stands while these bytes do.
typedef struct Witness {
    uint32_t address;
    FunctionId function;
    uint8_t bytes[WITNESS_SIZE];
} Witness;

typedef struct FunctionIndex {
    FunctionId by_address[INDEX_SLOTS]; // open addressing; 0 is a free slot
    FunctionId bios_calls[SWI_NUMBERS];
    Witness witnesses[WITNESSES];
    FunctionId *inlined; // by InlinedFunction.number; 0 until met
    size_t inlined_count;
} FunctionIndex;

static FunctionId add_function(Functions *functions, Function function) {
    function.name = text_copy(function.name);
    *ARRAY_APPEND(functions->list, functions->count) = function;
    return functions->count - 1;
}

Functions *functions_create(const Gba *gba, Symbols *symbols) {
    Functions *functions = memory_allocate(1, sizeof *functions);
    functions->gba = gba;
    functions->symbols = symbols;
    functions->index = memory_allocate(1, sizeof(FunctionIndex));
    for (size_t i = 0; i < FUNCTION_CACHE_SIZE; i++)
        functions->cache[i].address = NO_ADDRESS;
    add_function(functions,
                 (Function){.name = FUNCTION_IRQ_NAME, .address = CPU_VECTOR_IRQ, .bios_call = -1});
    add_function(functions, (Function){.name = "(other)", .bios_call = -1});
    return functions;
}

void functions_destroy(Functions *functions) {
    if (!functions)
        return;
    for (size_t i = 0; i < functions->count; i++)
        free((char *)functions->list[i].name);
    free(functions->list);
    free(functions->index->inlined);
    free(functions->index);
    free(functions);
}

static bool is_trampoline_name(const char *name) {
    static const char *const patterns[] = {"*_call_via_??", "__*_veneer",    "__*_from_thumb",
                                           "__*_from_arm",  "__ARM*Thunk_*", "__Thumb*Thunk_*"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (text_fits(patterns[i], name, strlen(name)))
            return true;
    return false;
}

// Thumb code calls through a pointer by way of a lone `bx rN`, which GCC puts after the function.
static bool is_call_stub(const Gba *gba, uint32_t address) {
    size_t available = 0;
    const uint8_t *code = gba_memory(gba, address, &available);
    return code && available >= 2 && code[1] == THUMB_BX >> 8 && code[0] % 8 == 0 &&
           code[0] / 8 < FIRST_SPECIAL_REGISTER;
}

// `place` is the symbol that it is named after, if any, and `offset` how far into that it starts.
static FunctionId add_at(Functions *functions, Function function, const Symbol *place, uint32_t offset) {
    char name[SYMBOL_NAME_MAX + 16];
    if (!place)
        snprintf(name, sizeof name, "0x%08x", function.address);
    else if (!offset)
        snprintf(name, sizeof name, "%s", symbol_name(functions->symbols, place));
    else
        snprintf(name, sizeof name, "%s+0x%x", symbol_name(functions->symbols, place), offset);
    function.name = name;
    function.bios_call = -1;
    function.trampoline = is_trampoline_name(name) || is_call_stub(functions->gba, function.address);
    return add_function(functions, function);
}

// Code in a named buffer is called after the buffer.
static FunctionId add_unnamed(Functions *functions, uint32_t address) {
    const Symbol *buffer = symbols_at(functions->symbols, functions->gba, address);
    return add_at(functions, (Function){.address = address}, buffer, buffer ? address - buffer->address : 0);
}

static FunctionId add_named(Functions *functions, uint32_t address, const Symbol *symbol) {
    uint32_t offset = address - symbol->address < symbol->size ? address - symbol->address : 0;
    Function function = {
        .symbol = symbol, .address = address, .size = symbol->size - offset, .offset = offset};
    return add_at(functions, function, symbol, offset);
}

// The slot of the function at `address` with this symbol (or with any), or the free slot where it belongs.
static FunctionId *find_slot(Functions *functions, uint32_t address, const Symbol *symbol, bool any_symbol) {
    for (uint32_t slot = address * 0x9E3779B1u >> 16;; slot++) {
        FunctionId *id = &functions->index->by_address[slot % INDEX_SLOTS];
        const Function *function = &functions->list[*id];
        if (!*id || (function->address == address && (any_symbol || function->symbol == symbol)))
            return id;
    }
}

static FunctionId find_or_add(Functions *functions, uint32_t address, const Symbol *symbol) {
    FunctionId *id = find_slot(functions, address, symbol, false);
    if (*id)
        return *id;
    if (functions->count >= FUNCTIONS_MAX)
        return FUNCTION_OTHER;
    return *id = symbol ? add_named(functions, address, symbol) : add_unnamed(functions, address);
}

// `lasting`: no change to memory can give another answer.
static FunctionId resolve_call(Functions *functions, uint32_t address, bool *lasting) {
    const Symbol *symbol = symbols_at(functions->symbols, functions->gba, address);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION) {
        const Symbol *copy = symbols_copy_at(functions->symbols, functions->gba, address);
        *lasting = !copy && !(symbol && symbol->overlaid);
        return find_or_add(functions, address, copy);
    }
    *lasting = !symbol->overlaid;
    if (is_call_stub(functions->gba, address))
        return find_or_add(functions, address, symbol);
    const Symbol *label =
        symbol->address == address ? NULL : symbols_label_at(functions->symbols, functions->gba, address);
    // Past a symbol without a size there may be functions without symbols.
    return find_or_add(functions, label || !symbol->sized ? address : symbol->address,
                       label ? label : symbol);
}

FunctionId functions_find_called(Functions *functions, uint32_t address) {
    size_t size = 0;
    const uint8_t *resident = gba_memory(functions->gba, address, &size);
    size = size < WITNESS_SIZE ? size : WITNESS_SIZE;
    Witness *witness = &functions->index->witnesses[address / 4 % WITNESSES];
    if (resident && witness->function && witness->address == address &&
        !memcmp(witness->bytes, resident, size))
        return witness->function;
    bool lasting;
    FunctionId function = resolve_call(functions, address, &lasting);
    if (lasting) {
        *functions_cache_entry(functions, address) = (FunctionCacheEntry){address, function};
    } else if (resident) {
        *witness = (Witness){.address = address, .function = function};
        memcpy(witness->bytes, resident, size);
    }
    return function;
}

static bool may_have_symbol(const Functions *functions, uint32_t address) {
    return address < GBA_BIOS_SIZE || symbols_program_count(functions->symbols);
}

FunctionId functions_entry_at(Functions *functions, uint32_t address) {
    if (!*find_slot(functions, address, NULL, true) &&
        !(may_have_symbol(functions, address) && symbols_is_entry(functions->symbols, address)))
        return FUNCTION_NONE;
    FunctionId function = functions_called(functions, address);
    return functions->list[function].address == address ? function : FUNCTION_NONE;
}

FunctionId functions_containing(Functions *functions, uint32_t address) {
    if (!may_have_symbol(functions, address))
        return FUNCTION_NONE;
    const Symbol *symbol = symbols_at(functions->symbols, functions->gba, address);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION)
        return FUNCTION_NONE;
    return find_or_add(functions, symbol->address, symbol);
}

FunctionId functions_bios_call(Functions *functions, unsigned number) {
    number %= SWI_NUMBERS;
    FunctionId *id = &functions->index->bios_calls[number];
    if (*id)
        return *id;
    char name[64];
    if (!strcmp(bios_call(number)->name, "unknown"))
        snprintf(name, sizeof name, "BIOS SWI 0x%02x", number);
    else
        snprintf(name, sizeof name, "BIOS %s", bios_call(number)->name);
    return *id = add_function(functions,
                              (Function){.name = name, .address = CPU_VECTOR_SWI, .bios_call = number});
}

FunctionId functions_inlined(Functions *functions, const InlinedCall *call, uint32_t address) {
    const InlinedFunction *inlined = call->function;
    FunctionIndex *index = functions->index;
    while (index->inlined_count <= inlined->number)
        (void)ARRAY_APPEND(index->inlined, index->inlined_count);
    FunctionId *id = &index->inlined[inlined->number];
    if (!*id && functions->count < FUNCTIONS_MAX)
        *id = add_function(
            functions,
            (Function){.name = inlined->name, .inlined = inlined, .address = address, .bios_call = -1});
    if (!*id)
        return FUNCTION_OTHER;
    functions->list[*id].helper |= call->size <= INLINED_HELPER_BYTES;
    return *id;
}

Location functions_locate(const Functions *functions, FunctionId id, uint32_t address) {
    const Function *function = &functions->list[id];
    Location location = {
        .function = function->name, .address = address, .offset = address - function->address};
    const Symbol *symbol = function->symbol;
    // A copy has its original's lines; anything else can have run on past its symbol.
    if (symbol &&
        (symbol->address + function->offset == function->address || location.offset < function->size))
        location.source = symbols_line_in(functions->symbols, symbol, function->offset + location.offset);
    return location;
}

uint16_t functions_inlined_call(const Functions *functions, FunctionId id, uint32_t address,
                                const Inlines **inlines) {
    const Function *function = &functions->list[id];
    *inlines = function->symbol ? symbols_inlines(functions->symbols, function->symbol) : NULL;
    return *inlines ? inlines_owner(*inlines, address - function->address + function->offset) : 0;
}

size_t functions_locate_calls(const Functions *functions, FunctionId id, uint32_t address, Location *calls,
                              size_t capacity) {
    Location location = functions_locate(functions, id, address);
    const Inlines *inlines;
    size_t count = 0;
    for (uint16_t call = functions_inlined_call(functions, id, address, &inlines); call && count < capacity;
         call = inlines->calls[call].parent) {
        calls[count++] =
            (Location){inlines->calls[call].function->name, address, location.offset, location.source, true};
        location.source = inlines->calls[call].site;
    }
    if (count < capacity)
        calls[count++] = location;
    return count;
}
