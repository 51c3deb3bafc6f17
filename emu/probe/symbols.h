// Names and source lines of a program's ELF file, and of the built-in BIOS, at their run addresses.
// Names are demangled and DWARF is read on first use, so one Symbols serves one thread at a time.
// Every pointer handed out stays valid until symbols_destroy().
#pragma once

#include "emu/gba.h"

enum {
    SYMBOLS_MAX = 1 << 21,       // a file with more is refused
    SYMBOL_NAME_MAX = 1024,      // longer names are cut
    SYMBOL_MATCHES_MAX = 16,     // a sensible size for the arrays that searches fill
    INLINED_CALLS_MAX = 1 << 14, // in one function; the code of any more counts as their callers'
};

#define ANONYMOUS_NAMESPACE "(anonymous namespace)"

typedef enum SymbolKind {
    SYMBOL_FUNCTION, // typed as one, or untyped in code that no other function covers
    SYMBOL_LABEL,    // a place inside a function
    SYMBOL_DATA,
} SymbolKind;

typedef struct Symbol {
    const char *raw_name; // as in the file; see symbol_name()
    const char *file;     // the source file of a static; null for any other, or if unknown
    const uint8_t *bytes; // its `size` bytes as linked; null if the file has none
    uint32_t address;     // without the Thumb bit
    uint32_t size;        // if the file gives none, up to the next symbol; 0 for a label
    SymbolKind kind;
    bool thumb;
    bool global;
    bool sized;    // the file gives its size
    bool overlaid; // another section runs at the same addresses
    uint16_t section;
} Symbol;

typedef struct SourceLine {
    const char *file; // from the project's root; null if unknown
    uint32_t line;
} SourceLine;

// A function that the compiler has copied into its callers. All the copies share one of these.
typedef struct InlinedFunction {
    const char *name, *raw_name;
    SourceLine source; // where it is defined
    uint32_t number;   // from 0, in the order in which they were read
} InlinedFunction;

// One of those copies.
typedef struct InlinedCall {
    const InlinedFunction *function;
    SourceLine site; // where the source code calls it
    uint32_t entry;  // the offset at which it is entered, which may lie outside a function that was split
    uint32_t size;   // bytes, with the calls that are inlined into it
    uint16_t parent;
} InlinedCall;

// The calls that are inlined into a function, as a tree. Call 0 stands for the function itself and is all
// zero, and each other comes after its parent.
typedef struct Inlines {
    InlinedCall *calls;
    uint32_t count;
    uint32_t size;    // the function's
    uint16_t *owners; // the innermost call of each halfword
} Inlines;

static inline uint16_t inlines_owner(const Inlines *inlines, uint32_t offset) {
    return offset < inlines->size ? inlines->owners[offset / 2] : 0;
}

// A place at which a function is entered.
typedef struct CodeEntry {
    uint32_t address;
    const Symbol *holder;           // the function itself, or the one that it is inlined into
    const InlinedFunction *inlined; // null for the function itself
} CodeEntry;

typedef enum CodeState { CODE_UNKNOWN, CODE_ARM, CODE_THUMB, CODE_DATA } CodeState;

typedef struct Symbols Symbols;

// `elf` is borrowed for the object's life, and may be null for a program without symbols. Null, with a
// phrase in `error`, if it is not a readable 32-bit ARM ELF file. Damaged debug information is ignored.
Symbols *symbols_create(const uint8_t *elf, size_t size, bool builtin_bios, const char **error);
void symbols_destroy(Symbols *symbols);
// How many the program has, the BIOS's left out.
size_t symbols_program_count(const Symbols *symbols);
bool symbols_has_builtin_bios(const Symbols *symbols);
// All of them, section by section.
const Symbol *symbols_list(const Symbols *symbols, size_t *count);

// Where the last section that starts from `first` and before `limit` ends; `first` if there is none.
uint32_t symbols_sections_end(const Symbols *symbols, uint32_t first, uint32_t limit);

// Demangled, without parameters, hash or optimiser's suffix: "Mixer::frame", "mix" for "mix.lto_priv.0".
const char *symbol_name(Symbols *symbols, const Symbol *symbol);
// Whether `wanted` is this raw name, this readable name, or the latter's last parts ("frame" for
// "Mixer::frame"), with or without template arguments and anonymous namespaces.
bool symbol_name_matches(const char *raw_name, const char *name, const char *wanted);
// Fills `found` with up to `capacity` symbols that match `name`, and returns how many. Matches of the
// whole name hide matches of its last parts. "file.c::name" means the statics of that file alone.
size_t symbols_find(Symbols *symbols, const char *name, const Symbol **found, size_t capacity);
// The same search among the functions, their labels and their inlined copies, with no limit. It reads the
// debug information of every function, unless that nowhere has the name. The caller frees `*entries`.
size_t symbols_find_entries(Symbols *symbols, const char *name, CodeEntry **entries);

// Whether the debug information gives a variable a signed type, or a structure that holds only such a number.
bool symbols_is_signed(Symbols *symbols, const Symbol *variable);

// Lookups by address take the console so as to tell overlays apart by the bytes that are resident.
// With a null console, the first overlay is taken.

// The function or data that covers `address`, or null.
const Symbol *symbols_at(Symbols *symbols, const Gba *gba, uint32_t address);
// The label at exactly `address`, or null.
const Symbol *symbols_label_at(Symbols *symbols, const Gba *gba, uint32_t address);
// Whether a function of any overlay starts at `address`.
bool symbols_is_entry(const Symbols *symbols, uint32_t address);
// The function whose code has been copied to `address` in RAM, or null.
const Symbol *symbols_copy_at(Symbols *symbols, const Gba *gba, uint32_t address);
// What the mapping symbols, or failing those the function, say that `address` holds.
CodeState symbols_code_state(Symbols *symbols, const Gba *gba, uint32_t address);

// Null if nothing is inlined into the function.
const Inlines *symbols_inlines(Symbols *symbols, const Symbol *function);
// Where a function is defined or, if that is not recorded, the line of its first instruction.
SourceLine symbols_definition(Symbols *symbols, const Symbol *function);
// The whole path of a SourceLine's file, to open it by. The caller frees it.
char *symbols_source_path(Symbols *symbols, const char *file);
SourceLine symbols_line_at(Symbols *symbols, const Gba *gba, uint32_t address);
// The line of the instruction `offset` bytes into a function, resident or not.
SourceLine symbols_line_in(Symbols *symbols, const Symbol *function, uint32_t offset);
// Where to break for `file` (a path or its last parts) at `*line`: the line's first address in each
// function and inlined copy that has code for it. A line without code moves `*line` on to the next that has
// some.
size_t symbols_line_addresses(Symbols *symbols, const char *file, uint32_t *line, uint32_t *addresses,
                              size_t capacity);
