#include "emu/probe/picture/incidents.h"

#include "base/memory.h"

#include <stdio.h>

// How far ahead in the journal to look for the write that puts a wrong value right.
enum { LOOK_AHEAD = 256 };

// Any damage makes an occurrence worse than any that was only late.
#define DAMAGED_WEIGHT (1ULL << 32)

Incident *incidents_add(Incidents *incidents, FindingKind kind, uint64_t time) {
    if (incidents->count == incidents->capacity) {
        incidents->capacity = 2 * incidents->capacity + 16;
        incidents->list = memory_resize(incidents->list, incidents->capacity, sizeof(Incident));
    }
    Incident *incident = &incidents->list[incidents->count++];
    *incident = (Incident){.kind = kind, .time = time, .last_time = time, .count = 1, .line = SPOILS_NOTHING};
    return incident;
}

static bool same_culprit(const Blame *a, const Blame *b) {
    return a->master == b->master && (a->master != GBA_MASTER_CPU || a->function == b->function);
}

bool incidents_repeat(Incidents *incidents, const Blame *culprit, uint64_t time, uint32_t late) {
    Incident *last = incidents->count ? &incidents->list[incidents->count - 1] : NULL;
    if (!last || last->kind != FINDING_HBLANK_OVERRUN || last->line != SPOILS_NOTHING || last->late < late ||
        !same_culprit(&last->blame, culprit))
        return false;
    last->count++;
    last->last_time = time;
    return true;
}

// A value that is wrong or missing shows until its address is next written as meant.
static int wrong_until(const Journal *journal, uint32_t index) {
    const Change *wrong = &journal->changes[index];
    for (uint32_t next = index + 1; next < journal->count && next < index + LOOK_AHEAD; next++) {
        const Change *change = &journal->changes[next];
        if (change->kind == CHANGE_TIMED && change->address == wrong->address && change->due > wrong->time)
            return change_missed_until(change);
    }
    return GBA_VISIBLE_LINES;
}

static LineSet suspect_lines(const Journal *journal) {
    LineSet lines = {{0}};
    for (uint32_t index = 0; index < journal->count; index++) {
        const Change *change = &journal->changes[index];
        if (change->kind < CHANGE_TIMED || (change->kind == CHANGE_TIMED && !change->suspect))
            continue;
        int first =
            ppu_max(0, journal_first_line_after(change->due < change->time ? change->due : change->time));
        if (change->kind == CHANGE_TIMED)
            lines_add(&lines, first, ppu_max(first + 1, change_missed_until(change)));
        else if (lines_count(&lines) < GBA_VISIBLE_LINES)
            lines_add(&lines, first, wrong_until(journal, index));
    }
    return lines;
}

// A damaged line belongs to the incident that began last at or above it.
static void find_owners(const Incidents *incidents, const Incident *owners[GBA_VISIBLE_LINES]) {
    for (const Incident *incident = incidents->list; incident < incidents->list + incidents->count;
         incident++)
        if (incident->line != SPOILS_NOTHING && incident->line < GBA_VISIBLE_LINES)
            owners[incident->line] = incident;
    for (unsigned line = 1; line < GBA_VISIBLE_LINES; line++)
        owners[line] = owners[line] ? owners[line] : owners[line - 1];
}

// What one culprit did to a frame. Lost lines and a late one after them are one glitch, so each kind of
// incident that had a part in it is judged by the whole.
typedef struct Harm {
    const Incident *of;    // one of the incidents with this culprit and kind
    const Incident *first; // the first of them that did damage, which carries the damage of all
    LineSet lines;
    Damage damage;
} Harm;

static Harm find_harm(const Incident *of, const Incident *const *owners, const LineDamage *damage) {
    Harm harm = {.of = of};
    for (unsigned line = 0; line < GBA_VISIBLE_LINES && damage->total; line++) {
        const Incident *owner = owners[line];
        if (!damage->score[line] || !owner || !same_culprit(&owner->blame, &of->blame) ||
            (owner->kind == FINDING_TEAR) != (of->kind == FINDING_TEAR))
            continue;
        lines_add(&harm.lines, line, line + 1);
        if (!harm.first && owner->kind == of->kind)
            harm.first = owner;
    }
    if (harm.first)
        harm.damage = damage_of_lines(damage, &harm.lines);
    return harm;
}

static void describe(const void *subject, const Reporter *reporter, char *text, size_t size) {
    const Incident *incident = subject;
    incident->describe(incident, reporter, text, size);
}

static void report(const Incident *incident, const Harm *harm, Redraw *redraw) {
    bool carries = incident == harm->first;
    Proof proof = {.occurrence = {.kind = incident->kind,
                                  .severity = severity_of(harm->damage.score),
                                  .time = incident->time,
                                  .last_time = incident->last_time,
                                  .count = incident->count,
                                  .blame = &incident->blame,
                                  .damage = carries ? harm->damage : (Damage){0},
                                  .weight = carries ? DAMAGED_WEIGHT : incident->late,
                                  .fix = incident->fix},
                   .meant = {REMEDY_EFFECTS, 0},
                   .lines = harm->lines,
                   .describe = describe,
                   .subject = incident};
    if (incident->held_in)
        proof_hold(&proof, redraw, incident->held_in);
    else
        proof_report(&proof, redraw);
}

static bool may_have_spoilt(const Incidents *incidents) {
    for (size_t index = 0; index < incidents->count; index++)
        if (incidents->list[index].line != SPOILS_NOTHING)
            return true;
    return false;
}

const Incident *incidents_judge(Incidents *incidents, Redraw *redraw) {
    if (!incidents->count)
        return NULL;
    const Incident *owners[GBA_VISIBLE_LINES] = {0}, *seen = NULL;
    LineDamage damage = {0};
    if (may_have_spoilt(incidents)) {
        redraw_compare(redraw, (Version){REMEDY_EFFECTS, 0}, suspect_lines(redraw->journal), UINT32_MAX,
                       &damage);
        find_owners(incidents, owners);
    }
    Harm harms[FINDING_KIND_COUNT] = {0}; // the last of each kind, which the next is likely to share
    for (const Incident *incident = incidents->list; incident < incidents->list + incidents->count;
         incident++) {
        Harm *harm = &harms[incident->kind];
        if (!harm->of || !same_culprit(&harm->of->blame, &incident->blame))
            *harm = find_harm(incident, owners, &damage);
        if (incident->only_if_seen && incident != harm->first)
            continue;
        seen = incident->only_if_seen && incident->kind == FINDING_HBLANK_OVERRUN ? incident : seen;
        report(incident, harm, redraw);
    }
    incidents->count = 0;
    return seen;
}

void incident_describe_delay(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    static const char *const HOW[] = {[DELAY_NONE] = "took longer than usual",
                                      [DELAY_MASK] = "ran with IRQs masked",
                                      [DELAY_INTERRUPT] = "was still running in an interrupt",
                                      [DELAY_DMA] = "had the bus"};
    const char *callee = blame_callee_name(reporter, &incident->blame);
    snprintf(text, size, "%s%s%s%s %s", blame_name(reporter, &incident->blame), callee ? ", in " : "",
             callee ? callee : "", callee ? "," : "", HOW[incident->delay_kind]);
}

const char *delay_fix(DelayKind kind) {
    static const char *const FIXES[] = {
        [DELAY_NONE] = NULL,
        [DELAY_MASK] = "Keep IRQs masked for only a few instructions while the picture is drawn, or move the "
                       "masked work to V-blank.",
        [DELAY_INTERRUPT] = "Let the long handler be interrupted: acknowledge IF, switch to System mode and "
                            "enable IRQs before its work. Or move that work to the main loop.",
        [DELAY_DMA] =
            "DMA stops the CPU, so make long copies in V-blank or with the CPU, which can be interrupted.",
    };
    return FIXES[kind];
}

static void describe_late_layer(const Incident *incident, const Reporter *reporter, char *text, size_t size) {
    snprintf(text, size,
             "%s wrote DISPCNT to turn a layer on for line %d, but the layer first shows two lines late, on "
             "line %d, because the PPU latches those bits two lines ahead",
             reporter_name(reporter, incident->writer), incident->line, incident->line + 2);
}

void incident_of_late_layer(Incident *incident) {
    incident->only_if_seen = true;
    incident->describe = describe_late_layer;
    incident->fix = "Leave the layer on in DISPCNT, and reveal it with a window or by changing its BGxCNT or "
                    "scroll. Those act on the very next line.";
}
