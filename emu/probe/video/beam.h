// The second PPU of a VideoHistory, and what has been noted of its fetches. Only this folder includes it.
#pragma once

#include "emu/probe/video/history.h"

typedef struct LayerFacts {
    PixelFact slots[LAYER_SLOTS];
} LayerFacts;

// The tile that a text background is shifting out.
typedef struct TextTile {
    LayerFacts facts;
    MapCell cell;
    unsigned y;    // in the tile
    unsigned done; // pixels
} TextTile;

typedef struct SpritePixel {
    LayerFacts facts;
    uint8_t index; // into the sprite palette; 0 is transparent
    uint8_t priority;
} SpritePixel;

// A copy of the PPU's sprite pipeline, which runs one slot at a time.
typedef struct SpriteFetch {
    PpuPass pass;
    unsigned line;  // PPU_LINES until the first pass begins
    PpuShape shape; // of the sprite that is being drawn
    LayerFacts facts;
    SpritePixel rows[2][PPU_WIDTH]; // by the parity of the line
} SpriteFetch;

typedef struct Beam {
    Ppu ppu;
    const VideoWrites *writes;
    uint32_t noted[VIDEO_HALFWORDS]; // where the frame has each halfword's last write, or 0 if it has not yet
    TextTile tiles[4];
    LayerFacts backgrounds[4][PPU_WIDTH];
    SpriteFetch sprites;
    DrawnFrame frame;
} Beam;

// beam.c
void beam_begin(Beam *beam, const Ppu *ppu, uint64_t time);
// Draws every cycle before `time`.
void beam_run(Beam *beam, uint64_t time);
// A fact about the halfword that holds `address`, with its last write.
PixelFact beam_fact(Beam *beam, FactKind kind, unsigned owner, uint32_t address, uint32_t value);
PixelFact beam_register_fact(Beam *beam, FactKind kind, unsigned owner, uint32_t offset);
// The same for the pixel in the byte at this VRAM offset, in the tile or row that begins at `start`.
PixelFact beam_pixel_fact(Beam *beam, FactKind kind, uint32_t start, uint32_t offset, unsigned bits);
PixelFact beam_tile_fact(Beam *beam, const Tile *tile, unsigned x, unsigned y);
PixelFact beam_matrix_fact(Beam *beam, uint32_t address, const int16_t matrix[4]);

// These follow the fetches of cycles [from, to) of a line, once the PPU has run them.

// beam_backgrounds.c. `cursors` are those of the affine backgrounds in cycle `from`.
void beam_follow_backgrounds(Beam *beam, int32_t cursors[2][2], unsigned from, unsigned to);
// beam_sprites.c
void beam_follow_sprites(Beam *beam, unsigned line, unsigned from, unsigned to);
