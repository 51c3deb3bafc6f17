#include "emu/probe/picture/raster.h"

// After this many, a frame that begins without the channel being rewound has missed its rewind.
enum { HABITUAL_ARMED_FRAMES = 3 };

// A channel ignores the H-blanks that come while it is waiting for the bus or has it.
static void report_skipped(Raster *raster, const Transfer *transfer) {
    const Work *work = &transfer->work;
    unsigned line = hblank_line(work->hblank) + 1;
    uint64_t count = (transfer->end - work->hblank) / GBA_LINE_CYCLES;
    if (!count || !work->visible || line + 1 >= GBA_VISIBLE_LINES)
        return;
    if (count > GBA_VISIBLE_LINES - 1 - line)
        count = GBA_VISIBLE_LINES - 1 - line;
    Blame blame = work->delays.blame;
    if (!work_was_held_up(work, transfer->end))
        blame_channel(raster->reporter, &blame, work->master);
    reporter_add(raster->reporter,
                 (Occurrence){.kind = FINDING_HBLANK_MISSED,
                              work->changed ? FINDING_ERROR : FINDING_WARNING,
                              work->hblank + GBA_LINE_CYCLES,
                              0,
                              count,
                              &blame},
                 "line %u: DMA%d missed this H-blank, since its transfer for the one before was not over; %s "
                 "had the bus",
                 line, work->master, blame_name(raster->reporter, &blame));
}

static void close_transfer(Raster *raster, unsigned channel) {
    Transfer *transfer = &raster->transfers[channel];
    work_close(&transfer->work, raster->reporter, &raster->frame, transfer->end);
    report_skipped(raster, transfer);
    raster->open_transfers &= ~(1u << channel);
}

static void check_rewind(Transfer *transfer, const GbaDmaBurst *burst) {
    if (transfer->armed)
        transfer->run_on = false;
    if (hblank_line(transfer->work.hblank) == 0) {
        transfer->run_on = !transfer->armed && transfer->armed_frames >= HABITUAL_ARMED_FRAMES &&
                           !(burst->control & DMACNT_SOURCE_FIXED);
        if (!transfer->run_on)
            transfer->armed_frames = transfer->armed ? transfer->armed_frames + 1 : 0;
    }
    transfer->armed = false;
}

void transfers_begin(Raster *raster, const GbaDmaBurst *burst) {
    if (burst->resumed)
        return;
    Transfer *transfer = &raster->transfers[burst->channel];
    if (transfer->work.open)
        close_transfer(raster, burst->channel);
    work_open(&transfer->work, raster->reporter, burst->channel, burst->requested);
    for (unsigned channel = 0; channel < burst->channel; channel++)
        work_delay_by_dma(&transfer->work, raster->reporter, channel);
    check_rewind(transfer, burst);
    unsigned bit = 1u << burst->channel;
    raster->open_transfers |= bit;
    raster->transfers_to_memory =
        (raster->transfers_to_memory & ~bit) | (burst->destination >= GBA_PALETTE ? bit : 0);
    raster_update_watch(raster);
}

static void report_run_on(Raster *raster, const Work *work, const GbaAccess *access) {
    Blame blame;
    blame_heaviest(raster->reporter, &blame);
    reporter_add(raster->reporter,
                 (Occurrence){.kind = FINDING_HBLANK_MISSED, FINDING_ERROR, work->hblank, 0, 1, &blame},
                 "line %u: DMA%d was not restarted for this frame and read on past its table, at 0x%08X; %s "
                 "took the most time. Restart it from the V-blank interrupt",
                 hblank_line(work->hblank), work->master, access->source,
                 blame_name(raster->reporter, &blame));
}

void transfers_write(Raster *raster, const GbaAccess *access) {
    Transfer *transfer = &raster->transfers[access->master];
    work_write(&transfer->work, raster->reporter, access,
               transfer->run_on ? MARGIN_UNMEASURED : raster->frame.least_slack);
    if (transfer->run_on && transfer->work.slack != MARGIN_UNMEASURED) {
        transfer->run_on = false;
        report_run_on(raster, &transfer->work, access);
    }
}

void transfers_bus_held(Raster *raster, unsigned channel) {
    raster->transfers[channel].end = raster->reporter->bus.holds[channel].until;
    for (unsigned lower = channel + 1; lower < DMA_CHANNEL_COUNT; lower++) {
        Transfer *transfer = &raster->transfers[lower];
        if (transfer->work.open)
            work_delay_by_dma(&transfer->work, raster->reporter, channel);
    }
}

void transfers_release(Raster *raster) {
    if (!raster->open_transfers)
        return;
    while (raster->open_transfers)
        close_transfer(raster, __builtin_ctz(raster->open_transfers));
    raster_update_watch(raster);
}
