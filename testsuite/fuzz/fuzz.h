// What the fuzzers share. Each NAME_fuzzer.c defines LLVMFuzzerTestOneInput(); see docs/testing.md.
#pragma once

#include "frontend/run/run.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Ends the program as a crash does unless something that the product promises holds.
#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
void fuzz_fail(const char *promise) __attribute__((noreturn));
// A refusal must name its file.
void fuzz_check_refusal(const Error *error, const char *name);

// Takes the first byte off an input, or gives 0 if it is empty.
uint8_t fuzz_take(const uint8_t **data, size_t *size);

// Takes the text up to the next `separator` off an input, and the separator too. The caller frees it.
char *fuzz_take_text(const uint8_t **data, size_t *size, const char *separator);

// An empty folder, for an input that is files. fuzz_remove_folder() removes it and frees the path.
char *fuzz_make_folder(void);
void fuzz_remove_folder(char *folder);
// Makes any folders on the way. Returns the file's path, which the caller frees.
char *fuzz_write_file(const char *folder, const char *name, const void *data, size_t size);

// One of our test ROMs, by its name in GUEST_DIR. Each is loaded once, and kept.
typedef struct FuzzGame {
    const char *name;
    Game game;
    Symbols *symbols;
} FuzzGame;

const FuzzGame *fuzz_game(FuzzGame *kept);

// The bits of a byte that say how much fuzz_profile() does.
enum {
    FUZZ_FRAMES = 3,        // one more than this
    FUZZ_OUTPUT = 1 << 2,   // pictures and sound
    FUZZ_DETAIL = 3 << 3,   // if both are set: each instruction, and a timeline
    FUZZ_REPORTS = 1 << 5,  // every format but HTML,
    FUZZ_EVERYTHING = 0x3C, // which replays the run, and so needs all of these
};

// Runs a console under every probe, from wherever it is.
Result *fuzz_watch(Gba *gba, Symbols *symbols, uint8_t how);
// Does what `gbascope profile` does.
void fuzz_profile(const Game *game, Symbols *symbols, uint8_t how);
