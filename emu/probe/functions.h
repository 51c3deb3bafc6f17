// The functions that a run has met, numbered in that order. A function is a symbol, a copy of one in RAM,
// a BIOS call, or a bare call target named by its address. Names stay valid until functions_destroy().
#pragma once

#include "emu/probe/symbols.h"

typedef uint16_t FunctionId;

enum {
    FUNCTION_IRQ = 0,   // the BIOS's way into and out of an interrupt
    FUNCTION_OTHER = 1, // stands for all that come after the table is full
    FUNCTIONS_MAX = 60000,
    FUNCTION_NONE = 0xFFFF,
    FUNCTION_CACHE_SIZE = 2048,
    SWI_NUMBERS = 256,
};

#define FUNCTION_IRQ_NAME "BIOS IRQ"

typedef struct Function {
    const char *name;
    const Symbol *symbol; // null if it has none
    uint32_t address;     // where it ran, which for a copy is not its symbol's address
    uint32_t size;        // 0 if unknown
    uint32_t offset;      // into its symbol, if it is only presumed to belong there
    int16_t bios_call;    // its SWI number, or -1
    bool trampoline;      // a veneer or _call_via_rN, which only passes control on
} Function;

// An instruction, as a person wants to see it.
typedef struct Location {
    const char *function;
    uint32_t address;
    uint32_t offset; // into the function
    SourceLine source;
} Location;

typedef struct FunctionCacheEntry {
    uint32_t address;
    FunctionId function;
} FunctionCacheEntry;

typedef struct Functions {
    Function *list; // moves as it grows
    size_t count;
    Symbols *symbols;
    const Gba *gba;
    struct FunctionIndex *index;
    FunctionCacheEntry cache[FUNCTION_CACHE_SIZE]; // call targets that can only ever mean one function
} Functions;

// Both are borrowed. The console is needed only while functions are looked up by address.
Functions *functions_create(const Gba *gba, Symbols *symbols);
void functions_destroy(Functions *functions);

// For when the cache has no answer to functions_called().
FunctionId functions_find_called(Functions *functions, uint32_t address);
// The function that starts at `address` now, by its symbol or an earlier call, or FUNCTION_NONE.
FunctionId functions_entry_at(Functions *functions, uint32_t address);
// The function whose symbol covers `address` now, or FUNCTION_NONE.
FunctionId functions_containing(Functions *functions, uint32_t address);
FunctionId functions_bios_call(Functions *functions, unsigned number);

Location functions_locate(const Functions *functions, FunctionId id, uint32_t address);

static inline FunctionCacheEntry *functions_cache_entry(Functions *functions, uint32_t address) {
    return &functions->cache[(address >> 2 ^ address >> 13) % FUNCTION_CACHE_SIZE];
}

// The function that a call to `address` runs now; it is added if it is new.
static inline FunctionId functions_called(Functions *functions, uint32_t address) {
    const FunctionCacheEntry *cached = functions_cache_entry(functions, address);
    return cached->address == address ? cached->function : functions_find_called(functions, address);
}
