// Who had the bus in each cycle of a frame, and in which call.
#pragma once

#include "frontend/report/json_parts.h"

enum {
    BUS_MAP_MAX_SPANS = 12000, // past this, the shortest calls count as their callers'
    BUS_MAP_MAX_CALLS = 4000,  // and so do calls past this many different ones
};

typedef struct BusMap BusMap;

// `finished` is the profile of the run that `session` repeats. The caller frees the map.
BusMap *bus_map_create(const Session *session, const Profile *finished);
// Call it after the session has attached its own observers, and before the frame that is wanted.
void bus_map_attach(BusMap *map);

// Maps the frame from `time`, which is now, on.
void bus_map_begin(BusMap *map, uint32_t frame, uint64_t time);
// {"owners": their names, "calls": [[name, caller]...], "spans": [cycles, owner, call...]}, with the spans in
// a row from the frame's start. Call 0 stands for none. JSON's null if no frame was begun.
json_t *bus_map_end(BusMap *map, uint64_t time);
