#include "emu/probe/picture/raster.h"

#include "emu/probe/owners.h"

#include <stdlib.h>

static const HblankFrame NO_WORK = {.least_slack = MARGIN_UNMEASURED};

void raster_init(Raster *raster, Journal *journal, Incidents *incidents) {
    Reporter *reporter = raster->reporter = journal->reporter;
    raster->log =
        (WorkLog){.reporter = reporter, .journal = journal, .incidents = incidents, .frame = NO_WORK};
    raster->handlers.callback = FUNCTION_NONE;
    raster->handlers.reads = gba_beam_reads(reporter->gba);
    reporter->findings->hblank.worst = NO_WORK;
    reporter->forced_blank = gba_peek(reporter->gba, IO_DISPCNT, 2) & PPU_DISPCNT_FORCED_BLANK;
}

void raster_bus_held(Raster *raster, unsigned channel) {
    if (raster->open_services || raster->handlers.request.open)
        handlers_bus_held(raster, channel);
    if (raster->open_transfers)
        transfers_bus_held(raster, channel);
}

void raster_update_watch(Raster *raster) {
    bool wanted = raster->open_services || raster->open_transfers & raster->transfers_to_memory;
    if (wanted == raster->watching)
        return;
    gba_watch_video(raster->reporter->gba, OWNER_PICTURE, wanted);
    raster->watching = wanted;
    raster_clock_writes(raster);
}

void raster_add_incidents(Raster *raster, bool starting_up) {
    handlers_add_incidents(raster);
    transfers_add_incidents(raster, starting_up);
}

void raster_frame_end(Raster *raster) {
    HblankMargins *margins = &raster->reporter->findings->hblank;
    *ARRAY_APPEND(margins->per_frame, margins->frames) = raster->log.frame;
    raster->log.frame = NO_WORK;
}

void raster_finish(Raster *raster) {
    gba_watch_video(raster->reporter->gba, OWNER_PICTURE, false);
    free(raster->handlers.losses.held.pictures);
}
