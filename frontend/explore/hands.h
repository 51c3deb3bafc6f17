// Pressing keys as players do. Keys drawn afresh for each frame get nowhere, because games ask for taps with
// gaps between them and for directions held for seconds. So keys are pressed in a manner, which gives each
// thumb a few keys and a pace. Leaving keys out matters as much as pressing them: a manner without START
// never pauses, and one without LEFT never turns back.
//
// No manner presses opposite directions, which a pad cannot do, or the chord that resets most games.
#pragma once

#include "frontend/explore/dice.h"
#include "frontend/explore/route.h"

enum {
    DIRECTIONS = KEYS_RIGHT | KEYS_LEFT | KEYS_UP | KEYS_DOWN,
    RESET_CHORD = KEYS_A | KEYS_B | KEYS_START | KEYS_SELECT,
};

typedef struct Thumb {
    uint16_t held;      // throughout
    uint16_t tapped;    // the keys that it presses, one or two at a time unless it mashes
    uint8_t press, gap; // the most frames of each; with no gap, one press leads straight to the next
    bool mashes;        // it presses any of `tapped` together
} Thumb;

typedef struct Manner {
    Thumb pad, buttons;
} Manner;

// `still`: the picture has stopped moving, so the game is likely to be paused.
Manner manner_choose(Dice *dice, bool still);
// Any buttons together, which finds the chords that a game listens for.
Manner manner_of_mashing(Dice *dice);
// Adds exactly `frames` frames to the route.
void manner_play(Manner manner, Dice *dice, Route *route, uint32_t frames);
// The same for keys that move a cursor some steps one way and then choose. No manner does that often, as its
// button comes before the cursor has gone far.
void hands_pick_from_menus(Dice *dice, Route *route, uint32_t frames);
