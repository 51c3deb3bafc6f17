// The functions that a run has met, numbered in that order. A function is a symbol, a copy of one in RAM,
// all the inlined copies of one, a BIOS call, or a bare call target named by its address. Names stay valid
// until functions_destroy().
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
    INLINED_HELPER_BYTES = 64,
};

#define FUNCTION_IRQ_NAME "BIOS IRQ"

typedef struct Function {
    const char *name;
    const Symbol *symbol; // null if it has none
    const InlinedFunction
        *inlined;      // null unless it stands for inlined copies; then `address` is the first one's
    uint32_t address;  // where it ran, which for a copy is not its symbol's address
    uint32_t size;     // 0 if unknown
    uint32_t offset;   // into its symbol, if it is only presumed to belong there
    int16_t bios_call; // its SWI number, or -1
    bool trampoline;   // a veneer or _call_via_rN, which only passes control on
    // It is inlined and small, like an accessor or an operator. Such code is called from all over a program,
    // so whatever explains a cost names its caller instead.
    bool helper;
} Function;

// An instruction, as a person wants to see it.
typedef struct Location {
    const char *function;
    uint32_t address;
    uint32_t offset; // into the function
    SourceLine source;
    bool inlined; // into the next on the stack, whose address and offset it has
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
// `address` is in that copy.
FunctionId functions_inlined(Functions *functions, const InlinedCall *call, uint32_t address);

// The line is that of the innermost inlined call at `address`.
Location functions_locate(const Functions *functions, FunctionId id, uint32_t address);
// The innermost call that is inlined at `address` in a function, or 0, and the list that it is in, or null.
uint16_t functions_inlined_call(const Functions *functions, FunctionId id, uint32_t address,
                                const Inlines **inlines);
// One frame of the stack as the source code has it: the inlined calls at `address`, innermost first, and then
// the function. Each has the line that it has reached. Returns how many; the outermost are left out if room
// runs out.
size_t functions_locate_calls(const Functions *functions, FunctionId id, uint32_t address, Location *calls,
                              size_t capacity);

static inline FunctionCacheEntry *functions_cache_entry(Functions *functions, uint32_t address) {
    return &functions->cache[(address >> 2 ^ address >> 13) % FUNCTION_CACHE_SIZE];
}

// The function that a call to `address` runs now; it is added if it is new.
static inline FunctionId functions_called(Functions *functions, uint32_t address) {
    const FunctionCacheEntry *cached = functions_cache_entry(functions, address);
    return cached->address == address ? cached->function : functions_find_called(functions, address);
}
