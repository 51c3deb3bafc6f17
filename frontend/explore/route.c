#include "frontend/explore/route.h"

#include "base/memory.h"
#include "frontend/explore/dice.h"

#include <stdlib.h>

Route route_of_script(const KeyScript *script, uint32_t frames) {
    Route route = {memory_allocate(frames, sizeof *route.keys), frames};
    for (uint32_t frame = 0; frame < frames; frame++)
        route.keys[frame] = keys_held((void *)script, frame);
    return route;
}

KeyScript route_script(const Route *route) {
    KeyScript script = {0};
    for (uint32_t frame = 0; frame <= route->frames; frame++)
        keys_record(&script, frame, route_keys((void *)route, frame));
    return script;
}

Route route_copy(const Route *route, uint32_t frames) {
    Route copy = {memory_allocate(frames, sizeof *copy.keys), frames};
    for (uint32_t frame = 0; frame < MIN(frames, route->frames); frame++)
        copy.keys[frame] = route->keys[frame];
    return copy;
}

void route_free(Route *route) {
    free(route->keys);
    *route = (Route){0};
}

void route_hold(Route *route, uint16_t keys, uint32_t frames) {
    route->keys = memory_resize(route->keys, route->frames + frames, sizeof *route->keys);
    while (frames--)
        route->keys[route->frames++] = keys;
}

uint16_t route_keys(void *route, uint32_t frame) {
    const Route *known = route;
    return frame < known->frames ? known->keys[frame] : 0;
}

uint64_t route_hash(const Route *route) {
    uint64_t hash = 0;
    for (uint32_t frame = 0; frame < route->frames; frame++)
        hash = dice_mix(hash, route->keys[frame]);
    return hash;
}
