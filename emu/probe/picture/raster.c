#include "emu/probe/picture/raster.h"

#include "base/memory.h"
#include "emu/probe/owners.h"
#include "ppu/registers.h"

static const HblankFrame NO_WORK = {.least_slack = MARGIN_UNMEASURED};

void raster_init(Raster *raster, Reporter *reporter) {
    *raster = (Raster){.reporter = reporter, .frame = NO_WORK, .handlers.callback = FUNCTION_NONE};
    reporter->findings->hblank.worst = NO_WORK;
    reporter->forced_blank = gba_peek(reporter->gba, IO_DISPCNT, 2) & PPU_DISPCNT_FORCED_BLANK;
}

static bool is_video_state(uint32_t address) {
    return address >= GBA_PALETTE || (address - GBA_IO < PPU_REGISTERS_END && !is_display_status(address));
}

void raster_write(Raster *raster, const GbaAccess *access) {
    if (access->address == IO_DISPCNT)
        raster->reporter->forced_blank = access->value & PPU_DISPCNT_FORCED_BLANK;
    if (!(raster->open_services | raster->open_transfers) || !is_video_state(access->address))
        return;
    if (access->master == GBA_MASTER_CPU ||
        raster->reporter->bus.holds[access->master].timing == GBA_DMA_IMMEDIATE)
        handlers_write(raster, access);
    else if (raster->open_transfers >> access->master & 1)
        transfers_write(raster, access);
}

void raster_bus_held(Raster *raster, unsigned channel) {
    if (raster->open_services || raster->handlers.request.open)
        handlers_bus_held(raster, channel);
    if (raster->open_transfers)
        transfers_bus_held(raster, channel);
}

void raster_update_watch(Raster *raster) {
    bool wanted = raster->open_services || raster->open_transfers & raster->transfers_to_memory;
    if (wanted != raster->watching)
        gba_watch_video(raster->reporter->gba, OWNER_PICTURE, wanted);
    raster->watching = wanted;
}

void raster_frame_end(Raster *raster) {
    HblankMargins *margins = &raster->reporter->findings->hblank;
    *ARRAY_APPEND(margins->per_frame, margins->frames) = raster->frame;
    raster->frame = NO_WORK;
}

void raster_finish(Raster *raster) {
    gba_watch_video(raster->reporter->gba, OWNER_PICTURE, false);
}
