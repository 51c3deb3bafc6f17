#include "emu/probe/picture/tear.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Tear {
    unsigned cut; // the number of updates that the frame as meant has
    Version meant;
    LineDamage lines;
    const Change *first, *last; // the writer's changes that did damage
    const Blame *writer;
    Blame slow; // what grew, or else took most time
    Growth growth;
    bool grew;
} Tear;

static PpuLineRange lines_missed(const Change *change, Span reach) {
    return (PpuLineRange){reach.begin, ppu_min(reach.end, change_missed_until(change))};
}

static PpuLineRange lines_seen(const Change *change, Span reach) {
    return (PpuLineRange){ppu_max(reach.begin, journal_first_line_after(change->time)), reach.end};
}

// A write in V-blank's last two lines misses line 0 only if it is latched or fetched ahead.
static void add_to_update(Update *update, const Change *change, Span reach) {
    PpuLineRange missed = lines_missed(change, reach), seen = lines_seen(change, reach);
    lines_add(&update->missed, missed.begin, change_turns_on(change) ? ppu_max(1, missed.end) : missed.end);
    lines_add(&update->seen, seen.begin, seen.end);
}

static void find_updates(Tears *tears, const Journal *journal) {
    Update *update = NULL;
    tears->update_count = 0;
    reach_begin(&tears->reach, journal);
    uint32_t last_time = 0, last_key = 0;
    for (uint32_t index = 0; index < journal->count; index++) {
        const Change *change = &journal->changes[index];
        if (change->kind != CHANGE_UPDATE)
            continue;
        if (!update || (change->time >= last_time + UPDATE_PAUSE && tears->update_count < MAX_UPDATES))
            *(update = &tears->updates[tears->update_count++]) = (Update){.first = index};
        update->last = index;
        last_time = change->time;
        // Most changes of a long copy have the same lines as the one before.
        Span reach = reach_of(&tears->reach, change);
        uint32_t key = reach.begin | reach.end << 8 | (uint8_t)change_missed_until(change) << 16 |
                       (uint32_t)journal_first_line_after(change->time) << 24;
        if (reach.end && (key != last_key || change_is_to_register(change)))
            add_to_update(update, change, reach);
        last_key = key;
    }
}

// To erase something and later draw it again is one update, however long the pause: the picture in between
// is not one that the program wants to show.
static void join_updates(Tears *tears, const Journal *journal) {
    if (!tears->first_values)
        tears->first_values = memory_allocate(VIDEO_HALFWORDS, sizeof(FirstValue));
    tears->stamp++;
    for (unsigned number = 0; number < tears->update_count; number++) {
        unsigned joined = number;
        for (uint32_t index = tears->updates[number].first; index <= tears->updates[number].last; index++) {
            const Change *change = &journal->changes[index];
            FirstValue *first = &tears->first_values[video_halfword(change->address)];
            if (change->kind != CHANGE_UPDATE)
                continue;
            if (first->stamp != tears->stamp)
                *first = (FirstValue){tears->stamp, change->before, number};
            else if (change->after == first->value)
                joined = ppu_min(joined, first->update);
        }
        while (joined < number)
            tears->updates[++joined].continues = true;
    }
}

// The lines on which the frame as shown may differ from the picture after the first `cut` updates.
static LineSet lines_of_cut(const Tears *tears, unsigned cut) {
    LineSet lines = {{0}};
    for (unsigned number = 0; number < tears->update_count; number++)
        lines =
            lines_union(lines, number < cut ? tears->updates[number].missed : tears->updates[number].seen);
    return lines;
}

typedef struct Candidate {
    unsigned cut, line_count;
    LineSet lines;
} Candidate;

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    return a->line_count != b->line_count ? COMPARE(a->line_count, b->line_count) : COMPARE(b->cut, a->cut);
}

// The candidate with the fewest lines comes first, as it is the cheapest and the likeliest to be nearest. The
// others are drawn only until they are known to be further off.
static void find_nearest_picture(Tears *tears, Redraw *redraw, Tear *tear) {
    Candidate candidates[MAX_UPDATES + 1];
    unsigned count = 0;
    for (unsigned cut = 0; cut <= tears->update_count; cut++) {
        if (cut < tears->update_count && tears->updates[cut].continues)
            continue;
        LineSet lines = lines_of_cut(tears, cut);
        candidates[count++] = (Candidate){cut, lines_count(&lines), lines};
    }
    array_sort(candidates, count, sizeof *candidates, compare_candidates);
    tear->lines.total = UINT32_MAX;
    for (const Candidate *next = candidates; next < candidates + count && tear->lines.total; next++) {
        Version version = {REMEDY_UPDATES,
                           next->cut < tears->update_count ? tears->updates[next->cut].first : UINT32_MAX};
        LineDamage damage;
        redraw_compare(redraw, version, next->lines, tear->lines.total - 1, &damage);
        if (damage.total < tear->lines.total) {
            tear->cut = next->cut;
            tear->meant = version;
            tear->lines = damage;
        }
    }
}

// A writer's changes that may have done damage, and the lines on which they may have.
typedef struct Share {
    LineSet lines;
    const Change *first, *last;
    uint32_t score;
} Share;

static void find_shares(Tears *tears, const Journal *journal, const Tear *tear,
                        Share shares[JOURNAL_WRITERS]) {
    uint32_t above[GBA_VISIBLE_LINES + 1] = {0};
    for (unsigned line = 0; line < GBA_VISIBLE_LINES; line++)
        above[line + 1] = above[line] + tear->lines.score[line];
    for (uint32_t index = 0; index < journal->count; index++) {
        const Change *change = &journal->changes[index];
        if (change->kind != CHANGE_UPDATE)
            continue;
        Span reach = reach_of(&tears->reach, change);
        PpuLineRange lines =
            index < tear->meant.cut ? lines_missed(change, reach) : lines_seen(change, reach);
        if (lines.begin >= lines.end || above[lines.begin] == above[lines.end])
            continue;
        Share *share = &shares[change->writer];
        lines_add(&share->lines, lines.begin, lines.end);
        share->first = share->first ? share->first : change;
        share->last = change;
    }
}

// Of the writers that can account for most of the damage, the one with the fewest lines fits it best. A
// colour written at the bottom of the screen could account for anything above, and so says little.
static void find_writer(Tears *tears, const Journal *journal, Tear *tear) {
    Share shares[JOURNAL_WRITERS] = {0}, *end = shares + journal->writer_count;
    find_shares(tears, journal, tear, shares);
    uint32_t most = 0, fewest = UINT32_MAX;
    for (Share *share = shares; share < end; share++) {
        share->score = damage_of_lines(&tear->lines, &share->lines).score;
        most = MAX(most, share->score);
    }
    tear->first = tear->last = &journal->changes[tears->updates[0].first];
    for (const Share *share = shares; share < end; share++) {
        if (share->first && 3 * share->score >= 2 * most && lines_count(&share->lines) < fewest) {
            fewest = lines_count(&share->lines);
            tear->first = share->first;
            tear->last = share->last;
        }
    }
    tear->writer = &journal->writers[tear->first->writer];
}

// Something else is the culprit only if the frame grew by as much as the write was late, and half of that
// is its growth. Otherwise the write would have been late in a usual frame too.
static void find_cause(const Journal *journal, Tear *tear) {
    tear->growth = blame_growth(journal->reporter, &tear->slow, journal->base + JOURNAL_OPENS);
    uint32_t late = ppu_max((int)tear->first->time - JOURNAL_LINE_0, GBA_LINE_CYCLES);
    tear->grew = tear->growth.grown >= late && tear->growth.cycles > tear->growth.usual &&
                 2 * (tear->growth.cycles - tear->growth.usual) >= late;
    if (tear->grew) // or else a few such frames would become the usual ones, and the culprit would change
        recent_note_overwork(journal->reporter->config.recent, journal->base + tear->first->time);
}

static unsigned vcount_at(uint32_t time) {
    return (journal_line(time) + GBA_LINES) % GBA_LINES;
}

static void describe(const void *subject, const Reporter *reporter, char *text, size_t size) {
    const Tear *tear = subject;
    char target[TARGET_NAME_SIZE], when[32], cause[CLAUSE_SIZE] = "";
    name_target(tear->first->address, target);
    unsigned from = vcount_at(tear->first->time), to = vcount_at(tear->last->time);
    snprintf(when, sizeof when, from == to ? "on line %u" : "on lines %u to %u", from, to);
    bool only_heaviest = tear->growth.cycles == tear->growth.usual;
    if (tear->grew || only_heaviest)
        blame_describe_growth(cause, reporter, &tear->slow, tear->growth);
    snprintf(text, size, "%s changed %s%s %s, while the picture was being drawn%s%s",
             blame_name(reporter, tear->writer), target,
             tear->first->address != tear->last->address ? " and more" : "", when,
             tear->grew      ? ", because "
             : only_heaviest ? ". Nothing ran longer than usual; "
                             : ". No function ran long enough to explain it",
             cause);
}

static const char *fix_for(const Tear *tear, const Ppu *ppu) {
    uint32_t address = tear->first->address;
    if (address == IO_DISPCNT)
        return "Wait for V-blank before you change DISPCNT, as to flip a page or to turn layers or forced "
               "blank on or off.";
    if (address >> 24 != PPU_VRAM_REGION)
        return "Let the game's logic work on a copy in RAM, and write that copy to the hardware first thing "
               "in V-blank, before any other work.";
    if (ppu_kind(ppu, 2) == PPU_KIND_BITMAP && address - GBA_VRAM < PPU_OBJ_VRAM_BITMAP)
        return "Draw into the hidden page of mode 4 or 5 and flip pages in V-blank, or redraw only as much "
               "as fits in V-blank.";
    return "Load new tiles and maps into VRAM that is not on the screen and switch to them in V-blank, or "
           "copy them first thing in V-blank if they fit there.";
}

// A copy's words are written in bulk or one by one, so only a register's write has a certain cycle.
static uint64_t moment_of(const Journal *journal, const Change *change) {
    return journal->base + change->time -
           (change_is_to_register(change) ? 0 : change->time % GBA_LINE_CYCLES);
}

static void report(Tears *tears, Redraw *redraw, Tear *tear) {
    const Journal *journal = redraw->journal;
    find_writer(tears, journal, tear);
    find_cause(journal, tear);
    LineSet lines = damaged_lines(&tear->lines);
    Proof proof = {.occurrence = {.kind = FINDING_TEAR,
                                  .severity = severity_of(tear->lines.total),
                                  .time = moment_of(journal, tear->first),
                                  .count = 1,
                                  .blame = tear->grew ? &tear->slow : tear->writer,
                                  .damage = damage_of_lines(&tear->lines, &lines),
                                  .fix = fix_for(tear, journal->ppu)},
                   .meant = tear->meant,
                   .lines = lines,
                   .describe = describe,
                   .subject = tear};
    if (wipe_follow(&tears->wipe, redraw, true, &proof))
        return;
    if (tear->first->may_be_effect) {
        proof_hold(&proof, redraw, &tears->held);
        tears->held_address = tear->first->address;
    } else {
        proof_report(&proof, redraw);
    }
}

static void settle_held(Tears *tears, const Journal *journal) {
    for (uint32_t index = 0; index < journal->count && tears->held.occurrence.count; index++)
        if (journal->changes[index].kind == CHANGE_TIMED &&
            journal->changes[index].address == tears->held_address)
            proof_drop(&tears->held);
    proof_release(&tears->held, journal->reporter);
}

static void measure(Tears *tears, Redraw *redraw, Tear *tear) {
    tear->cut = tear->lines.total = 0;
    find_updates(tears, redraw->journal);
    if (tears->update_count > 1)
        join_updates(tears, redraw->journal);
    if (tears->update_count)
        find_nearest_picture(tears, redraw, tear);
}

const Change *tears_judge(Tears *tears, Journal *journal, Redraw *redraw) {
    Tear tear;
    measure(tears, redraw, &tear);
    if (tear.lines.total && unsynced_resolve(&tears->unsynced, journal))
        measure(tears, redraw, &tear);
    settle_held(tears, journal);
    const Change *racing = NULL;
    for (const Update *update = tears->updates; update < tears->updates + tear.cut; update++)
        racing = lines_count(&update->seen) ? &journal->changes[update->last] : racing;
    if (!tear.lines.total) {
        wipe_follow(&tears->wipe, redraw, tears->update_count, NULL);
        return racing;
    }
    report(tears, redraw, &tear);
    return racing && racing > tear.last ? racing : tear.last;
}

void tears_finish(Tears *tears, Reporter *reporter) {
    proof_release(&tears->held, reporter);
    wipe_finish(&tears->wipe, reporter);
    free(tears->held.pictures);
    free(tears->first_values);
}
