// Dividing a run into the game's scenes, such as the title, a menu and a level. A scene is known by a
// function close to the main loop that starts to run in one frame and then runs in every round of that loop.
// Waiting for such a function is what lets a key script or a budget outlast changes to the loading times.
#pragma once

#include "emu/probe/call_stack.h"

typedef struct Scene {
    char *function;
    uint32_t first, last; // the frames in which the function was first entered, and last ran without a break
    uint32_t latest;      // in which it last ran at all
} Scene;

typedef struct Scenes {
    Scene *list; // in order
    size_t count;
} Scenes;

typedef struct SceneFinder SceneFinder;

// Attaches itself to the stack's console.
SceneFinder *scene_finder_create(const CallStack *stack);
void scene_finder_destroy(SceneFinder *finder);
// Call it as each frame ends. Only frames in which the ROM read the keys count as rounds of its main loop.
void scene_finder_end_frame(SceneFinder *finder, bool read_keys);
// The scenes so far. There are none for a ROM that has no symbols or never reads the keys.
Scenes scene_finder_scenes(const SceneFinder *finder);
void scenes_free(Scenes *scenes);
