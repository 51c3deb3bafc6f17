// Reads a sound bank in place: an XMF file, made by `gbascope pack`, whose first node is a directory of
// named items with a hash table. Nothing is copied, so a bank can stay in ROM.
#pragma once

#include "engine/layout.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// How the assembler enters and leaves constant data, and spells a C name. Only a native build on Windows or
// macOS has anything but ELF's way.
#if defined _WIN32
#define BANK_SECTION_(text) ".section .rdata, \"dr\"\n" text ".text"
#define BANK_NAME_(symbol) #symbol
#elif defined __APPLE__
#define BANK_SECTION_(text) ".pushsection __TEXT, __const\n" text ".popsection"
#define BANK_NAME_(symbol) "_" #symbol
#else
#define BANK_SECTION_(text) ".pushsection .rodata\n" text ".popsection"
#define BANK_NAME_(symbol) #symbol
#endif
#define BANK_LABEL_(symbol) ".global " BANK_NAME_(symbol) "\n" BANK_NAME_(symbol) ":\n"

// At file scope, links the file at `path` into the program as `symbol`, which ends at `symbol_end`.
#define BANK_INCLUDE(symbol, path)                                                              \
    __asm__(BANK_SECTION_(".balign 4\n" BANK_LABEL_(symbol) ".incbin \"" path                   \
                                                            "\"\n" BANK_LABEL_(symbol##_end))); \
    extern const uint8_t symbol[], symbol##_end[]

#define BANK_MAGIC "gbsb"

enum {
    BANK_VERSION = 2,
    BANK_OLDEST_VERSION = 1, // later ones only give a meaning to what it left as zeros
    BANK_MAX_ENTRIES = 16384,
    BANK_MAX_NAME = 63,
    BANK_MAX_COMMENT = 1023,
    BANK_NONE = 0xFFFF,
};

// An entry's place in the directory.
typedef uint16_t BankId;

typedef enum BankKind {
    BANK_SAMPLE,
    BANK_SONG,
    BANK_EVENT,
    BANK_STATE,
    BANK_CUE,
    BANK_TAG, // a name alone, by which cues refer to callbacks, markers and one another
    BANK_BUS, // also a name alone
    BANK_KINDS,
} BankKind;

typedef struct BankTable {
    SndLink first;
    uint32_t count;
} BankTable;

typedef struct BankEntry {
    SndLink name;
    SndLink comment; // 0 if there is none
    SndLink item;
    uint16_t kind;
    BankId next; // a later entry in the same bucket, or BANK_NONE
} BankEntry;

// The directory.
typedef struct Bank {
    char magic[4];
    uint16_t version;
    uint16_t rate;      // the SndRate that it was packed for
    uint16_t histories; // the cues that remember their earlier calls
    uint16_t master;    // 1 more than the master volume that its sheets ask for, or 0 if they leave it alone
    BankTable entries;
    BankTable buckets; // BankId: the first entry of each; their count is a power of two
} Bank;

typedef enum BankStatus {
    BANK_OK,
    BANK_MISALIGNED, // the bytes must start on a multiple of four
    BANK_FOREIGN,    // not an XMF file, or one that `gbascope pack` did not write
    BANK_TRUNCATED,
    BANK_WRONG_VERSION,
    BANK_DAMAGED,
    BANK_NO_ROOM, // from cue_load(): too many banks, or cues with histories, are loaded
} BankStatus;

// Checks every link, size and count that the engine relies on. A bank that passes is safe to play whatever
// its other bytes hold. `size` may be more than the file's length.
BankStatus bank_check(const void *file, size_t size);
// The directory of a file that is known to be whole; null if the file is null or no bank that can be played.
const Bank *bank_directory(const void *file);

// Names are case-sensitive, and each kind has its own. Null if there is no such entry, or no bank.
const BankEntry *bank_find(const Bank *bank, BankKind kind, const char *name);
const BankEntry *bank_entry(const Bank *bank, unsigned id);
// The first entry of a kind after `previous`, or the very first if that is null.
const BankEntry *bank_next(const Bank *bank, BankKind kind, const BankEntry *previous);
// Empty if there is no such entry.
const char *bank_name(const Bank *bank, unsigned id);

uint32_t bank_hash(const char *name);
bool bank_same_name(const char *a, const char *b);

#ifdef __cplusplus
}
#endif
