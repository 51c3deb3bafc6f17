// Chooses how to play on from a place. Variety finds most, so manners change often. But what has worked in
// this game is worth another try, and a walk that is getting somewhere goes on.
#pragma once

#include "frontend/explore/archive.h"

enum { TACTICS_MANNERS = 32 };

// The latest manners that reached new code. All zero is empty.
typedef struct Tactics {
    Manner fruitful[TACTICS_MANNERS];
    size_t added;
} Tactics;

// Adds exactly `frames` frames to the route. Gives the manner of the last of them, or all zero if they have
// none. `fresh`: the game has just started from the archive.
Manner tactics_play(const Tactics *tactics, Dice *dice, const Place *place, bool fresh, Route *route,
                    uint32_t frames);
// Takes in what tactics_play() gave for an outing that reached new code.
void tactics_reward(Tactics *tactics, Manner manner);
