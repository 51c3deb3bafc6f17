// Tells a change of scene from play by what the player sees. Scrolling and moving sprites leave a picture's
// colours much as they were, while a cut or a fade replaces most of them. Nobody plays on a blank screen
// either. A ROM with nothing in VRAM, such as a test of sound, has no scenes to change.
#pragma once

#include "ppu/ppu.h"

enum { SCENERY_COLOURS = 256 };

// All zero is a picture that has not been seen yet.
typedef struct Scenery {
    uint8_t colours[SCENERY_COLOURS]; // how many of the last picture's samples had each, by its hash
    uint8_t step;                     // says which lines are sampled
    bool seen;
} Scenery;

// Call it as each frame ends. Gives whether that frame is part of a change of scene.
bool scenery_follow(Scenery *scenery, Ppu *ppu);
