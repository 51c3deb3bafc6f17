// Rewriting a run's keys so that they outlast changes to the game: each press is counted from the start of
// its scene, and in the game's own frames. The result is checked by playing it, and gives the very same run.
#pragma once

#include "frontend/load/game.h"
#include "frontend/run/scenes.h"

// Rewriting takes two more runs, so the keys of a longer one, five minutes, are left as they are.
enum { LASTING_MAX_FRAMES = 18000 };

typedef enum LastingForm { LASTING_NONE, LASTING_VIDEO_CLOCK, LASTING_GAME_CLOCK } LastingForm;

typedef struct Lasting {
    const KeyScript *keys;
    uint32_t frames;
    bool *read_keys; // whether the ROM did in each frame
    Scenes scenes;
    LastingForm form; // the best that gives the same run
} Lasting;

// Studies the first `frames` frames of the run that `game->keys` gives, and borrows those keys.
Lasting lasting_study(const Game *game, Symbols *symbols, uint32_t frames);
// The keys that are pressed in the frames before `end`, which may be one past those that were studied. The
// caller frees them with keys_free().
KeyScript lasting_script(const Lasting *lasting, uint32_t end);
void lasting_free(Lasting *lasting);

// All of that for a run of `frames` frames, with the keys that are already down as its last frame ends.
KeyScript lasting_rewrite(const Game *game, Symbols *symbols, uint32_t frames);
