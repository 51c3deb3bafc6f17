// Backgrounds: where a line's data lies, and its fetch into the canvas.
#pragma once

#include "ppu/display.h"

enum {
    PPU_MAP_TILE = 0x3FF,
    PPU_MAP_FLIP_X = 1 << 10,
    PPU_MAP_FLIP_Y = 1 << 11,
    PPU_MAP_COLUMNS = 32,
    PPU_MAP_SIZE = 0x800,
    PPU_TEXT_TILES = PPU_WIDTH / 8 + 1, // the most that a line shows
};

// One line of a text background.
typedef struct PpuTextRow {
    uint32_t map[2]; // VRAM offsets of columns 0-31 and 32-63
    uint32_t tiles;
    unsigned y;      // within a tile
    unsigned column; // of the first tile
    bool deep;       // 8 bits a pixel
} PpuTextRow;

// One line of an affine or bitmap background, in 256ths of a pixel.
typedef struct PpuWalk {
    int32_t x, y, dx, dy;
} PpuWalk;

typedef struct PpuBitmap {
    uint32_t base;
    int width, height;
    int pixel_size;
} PpuBitmap;

// The map's y of a line, before it wraps.
PPU_INLINE unsigned ppu_text_y(const Ppu *ppu, const PpuRaster *raster, unsigned bg) {
    unsigned line = ppu_bgcnt(ppu, bg) & PPU_BGCNT_MOSAIC ? raster->bg_mosaic.line : raster->line;
    return line + ppu_register(ppu, PPU_BG0VOFS + 4 * bg);
}

PPU_INLINE PpuTextRow ppu_text_row_at(const Ppu *ppu, unsigned bg, unsigned y) {
    unsigned bgcnt = ppu_bgcnt(ppu, bg);
    uint32_t across = bgcnt & PPU_BGCNT_WIDE ? PPU_MAP_SIZE : 0;
    uint32_t map = ppu_map_base(bgcnt) + y / 8 % 32 * PPU_MAP_COLUMNS * 2;
    if (bgcnt & PPU_BGCNT_TALL && y & 256)
        map += PPU_MAP_SIZE + across;
    return (PpuTextRow){.map = {map, map + across},
                        .tiles = ppu_tile_base(bgcnt),
                        .y = y % 8,
                        .column = ppu_hofs(ppu, bg) / 8,
                        .deep = bgcnt & PPU_BGCNT_8BPP};
}

PPU_INLINE PpuTextRow ppu_text_row(const Ppu *ppu, const PpuRaster *raster, unsigned bg) {
    return ppu_text_row_at(ppu, bg, ppu_text_y(ppu, raster, bg));
}

static inline PpuBitmap ppu_bitmap(const Ppu *ppu) {
    uint32_t page = ppu_dispcnt(ppu) & PPU_DISPCNT_PAGE ? PPU_BITMAP_PAGE : 0;
    if (ppu_mode(ppu) == 3)
        return (PpuBitmap){0, PPU_WIDTH, PPU_HEIGHT, 2};
    return ppu_mode(ppu) == 4 ? (PpuBitmap){page, PPU_WIDTH, PPU_HEIGHT, 1} : (PpuBitmap){page, 160, 128, 2};
}

static inline PpuWalk ppu_walk_from(const Ppu *ppu, unsigned bg, const int32_t position[2]) {
    return (PpuWalk){position[0], position[1], ppu_affine_register(ppu, bg, PPU_BG2PA),
                     ppu_affine_register(ppu, bg, PPU_BG2PC)};
}

static inline bool ppu_is_unscaled(const PpuWalk *walk) {
    return walk->dx == 256 && walk->dy == 0;
}

// Of the map entry of the line's `tile`th tile.
static inline uint32_t ppu_entry_offset(const PpuTextRow *row, unsigned tile) {
    unsigned column = row->column + tile;
    return row->map[column / PPU_MAP_COLUMNS % 2] + column % PPU_MAP_COLUMNS * 2;
}

// Of the 4 or 8 bytes that the line shows of an entry's tile.
static inline uint32_t ppu_tile_row_offset(const PpuTextRow *row, unsigned entry) {
    unsigned y = entry & PPU_MAP_FLIP_Y ? row->y ^ 7 : row->y;
    return row->tiles + ((((entry & PPU_MAP_TILE) * 8 + y) * 4) << row->deep);
}

// A text background's halfword, which is 0 beyond the backgrounds' share of VRAM.
static inline unsigned ppu_fetch_halfword(const Ppu *ppu, uint32_t offset) {
    return offset < PPU_OBJ_VRAM ? ppu_load(ppu->vram + offset, 2) : 0;
}

// The blocks that a background may read on any line.
uint64_t ppu_background_blocks(const Ppu *ppu, unsigned bg);

// VRAM offsets [begin, end).
typedef struct PpuExtent {
    uint32_t begin, end;
} PpuExtent;

// The rows of the bitmap that a line may read, if it goes on from `position`.
PpuExtent ppu_bitmap_rows(const Ppu *ppu, const int32_t position[2]);

// A whole line of one background.
typedef struct PpuFetchedLine {
    const uint8_t *index; // from the screen's left edge
    const void *direct;   // the colours, in modes 3 and 5
    uint64_t blocks;      // the memory that it may come from
    bool filled;          // false only if it is all transparent
    bool opaque;          // true only if it has no gap
} PpuFetchedLine;

// Fetches into the canvas, unless the line lies ready in VRAM.
PpuFetchedLine ppu_fetch_line(const Ppu *ppu, const PpuRaster *raster, unsigned bg, PpuCanvas *canvas);

// Call as a background is turned off. Until the latch follows, a text background repeats its last tile, which
// shows if it is turned on again in mid-line (the mGBA suite's "Layer toggle 2").
void ppu_hold_tile(Ppu *ppu, unsigned bg);

// Makes the fetches of cycles [from, to) of the current line, into a canvas that was clear when it began.
void ppu_fetch_span(Ppu *ppu, unsigned bg, unsigned from, unsigned to);
