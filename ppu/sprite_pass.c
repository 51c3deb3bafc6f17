// The sprite pipeline. Its OAM stage reads attributes 0 and 1 of every entry, and for a sprite on the line
// attribute 2 and any matrix, one read a slot. Its VRAM stage then draws two pixels a slot, or for an affine
// sprite one pixel after an idle slot. The OAM stage waits in all but the VRAM stage's first and last slots.
#include "ppu/paint/painter.h"
#include "ppu/raster.h"
#include "ppu/sprites.h"

enum { STEP_ATTRIBUTES, STEP_ATTRIBUTE2, STEP_PA, STEP_PD = STEP_PA + 3, MATRIX_READS = 4 };

static bool is_affine(const PpuSprite *sprite) {
    return sprite->attribute[0] & PPU_ATTR0_AFFINE;
}

static bool is_held_in(const PpuPass *pass, unsigned slot) {
    return slot >= pass->draw_begin + (unsigned)!is_affine(&pass->drawing) && slot + 1 < pass->draw_end;
}

bool ppu_pass_is_held(const PpuPass *pass) {
    return is_held_in(pass, pass->slot);
}

// With sprites off the entries still go by, unread.
static const PpuSpriteSet *sprites_to_fetch(Ppu *ppu, unsigned line) {
    static const PpuSpriteSet none;
    return ppu_dispcnt(ppu) & PPU_DISPCNT_OBJ ? ppu_sprites_on(ppu, line) : &none;
}

bool ppu_pass_is_drained(Ppu *ppu, const PpuPass *pass, unsigned line) {
    return pass->slot >= pass->draw_end && pass->step == STEP_ATTRIBUTES &&
           ppu_next_sprite(sprites_to_fetch(ppu, line), pass->index) == PPU_SPRITES;
}

// Draws the VRAM stage's pixels of the slots [begin, end).
PPU_INLINE void draw_slots(const Ppu *ppu, const PpuPass *pass, const PpuPassTarget *target, int begin,
                           int end) {
    if (!target->row)
        return;
    begin = ppu_max(begin, pass->draw_begin) - pass->draw_begin;
    end = ppu_min(ppu_min(end, pass->draw_end), ppu_pass_slots(ppu) - 1) - pass->draw_begin;
    int per_slot = is_affine(&pass->drawing) ? 1 : 2;
    if (begin < end)
        ppu->painter->sprite(ppu, &pass->drawing, target, begin * per_slot, end * per_slot);
}

// Makes one read of an entry, and says whether it was the last.
static inline bool read_entry(const Ppu *ppu, PpuSprite *sprite, unsigned index, unsigned step) {
    const uint8_t *entry = ppu->oam + index * PPU_OAM_ENTRY_SIZE;
    if (step == STEP_ATTRIBUTES) {
        memcpy(sprite->attribute, entry, 4);
        return false;
    }
    if (step == STEP_ATTRIBUTE2) {
        sprite->attribute[2] = ppu_load(entry + 4, 2);
        return !is_affine(sprite);
    }
    unsigned element = (step - STEP_PA) % 4;
    sprite->matrix[element] = ppu_matrix_element(ppu, ppu_matrix_entry(sprite->attribute[1]), element);
    return step >= STEP_PD;
}

PPU_INLINE void hand_over(PpuPass *pass) {
    PpuSpriteBox box = ppu_sprite_box(pass->reading.attribute[0], pass->reading.attribute[1]);
    pass->drawing = pass->reading;
    pass->draw_begin = pass->slot + box.affine;
    pass->draw_end = pass->draw_begin + ppu_sprite_fetches(&box);
    pass->step = STEP_ATTRIBUTES;
    pass->index++;
}

// Passes over entries that are not on the line, and says whether there were any.
static bool skip_entries(PpuPass *pass, const PpuSpriteSet *sprites, unsigned end) {
    int free_slots = is_held_in(pass, pass->slot + 1) ? 1 : end - pass->slot;
    int count = ppu_min(ppu_next_sprite(sprites, pass->index) - pass->index, free_slots);
    pass->index += count;
    pass->slot += count;
    return count;
}

void ppu_run_pass(Ppu *ppu, PpuPass *pass, const PpuPassTarget *target, unsigned end) {
    if (pass->slot >= end)
        return;
    const PpuSpriteSet *sprites = sprites_to_fetch(ppu, target->line);
    unsigned drawn = pass->slot, stop = ppu_min(end, ppu_pass_slots(ppu));
    while (pass->slot < stop && pass->index < PPU_SPRITES) {
        if (ppu_pass_is_held(pass)) {
            pass->slot = ppu_min(stop, pass->draw_end - 1);
        } else if (pass->step != STEP_ATTRIBUTES || !skip_entries(pass, sprites, stop)) {
            pass->slot++;
            if (!read_entry(ppu, &pass->reading, pass->index, pass->step++))
                continue;
            draw_slots(ppu, pass, target, drawn, pass->slot);
            drawn = pass->slot;
            hand_over(pass);
        }
    }
    draw_slots(ppu, pass, target, drawn, stop);
    if (end > stop)
        *pass = (PpuPass){.index = PPU_SPRITES};
    pass->slot = end;
}

// Of a pass that nothing disturbs.
typedef struct Schedule {
    uint8_t whole[PPU_SPRITES]; // the entries that are drawn whole
    unsigned count;
    int cut;      // the entry that the cycle limit cuts short, or -1
    int cut_slot; // the slot after its last read
} Schedule;

// Leaves out the sprites that only repeat the one before, as the entries that a game leaves zeroed do.
PPU_INLINE void schedule_sprites(const Ppu *ppu, const PpuSpriteSet *sprites, Schedule *schedule) {
    int slot = 0, draw_end = 0, previous = -1, limit = ppu_pass_slots(ppu);
    uint64_t previous_attributes = UINT64_MAX, attributes;
    schedule->count = 0;
    schedule->cut = -1;
    for (int half = 0; half < 2; half++) {
        for (uint64_t rest = sprites->bits[half]; rest; rest &= rest - 1) {
            int index = half * 64 + __builtin_ctzll(rest);
            const PpuShape *shape = &ppu->sprites.shapes[index];
            slot = ppu_max(draw_end - 1, slot + 1) + index - previous + shape->box.affine * MATRIX_READS;
            draw_end = slot + shape->box.affine + shape->fetches;
            if (draw_end >= limit) {
                schedule->cut = index;
                schedule->cut_slot = slot;
                return;
            }
            memcpy(&attributes, ppu->oam + (size_t)index * PPU_OAM_ENTRY_SIZE, sizeof attributes);
            attributes <<= 16;
            schedule->whole[schedule->count] = index;
            schedule->count += attributes != previous_attributes;
            previous_attributes = attributes;
            previous = index;
        }
    }
}

static __attribute__((noinline)) void draw_cut_sprite(const Ppu *ppu, const PpuPassTarget *target,
                                                      unsigned index, unsigned slot) {
    PpuPass pass = {.slot = slot};
    for (unsigned step = 0; !read_entry(ppu, &pass.reading, index, step); step++)
        continue;
    hand_over(&pass);
    draw_slots(ppu, &pass, target, 0, PPU_PASS_SLOTS);
}

uint64_t ppu_finish_pass(Ppu *ppu, PpuPass *pass, const PpuPassTarget *target) {
    if (pass->slot) {
        ppu_run_pass(ppu, pass, target, ppu_max(PPU_PASS_SLOTS, ppu_pass_slots(ppu)));
        return PPU_NO_REUSE;
    }
    Schedule schedule;
    schedule_sprites(ppu, sprites_to_fetch(ppu, target->line), &schedule);
    uint64_t blocks = ppu->painter->sprites(ppu, schedule.whole, schedule.count, target);
    if (schedule.cut >= 0) {
        draw_cut_sprite(ppu, target, schedule.cut, schedule.cut_slot);
        blocks |= ppu_sprite_texture(ppu, &ppu->sprites.shapes[schedule.cut])->blocks;
    }
    return blocks << (PPU_OBJ_VRAM >> PPU_BLOCK_SHIFT) | 1ULL << PPU_BLOCK_OBJ_PALETTE;
}

PpuPassTime ppu_pass_at(const Ppu *ppu, unsigned cycle) {
    unsigned line = ppu->raster.line, ahead = cycle >= PPU_PASS_CYCLE;
    if (line + ahead >= PPU_HEIGHT)
        ahead = PPU_LINES - line;
    uint64_t start = ppu->line_start + ahead * PPU_LINE_CYCLES + PPU_PASS_CYCLE - PPU_LINE_CYCLES;
    return (PpuPassTime){.start = start, .line = (line + ahead) % PPU_LINES};
}

void ppu_catch_up_pass(Ppu *ppu, uint64_t time) {
    unsigned cycle = time > ppu->line_start ? time - ppu->line_start : 0;
    if (cycle > PPU_PASS_CYCLE)
        ppu_catch_up(ppu, cycle < PPU_DRAW_END ? ppu->line_start + PPU_PASS_CYCLE + 1 : time);
    PpuPassTime when = ppu_pass_at(ppu, cycle ? cycle - 1 : 0);
    int64_t elapsed = time - when.start;
    if (elapsed <= 0)
        return;
    PpuPassTarget target = {.line = when.line,
                            .mosaic_line = ppu->raster.obj_mosaic.line,
                            .row = ppu->drawing ? &ppu->sprite_rows[when.line % 2] : NULL};
    unsigned end = (elapsed + 1) / PPU_SLOT_CYCLES;
    const PpuScout *scout = &ppu->scout;
    if (!ppu->drawing && scout->valid && scout->start == when.start && scout->pass.slot <= end)
        ppu->pass = scout->pass; // the search for the write's stall has been this way already
    ppu_run_pass(ppu, &ppu->pass, &target, end);
}
