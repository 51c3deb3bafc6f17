#include "emu/probe/picture/effects.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

// An effect's writes take no longer than this.
enum { LONGEST_EFFECT = 16 * GBA_LINE_CYCLES };

void effects_init(Effects *effects, Journal *journal, Rehearsal *rehearsal) {
    *effects = (Effects){.journal = journal,
                         .rehearsal = rehearsal,
                         .reads = gba_beam_reads(journal->reporter->gba),
                         .syncs = memory_allocate(MAX_SYNCS, sizeof(Sync)),
                         .last_syncs = memory_allocate(MAX_SYNCS, sizeof(Sync))};
}

void effects_free(Effects *effects) {
    free(effects->syncs);
    free(effects->last_syncs);
    free(effects->places);
}

// Telling effects from updates

static bool is_brief(const Sync *sync) {
    return sync->last_write - sync->first_write <= LONGEST_EFFECT;
}

static uint32_t frame_stamp(const Effects *effects) {
    return gba_moment(effects->journal->base + JOURNAL_LINE_0).frame + 1;
}

// Memory is not journalled in V-blank, but was set back there if it is not as the last frame left it.
static void note_change(Effects *effects, const Change *change, uint32_t stamp) {
    PlaceHistory *place = &effects->places[video_halfword(change->address)];
    uint16_t sync = change->kind == CHANGE_SYNCED ? change->sync : NO_SYNC;
    if (place->frame == stamp) {
        place->set_back |= place->sync != sync;
    } else {
        place->frame = stamp;
        place->sync = sync;
        place->is_new = place->synced + 1 != stamp;
        place->set_back = change_is_to_register(change)
                              ? effects->journal->written_registers & register_bit(change->address - GBA_IO)
                              : !place->is_new && place->left != change->before;
    }
    place->synced = sync != NO_SYNC ? stamp : place->synced;
    place->left = change->after;
}

static unsigned memory_bit(const Change *change) {
    return change_is_to_register(change) ? 0 : 1 << ((change->address - GBA_PALETTE) >> 24);
}

// In a copy of a palette or of OAM, a halfword may by chance hold what it held for the last frame's split. So
// the copy is judged as a whole.
static void note_copies(Effects *effects) {
    const Journal *journal = effects->journal;
    for (const Change *change = journal->changes; change < journal->changes + journal->count; change++)
        if (change->kind == CHANGE_SYNCED && effects->places[video_halfword(change->address)].set_back)
            effects->syncs[change->sync].set_back |= memory_bit(change);
}

// A wait that found the beam already past says nothing of its line, so it keeps that of the frame before.
static void choose_line(const Effects *effects, Sync *sync) {
    enum { MID_LINE = (PPU_COMPOSE_CYCLE + PPU_DRAW_END) / 2 };
    sync->line = journal_line(sync->first_write + GBA_LINE_CYCLES - MID_LINE) - sync->delay / GBA_LINE_CYCLES;
    const Sync *last = &effects->last_syncs[sync - effects->syncs];
    if (sync->waited || effects->count != effects->last_count || !last->waited ||
        last->address != sync->address || last->line >= sync->line)
        return;
    sync->delay = (sync->line - last->line) * GBA_LINE_CYCLES;
    sync->line = last->line;
    sync->waited = true;
}

// These are read once a line, so a write to them always acts between two lines.
static bool is_read_once_a_line(uint32_t address) {
    uint32_t offset = address - GBA_IO;
    bool is_affine = offset >= PPU_BG2PA && offset < PPU_WIN0H;
    return is_affine ? offset % 4 || ppu_reload_bit(offset) : offset >= PPU_WIN0V && offset < PPU_WININ;
}

static uint32_t due_time(const Sync *sync, const Change *change) {
    uint32_t lost = sync->delay - sync->delay % GBA_LINE_CYCLES, start = journal_line_start(sync->line);
    int time = change->time - lost;
    if (is_sprite_memory(change->address)) {
        int next_pass =
            journal_line_start(journal_line(sync->first_write - lost - PPU_PASS_CYCLE) + 1) + PPU_PASS_CYCLE;
        return ppu_min(time, next_pass);
    }
    return is_read_once_a_line(change->address)
               ? time
               : ppu_min(ppu_max(time, start - HBLANK_CYCLES - 1), start - 1);
}

static void make_timed(const Sync *sync, Change *change) {
    change->kind = CHANGE_TIMED;
    change->due = due_time(sync, change);
    int grace = change->address >> 24 == PPU_PALETTE_REGION ? PPU_COMPOSE_CYCLE : 0;
    change->suspect =
        change->time < change->due || change->time > change->due + grace || change_turns_on(change);
}

// Incidents

static void describe(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    char target[TARGET_NAME_SIZE], cause[CLAUSE_SIZE] = "";
    name_target(incident->address, target);
    if (incident->delay)
        incident_describe_delay(incident, reporter, cause, sizeof cause);
    GbaMoment moment = gba_moment(incident->time);
    snprintf(text, size, "%s changed %s for a split at line %u, but %u cycles into line %u%s%s",
             reporter_name(reporter, incident->writer), target, incident->length, moment.cycle, moment.line,
             incident->delay ? ", because " : "", cause);
}

static void blame_delay(const Effects *effects, const Sync *sync, Incident *incident) {
    const Journal *journal = effects->journal;
    incident->delay = sync->delay;
    if (sync->by_interrupt) {
        incident->delay_kind = effects->vcount_delay_kind;
        incident->blame = effects->vcount_delayer;
        incident->fix = delay_fix(incident->delay_kind);
    } else {
        blame_growth(journal->reporter, &incident->blame, journal->base + JOURNAL_OPENS);
        incident->fix = "Make the split from a V-count interrupt, so that it does not depend on the main "
                        "loop being on time.";
    }
}

static void add_incident(const Effects *effects, const Change *change, Incidents *incidents) {
    const Journal *journal = effects->journal;
    const Sync *sync = &effects->syncs[change->sync];
    Incident *incident = incidents_add(incidents, FINDING_TEAR, journal->base + change->time);
    incident->line = ppu_max(0, ppu_min(sync->line, journal_line(sync->first_write + HBLANK_CYCLES)));
    incident->only_if_seen = true;
    incident->blame = journal->writers[change->writer];
    incident->writer = incident->blame.function;
    incident->describe = describe;
    incident->address = change->address;
    incident->length = ppu_max(0, sync->line);
    incident->fix = "Take the interrupt or end the wait a line earlier, wait for the H-blank flag in "
                    "DISPSTAT, and only then write. H-blank has room for 225 cycles of writes.";
    if (2 * sync->delay > change->time - sync->at + sync->delay || sync->delay >= GBA_LINE_CYCLES)
        blame_delay(effects, sync, incident);
    else if (change_turns_on(change) && change->time <= change->due + PPU_LATCH_CYCLE)
        incident_of_late_layer(incident);
}

static void resolve_changes(Effects *effects, Incidents *incidents) {
    Journal *journal = effects->journal;
    unsigned reported = NO_SYNC;
    for (Change *change = journal->changes; change < journal->changes + journal->count; change++) {
        if (change->kind != CHANGE_SYNCED)
            continue;
        const Sync *sync = &effects->syncs[change->sync];
        if (!is_brief(sync) || !(effects->places[video_halfword(change->address)].set_back ||
                                 sync->set_back & memory_bit(change))) {
            change->kind = CHANGE_UPDATE;
            change->may_be_effect = is_brief(sync) && effects->places[video_halfword(change->address)].is_new;
            continue;
        }
        make_timed(sync, change);
        effects->vcount_split_at =
            sync->by_interrupt ? journal->base + GBA_FRAME_CYCLES : effects->vcount_split_at;
        if (incidents && change->suspect && change->sync != reported) {
            add_incident(effects, change, incidents);
            reported = change->sync;
        }
    }
}

static void describe_lost_split(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    char cause[CLAUSE_SIZE];
    incident_describe_delay(incident, reporter, cause, sizeof cause);
    snprintf(text, size,
             "the V-count interrupt for line %u was still waiting when the picture ended, so its split was "
             "never made, because %s",
             gba_moment(incident->time).line, cause);
}

// A split that the last frame had is lost if its interrupt is held up until V-blank.
static void check_lost_split(Effects *effects, Incidents *incidents) {
    Journal *journal = effects->journal;
    GbaIrqInfo irqs = gba_irq_info(journal->reporter->gba);
    uint64_t raised = effects->vcount_raised, line_start = raised - raised % GBA_LINE_CYCLES;
    if (effects->vcount_split_at < journal->base || !(irqs.enabled & irqs.flags & 1 << IRQ_VCOUNT) ||
        !effects_vcount_was_held_up(effects) ||
        !rehearsal_run(effects->rehearsal, journal->reporter->gba, IRQ_VCOUNT, gba_moment(raised).line))
        return;
    rehearsal_forget(effects->rehearsal);
    for (unsigned index = 0; index < effects->rehearsal->write_count; index++)
        journal_add_missing(journal, line_start + GBA_HBLANK_CYCLE, &effects->rehearsal->writes[index]);
    Incident *incident = incidents_add(incidents, FINDING_TEAR, raised);
    incident->line = ppu_max(0, journal_line(journal_time(journal, raised)) + 1);
    incident->only_if_seen = true;
    incident->blame = effects->vcount_delayer;
    incident->delay_kind = effects->vcount_delay_kind;
    incident->fix = delay_fix(incident->delay_kind);
    incident->describe = describe_lost_split;
}

void effects_resolve(Effects *effects, Incidents *incidents) {
    const Journal *journal = effects->journal;
    if (effects->count) {
        if (!effects->places)
            effects->places = memory_allocate(VIDEO_HALFWORDS, sizeof(PlaceHistory));
        for (uint32_t index = 0, stamp = frame_stamp(effects); index < journal->count; index++)
            if (journal->changes[index].kind != CHANGE_MISSING)
                note_change(effects, &journal->changes[index], stamp);
        note_copies(effects);
        for (Sync *sync = effects->syncs; sync < effects->syncs + effects->count; sync++)
            choose_line(effects, sync);
        resolve_changes(effects, incidents);
        for (unsigned level = 0; level < CALL_STACK_LEVELS; level++)
            effects->levels[level].sync = 0;
    }
    if (incidents)
        check_lost_split(effects, incidents);
    Sync *spare = effects->last_syncs;
    effects->last_syncs = effects->syncs;
    effects->last_count = effects->count;
    effects->syncs = spare;
    effects->count = 0;
}
