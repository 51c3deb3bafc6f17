// Conditions in the window. The key script's waits and the bounds of the run are settled when a ROM is
// loaded, by a rehearsal that has no player. `reach` and `never` are judged on leaving, by what was really
// played.
#pragma once

#include "frontend/window/play/playback.h"

// Settles the keys and course of a game that the playback is about to start.
bool following_find_course(const Playback *playback, Game *game, Symbols *symbols, Error *error);
// The tape for a rebuilt game, whose conditions may hold at other frames than the old one's did. The script's
// keys are the new course's. The player's own keys since the latest condition, and `time`, move along with
// it.
KeyScript following_move_tape(const Playback *playback, const Game *rebuilt, uint64_t *time);
// Says on standard error which conditions have failed, and returns whether any has.
bool following_judge(const Playback *playback);
