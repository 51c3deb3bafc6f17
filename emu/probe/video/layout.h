// Where the tiles of each background and sprite lie in VRAM, and what sprites cost, as the registers say now.
#pragma once

#include "ppu/background.h"
#include "ppu/sprites.h"

enum { TILE_SIDE = 8, TILE_BYTES = 32, BANK_COLOURS = 16, SPRITE_COLOURS = PPU_OBJ_PALETTE / 2 };
enum { TILE_FLIP_X = 1, TILE_FLIP_Y = 2 };
enum { COLOUR_BITS = 0x7FFF };

// The sprites' entries follow the backgrounds'.
static inline uint16_t video_colour(const Ppu *ppu, unsigned entry) {
    return ppu_load(ppu->palette + 2 * entry, 2) & COLOUR_BITS;
}

typedef struct Tile {
    uint32_t offset;       // in VRAM
    uint16_t number;       // as a map entry or a sprite would give it
    uint16_t first_colour; // the palette entry, from 0 to 511, to which its pixels' values are added
    uint8_t bits;          // for each pixel
    uint8_t flips;
    bool hidden; // it lies in sprite VRAM, so its background sees it as transparent
} Tile;

// The VRAM offset of the byte that holds a pixel, counted as the tile is shown.
uint32_t video_tile_byte(const Tile *tile, unsigned x, unsigned y);
// That pixel's value, which is 0 where it is transparent. So are the sprite tiles that a bitmap mode takes.
unsigned video_tile_texel(const Ppu *ppu, const Tile *tile, unsigned x, unsigned y);

typedef struct MapSize {
    unsigned columns, rows;
} MapSize;

typedef struct MapCell {
    uint32_t entry_offset; // in VRAM
    uint16_t entry;
    Tile tile;
} MapCell;

// These two are for text and affine backgrounds.
MapSize video_map_size(const Ppu *ppu, unsigned bg);
MapCell video_map_cell(const Ppu *ppu, unsigned bg, unsigned column, unsigned row);

// A tile of the sprite's texture, before any flip.
Tile video_sprite_tile(const Ppu *ppu, const PpuShape *shape, unsigned column, unsigned row);
// What the sprite takes from each line that it is on.
unsigned video_sprite_cycles(const PpuShape *shape);

typedef struct SpriteLine {
    uint16_t count;
    uint16_t
        cycles;     // that it needs, which includes passing over the other OAM entries before its last sprite
    uint16_t limit; // all its sprites are drawn if it needs less than this
} SpriteLine;

SpriteLine video_sprite_line(Ppu *ppu, unsigned line);
