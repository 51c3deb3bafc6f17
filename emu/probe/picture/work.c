#include "emu/probe/picture/work.h"

#include "ppu/usage.h"

#include <stdio.h>

void work_open(Work *work, const WorkLog *log, int master, uint64_t time) {
    memset(work, 0, offsetof(Work, late_path));
    work->open = true;
    work->master = (int8_t)master;
    work->hblank = time - time % GBA_LINE_CYCLES + GBA_HBLANK_CYCLE;
    work->visible = (hblank_line(work->hblank) + 1) % GBA_LINES < GBA_VISIBLE_LINES &&
                    work->hblank >= log->reporter->start && !log->reporter->forced_blank;
    work->first_change = log->journal->count;
    work->slack = MARGIN_UNMEASURED;
    memset(&work->delays, 0, offsetof(Delays, kind));
}

int work_line_after(const WorkLog *log, uint64_t hblank) {
    uint64_t time = journal_time(log->journal, hblank);
    return time < GBA_FRAME_CYCLES ? ppu_max(0, journal_line(time) + 1) : SPOILS_NOTHING;
}

// Delays

static Blame *claim_longest(Delays *delays, DelayKind kind, uint32_t cycles) {
    if (cycles <= delays->longest)
        return NULL;
    delays->longest = cycles;
    delays->kind = kind;
    return &delays->blame;
}

Blame *work_delay(Work *work, DelayKind kind, uint32_t cycles) {
    work->delays.total += cycles;
    return claim_longest(&work->delays, kind, cycles);
}

void work_blame_channel(const WorkLog *log, Blame *blame, unsigned channel) {
    if (log->reporter->bus.holds[channel].timing != GBA_DMA_HBLANK || !log->setters[channel].path.depth) {
        blame_channel(log->reporter, blame, channel);
        return;
    }
    *blame = log->setters[channel];
    blame->master = (int8_t)channel;
}

void work_delay_by_dma(Work *work, const WorkLog *log, unsigned channel) {
    const BusHold *hold = &log->reporter->bus.holds[channel];
    if (hold->until <= work->hblank || hold->until == GBA_NEVER)
        return;
    uint32_t cycles = hold->until - (hold->from > work->hblank ? hold->from : work->hblank);
    work->delays.total += cycles;
    if (hold->timing == GBA_DMA_SPECIAL && channel != DMA_CHANNEL_COUNT - 1) {
        work->delays.sound += cycles;
        return;
    }
    Blame *blame = claim_longest(&work->delays, DELAY_DMA, work->delays.by_channel[channel] += cycles);
    if (blame)
        work_blame_channel(log, blame, channel);
}

// They are if it would have been in time without them, or if they took longer than the work itself.
bool work_was_held_up(const Work *work, uint64_t end) {
    bool wrote_late = work->slack < 0;
    uint64_t delayed = wrote_late ? work->delayed_before_write : work_blamable_delay(work);
    int64_t late = wrote_late ? -work->slack : (int64_t)(end - work_line_start(work));
    return late > 0 && work->delays.longest && ((int64_t)delayed >= late || 2 * delayed > end - work->hblank);
}

// Writes

// Counted from the next line's cycle 0. Sprites are drawn a line ahead, so no H-blank is in time for the
// next line's: a write to their state is meant for the line after that.
static int32_t exact_deadline(const Work *work, Ppu *ppu, const GbaAccess *access, bool for_sprites) {
    unsigned line = (hblank_line(work->hblank) + 1) % GBA_LINES + for_sprites;
    int32_t first = ppu_first_use(ppu, access->time, line, access->address, access->size, access->value);
    return first != PPU_UNUSED && for_sprites ? first + GBA_LINE_CYCLES : first;
}

static uint32_t interrupt_base(const Reporter *reporter) {
    return reporter->stack->levels[reporter->stack->level].base;
}

// Out of line, since most writes have slack enough. It says whether the write was in time for its line.
__attribute__((noinline)) static bool measure_write(Work *work, const Reporter *reporter,
                                                    const GbaAccess *access, int64_t cycle, bool for_sprites,
                                                    int32_t earliest) {
    // The exact deadline in video memory means painting the line, so a write that is in time for the first
    // pixel has that one.
    bool in_time = access->address >= GBA_PALETTE && cycle <= earliest;
    int32_t deadline = in_time ? earliest : exact_deadline(work, gba_ppu(reporter->gba), access, for_sprites);
    if (deadline == PPU_UNUSED || deadline - cycle >= work->slack)
        return cycle <= deadline;
    work->slack = deadline - cycle < -INT32_MAX ? -INT32_MAX : (int32_t)(deadline - cycle);
    work->target = access->address;
    work->delayed_before_write = work_blamable_delay(work);
    if (work->slack < 0 && work->master == GBA_MASTER_CPU) {
        work->late_path.depth = 0;
        call_path_extend(&work->late_path, reporter, reporter->stack->depth, interrupt_base(reporter));
    }
    return cycle <= deadline;
}

// Whether the write may have been too late. Slack is measured only where it could be the frame's least.
static bool judge_write(Work *work, const WorkLog *log, const GbaAccess *access, int64_t cycle) {
    int32_t enough = ppu_min(log->frame.least_slack, work->slack);
    if (work->changed && (work->slack < 0 || (cycle <= 0 && -cycle >= enough)))
        return cycle >= 0;
    int32_t earliest = ppu_earliest_use(log->journal->ppu, access->address, access->size, access->value);
    if (earliest == PPU_UNUSED) {
        work->changed =
            work->changed || (work->master == GBA_MASTER_CPU && access_changes(log->reporter->gba, access));
        return false;
    }
    work->changed = true;
    bool for_sprites = earliest < 0;
    earliest += for_sprites ? GBA_LINE_CYCLES : 0;
    if (earliest - cycle >= ppu_max(0, enough))
        return false;
    return !measure_write(work, log->reporter, access, cycle, for_sprites, earliest) ||
           cycle >= GBA_LINE_CYCLES;
}

// A late write is meant for the last moment of H-blank or, if it is to sprites, for the start of their pass.
void work_write(Work *work, WorkLog *log, const GbaAccess *access) {
    Journal *journal = log->journal;
    work->checksum = add_to_checksum(work->checksum, access);
    if (journal_has_already(journal, access))
        return;
    Change change = {
        .time = journal_time(journal, access->time), .master = work->master, .kind = CHANGE_FIXED};
    if (work->visible) {
        uint32_t start = journal_time(journal, work_line_start(work));
        bool late = judge_write(work, log, access, (int64_t)change.time - start);
        work->suspect |= late;
        change.kind = CHANGE_TIMED;
        change.suspect = late || work->lines_behind;
        change.due =
            ppu_min(change.time, is_sprite_memory(access->address) ? start + PPU_PASS_CYCLE : start - 1) -
            work->lines_behind * GBA_LINE_CYCLES;
    }
    uint32_t first = journal->count;
    journal_add_access(journal, change, access);
    for (; access->address <= IO_DISPCNT + 1 && first < journal->count; first++)
        if (change_turns_on(&journal->changes[first]))
            work->turned_on = journal->changes[first].suspect = true;
}

// Incidents

static const char *worker_name(const Incident *incident, const Reporter *reporter, char text[CLAUSE_SIZE]) {
    const char *name = reporter_name(reporter, incident->writer);
    if (incident->master == GBA_MASTER_CPU)
        return name;
    snprintf(text, CLAUSE_SIZE, "DMA%d, which %s set up,", incident->master, name);
    return text;
}

static void describe_symptom(const Incident *incident, char *text, size_t size) {
    char target[TARGET_NAME_SIZE];
    name_target(incident->address, target);
    if (incident->address == IO_VCOUNT)
        snprintf(
            text, size,
            "the handler read VCOUNT after the next line had begun, and so wrote the wrong line's values");
    else if (incident->address)
        snprintf(text, size, "%s written %u cycle%s late", target, incident->late, plural(incident->late));
    else
        snprintf(text, size, "H-blank work ran %u cycle%s into the next line", incident->late,
                 plural(incident->late));
}

static void describe_overrun(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    char symptom[CLAUSE_SIZE], cause[CLAUSE_SIZE], worker[CLAUSE_SIZE], sound[64] = "";
    unsigned line = hblank_line(incident->time);
    describe_symptom(incident, symptom, sizeof symptom);
    if (incident->delay_kind != DELAY_NONE) {
        incident_describe_delay(incident, reporter, cause, sizeof cause);
        snprintf(text, size, "line %u: %s; %s was held up for %u cycles because %s", line, symptom,
                 worker_name(incident, reporter, worker), incident->delay, cause);
        return;
    }
    if (incident->delay)
        snprintf(sound, sizeof sound, ", and had no room for sound DMA's %u cycles", incident->delay);
    snprintf(text, size, "line %u: %s; %s took until %u cycles into an H-blank that lasts %d%s", line,
             symptom, worker_name(incident, reporter, worker), incident->length, HBLANK_CYCLES, sound);
}

// The stack is where the late write was made, if there was one.
static void blame_own_work(const Work *work, const WorkLog *log, uint64_t end, Blame *blame) {
    if (work->master != GBA_MASTER_CPU) {
        work_blame_channel(log, blame, work->master);
    } else if (work->slack < 0) {
        blame->master = GBA_MASTER_CPU;
        blame->function = reporter_worker(log->reporter, end);
        blame->path = work->late_path;
        call_path_extend(&blame->path, log->reporter, interrupt_base(log->reporter), 0);
    } else {
        blame_worker(log->reporter, blame, end);
    }
}

static FunctionId writer_of(const Work *work, const WorkLog *log, uint64_t end) {
    return work->master == GBA_MASTER_CPU ? reporter_worker(log->reporter, end)
                                          : log->setters[work->master].function;
}

static Incident *add_incident(const Work *work, WorkLog *log, uint64_t end) {
    Incident *incident = incidents_add(log->incidents, FINDING_HBLANK_OVERRUN, work->hblank);
    incident->master = work->master;
    incident->writer = writer_of(work, log, end);
    incident->length = end - work->hblank;
    return incident;
}

static void add_overrun(const Work *work, WorkLog *log, uint64_t end) {
    bool held_up =
        work_was_held_up(work, end) || (work->misread && work_blamable_delay(work) > work->delays.sound);
    bool harmless = !work->suspect && !work->misread;
    uint32_t late = work->slack < 0 ? (uint32_t)-work->slack : end - work_line_start(work);
    Blame own;
    own.master = work->master;
    own.function = writer_of(work, log, end);
    if (harmless &&
        incidents_repeat(log->incidents, held_up ? &work->delays.blame : &own, work->hblank, late))
        return;
    Incident *incident = add_incident(work, log, end);
    incident->line = harmless ? SPOILS_NOTHING : work_line_after(log, work->hblank);
    incident->describe = describe_overrun;
    incident->address = work->misread ? IO_VCOUNT : work->slack < 0 ? work->target : 0;
    incident->late = late;
    incident->delay = held_up ? work->delays.longest : work->delays.sound;
    if (held_up) {
        incident->blame = work->delays.blame;
        incident->delay_kind = work->delays.kind;
        incident->fix = delay_fix(work->delays.kind);
        return;
    }
    blame_own_work(work, log, end, &incident->blame);
    if (work->master != GBA_MASTER_CPU)
        incident->fix = "Send fewer units on each line, from a table in IWRAM, and use DMA0, which sound DMA "
                        "cannot hold up.";
}

static void add_late_layer(const Work *work, WorkLog *log, uint64_t end) {
    Incident *incident = add_incident(work, log, end);
    incident->line = work_line_after(log, work->hblank);
    incident->late = 2 * GBA_LINE_CYCLES - PPU_LATCH_CYCLE - HBLANK_CYCLES + incident->length;
    blame_own_work(work, log, end, &incident->blame);
    incident_of_late_layer(incident);
}

// Margins

void work_note_slack(WorkLog *log, uint64_t hblank, int32_t slack, uint32_t target) {
    HblankMargins *margins = &log->reporter->findings->hblank;
    log->frame.least_slack = ppu_min(log->frame.least_slack, slack);
    if (slack < margins->worst.least_slack) {
        margins->worst.least_slack = slack;
        margins->least_slack_at = gba_moment(hblank);
        name_target(target, margins->least_slack_target);
    }
}

static void add_to_margins(const Work *work, WorkLog *log, uint64_t end) {
    HblankMargins *margins = &log->reporter->findings->hblank;
    int32_t length = end - work->hblank < INT32_MAX ? (int32_t)(end - work->hblank) : INT32_MAX;
    *(work->master == GBA_MASTER_CPU ? &margins->handlers : &margins->transfers) += 1;
    log->frame.longest = ppu_max(log->frame.longest, length);
    if (length > margins->worst.longest) {
        margins->worst.longest = length;
        margins->longest_at = gba_moment(work->hblank);
    }
    work_note_slack(log, work->hblank, work->slack, work->target);
}

void work_close(Work *work, WorkLog *log, uint64_t end) {
    work->open = false;
    // V-blank's last H-blank counts only if line 0 depends on it.
    if (!work->visible || (hblank_line(work->hblank) == LAST_LINE && !work->changed && !work->misread))
        return;
    add_to_margins(work, log, end);
    if (work->slack < 0 || end > work_line_start(work))
        add_overrun(work, log, end);
    if (work->turned_on && !work->suspect && !work->misread)
        add_late_layer(work, log, end);
}
