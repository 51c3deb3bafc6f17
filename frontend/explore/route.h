// The keys of every frame from power-on: the way to a place in the game.
#pragma once

#include "frontend/load/keys.h"

enum { ALL_KEYS = (1 << KEYS_COUNT) - 1 };

// All zero is the empty route. No key is held after the last frame.
typedef struct Route {
    uint16_t *keys;
    uint32_t frames;
} Route;

Route route_of_script(const KeyScript *script, uint32_t frames);
// The caller frees the script.
KeyScript route_script(const Route *route);
// The first `frames` frames, which may be more than it has.
Route route_copy(const Route *route, uint32_t frames);
void route_free(Route *route);

void route_hold(Route *route, uint16_t keys, uint32_t frames);
// Takes a Route, and fits GbaConfig.keys.
uint16_t route_keys(void *route, uint32_t frame);
uint64_t route_hash(const Route *route);
