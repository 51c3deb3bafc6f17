// H-blank DMA sends one row of a table on each line. It stays in step with the beam only if it is started
// again in each V-blank and never misses an H-blank.
#include "emu/probe/picture/raster.h"

#include <stdio.h>

enum {
    // After this many, a frame that begins without the channel being rewound has missed its rewind.
    HABITUAL_ARMED_FRAMES = 3,
    // Each unit takes two cycles at the least, so no more fit in a line.
    MOST_UNITS = GBA_LINE_CYCLES / 2,
};

void transfers_arm(Raster *raster, unsigned channel, bool follows_beam) {
    if (gba_dma_info(raster->reporter->gba, channel).control & DMACNT_ENABLE)
        return;
    raster->transfers[channel].armed = true;
    raster->transfers[channel].armed_for_line = follows_beam;
    blame_running(raster->reporter, &raster->log.setters[channel]);
}

static void describe_skip(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    snprintf(text, size,
             "line %u: DMA%d, which %s set up, missed this H-blank, since its transfer for the one before "
             "was not over; %s had the bus",
             hblank_line(incident->time), incident->master, reporter_name(reporter, incident->writer),
             blame_name(reporter, &incident->blame));
}

// A channel ignores the H-blanks that come while it is waiting for the bus or has it.
static void note_skipped(Raster *raster, Transfer *transfer) {
    const Work *work = &transfer->work;
    unsigned line = hblank_line(work->hblank) + 1;
    uint64_t count = (transfer->end - work->hblank) / GBA_LINE_CYCLES;
    if (!count || !work->visible || line + 1 >= GBA_VISIBLE_LINES)
        return;
    Incident *incident =
        incidents_add(raster->log.incidents, FINDING_HBLANK_MISSED, work->hblank + GBA_LINE_CYCLES);
    incident->count = MIN(count, GBA_VISIBLE_LINES - 1 - line);
    incident->line = work_line_after(&raster->log, incident->time);
    incident->describe = describe_skip;
    incident->master = work->master;
    incident->writer = raster->log.setters[work->master].function;
    incident->fix = "Keep each line's transfer well under a line long, and give it DMA0, so that no other "
                    "channel can hold it up.";
    if (work_was_held_up(work, transfer->end))
        incident->blame = work->delays.blame;
    else
        work_blame_channel(&raster->log, &incident->blame, work->master);
    transfer->lines_behind += incident->count;
}

static void close_transfer(Raster *raster, unsigned channel) {
    Transfer *transfer = &raster->transfers[channel];
    work_close(&transfer->work, &raster->log, transfer->end);
    note_skipped(raster, transfer);
    raster->open_transfers &= ~(1u << channel);
}

// A channel that code tied to the beam starts in mid-picture is meant to start there.
static void check_start(Transfer *transfer, const GbaDmaBurst *burst) {
    unsigned line = hblank_line(transfer->work.hblank);
    bool has_table = burst->control & DMACNT_REPEAT && !(burst->control & DMACNT_SOURCE_FIXED) &&
                     is_video_state(burst->destination);
    if (transfer->armed && (line == 0 || !transfer->began_in_step))
        transfer->table = *burst;
    if (transfer->armed)
        transfer->lines_behind = 0;
    if (line == 0) {
        bool runs_on = !transfer->armed && transfer->armed_frames >= HABITUAL_ARMED_FRAMES && has_table;
        transfer->start = runs_on ? START_MISSED : START_ON_TIME;
        transfer->began_in_step = transfer->armed;
        if (!runs_on)
            transfer->armed_frames = transfer->armed ? transfer->armed_frames + 1 : 0;
    } else if (transfer->armed && !transfer->armed_for_line && has_table && transfer->start != START_LATE) {
        transfer->start = START_LATE;
        transfer->start_line = line;
    }
    transfer->armed = false;
}

void transfers_begin(Raster *raster, const GbaDmaBurst *burst) {
    if (burst->resumed)
        return;
    Transfer *transfer = &raster->transfers[burst->channel];
    if (transfer->work.open)
        close_transfer(raster, burst->channel);
    work_open(&transfer->work, &raster->log, burst->channel, burst->requested);
    for (unsigned channel = 0; channel < burst->channel; channel++)
        work_delay_by_dma(&transfer->work, &raster->log, channel);
    check_start(transfer, burst);
    transfer->work.lines_behind = transfer->lines_behind;
    unsigned bit = 1u << burst->channel;
    raster->open_transfers |= bit;
    raster->transfers_to_memory =
        (raster->transfers_to_memory & ~bit) | (burst->destination >= GBA_PALETTE ? bit : 0);
    raster_update_watch(raster);
}

void transfers_bus_held(Raster *raster, unsigned channel) {
    raster->transfers[channel].end = raster->reporter->bus.holds[channel].until;
    for (unsigned lower = channel + 1; lower < DMA_CHANNEL_COUNT; lower++) {
        Transfer *transfer = &raster->transfers[lower];
        if (transfer->work.open)
            work_delay_by_dma(&transfer->work, &raster->log, channel);
    }
}

void transfers_release(Raster *raster) {
    if (!raster->open_transfers)
        return;
    while (raster->open_transfers)
        close_transfer(raster, __builtin_ctz(raster->open_transfers));
    raster_update_watch(raster);
}

// Journals the table as it would have been sent, had the channel been started in V-blank.
static void send_table_on_time(Raster *raster, const GbaDmaBurst *table) {
    Journal *journal = raster->log.journal;
    GbaAccess access = {.address = table->destination, .source = table->source, .size = table->size};
    journal_disown(journal, table->channel, 0);
    for (int line = 0; line < GBA_VISIBLE_LINES - 1; line++) {
        if ((table->control & DMACNT_DESTINATION_RELOAD) == DMACNT_DESTINATION_RELOAD)
            access.address = table->destination;
        for (unsigned unit = 0; unit < MIN(table->count, MOST_UNITS) && is_video_state(access.address);
             unit++) {
            access.value = gba_peek(raster->reporter->gba, access.source, access.size);
            journal_add_missing(journal, journal->base + journal_line_start(line) + GBA_HBLANK_CYCLE,
                                &access);
            access.source += dma_address_step(table->control, DMACNT_SOURCE_SHIFT);
            access.address += dma_address_step(table->control, DMACNT_DESTINATION_SHIFT);
        }
    }
}

static void describe_start(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    char cause[CLAUSE_SIZE];
    const char *setter = reporter_name(reporter, incident->writer);
    blame_describe_growth(cause, reporter, &incident->blame, incident->growth);
    if (incident->length)
        snprintf(
            text, size,
            "%s restarted DMA%d only on line %u, so its table reached the screen that many lines late; %s",
            setter, incident->master, incident->length, cause);
    else
        snprintf(text, size,
                 "DMA%d, which %s sets up, was not restarted for this frame and read on past its table; %s",
                 incident->master, setter, cause);
}

static void add_bad_start(Raster *raster, unsigned channel) {
    const Transfer *transfer = &raster->transfers[channel];
    const Journal *journal = raster->log.journal;
    send_table_on_time(raster, &transfer->table);
    Incident *incident = incidents_add(raster->log.incidents, FINDING_HBLANK_MISSED,
                                       journal->base + JOURNAL_LINE_0 + GBA_HBLANK_CYCLE);
    incident->line = 0;
    incident->describe = describe_start;
    incident->master = (int8_t)channel;
    incident->writer = raster->log.setters[channel].function;
    incident->length = transfer->start == START_LATE ? transfer->start_line : 0;
    incident->fix =
        "Restart H-blank DMA first thing in the V-blank interrupt, which comes on time even in a lag frame.";
    incident->growth = blame_growth(raster->reporter, &incident->blame, journal->base - !incident->length);
}

void transfers_add_incidents(Raster *raster, bool starting_up) {
    for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++) {
        Transfer *transfer = &raster->transfers[channel];
        if (transfer->start != START_ON_TIME && !starting_up && raster->log.journal->shown_blocks)
            add_bad_start(raster, channel);
        transfer->start = START_ON_TIME;
        transfer->began_in_step = false;
        transfer->lines_behind = 0;
    }
}
