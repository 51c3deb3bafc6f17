#include "frontend/window/raster_map.h"

#include "base/memory.h"

#include <string.h>

enum { CELLS = GBA_LINES * RASTER_COLUMNS };

static Activity activity_now(const RasterMap *map) {
    return map->in_dma ? ACTIVITY_DMA : map->halted ? ACTIVITY_IDLE : map->cpu;
}

void raster_map_paint(RasterMap *map, uint64_t time) {
    if (time <= map->painted)
        return;
    Activity activity = activity_now(map);
    map->mixer_in_irq += activity == ACTIVITY_MIXER && map->in_irq ? time - map->painted : 0;
    for (uint64_t cell = map->painted / RASTER_CELL_CYCLES, end = time / RASTER_CELL_CYCLES; cell < end;) {
        size_t count = MIN(end - cell, CELLS - cell % CELLS);
        memset(map->cells + cell % CELLS, activity, count);
        cell += count;
    }
    map->painted = time;
}

static void follow_cpu(RasterMap *map, uint64_t time) {
    bool in_irq = session_call_stack(map->session)->level;
    Activity cpu = session_in_mixer(map->session) ? ACTIVITY_MIXER : in_irq ? ACTIVITY_IRQ : ACTIVITY_MAIN;
    if (cpu != map->cpu || in_irq != map->in_irq)
        raster_map_paint(map, time);
    map->cpu = cpu;
    map->in_irq = in_irq;
}

static void on_jump(void *context, const GbaJump *jump) {
    follow_cpu(context, jump->began);
}

static void on_halt(void *context, uint64_t time, bool halted) {
    RasterMap *map = context;
    raster_map_paint(map, time);
    map->halted = halted;
}

// Polling is known only afterwards.
static void on_spin(void *context, uint64_t from, uint64_t until, uint32_t cycles) {
    (void)cycles;
    RasterMap *map = context;
    raster_map_paint(map, until);
    for (uint64_t cell = from / RASTER_CELL_CYCLES; cell < until / RASTER_CELL_CYCLES;) {
        uint8_t *first = map->cells + cell % CELLS;
        size_t count = MIN(until / RASTER_CELL_CYCLES - cell, CELLS - cell % CELLS);
        for (size_t i = 0; i < count; i++)
            first[i] = first[i] == ACTIVITY_MAIN ? ACTIVITY_IDLE : first[i];
        cell += count;
    }
}

static void on_dma_begin(void *context, const GbaDmaBurst *burst) {
    RasterMap *map = context;
    raster_map_paint(map, burst->time);
    map->in_dma = true;
}

static void on_dma_release(void *context, uint64_t time) {
    RasterMap *map = context;
    raster_map_paint(map, time);
    map->in_dma = false;
}

void raster_map_attach(RasterMap *map, Gba *gba, const Session *session) {
    *map = (RasterMap){.session = session, .painted = gba_time(gba), .halted = gba_halted(gba)};
    follow_cpu(map, map->painted);
    gba_attach(gba, &(GbaObserver){.context = map,
                                   .jump = on_jump,
                                   .halt = on_halt,
                                   .spin = on_spin,
                                   .dma_begin = on_dma_begin,
                                   .dma_release = on_dma_release});
}
