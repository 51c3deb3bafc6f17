// Pressing keys as players do. Keys drawn afresh for each frame get nowhere, because games ask for taps with
// gaps between them and for directions held for seconds. So each stretch of play has one manner.
#pragma once

#include "frontend/explore/dice.h"
#include "frontend/explore/route.h"

typedef enum MannerKind {
    MANNER_MENU, // single taps
    MANNER_WALK, // one direction all the way, with buttons held or tapped
    MANNER_ROAM, // changing directions, with buttons and chords
    MANNER_MASH, // any keys together, which finds what no tidy player would
    MANNER_WAIT, // mostly nothing, which shows what the game does by itself
} MannerKind;

typedef struct Manner {
    MannerKind kind;
    uint16_t held;   // throughout
    uint16_t tapped; // the keys that it may tap
} Manner;

Manner manner_choose(Dice *dice);
// Adds exactly `frames` frames to the route.
void manner_play(Manner manner, Dice *dice, Route *route, uint32_t frames);
