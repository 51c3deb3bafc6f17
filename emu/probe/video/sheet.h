// The video memory as pictures: a background's whole map, a block of tiles, a sprite.
#pragma once

#include "emu/probe/video/layout.h"

enum { TILE_BLOCKS = 6, TILE_BLOCK_BYTES = 0x4000, PALETTE_COLOURS = PPU_PALETTE_SIZE / 2 };

// Stands for a colour where a picture has no pixel.
enum { VIDEO_TRANSPARENT = COLOUR_BITS + 1 };

// A grid of tiles, row by row. A bitmap is a sheet of one large cell, which may have 16 bits a pixel.
typedef struct Sheet {
    unsigned columns, rows;
    unsigned cell_width, cell_height;
    MapCell *cells; // the caller frees them; only a map's have entries
} Sheet;

// The map or the bitmap of a background that the display mode has.
Sheet sheet_of_background(const Ppu *ppu, unsigned bg);
// A character block, of which 4 and 5 are the sprites'. VRAM does not say how deep its tiles are or which
// palette bank they need, so both are taken from the maps and sprites that use them. `bits` is 4 or 8 to
// choose the depth, or else 0.
Sheet sheet_of_tiles(const Ppu *ppu, unsigned block, unsigned bits);
Sheet sheet_of_sprite(const Ppu *ppu, unsigned number);
// Draws a sheet into a picture whose rows are `pitch` pixels apart.
void sheet_draw(const Ppu *ppu, const Sheet *sheet, uint16_t *pixels, size_t pitch);

typedef struct SpriteState {
    uint16_t attributes[3];
    PpuShape shape;
    PpuLineRange lines; // that it takes cycles from; empty if it is disabled or off the screen
    int y;              // negative if it comes in from the top
    unsigned tile, priority;
} SpriteState;

SpriteState video_sprite(const Ppu *ppu, unsigned number);
// Whether the display mode has this background, and DISPCNT turns it on.
bool video_shows_background(const Ppu *ppu, unsigned bg);
