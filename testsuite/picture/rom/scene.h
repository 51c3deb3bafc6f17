// The settings of the picture's test ROM, shared with the tests, which overwrite them in a copy of the image.
#pragma once

#include <stdint.h>

enum { SCENE_FRAME = 20, SCENE_LINE = 80, SCENE_MAGIC = 0x4E454353 };

// Unless it says "always", a fault comes in SCENE_FRAME alone.
typedef enum PictureScene {
    LATE_SCROLL,          // the logic runs long, and the scroll is written after it
    ALWAYS_LATE_FADE,     // the logic never fits in V-blank, and the palette is written after it
    LATE_SPRITES,         // OAM is written as the beam crosses the sprites
    POLLED_FLIP,          // the page is flipped after a wait for SCENE_LINE
    ALWAYS_SLOW_BITMAP,   // a renderer that needs two frames draws into the page on the screen
    LATE_TILES,           // tiles on the screen are replaced during the picture
    ERASE_AND_REDRAW,     // part of the map is cleared before the beam gets there, and put back afterwards
    ALWAYS_LATE_BACKDROP, // the backdrop blinks, and is written after the logic
    ALWAYS_LATE_BAR,      // a bar creeps over a bitmap, and is drawn as the beam crosses it
    ALWAYS_REPAINTING,    // a renderer that is as slow as a wipe draws into the page on the screen
    SPLIT_IN_LINE,        // a V-count handler makes its split in the middle of a line
    SPLIT_MASKED,         // its interrupt is masked for ten lines
    SPLIT_LOST,           // or until V-blank
    POLLED_SPLIT_LATE,    // the main loop gets to its split ten lines late
    HBLANK_SLOW,          // an H-blank handler computes first and writes afterwards
    HBLANK_MISREAD,       // it is masked until the next line begins, and takes that for its own
    HBLANK_MASKED,        // one that steps through a table is masked for five lines
    HBLANK_BLOCKED,       // another handler runs for five lines
    HBLANK_UNDER_COPY,    // DMA3 has the bus for five lines
    ALWAYS_LATE_LAYER,    // a handler turns a layer on for SCENE_LINE
    DMA_TOO_LONG,         // H-blank DMA runs into each line
    DMA_SKIPS,            // or over the next H-blank
    DMA_NOT_RESTARTED,    // the main loop restarts it, and lags
    DMA_STARTED_LATE,     // or gets to it during the picture
    CROWDED_LINE,         // always: 24 wide sprites share their lines
    HBLANK_FREE_LINE,     // always: 17 do, with DISPCNT's bit 5 set

    // These write during the picture and spoil nothing.
    FIRST_HARMLESS,
    BEHIND_BEAM = FIRST_HARMLESS,
    AHEAD_OF_BEAM,
    AHEAD_THEN_BEHIND, // two updates, one for this frame and one for the next
    UNUSED_TILES,
    CPU_METER,           // the backdrop shows how long the logic takes, and it lags once
    SLOW_WIPE,           // a bitmap is painted over, and then again
    COVERED_COLOUR,      // a late H-blank write to a colour that nothing shows
    SPLIT_BY_CALLS,      // a split that polls the beam through a function
    SPLIT_BY_TIMER,      // or that a timer makes
    SPLIT_BY_COUNTING,   // or that counts cycles
    POLLED_GRADIENT,     // a new colour for every line, by polling
    SPLIT_THAT_BEGINS,   // a palette split that first appears in SCENE_FRAME
    MULTIPLEXED_SPRITES, // 16 wide sprites are used again lower down
    HIDDEN_OVERFLOW,     // the sprites that are lost lie behind the others
    BUSY_VBLANK,         // its updates end after `amount` cycles of logic
    SCENE_COUNT,
} PictureScene;

typedef struct SceneSettings {
    uint32_t magic;
    uint32_t scene;
    uint32_t fixed; // whether the program has taken the advice of its finding's `fix`
    uint32_t amount;
} SceneSettings;
