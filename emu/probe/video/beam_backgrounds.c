// Notes which map entry and tile each pixel of a background is fetched from.
#include "emu/probe/video/beam.h"

static LayerFacts background_facts(Beam *beam, unsigned bg) {
    LayerFacts facts = {.slots[SLOT_LAYER] =
                            beam_register_fact(beam, FACT_BACKGROUND, bg, PPU_BG0CNT + 2 * bg)};
    facts.slots[SLOT_LAYER].x = ppu_kind(&beam->ppu, bg);
    return facts;
}

static PixelFact entry_fact(Beam *beam, FactKind kind, const MapCell *cell, unsigned column, unsigned row) {
    PixelFact fact = beam_fact(beam, kind, 0, GBA_VRAM + cell->entry_offset, cell->entry);
    fact.x = column;
    fact.y = row;
    return fact;
}

// Reads the map entry of the tile that begins at column `x` of the screen.
static void begin_tile(Beam *beam, unsigned bg, int x) {
    const Ppu *ppu = &beam->ppu;
    MapSize size = video_map_size(ppu, bg);
    unsigned y = ppu_text_y(ppu, &ppu->raster, bg), row = y / TILE_SIDE % size.rows;
    unsigned column = (x + ppu_hofs(ppu, bg)) / TILE_SIDE % size.columns;
    MapCell cell = video_map_cell(ppu, bg, column, row);
    TextTile *tile = &beam->tiles[bg];
    *tile = (TextTile){.facts = background_facts(beam, bg), .cell = cell, .y = y % TILE_SIDE};
    tile->facts.slots[SLOT_FIRST_PLACE] = beam_register_fact(beam, FACT_SCROLL, bg, PPU_BG0HOFS + 4 * bg);
    tile->facts.slots[SLOT_SECOND_PLACE] = beam_register_fact(beam, FACT_SCROLL, bg, PPU_BG0VOFS + 4 * bg);
    tile->facts.slots[SLOT_ENTRY] = entry_fact(beam, FACT_TEXT_ENTRY, &cell, column, row);
}

// A text background shifts out a pixel every four cycles, starting a whole tile left of the screen. After
// the last pixel of each tile it reads the next map entry.
static void follow_text(Beam *beam, unsigned bg, unsigned from, unsigned to) {
    int first_cycle = PPU_EARLIEST_FETCH + (int)bg, steps = TILE_SIDE + PPU_WIDTH;
    int end = ppu_pixels_before(to, first_cycle, steps) - TILE_SIDE;
    TextTile *tile = &beam->tiles[bg];
    for (int x = ppu_pixels_before(from, first_cycle, steps) - TILE_SIDE; x < end; x++) {
        unsigned column = tile->done++ % TILE_SIDE;
        if (x >= 0) {
            beam->backgrounds[bg][x] = tile->facts;
            beam->backgrounds[bg][x].slots[SLOT_TILE] =
                beam_tile_fact(beam, &tile->cell.tile, column, tile->y);
        }
        if ((x + 1 + (int)ppu_hofs(&beam->ppu, bg)) % TILE_SIDE == 0)
            begin_tile(beam, bg, x + 1);
    }
}

static LayerFacts affine_facts(Beam *beam, unsigned bg) {
    const Ppu *ppu = &beam->ppu;
    uint32_t shift = (bg - 2) * (PPU_BG3PA - PPU_BG2PA);
    LayerFacts facts = background_facts(beam, bg);
    for (unsigned axis = 0; axis < 2; axis++) {
        uint32_t offset = PPU_BG2X + shift + 4 * axis;
        facts.slots[SLOT_FIRST_PLACE + axis] = beam_fact(
            beam, FACT_ORIGIN, bg, GBA_IO + offset, ppu_load((const uint8_t *)ppu->registers + offset, 4));
    }
    int16_t matrix[4];
    memcpy(matrix, &ppu->registers[(PPU_BG2PA + shift) / 2], sizeof matrix);
    facts.slots[SLOT_MATRIX] = beam_matrix_fact(beam, GBA_IO + PPU_BG2PA + shift, matrix);
    return facts;
}

// A pixel outside the map or the bitmap is transparent, so what is noted of it is never shown.
static void note_affine_pixel(Beam *beam, unsigned bg, unsigned x, unsigned y, LayerFacts *facts) {
    MapSize size = video_map_size(&beam->ppu, bg);
    unsigned column = x / TILE_SIDE % size.columns, row = y / TILE_SIDE % size.rows;
    MapCell cell = video_map_cell(&beam->ppu, bg, column, row);
    facts->slots[SLOT_ENTRY] = entry_fact(beam, FACT_AFFINE_ENTRY, &cell, column, row);
    facts->slots[SLOT_TILE] = beam_tile_fact(beam, &cell.tile, x % TILE_SIDE, y % TILE_SIDE);
}

static void note_bitmap_pixel(Beam *beam, unsigned x, unsigned y, LayerFacts *facts) {
    PpuBitmap bitmap = ppu_bitmap(&beam->ppu);
    uint32_t row = bitmap.base + y % bitmap.height * bitmap.width * bitmap.pixel_size;
    facts->slots[SLOT_TILE] = beam_pixel_fact(
        beam, FACT_BITMAP_ROW, row, row + x % bitmap.width * bitmap.pixel_size, 8 * bitmap.pixel_size);
    facts->slots[SLOT_TILE].y = y % bitmap.height;
}

static void follow_affine(Beam *beam, unsigned bg, const int32_t cursor[2], unsigned from, unsigned to) {
    int first_cycle = ppu_fetch_cycle(&beam->ppu, bg), end = ppu_pixels_before(to, first_cycle, PPU_WIDTH);
    PpuWalk walk = ppu_walk_from(&beam->ppu, bg, cursor);
    LayerFacts facts = affine_facts(beam, bg);
    for (int x = ppu_pixels_before(from, first_cycle, PPU_WIDTH); x < end; x++) {
        if (ppu_kind(&beam->ppu, bg) == PPU_KIND_AFFINE)
            note_affine_pixel(beam, bg, walk.x >> 8, walk.y >> 8, &facts);
        else
            note_bitmap_pixel(beam, walk.x >> 8, walk.y >> 8, &facts);
        beam->backgrounds[bg][x] = facts;
        walk.x += walk.dx;
        walk.y += walk.dy;
    }
}

void beam_follow_backgrounds(Beam *beam, int32_t cursors[2][2], unsigned from, unsigned to) {
    unsigned running = ppu_running_layers(&beam->ppu, &beam->ppu.raster);
    for (unsigned bg = 0; bg < 4; bg++) {
        if (!(running >> bg & 1))
            continue;
        if (ppu_kind(&beam->ppu, bg) == PPU_KIND_TEXT)
            follow_text(beam, bg, from, to);
        else
            follow_affine(beam, bg, cursors[bg - 2], from, to);
    }
}
