// Sprites: their geometry, which lines they are on, and the pipeline that fetches them a line ahead.
#pragma once

#include "ppu/display.h"

enum {
    PPU_DISPCNT_SPRITE_BITS =
        PPU_DISPCNT_MODE | PPU_DISPCNT_HBLANK_FREE | PPU_DISPCNT_OBJ_1D | PPU_DISPCNT_OBJ,
    PPU_OAM_ENTRY_SIZE = 8,
    PPU_MATRIX_OFFSET = 6, // of the halfword in each entry that belongs to a matrix
};

// A pixel of a sprite row has these flags, below its priority, which is placed as in a tag.
enum {
    PPU_SPRITE_TRANSLUCENT = 1 << 0,
    PPU_SPRITE_MOSAIC = 1 << 1,
    PPU_SPRITE_WINDOW = 1 << 2, // follows the bits of windows 0 and 1
    PPU_SPRITE_PRESENT = 1 << 3,
};

typedef struct PpuLineRange {
    int begin, end;
} PpuLineRange;

// The prohibited fourth shape is 8x8 in every size.
static inline PpuSpriteBox ppu_sprite_box(unsigned attribute0, unsigned attribute1) {
    static const uint8_t widths[4][4] = {{8, 16, 32, 64}, {16, 32, 32, 64}, {8, 8, 16, 32}, {8, 8, 8, 8}};
    static const uint8_t heights[4][4] = {{8, 16, 32, 64}, {8, 8, 16, 32}, {16, 32, 32, 64}, {8, 8, 8, 8}};
    PpuSpriteBox box = {.x = attribute1 & 0x1FF,
                        .y = attribute0 & 0xFF,
                        .texture_width = widths[attribute0 >> 14][attribute1 >> 14],
                        .texture_height = heights[attribute0 >> 14][attribute1 >> 14],
                        .affine = attribute0 & PPU_ATTR0_AFFINE};
    unsigned doubled = attribute0 / PPU_ATTR0_DOUBLE & 1;
    box.width = box.texture_width << doubled;
    box.height = box.texture_height << doubled;
    if (box.x >= PPU_WIDTH) {
        box.x -= 512;
        box.hidden_columns = box.affine ? -box.x : -box.x & ~1;
    }
    return box;
}

// How many slots the VRAM stage spends reading a line of the sprite.
static inline int ppu_sprite_fetches(const PpuSpriteBox *box) {
    return (box->width - box->hidden_columns) / (box->affine ? 1 : 2);
}

// What a sprite adds to its line's pass, in slots, beyond the one that every OAM entry takes.
static inline int ppu_sprite_slots(const PpuSpriteBox *box) {
    enum { MATRIX_READS = 4 };
    return ppu_max(ppu_sprite_fetches(box) + box->affine - 1, 1) + box->affine * MATRIX_READS;
}

// The slots that a pass needs if its sprites add `sum` and the last of them is OAM entry `last_entry`. The
// sprites are all drawn if this is less than ppu_pass_slots().
static inline unsigned ppu_line_slots(unsigned sum, unsigned last_entry) {
    return sum + last_entry + 3;
}

// The visible lines for which the pipeline fetches the sprite whose entry this is.
PpuLineRange ppu_sprite_lines(const uint8_t *entry);

PpuShape ppu_sprite_shape(const uint16_t attribute[3]);

// The row of its box that a sprite shows on a line. Mosaic holds an earlier line's, or else the first.
static inline int ppu_sprite_row(const PpuShape *shape, unsigned line, unsigned mosaic_line) {
    int row = (line - shape->box.y) & 0xFF;
    return shape->flags & PPU_SPRITE_MOSAIC ? ppu_max(0, row - (uint8_t)(line - mosaic_line)) : row;
}

static inline unsigned ppu_sprite_mapping(const Ppu *ppu) {
    return ppu_dispcnt(ppu) / PPU_DISPCNT_OBJ_1D & 1;
}

static inline const PpuTexture *ppu_sprite_texture(const Ppu *ppu, const PpuShape *shape) {
    return &shape->texture[ppu_sprite_mapping(ppu)];
}

// Element 0-3 of the matrix whose first is in this OAM entry.
static inline int16_t ppu_matrix_element(const Ppu *ppu, unsigned first_entry, unsigned element) {
    return ppu_load(ppu->oam + (first_entry + element) * PPU_OAM_ENTRY_SIZE + PPU_MATRIX_OFFSET, 2);
}

// The entry whose last halfword is the first of this affine sprite's matrix.
static inline unsigned ppu_matrix_entry(unsigned attribute1) {
    return (attribute1 >> 9 & 31) * 4;
}

void ppu_reset_sprite_index(Ppu *ppu);

// Brings the index up to date with OAM, and bars the lines that changed from reuse.
void ppu_update_sprite_index(Ppu *ppu);

static inline void ppu_doubt_all_sprites(Ppu *ppu) {
    ppu->sprites.written = (PpuSpriteSet){{UINT64_MAX, UINT64_MAX}};
}

static inline void ppu_refresh_sprite_index(Ppu *ppu) {
    if (ppu->sprites.written.bits[0] | ppu->sprites.written.bits[1])
        ppu_update_sprite_index(ppu);
}

static inline const PpuSpriteSet *ppu_sprites_on(Ppu *ppu, unsigned line) {
    ppu_refresh_sprite_index(ppu);
    return &ppu->sprites.on_line[line];
}

// The first entry in the set from `index` on, or PPU_SPRITES.
static inline unsigned ppu_next_sprite(const PpuSpriteSet *set, unsigned index) {
    for (; index < PPU_SPRITES; index = (index | 63) + 1) {
        uint64_t rest = set->bits[index / 64] >> index % 64;
        if (rest)
            return index + __builtin_ctzll(rest);
    }
    return PPU_SPRITES;
}

// What a pass works on. Without a row it draws nothing.
typedef struct PpuPassTarget {
    unsigned line;
    unsigned mosaic_line;
    PpuSpriteRow *row;
} PpuPassTarget;

static inline unsigned ppu_pass_slots(const Ppu *ppu) {
    if (ppu->unlimited_sprites)
        return INT16_MAX;
    return ppu_dispcnt(ppu) & PPU_DISPCNT_HBLANK_FREE ? PPU_PASS_SLOTS_HBLANK_FREE : PPU_PASS_SLOTS;
}

// The pass that is under way in some cycle, or the next one if that cycle has none.
typedef struct PpuPassTime {
    uint64_t start;
    unsigned line;
} PpuPassTime;

// `cycle` is in the current line.
PpuPassTime ppu_pass_at(const Ppu *ppu, unsigned cycle);

// Runs the slots before `end`.
void ppu_run_pass(Ppu *ppu, PpuPass *pass, const PpuPassTarget *target, unsigned end);

// Draws all that is left of a pass, and leaves the pass itself unspecified. Returns the blocks, other than
// OAM, that the sprites' pixels depend on.
uint64_t ppu_finish_pass(Ppu *ppu, PpuPass *pass, const PpuPassTarget *target);

// False only if ppu_finish_pass() would draw nothing.
static inline bool ppu_has_sprites(Ppu *ppu, const PpuPass *pass, unsigned line) {
    const PpuSpriteSet *sprites = ppu_sprites_on(ppu, line);
    return pass->slot | sprites->bits[0] | sprites->bits[1];
}

// Runs the console's own pass up to `time`, which is in the current line.
void ppu_catch_up_pass(Ppu *ppu, uint64_t time);

// Whether the OAM stage is waiting for the VRAM stage in the pass's next slot.
bool ppu_pass_is_held(const PpuPass *pass);

// Whether the pass will read no more VRAM, unless OAM or DISPCNT changes.
bool ppu_pass_is_drained(Ppu *ppu, const PpuPass *pass, unsigned line);
