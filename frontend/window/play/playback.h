// A game that is being played: its console under the debugger, which gives pause, steps and rewind, and a
// tape of every key since power-on. The game's save data and the tape always replay to the present state.
#pragma once

#include "emu/debug/debugger.h"
#include "frontend/load/game.h"
#include "frontend/load/picture.h"
#include "frontend/window/monitor.h"
#include "frontend/window/play/save_keeper.h"

// The frames before its target that a replay runs under the probes.
enum { PLAYBACK_MEASURED_FRAMES = 150 };

typedef struct PlaybackOptions {
    GameOptions game; // without `save`, that is the .sav file beside the ROM
    MonitorOptions probes;
    uint16_t (*keys)(void *context); // the player's, asked once as each new frame begins
    void *keys_context;
    uint32_t frames; // as in PilotOptions
} PlaybackOptions;

typedef struct Playback {
    PlaybackOptions options;
    char *rom_path; // null for the built-in ROM
    Game game;
    Symbols *symbols;
    Gba *gba;
    Debugger *debugger; // a new one after each reset, reload or snapshot
    KeyScript tape;
    uint32_t taped;                 // the frames whose keys are on the tape
    uint64_t target;                // where a replay is going, or was when the ROM crashed; otherwise 0
    uint16_t still[PICTURE_PIXELS]; // shown until the console has drawn a picture of its own
    uint64_t still_until;
    bool replays_snapshot; // the replay should end on `still`
    bool strayed;          // it did not; the reader clears this
    SaveKeeper saves;
    Monitor monitor;
} Playback;

// It starts out playing or, if the game has a `from`, replaying up to it. Null on failure.
Playback *playback_open(const PlaybackOptions *options, Error *error);
// False if the save file could not be written.
bool playback_close(Playback *playback, Error *error);

// Runs for up to a frame, if it is playing, stepping or replaying. Returns that frame's sound, or null.
const int16_t *playback_advance(Playback *playback, size_t *pairs);
const uint16_t *playback_picture(const Playback *playback);
bool playback_is_moving(const Playback *playback);
bool playback_is_replaying(const Playback *playback);

// These two give up what was rewound over. `playback_advance` does the running.
void playback_play(Playback *playback);
void playback_step_to(Playback *playback, uint64_t time);
void playback_pause(Playback *playback);
// Goes back to the end of an earlier frame, and stays there. It stops where history begins.
void playback_rewind(Playback *playback, uint32_t frames);

// Turns the console off and on, with its save memory as it is.
bool playback_reset(Playback *playback, Error *error);

typedef enum Reload { RELOAD_DONE, RELOAD_SAME, RELOAD_ELF_DIFFERS, RELOAD_FAILED } Reload;

// Reads the ROM again, and begins to replay the tape up to the present time, or to the same place
// after the latest condition. Otherwise nothing changes:
// RELOAD_ELF_DIFFERS is given only if `needs_elf`, and `error` is filled only for RELOAD_FAILED.
Reload playback_reload(Playback *playback, bool needs_elf, Error *error);

bool playback_save_snapshot(Playback *playback, const char *path, Error *error);
// It is then paused or, for an earlier release's file, replaying. On failure nothing changes.
bool playback_load_snapshot(Playback *playback, const char *path, Error *error);
// Writes the tape, and beside it any save data that the run began with. Returns the command that replays
// it, which the caller frees, or null.
char *playback_write_tape(const Playback *playback, const char *path, Error *error);
