#include "emu/probe/video/layout.h"

enum { SMALLEST_AFFINE_MAP = 16, MAP_BANK_SHIFT = 12 };

static unsigned flipped(const Tile *tile, unsigned flip, unsigned place) {
    return tile->flips & flip ? TILE_SIDE - 1 - place : place;
}

uint32_t video_tile_byte(const Tile *tile, unsigned x, unsigned y) {
    unsigned pixel = flipped(tile, TILE_FLIP_Y, y) * TILE_SIDE + flipped(tile, TILE_FLIP_X, x);
    uint32_t offset = tile->offset + pixel * tile->bits / 8;
    return offset < PPU_VRAM_SIZE ? offset : offset - PPU_OBJ_VRAM_SIZE;
}

unsigned video_tile_texel(const Ppu *ppu, const Tile *tile, unsigned x, unsigned y) {
    uint32_t offset = video_tile_byte(tile, x, y);
    bool is_in_bitmap = offset >= PPU_OBJ_VRAM && offset < ppu->obj_vram;
    unsigned byte = tile->hidden || is_in_bitmap ? 0 : ppu->vram[offset];
    return tile->bits == 8 ? byte : byte >> flipped(tile, TILE_FLIP_X, x) % 2 * 4 & 15;
}

MapSize video_map_size(const Ppu *ppu, unsigned bg) {
    unsigned bgcnt = ppu_bgcnt(ppu, bg), side = SMALLEST_AFFINE_MAP << (bgcnt >> 14);
    if (ppu_kind(ppu, bg) == PPU_KIND_AFFINE)
        return (MapSize){side, side};
    return (MapSize){PPU_MAP_COLUMNS << !!(bgcnt & PPU_BGCNT_WIDE),
                     PPU_MAP_COLUMNS << !!(bgcnt & PPU_BGCNT_TALL)};
}

static Tile background_tile(unsigned bgcnt, unsigned number, unsigned bits) {
    uint32_t offset = ppu_tile_base(bgcnt) + number * TILE_SIDE * bits;
    bool hidden = offset >= PPU_OBJ_VRAM;
    return (Tile){.offset = offset % PPU_VRAM_SIZE, .number = number, .bits = bits, .hidden = hidden};
}

// A text map is made of screen blocks of 32 by 32 entries, while an affine map is one array of bytes.
MapCell video_map_cell(const Ppu *ppu, unsigned bg, unsigned column, unsigned row) {
    unsigned bgcnt = ppu_bgcnt(ppu, bg), columns = video_map_size(ppu, bg).columns;
    if (ppu_kind(ppu, bg) == PPU_KIND_AFFINE) {
        uint32_t offset = (ppu_map_base(bgcnt) + row * columns + column) % PPU_OBJ_VRAM;
        return (MapCell){offset, ppu->vram[offset], background_tile(bgcnt, ppu->vram[offset], 8)};
    }
    unsigned block = row / PPU_MAP_COLUMNS * (columns / PPU_MAP_COLUMNS) + column / PPU_MAP_COLUMNS;
    uint32_t offset = ppu_map_base(bgcnt) + block * PPU_MAP_SIZE +
                      2 * (row % PPU_MAP_COLUMNS * PPU_MAP_COLUMNS + column % PPU_MAP_COLUMNS);
    unsigned entry = ppu_fetch_halfword(ppu, offset);
    Tile tile = background_tile(bgcnt, entry & PPU_MAP_TILE, bgcnt & PPU_BGCNT_8BPP ? 8 : 4);
    tile.first_colour = tile.bits == 8 ? 0 : (entry >> MAP_BANK_SHIFT) * BANK_COLOURS;
    tile.flips = entry / PPU_MAP_FLIP_X & (TILE_FLIP_X | TILE_FLIP_Y);
    return (MapCell){offset, entry, tile};
}

Tile video_sprite_tile(const Ppu *ppu, const PpuShape *shape, unsigned column, unsigned row) {
    const PpuTexture *texture = ppu_sprite_texture(ppu, shape);
    unsigned start = texture->first_tile + row * texture->row_pitch, wrap = texture->column_wrap;
    unsigned offset =
        ((start & ~wrap) | ((start + (column * TILE_BYTES << shape->deep)) & wrap)) % PPU_OBJ_VRAM_SIZE;
    return (Tile){.offset = PPU_OBJ_VRAM + offset,
                  .number = offset / TILE_BYTES,
                  .first_colour = SPRITE_COLOURS + shape->bank,
                  .bits = 4 << shape->deep};
}

// Reading an OAM entry takes a slot, whether or not its sprite is on the line.
unsigned video_sprite_cycles(const PpuShape *shape) {
    return (1 + ppu_sprite_slots(&shape->box)) * PPU_SLOT_CYCLES;
}

SpriteLine video_sprite_line(Ppu *ppu, unsigned line) {
    SpriteLine sum = {.limit = ppu_pass_slots(ppu) * PPU_SLOT_CYCLES};
    if (!(ppu_dispcnt(ppu) & PPU_DISPCNT_OBJ))
        return sum;
    const PpuSpriteSet *sprites = ppu_sprites_on(ppu, line);
    unsigned slots = 0;
    for (unsigned i = ppu_next_sprite(sprites, 0); i < PPU_SPRITES; i = ppu_next_sprite(sprites, i + 1)) {
        slots += ppu_sprite_slots(&ppu->sprites.shapes[i].box);
        sum.count++;
        sum.cycles = ppu_line_slots(slots, i) * PPU_SLOT_CYCLES;
    }
    return sum;
}
