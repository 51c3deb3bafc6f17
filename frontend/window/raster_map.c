#include "frontend/window/raster_map.h"

#include "base/memory.h"

#include <string.h>

enum { CELLS = GBA_LINES * RASTER_COLUMNS };

void raster_map_paint(RasterMap *map, uint64_t time) {
    if (time <= map->painted)
        return;
    Activity activity = map->activity;
    map->mixer_in_irq += activity == ACTIVITY_MIXER && map->in_irq ? time - map->painted : 0;
    for (uint64_t cell = map->painted / RASTER_CELL_CYCLES, end = time / RASTER_CELL_CYCLES; cell < end;) {
        size_t count = MIN(end - cell, CELLS - cell % CELLS);
        memset(map->cells + cell % CELLS, activity, count);
        cell += count;
    }
    map->painted = time;
}

static void on_change(void *context, uint64_t time) {
    RasterMap *map = context;
    const BusLog *bus = session_bus(map->session);
    bool in_irq = map->listener.entering_irq || session_call_stack(map->session)->level;
    raster_map_paint(map, time);
    map->in_irq = in_irq;
    map->activity = bus->master != GBA_MASTER_CPU    ? ACTIVITY_DMA
                    : bus->halted                    ? ACTIVITY_IDLE
                    : session_in_mixer(map->session) ? ACTIVITY_MIXER
                    : in_irq                         ? ACTIVITY_IRQ
                                                     : ACTIVITY_MAIN;
}

static void mark_polling(void *context, uint64_t from, uint64_t until) {
    RasterMap *map = context;
    for (uint64_t cell = from / RASTER_CELL_CYCLES; cell < until / RASTER_CELL_CYCLES;) {
        uint8_t *first = map->cells + cell % CELLS;
        size_t count = MIN(until / RASTER_CELL_CYCLES - cell, CELLS - cell % CELLS);
        for (size_t i = 0; i < count; i++)
            first[i] = first[i] == ACTIVITY_MAIN ? ACTIVITY_IDLE : first[i];
        cell += count;
    }
}

void raster_map_attach(RasterMap *map, Gba *gba, const Session *session) {
    *map = (RasterMap){.listener = {.context = map, .changed = on_change, .polled = mark_polling},
                       .session = session,
                       .painted = gba_time(gba)};
    on_change(map, map->painted);
    bus_listener_attach(&map->listener, gba);
}
