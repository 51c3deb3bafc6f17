// Everything that decides how a run goes: the ROM, BIOS, save data, keys and boot phase. It is not changed
// by running, so game_start() begins the same run each time, on any thread. That is how reports replay.
#pragma once

#include "frontend/load/course.h"
#include "frontend/load/keys.h"
#include "frontend/load/rom.h"

#include "emu/gba.h"
#include "emu/probe/symbols.h"

enum {
    GAME_MAX_BOOT_LEAD = 150000,
    GAME_MAX_TIMER_PHASE = 1023,
};

// Zero or null is each one's default.
typedef struct GameOptions {
    const char *rom; // null for the built-in engine ROM
    const char *elf;
    const char *bios;
    const char *save; // need not exist yet
    const char *keys;
    const char *input;
    const char *snapshot; // it brings its own save data and boot phase
    ConditionOptions conditions;
    bool multiboot;
    bool cartridge;
    uint32_t boot_lead;
    uint32_t timer_phase;
    uint32_t dirty_ram; // see GbaConfig
} GameOptions;

typedef struct Game {
    GameOptions options; // its strings are borrowed
    Rom rom;
    Bytes bios;                // empty for the built-in one
    Bytes save;                // as it was when loaded
    KeyScript script;          // as it was written
    struct Snapshot *snapshot; // may be null
    // pilot_find_course() works these two out. Until then, the keys are the script's plain entries.
    KeyScript keys;
    Course course;
} Game;

// Prints the ROM's warning, if it has one, on standard error.
bool game_load(const GameOptions *options, Game *game, Error *error);
// The part of game_load() that reads the ROM and its symbols.
bool game_load_rom(const GameOptions *options, Rom *rom, Error *error);
// The part of game_load() that reads `keys`, `input`, `save` and `snapshot`: for a Game that borrows
// another's ROM.
bool game_load_inputs(Game *game, Error *error);
// Frees `course` and the `keys` that were worked out with it.
void game_forget_course(Game *game);
void game_free_inputs(Game *game);
void game_free(Game *game);

// The ROM's path, or a phrase for the built-in one.
const char *game_name(const Game *game);
// The configuration borrows from `game`. Its `keys` may be replaced.
GbaConfig game_config(const Game *game);
// A console with the save data loaded, by `config` or, if that is null, by game_config(). Null on failure.
Gba *game_start(const Game *game, const GbaConfig *config, Error *error);
// Null on failure. The Game must outlive the symbols.
Symbols *game_symbols(const Game *game, Error *error);
// Replaces the save file, if one was named and the console's save memory differs from it.
bool game_store_save(const Game *game, const Gba *gba, Error *error);
