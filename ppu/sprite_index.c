// Keeps each line's set of sprites, by comparing OAM with the copy that the sets were made from.
#include "ppu/sprites.h"

// A sprite that reaches past line 255 shows only its part at the top of the screen.
PpuLineRange ppu_sprite_lines(const uint8_t *entry) {
    unsigned attribute0 = ppu_load(entry, 2);
    if ((attribute0 & (PPU_ATTR0_AFFINE | PPU_ATTR0_DOUBLE)) == PPU_ATTR0_DOUBLE)
        return (PpuLineRange){0};
    PpuSpriteBox box = ppu_sprite_box(attribute0, ppu_load(entry + 2, 2));
    if (box.hidden_columns >= box.width)
        return (PpuLineRange){0};
    int bottom = box.y + box.height;
    return bottom >= 256 ? (PpuLineRange){0, bottom - 256}
                         : (PpuLineRange){ppu_min(box.y, PPU_HEIGHT), ppu_min(bottom, PPU_HEIGHT)};
}

static uint8_t sprite_flags(const uint16_t attribute[3]) {
    unsigned mode = attribute[0] & PPU_ATTR0_MODE;
    uint8_t flags = (attribute[2] >> 10 & 3) << PPU_TAG_PRIORITY_SHIFT | PPU_SPRITE_PRESENT;
    if (mode == PPU_ATTR0_WINDOW)
        return flags | PPU_SPRITE_WINDOW;
    return flags | (mode == PPU_ATTR0_TRANSLUCENT ? PPU_SPRITE_TRANSLUCENT : 0) |
           (attribute[0] & PPU_ATTR0_MOSAIC ? PPU_SPRITE_MOSAIC : 0);
}

PPU_INLINE PpuTexture make_texture(int first_tile, int row_size, int rows, int row_pitch, int column_wrap) {
    int end = first_tile + (rows - 1) * row_pitch + row_size;
    bool wraps = end > PPU_OBJ_VRAM_SIZE || (first_tile & column_wrap) + row_size > column_wrap + 1;
    uint64_t blocks = ppu_blocks_between(first_tile, end);
    return (PpuTexture){first_tile, row_pitch, column_wrap, blocks | blocks >> 16, wraps ? -1 : first_tile};
}

// With two-dimensional mapping a row of tiles wraps after 32, and a deep sprite starts on an even tile.
PpuShape ppu_sprite_shape(const uint16_t attribute[3]) {
    enum { TILE_SIZE = 32, SHEET_PITCH = 32 * TILE_SIZE };
    PpuSpriteBox box = ppu_sprite_box(attribute[0], attribute[1]);
    int deep = attribute[0] / PPU_ATTR0_8BPP & 1, tile = attribute[2] & 0x3FF;
    int row_size = box.texture_width * 4 << deep, rows = box.texture_height / 8;
    return (PpuShape){
        .box = box,
        .texture = {make_texture((tile & ~deep) * TILE_SIZE, row_size, rows, SHEET_PITCH, SHEET_PITCH - 1),
                    make_texture(tile * TILE_SIZE, row_size, rows, row_size, PPU_OBJ_VRAM_SIZE - 1)},
        .deep = deep,
        .flip_x = attribute[1] & PPU_ATTR1_FLIP_X,
        .flip_y = attribute[1] & PPU_ATTR1_FLIP_Y ? box.height - 1 : 0,
        .begin = ppu_min(ppu_max(0, -box.x), box.width),
        .end = ppu_min(box.width, PPU_WIDTH - box.x),
        .bank = deep ? 0 : attribute[2] >> 12 << 4,
        .flags = sprite_flags(attribute),
        .matrix_entry = ppu_matrix_entry(attribute[1]),
        .fetches = ppu_sprite_fetches(&box)};
}

// For the lines from one to the other, in either order.
static void toggle_sprite(Ppu *ppu, unsigned index, int one, int other) {
    for (int line = ppu_min(one, other); line < ppu_max(one, other); line++)
        ppu->sprites.on_line[line].bits[index / 64] ^= 1ULL << index % 64;
}

// Where the ranges overlap, only their ends differ.
static void move_sprite(Ppu *ppu, unsigned index, PpuLineRange from, PpuLineRange to) {
    bool overlap = from.begin < to.end && to.begin < from.end;
    toggle_sprite(ppu, index, from.begin, overlap ? to.begin : from.end);
    toggle_sprite(ppu, index, overlap ? from.end : to.begin, to.end);
}

// With drawing off it is cheaper to bar every line, each of which reads the backgrounds' palette.
static void bar_from_reuse(Ppu *ppu, PpuLineRange lines) {
    ppu->missed |= (uint64_t)!ppu->drawing << PPU_BLOCK_BG_PALETTE;
    for (int line = lines.begin, end = ppu->drawing ? lines.end : 0; line < end; line++)
        ppu->line_blocks[line] = PPU_NO_REUSE;
}

static void replace_sprite(Ppu *ppu, unsigned index, PpuLineRange old_lines) {
    const uint8_t *entry = ppu->oam + index * PPU_OAM_ENTRY_SIZE;
    uint16_t attribute[3];
    memcpy(attribute, entry, sizeof attribute);
    PpuLineRange lines = ppu_sprite_lines(entry);
    if (lines.begin < lines.end)
        ppu->sprites.shapes[index] = ppu_sprite_shape(attribute);
    bar_from_reuse(ppu, lines);
    if (lines.begin == old_lines.begin && lines.end == old_lines.end)
        return;
    bar_from_reuse(ppu, old_lines);
    move_sprite(ppu, index, old_lines, lines);
}

void ppu_reset_sprite_index(Ppu *ppu) {
    memset(&ppu->sprites, 0, sizeof ppu->sprites);
    memcpy(ppu->sprites.oam, ppu->oam, PPU_OAM_SIZE);
    for (unsigned index = 0; index < PPU_SPRITES; index++)
        replace_sprite(ppu, index, (PpuLineRange){0});
}

static void bar_users_of_matrices(Ppu *ppu, uint32_t matrices) {
    for (unsigned index = 0; index < PPU_SPRITES; index++) {
        const PpuShape *shape = &ppu->sprites.shapes[index];
        if (shape->box.affine && matrices >> shape->matrix_entry / 4 & 1)
            bar_from_reuse(ppu, ppu_sprite_lines(ppu->oam + index * PPU_OAM_ENTRY_SIZE));
    }
}

// Returns the bit of the matrix whose element changed, if one did.
static __attribute__((noinline)) uint32_t update_entry(Ppu *ppu, unsigned index, uint64_t changes) {
    uint8_t *old = ppu->sprites.oam + index * PPU_OAM_ENTRY_SIZE;
    if (changes << 16)
        replace_sprite(ppu, index, ppu_sprite_lines(old));
    memcpy(old, ppu->oam + index * PPU_OAM_ENTRY_SIZE, PPU_OAM_ENTRY_SIZE);
    return changes >> 8 * PPU_MATRIX_OFFSET ? 1U << index / 4 : 0;
}

void ppu_update_sprite_index(Ppu *ppu) {
    uint32_t changed_matrices = 0;
    for (size_t half = 0; half < 2; half++) {
        for (uint64_t rest = ppu->sprites.written.bits[half], old, now; rest; rest &= rest - 1) {
            size_t index = half * 64 + __builtin_ctzll(rest);
            memcpy(&old, ppu->sprites.oam + index * PPU_OAM_ENTRY_SIZE, sizeof old);
            memcpy(&now, ppu->oam + index * PPU_OAM_ENTRY_SIZE, sizeof now);
            if (old != now)
                changed_matrices |= update_entry(ppu, index, old ^ now);
        }
    }
    if (changed_matrices && ppu->drawing)
        bar_users_of_matrices(ppu, changed_matrices);
    else if (changed_matrices)
        bar_from_reuse(ppu, (PpuLineRange){0});
    ppu->sprites.written = (PpuSpriteSet){0};
    ppu->due[PPU_BLOCK_OAM] = 0;
}
