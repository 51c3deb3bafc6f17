#include "emu/probe/picture/sprite_load.h"

#include <stdio.h>

typedef struct Tally {
    int16_t steps[GBA_VISIBLE_LINES + 1]; // by how much each line's sum exceeds that of the line above
    uint8_t last_entry[GBA_VISIBLE_LINES];
} Tally;

typedef struct Overflow {
    const SpriteLoad *load;
    const Journal *journal;
    LineSet lines;
    Damage damage;
} Overflow;

static unsigned entry_slots(const uint8_t *entry) {
    PpuSpriteBox box = ppu_sprite_box(ppu_load(entry, 2), ppu_load(entry + 2, 2));
    return ppu_sprite_slots(&box);
}

// Adds a sprite to its lines from `first_line` on or, with a `sign` of -1, takes it off them.
static PpuLineRange count_sprite(Tally *tally, const uint8_t *entry, int first_line, int sign) {
    PpuLineRange lines = ppu_sprite_lines(entry);
    lines.begin = ppu_max(lines.begin, first_line);
    if (lines.begin < lines.end) {
        int slots = sign * (int)entry_slots(entry);
        tally->steps[lines.begin] += slots;
        tally->steps[lines.end] -= slots;
    }
    return lines;
}

// A change counts from the first line whose sprites are fetched after it.
static int first_line_with(const Change *change) {
    return ppu_max(0, journal_line(change->time - PPU_PASS_CYCLE) + 2);
}

static bool was_made_to_oam(const Change *change) {
    return change->address >= GBA_OAM && change->kind != CHANGE_MISSING;
}

static void follow_changes(Tally *tally, const Journal *journal, uint8_t *oam) {
    for (const Change *change = journal->changes; change < journal->changes + journal->count; change++) {
        if (!was_made_to_oam(change) || change->address % PPU_OAM_ENTRY_SIZE >= 2 * sizeof(uint16_t))
            continue;
        unsigned index = (change->address - GBA_OAM) / PPU_OAM_ENTRY_SIZE;
        count_sprite(tally, oam + index * PPU_OAM_ENTRY_SIZE, first_line_with(change), -1);
        memcpy(oam + (change->address - GBA_OAM), &change->after, sizeof change->after);
        PpuLineRange lines =
            count_sprite(tally, oam + index * PPU_OAM_ENTRY_SIZE, first_line_with(change), 1);
        for (int line = lines.begin; line < lines.end; line++)
            tally->last_entry[line] = ppu_max(tally->last_entry[line], index);
    }
}

static void measure(SpriteLoad *load, const Journal *journal) {
    Tally tally = {0};
    uint8_t oam[PPU_OAM_SIZE];
    journal_first_oam(journal, oam);
    for (unsigned index = 0; index < PPU_SPRITES; index++) {
        PpuLineRange lines = count_sprite(&tally, oam + index * PPU_OAM_ENTRY_SIZE, 0, 1);
        if (lines.begin < lines.end)
            memset(tally.last_entry + lines.begin, index, lines.end - lines.begin);
    }
    if (journal->changed_oam)
        follow_changes(&tally, journal, oam);
    int sum = 0, most = -1;
    for (unsigned line = 0; line < GBA_VISIBLE_LINES; line++) {
        sum += tally.steps[line];
        int slots = load->slots[line] = sum ? ppu_line_slots(sum, tally.last_entry[line]) : 0;
        load->fullest_line = slots > most ? line : load->fullest_line;
        most = ppu_max(most, slots);
    }
}

// Marks the entries that the pipeline does not finish on a line.
static void find_lost_on_line(const Overflow *overflow, int line, bool lost[PPU_SPRITES]) {
    const Journal *journal = overflow->journal;
    uint8_t oam[PPU_OAM_SIZE];
    journal_first_oam(journal, oam);
    for (const Change *change = journal->changes; change < journal->changes + journal->count; change++)
        if (was_made_to_oam(change) && first_line_with(change) <= line)
            memcpy(oam + (change->address - GBA_OAM), &change->after, sizeof change->after);
    for (unsigned index = 0, sum = 0; index < PPU_SPRITES; index++) {
        PpuLineRange lines = ppu_sprite_lines(oam + index * PPU_OAM_ENTRY_SIZE);
        if (line < lines.begin || line >= lines.end)
            continue;
        sum += entry_slots(oam + index * PPU_OAM_ENTRY_SIZE);
        lost[index] |= ppu_line_slots(sum, index) >= ppu_pass_slots(journal->ppu);
    }
}

// Such as "18-23, 40".
static unsigned list_entries(const bool lost[PPU_SPRITES], char *text, size_t size) {
    enum { LONGEST_ITEM = sizeof ", 100-127" + sizeof ", ..." };
    size_t length = 0;
    unsigned count = 0;
    for (unsigned first = 0, end = 0; first < PPU_SPRITES; first = end + 1) {
        for (end = first; end < PPU_SPRITES && lost[end];)
            end++;
        count += end - first;
        if (end == first || length >= size)
            continue;
        if (length + LONGEST_ITEM > size)
            length += size + snprintf(text + length, size - length, ", ...");
        else
            length += snprintf(text + length, size - length, end - first > 1 ? "%s%u-%u" : "%s%u",
                               length ? ", " : "", first, end - 1);
    }
    return count;
}

static void describe(const void *subject, const Reporter *reporter, char *text, size_t size) {
    const Overflow *overflow = subject;
    bool lost[PPU_SPRITES] = {0};
    unsigned most = 0;
    (void)reporter;
    for (unsigned line = 0; (line = lines_next(&overflow->lines, line)) < GBA_VISIBLE_LINES; line++) {
        find_lost_on_line(overflow, line, lost);
        most = ppu_max(most, overflow->load->slots[line]);
    }
    char entries[CLAUSE_SIZE / 2] = "";
    unsigned count = list_entries(lost, entries, sizeof entries);
    snprintf(text, size,
             "the sprites on lines %u to %u need up to %u cycles, and a line has %u, so OAM %s %s %s cut "
             "short or left out",
             overflow->damage.first_line, overflow->damage.last_line, most * PPU_SLOT_CYCLES,
             ppu_pass_slots(overflow->journal->ppu) * PPU_SLOT_CYCLES, count == 1 ? "entry" : "entries",
             entries, count == 1 ? "was" : "were");
}

static const char *fix_for(const Ppu *ppu) {
    if (!(ppu_dispcnt(ppu) & PPU_DISPCNT_HBLANK_FREE))
        return NULL;
    return "Clear DISPCNT's H-blank interval free bit (bit 5), which takes 272 cycles from each line's "
           "sprites. If that is not enough, put fewer or narrower sprites on those lines.";
}

static void judge_overflow(SpriteLoad *load, Redraw *redraw) {
    const Journal *journal = redraw->journal;
    Version meant = {REMEDY_SPRITES, 0};
    LineSet full = {{0}};
    for (int line = 0; line < GBA_VISIBLE_LINES; line++)
        if (load->slots[line] >= ppu_pass_slots(journal->ppu))
            lines_add(&full, line, line + 1);
    LineDamage lines;
    redraw_compare(redraw, meant, full, UINT32_MAX, &lines);
    if (!lines.total)
        return;
    if (!load->writer.path.depth)
        blame_running(journal->reporter, &load->writer);
    Overflow overflow = {load, journal, damaged_lines(&lines), damage_of_lines(&lines, &full)};
    proof_report(
        &(Proof){.occurrence = {.kind = FINDING_SPRITE_OVERFLOW,
                                .severity = severity_of(overflow.damage.score),
                                .time = journal->base + journal_line_start(overflow.damage.first_line),
                                .count = 1,
                                .blame = &load->writer,
                                .damage = overflow.damage,
                                .fix = fix_for(journal->ppu)},
                 .meant = meant,
                 .lines = overflow.lines,
                 .describe = describe,
                 .subject = &overflow},
        redraw);
}

unsigned sprite_load_judge(SpriteLoad *load, Redraw *redraw) {
    const Journal *journal = redraw->journal;
    if (!(journal->shown_blocks >> PPU_BLOCK_OAM & 1))
        return 0;
    if (!load->steady || journal->changed_oam || memcmp(load->oam, journal->ppu->oam, PPU_OAM_SIZE) != 0) {
        measure(load, journal);
        memcpy(load->oam, journal->ppu->oam, PPU_OAM_SIZE);
        load->steady = !journal->changed_oam;
    }
    unsigned most = load->slots[load->fullest_line];
    if (most >= ppu_pass_slots(journal->ppu))
        judge_overflow(load, redraw);
    return most * PPU_SLOT_CYCLES;
}
