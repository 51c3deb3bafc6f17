#include "emu/probe/picture/redraw.h"

#include "base/memory.h"
#include "ppu/raster.h"

#include <stdlib.h>

// Starting to draw costs about as much as a line or two, so short gaps between wanted lines are drawn too.
enum { SHORTEST_GAP = 3 };

#define LEFT_OUT UINT32_MAX

// An easel's PPU always draws the console's frame 1.
static uint64_t easel_time(uint32_t time) {
    return GBA_FIRST_VBLANK + (uint64_t)time;
}

static void easel_load(Easel *easel, const Journal *journal) {
    if (!easel->memory) {
        easel->memory = memory_allocate(1, sizeof(Ppu) + _Alignof(Ppu));
        easel->ppu = (Ppu *)((char *)easel->memory + -(uintptr_t)easel->memory % _Alignof(Ppu));
        ppu_init(easel->ppu, 0);
    }
    easel->loaded_blocks |= journal_copy_memory(journal, easel->ppu);
}

// Returns the blocks that it wrote.
static uint64_t undo_memory(Ppu *ppu, const Journal *journal) {
    uint64_t blocks = 0;
    for (uint32_t index = journal->count; index--;) {
        const Change *change = &journal->changes[index];
        if (change_is_to_register(change))
            continue;
        uint32_t region = change->address >> 24, offset = change->address & 0xFFFFFF;
        uint8_t *memory = region == PPU_VRAM_REGION  ? ppu->vram
                          : region == PPU_OAM_REGION ? ppu->oam
                                                     : ppu->palette;
        memcpy(memory + offset, &change->before, sizeof change->before);
        blocks |= 1ULL << (region == PPU_VRAM_REGION  ? offset >> PPU_BLOCK_SHIFT
                           : region == PPU_OAM_REGION ? PPU_BLOCK_OAM
                                                      : ppu_palette_block(offset));
    }
    return blocks;
}

static uint32_t time_in(Version version, const Journal *journal, uint32_t index) {
    const Change *change = &journal->changes[index];
    bool on_time = version.remedy == REMEDY_EFFECTS;
    switch (change->kind) {
    case CHANGE_UPDATE:
        return version.remedy != REMEDY_UPDATES ? change->time
               : index < version.cut            ? JOURNAL_OPENS
                                                : LEFT_OUT;
    case CHANGE_TIMED:
        return on_time ? change->due : change->time;
    case CHANGE_WRONG:
        return on_time ? LEFT_OUT : change->time;
    case CHANGE_MISSING:
        return on_time ? change->due : LEFT_OUT;
    default:
        return change->time;
    }
}

static int compare_steps(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void plan_steps(Easel *easel, const Journal *journal) {
    if (easel->capacity < journal->count) {
        easel->capacity = journal->capacity;
        easel->steps = memory_resize(easel->steps, easel->capacity, sizeof *easel->steps);
    }
    uint32_t count = 0, latest = 0;
    bool sorted = true;
    for (uint32_t index = 0; index < journal->count; index++) {
        uint32_t time = time_in(easel->version, journal, index);
        if (time == LEFT_OUT)
            continue;
        time = time > journal->begun ? time : journal->begun;
        sorted &= time >= latest;
        latest = time;
        easel->steps[count++] = (uint64_t)time << 32 | index;
    }
    if (!sorted)
        array_sort(easel->steps, count, sizeof *easel->steps, compare_steps);
    easel->step_count = count;
    easel->next_step = 0;
}

// Goes back to the beginning of the frame, with drawing off. The PPU keeps the lines that it drew for earlier
// frames, and reuses those that have not changed.
static void easel_rewind(Easel *easel, const Journal *journal, Version version) {
    Ppu *ppu = easel->ppu;
    easel->version = version;
    plan_steps(easel, journal);
    uint64_t blocks = undo_memory(ppu, journal) | easel->loaded_blocks;
    easel->loaded_blocks = 0;
    if (ppu->unlimited_sprites != (version.remedy == REMEDY_SPRITES))
        blocks |= 1ULL << PPU_BLOCK_OBJ_PALETTE;
    memcpy(ppu->registers, journal->registers, sizeof ppu->registers);
    ppu->raster = journal->raster;
    ppu->pass = (PpuPass){0};
    ppu->drawing = false;
    ppu->unlimited_sprites = version.remedy == REMEDY_SPRITES;
    ppu_restored_blocks(ppu, easel_time(journal->begun), blocks);
}

// Puts a change to DISPCNT straight through the latch, so that it acts from the next line.
static void skip_latch(Ppu *ppu, unsigned bits) {
    for (size_t stage = 1; stage < COUNT_OF(ppu->raster.latch); stage++)
        ppu->raster.latch[stage] = (ppu->raster.latch[stage] & ~bits) | (ppu_dispcnt(ppu) & bits);
}

static void make_change(Easel *easel, const Change *change, uint32_t time) {
    if (!change_is_to_register(change)) {
        ppu_write(easel->ppu, easel_time(time), change->address, 2, change->after);
        return;
    }
    ppu_write_register(easel->ppu, easel_time(time), change->address - GBA_IO, change->after, 0xFFFF);
    if (easel->version.remedy == REMEDY_EFFECTS && change->kind >= CHANGE_TIMED)
        skip_latch(easel->ppu, change_turns_on(change));
}

static void easel_run(Easel *easel, const Journal *journal, uint32_t until) {
    for (; easel->next_step < easel->step_count; easel->next_step++) {
        uint64_t step = easel->steps[easel->next_step];
        if (step >> 32 >= until)
            break;
        make_change(easel, &journal->changes[(uint32_t)step], step >> 32);
    }
    ppu_catch_up(easel->ppu, easel_time(until));
}

static void set_drawing(Easel *easel, const Journal *journal, uint32_t time, bool on) {
    easel_run(easel, journal, time);
    ppu_set_drawing(easel->ppu, easel->ppu->time, on);
}

// A line's sprites are fetched during the line before, which must be drawn too if they change meanwhile.
static void easel_draw(Easel *easel, const Journal *journal, int line) {
    uint32_t from = journal_line_start(line - journal->changed_sprites);
    if (easel->ppu->drawing && easel->ppu->time + SHORTEST_GAP * GBA_LINE_CYCLES <= easel_time(from))
        ppu_set_drawing(easel->ppu, easel->ppu->time, false);
    if (!easel->ppu->drawing)
        set_drawing(easel, journal, from, true);
    easel_run(easel, journal, journal_line_start(line + 1));
}

static void rewind_both(Redraw *redraw, Version meant) {
    if (!redraw->loaded) {
        easel_load(&redraw->shown, redraw->journal);
        easel_load(&redraw->meant, redraw->journal);
        redraw->loaded = true;
    }
    easel_rewind(&redraw->shown, redraw->journal, (Version){REMEDY_NONE, 0});
    easel_rewind(&redraw->meant, redraw->journal, meant);
}

// An origin that was set on another line, or a layer that came on later, goes on showing.
static bool counters_differ(const Redraw *redraw) {
    return memcmp(&redraw->shown.ppu->raster, &redraw->meant.ppu->raster, sizeof(PpuRaster)) != 0;
}

void redraw_compare(Redraw *redraw, Version meant, LineSet lines, uint32_t limit, LineDamage *damage) {
    *damage = (LineDamage){0};
    unsigned line = lines_next(&lines, 0);
    if (line < GBA_VISIBLE_LINES)
        rewind_both(redraw, meant);
    while (line < GBA_VISIBLE_LINES && damage->total <= limit) {
        easel_draw(&redraw->shown, redraw->journal, line);
        easel_draw(&redraw->meant, redraw->journal, line);
        Damage found =
            damage_between(ppu_picture(redraw->shown.ppu), ppu_picture(redraw->meant.ppu), line, line);
        damage->pixels[line] = found.pixels;
        damage->total += damage->score[line] = found.score;
        line = counters_differ(redraw) ? line + 1 : lines_next(&lines, line + 1);
    }
}

const PicturePair *redraw_pictures(Redraw *redraw, Version meant, LineSet lines) {
    if (!redraw->pictures)
        redraw->pictures = memory_allocate(1, sizeof(PicturePair));
    rewind_both(redraw, meant);
    for (unsigned line = 0; line < GBA_VISIBLE_LINES; line++) {
        Easel *source = lines_have(&lines, line) ? &redraw->meant : &redraw->shown;
        easel_draw(&redraw->shown, redraw->journal, line);
        easel_draw(source, redraw->journal, line);
        size_t at = line * GBA_WIDTH, size = GBA_WIDTH * sizeof(uint16_t);
        memcpy(redraw->pictures->shown + at, ppu_picture(redraw->shown.ppu) + at, size);
        memcpy(redraw->pictures->meant + at, ppu_picture(source->ppu) + at, size);
    }
    return redraw->pictures;
}

void redraw_free(Redraw *redraw) {
    free(redraw->shown.memory);
    free(redraw->shown.steps);
    free(redraw->meant.memory);
    free(redraw->meant.steps);
    free(redraw->pictures);
}

Damage damage_of_lines(const LineDamage *damage, const LineSet *lines) {
    Damage sum = {0};
    for (unsigned line = 0; (line = lines_next(lines, line)) < GBA_VISIBLE_LINES; line++) {
        if (!damage->pixels[line])
            continue;
        sum.pixels += damage->pixels[line];
        sum.score += damage->score[line];
        sum.first_line = sum.lines++ ? sum.first_line : line;
        sum.last_line = line;
    }
    return sum;
}

LineSet damaged_lines(const LineDamage *damage) {
    LineSet lines = {{0}};
    for (unsigned line = 0; line < GBA_VISIBLE_LINES && damage->total; line++)
        lines.bits[line / 64] |= (uint64_t)(damage->pixels[line] != 0) << line % 64;
    return lines;
}
