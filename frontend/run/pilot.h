// Turning a game's conditions into plain frame numbers. A rehearsal plays the key script and looks out for
// the conditions; what it finds is kept in the Game, as the keys of each frame and as its Course. Runs are
// deterministic, so from then on every run, replay and debugger can do without conditions.
#pragma once

#include "frontend/load/game.h"

#include "emu/probe/debug_output.h"

// How long `from` and `until` are each waited for when the user gives no number of frames: two minutes.
enum { PILOT_PATIENCE = 7200, PILOT_MAX_CONDITIONS = 256 };

typedef struct PilotOptions {
    uint32_t frames; // the most that the run may take; 0 if the user did not say
    uint32_t skip;
    DebugOutputOptions exit;
    bool open_ended; // the user can go on past the run's end, so the key script is followed further
} PilotOptions;

// Whether the game has conditions, a game clock or a snapshot. If not, the next two need no symbols.
bool pilot_is_needed(const Game *game);
// Fails on a condition that cannot be read, or that names something that the ROM lacks. It runs nothing.
bool pilot_check(const Game *game, Symbols *symbols, Error *error);
// Replaces `game->keys` and `game->course`. It runs no more of the ROM than the conditions need, and none if
// there are none. A condition that never holds is no error: the course records it.
bool pilot_find_course(Game *game, Symbols *symbols, const PilotOptions *options, Error *error);
