#include "emu/probe/picture/picture.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

// A program that is never seen to wait has finished starting once it has shown this many frames.
enum { LONGEST_START_UP = 12 };

static const PictureFrame UNMEASURED = {.vblank_slack = MARGIN_UNMEASURED};

// Following the writes

// A write that is no H-blank work. Video capture DMA is tied to the beam by the hardware, and is not judged.
PPU_INLINE Change plain_change(Picture *picture, uint32_t time, uint32_t address) {
    const BusLog *bus = &picture->journal.reporter->bus;
    Change change = {.time = time, .address = address, .master = bus->master, .kind = CHANGE_FIXED};
    if (time < JOURNAL_OPENS ||
        (bus->master != GBA_MASTER_CPU && bus->holds[bus->master].timing >= GBA_DMA_HBLANK))
        return change;
    change.writer = journal_writer(&picture->journal, address);
    change.sync = effects_sync_of(&picture->effects, time, address);
    change.kind = change.sync == NO_SYNC ? CHANGE_UPDATE : CHANGE_SYNCED;
    return change;
}

static uint64_t on_memory_write(void *context, const PpuWrite *write) {
    Picture *picture = context;
    Journal *journal = &picture->journal;
    uint64_t time = journal_time(journal, write->time);
    if (write->block == PPU_BLOCK_OAM && (time < JOURNAL_OPENS || !journal->changed_oam))
        blame_running(journal->reporter, &picture->sprites.writer);
    if (time < JOURNAL_OPENS)
        return journal->base + JOURNAL_OPENS;
    if (time > GBA_FRAME_CYCLES ||
        !(journal->now_shown >> write->block & 1 || journal_wants_block(journal, write->block)))
        return journal->base + GBA_FRAME_CYCLES;
    if (write->time != picture->journalled_at)
        journal_add_write(journal, plain_change(picture, time, write->address), write);
    return 0;
}

void picture_write(Picture *picture, const GbaAccess *access) {
    Journal *journal = &picture->journal;
    uint64_t time = journal_time(journal, access->time);
    if (access->address == IO_DISPCNT)
        journal->reporter->forced_blank = access->value & PPU_DISPCNT_FORCED_BLANK;
    if (is_display_status(access->address))
        effects_dispstat_written(&picture->effects, access->time);
    if (!is_video_state(access->address) || time > GBA_FRAME_CYCLES)
        return;
    Work *work = raster_work_of(&picture->raster, access);
    bool is_register = access->address < GBA_PALETTE;
    if (work && work_is_for_picture(work, journal)) {
        work_write(work, &picture->raster.log, access);
        picture->journalled_at = access->time;
    } else if (is_register) {
        journal_add_access(journal, plain_change(picture, time, access->address), access);
        if (!work && time < JOURNAL_LINE_0) {
            picture->last_update = time;
            picture->last_register = access->address;
        }
    }
}

void picture_dma_enabled(Picture *picture, unsigned channel, const GbaAccess *access) {
    if (dma_timing_of(written_bits(access, dma_control_address(channel))) == GBA_DMA_HBLANK)
        transfers_arm(&picture->raster, channel,
                      picture->raster.open_services || effects_follows_beam(&picture->effects, access->time));
}

// Margins

typedef struct LastUpdate {
    uint32_t time; // the journal's; 0 if there was none
    uint32_t address;
} LastUpdate;

static LastUpdate last_update_in_vblank(const Picture *picture) {
    const Journal *journal = &picture->journal;
    LastUpdate last = {journal->shown_blocks ? picture->last_update : 0, picture->last_register};
    for (uint64_t rest = journal->shown_blocks; rest; rest &= rest - 1) {
        unsigned block = __builtin_ctzll(rest);
        uint64_t time = journal_time(journal, journal->ppu->watch.written_at[block]);
        if (time < JOURNAL_LINE_0 && time > last.time)
            last = (LastUpdate){time, block == PPU_BLOCK_OAM          ? GBA_OAM
                                      : block >= PPU_BLOCK_BG_PALETTE ? GBA_PALETTE
                                                                      : GBA_VRAM};
    }
    return last;
}

static void note_margins(Picture *picture, PictureFrame frame, LastUpdate update) {
    static const char *const MEMORIES[] = {"the palette", "VRAM", "OAM"};
    const Journal *journal = &picture->journal;
    PictureMargins *margins = &journal->reporter->findings->picture;
    *ARRAY_APPEND(margins->per_frame, margins->frames) = frame;
    if (frame.vblank_slack < margins->worst.vblank_slack) {
        margins->worst.vblank_slack = frame.vblank_slack;
        margins->least_slack_at = gba_moment(journal->base + update.time);
        if (update.address < GBA_PALETTE)
            name_target(update.address, margins->least_slack_target);
        else
            snprintf(margins->least_slack_target, TARGET_NAME_SIZE, "%s",
                     MEMORIES[(update.address - GBA_PALETTE) >> 24]);
    }
    if (frame.sprite_cycles > margins->worst.sprite_cycles) {
        margins->worst.sprite_cycles = frame.sprite_cycles;
        margins->fullest_line_at =
            gba_moment(journal->base + journal_line_start(picture->sprites.fullest_line));
        margins->sprite_limit = ppu_pass_slots(journal->ppu) * PPU_SLOT_CYCLES;
    }
}

// Judging a frame

// Whether this frame, which has just ended, was part of start-up.
static bool is_starting_up(StartUp *start_up, const Journal *journal) {
    if (start_up->over)
        return false;
    if (!start_up->first_wait)
        start_up->first_wait = gba_beam_reads(journal->reporter->gba)->new_line;
    bool waited = start_up->first_wait && start_up->first_wait < journal->base + JOURNAL_OPENS;
    bool began_blank = !start_up->shown_frames && journal->changed_registers & register_bit(PPU_DISPCNT);
    start_up->shown_frames += !(ppu_dispcnt(journal->ppu) & PPU_DISPCNT_FORCED_BLANK);
    start_up->over =
        start_up->shown_frames && !began_blank && (waited || start_up->shown_frames > LONGEST_START_UP);
    return !start_up->over;
}

static void judge_whole_picture(Picture *picture) {
    LastUpdate update = last_update_in_vblank(picture);
    const Change *racing = tears_judge(&picture->tears, &picture->journal, &picture->redraw);
    if (racing && racing->time > update.time)
        update = (LastUpdate){racing->time, racing->address};
    PictureFrame frame = {.vblank_slack =
                              update.time ? JOURNAL_LINE_0 - (int32_t)update.time : MARGIN_UNMEASURED,
                          .sprite_cycles = sprite_load_judge(&picture->sprites, &picture->redraw)};
    note_margins(picture, frame, update);
}

static void judge_raster_effects(Picture *picture, bool starting_up) {
    journal_note_shown(&picture->journal);
    raster_add_incidents(&picture->raster, starting_up);
    effects_resolve(&picture->effects, starting_up ? NULL : &picture->incidents);
    const Incident *late_layer = incidents_judge(&picture->incidents, &picture->redraw);
    if (late_layer)
        work_note_slack(&picture->raster.log, late_layer->time, -(int32_t)late_layer->late, IO_DISPCNT);
}

static void begin_frame(Picture *picture, uint64_t time) {
    Journal *journal = &picture->journal;
    journal_begin(journal, time);
    journal->ppu->watch.split_at = journal->base + JOURNAL_OPENS;
    unsynced_begin_frame(&picture->tears.unsynced, journal);
    raster_clock_writes(&picture->raster);
    picture->redraw.loaded = false;
    picture->last_update = 0;
}

void picture_frame_end(Picture *picture, uint64_t time) {
    const Journal *journal = &picture->journal;
    bool starting_up = is_starting_up(&picture->start_up, journal);
    judge_raster_effects(picture, starting_up);
    raster_frame_end(&picture->raster);
    if (starting_up || journal->begun > JOURNAL_OPENS || time <= journal->reporter->start)
        note_margins(picture, UNMEASURED, (LastUpdate){0});
    else
        judge_whole_picture(picture);
    begin_frame(picture, time);
}

void picture_init(Picture *picture, Reporter *reporter) {
    Journal *journal = &picture->journal;
    uint64_t time = gba_time(reporter->gba);
    journal->reporter = reporter;
    journal->ppu = gba_ppu(reporter->gba);
    picture->redraw.journal = journal;
    picture->start_up.over = gba_frame(reporter->gba) > 0;
    reporter->findings->picture.worst = UNMEASURED;
    ppu_run(journal->ppu, time);
    ppu_watch(journal->ppu, on_memory_write, picture);
    raster_init(&picture->raster, journal, &picture->incidents);
    effects_init(&picture->effects, journal, &picture->raster.handlers.stand_in.rehearsal);
    begin_frame(picture, time);
}

// Of a frame that the run did not finish, only the raster effects are judged: its updates may be half made.
void picture_finish(Picture *picture) {
    Reporter *reporter = picture->journal.reporter;
    judge_raster_effects(picture, true);
    raster_finish(&picture->raster);
    tears_finish(&picture->tears, reporter);
    ppu_watch(picture->journal.ppu, NULL, NULL);
    effects_free(&picture->effects);
    redraw_free(&picture->redraw);
    journal_free(&picture->journal);
    free(picture->incidents.list);
}
