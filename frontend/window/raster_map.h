// What had the console at each point of the last frame's worth of time, laid out by scanline and cycle.
#pragma once

#include "emu/probe/session.h"

typedef enum Activity {
    ACTIVITY_UNKNOWN,
    ACTIVITY_MIXER,
    ACTIVITY_IRQ,
    ACTIVITY_DMA,
    ACTIVITY_MAIN,
    ACTIVITY_IDLE,
    ACTIVITY_COUNT,
} Activity;

enum { RASTER_CELL_CYCLES = 4, RASTER_COLUMNS = GBA_LINE_CYCLES / RASTER_CELL_CYCLES };

typedef struct RasterMap {
    BusListener listener;                      // first, so that the map's address detaches it
    uint8_t cells[GBA_LINES * RASTER_COLUMNS]; // each an Activity
    uint64_t mixer_in_irq;                     // a running total of cycles
    const Session *session;
    uint64_t painted;
    Activity activity; // from `painted` on
    bool in_irq;
} RasterMap;

// Clears the map, and keeps it until gba_detach(gba, map).
void raster_map_attach(RasterMap *map, Gba *gba, const Session *session);
// Brings it up to a time that the console has reached.
void raster_map_paint(RasterMap *map, uint64_t time);
