#include "emu/probe/video/sheet.h"

#include "base/memory.h"

#include <stdlib.h>

enum { SHEET_ROW_BYTES = 32 * TILE_BYTES, Y_RANGE = 256 };

static Sheet sheet_create(unsigned columns, unsigned rows) {
    return (Sheet){columns, rows, TILE_SIDE, TILE_SIDE,
                   memory_allocate((size_t)columns * rows, sizeof(MapCell))};
}

SpriteState video_sprite(const Ppu *ppu, unsigned number) {
    const uint8_t *entry = ppu->oam + (size_t)number * PPU_OAM_ENTRY_SIZE;
    SpriteState sprite = {.lines = ppu_sprite_lines(entry)};
    memcpy(sprite.attributes, entry, sizeof sprite.attributes);
    sprite.shape = ppu_sprite_shape(sprite.attributes);
    sprite.tile = sprite.attributes[2] & PPU_MAP_TILE;
    sprite.priority = sprite.shape.flags >> PPU_TAG_PRIORITY_SHIFT;
    const PpuSpriteBox *box = &sprite.shape.box;
    sprite.y = box->y + box->height >= Y_RANGE ? box->y - Y_RANGE : box->y;
    return sprite;
}

bool video_shows_background(const Ppu *ppu, unsigned bg) {
    return ppu->layout.enabled >> bg & 1;
}

Sheet sheet_of_background(const Ppu *ppu, unsigned bg) {
    if (ppu_kind(ppu, bg) == PPU_KIND_BITMAP) {
        PpuBitmap bitmap = ppu_bitmap(ppu);
        Sheet sheet = sheet_create(1, 1);
        sheet.cell_width = bitmap.width;
        sheet.cell_height = bitmap.height;
        sheet.cells->tile = (Tile){.offset = bitmap.base, .bits = 8 * bitmap.pixel_size};
        return sheet;
    }
    MapSize size = video_map_size(ppu, bg);
    Sheet sheet = sheet_create(size.columns, size.rows);
    for (unsigned i = 0; i < size.columns * size.rows; i++)
        sheet.cells[i] = video_map_cell(ppu, bg, i % size.columns, i / size.columns);
    return sheet;
}

Sheet sheet_of_sprite(const Ppu *ppu, unsigned number) {
    PpuShape shape = video_sprite(ppu, number).shape;
    Sheet sheet = sheet_create(shape.box.texture_width / TILE_SIDE, shape.box.texture_height / TILE_SIDE);
    for (unsigned i = 0; i < sheet.columns * sheet.rows; i++)
        sheet.cells[i].tile = video_sprite_tile(ppu, &shape, i % sheet.columns, i / sheet.columns);
    return sheet;
}

// How the tiles of one block are used, for each 32 bytes of it. `bits` is 0 where nothing uses them.
typedef struct TileUses {
    unsigned block;
    Tile tiles[TILE_BLOCK_BYTES / TILE_BYTES];
} TileUses;

// Takes over the sheet.
static void note_uses(TileUses *uses, Sheet sheet) {
    for (const MapCell *cell = sheet.cells; cell < sheet.cells + (size_t)sheet.columns * sheet.rows; cell++)
        if (cell->tile.offset / TILE_BLOCK_BYTES == uses->block && !cell->tile.hidden)
            uses->tiles[cell->tile.offset % TILE_BLOCK_BYTES / TILE_BYTES] = cell->tile;
    free(sheet.cells);
}

static void find_uses(const Ppu *ppu, TileUses *uses) {
    for (unsigned bg = 0; bg < 4; bg++)
        if (video_shows_background(ppu, bg) && ppu_kind(ppu, bg) != PPU_KIND_BITMAP)
            note_uses(uses, sheet_of_background(ppu, bg));
    for (unsigned number = PPU_SPRITES; number--;) {
        PpuLineRange lines = video_sprite(ppu, number).lines;
        if (lines.begin < lines.end)
            note_uses(uses, sheet_of_sprite(ppu, number));
    }
}

static unsigned usual_depth(const TileUses *uses) {
    int balance = 0;
    for (size_t i = 0; i < COUNT_OF(uses->tiles); i++)
        balance += (uses->tiles[i].bits == 8) - (uses->tiles[i].bits == 4);
    return balance > 0 ? 8 : 4;
}

// A tile that nothing uses gets the bank of the last one before it that is used, as tiles that belong
// together are usually loaded together. Sprites count their tiles in 32 bytes whatever their depth.
Sheet sheet_of_tiles(const Ppu *ppu, unsigned block, unsigned bits) {
    TileUses uses = {.block = block};
    find_uses(ppu, &uses);
    bits = bits ? bits : usual_depth(&uses);
    uint32_t start = block * TILE_BLOCK_BYTES, size = TILE_SIDE * bits;
    bool of_sprites = start >= PPU_OBJ_VRAM;
    uint16_t colour = of_sprites ? SPRITE_COLOURS : 0;
    Sheet sheet = sheet_create(SHEET_ROW_BYTES / size, TILE_BLOCK_BYTES / SHEET_ROW_BYTES);
    for (unsigned i = 0; i < sheet.columns * sheet.rows; i++) {
        if (bits == 4 && uses.tiles[i].bits == 4)
            colour = uses.tiles[i].first_colour;
        uint32_t offset = start + i * size;
        sheet.cells[i].tile = (Tile){.offset = offset,
                                     .number = of_sprites ? (offset - PPU_OBJ_VRAM) / TILE_BYTES : i,
                                     .first_colour = colour,
                                     .bits = bits};
    }
    return sheet;
}

static uint16_t colour_at(const Ppu *ppu, const Sheet *sheet, const Tile *tile, unsigned x, unsigned y) {
    unsigned size = tile->bits / 8;
    unsigned value = sheet->cell_width == TILE_SIDE
                         ? video_tile_texel(ppu, tile, x, y)
                         : ppu_load(ppu->vram + tile->offset + (y * sheet->cell_width + x) * size, size);
    if (size == 2)
        return value & COLOUR_BITS;
    return value ? video_colour(ppu, tile->first_colour + value) : VIDEO_TRANSPARENT;
}

void sheet_draw(const Ppu *ppu, const Sheet *sheet, uint16_t *pixels, size_t pitch) {
    unsigned width = sheet->cell_width, height = sheet->cell_height;
    for (unsigned y = 0; y < sheet->rows * height; y++)
        for (unsigned x = 0; x < sheet->columns * width; x++)
            pixels[y * pitch + x] =
                colour_at(ppu, sheet, &sheet->cells[y / height * sheet->columns + x / width].tile, x % width,
                          y % height);
}
