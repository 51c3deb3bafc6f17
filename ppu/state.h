// What the PPU holds. The console embeds it and touches only the members that PPU_FIELDS lists.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "ppu/registers.h"

// Memory is tracked in blocks: 2 KiB of VRAM each, then the two palettes and OAM. A set is a uint64_t.
enum {
    PPU_BLOCK_SHIFT = 11,
    PPU_BLOCK_BG_PALETTE = PPU_VRAM_SIZE >> PPU_BLOCK_SHIFT,
    PPU_BLOCK_OBJ_PALETTE,
    PPU_BLOCK_OAM,
    PPU_BLOCKS,
};

// Stands for the blocks of a line that cannot be reused.
#define PPU_NO_REUSE UINT64_MAX

typedef enum PpuPort {
    PPU_PORT_PALETTE,
    PPU_PORT_BG_VRAM,
    PPU_PORT_OBJ_VRAM,
    PPU_PORT_OAM,
    PPU_PORTS
} PpuPort;

// A vertical mosaic counter and the line that it holds.
typedef struct PpuMosaic {
    uint8_t count;
    uint8_t line;
} PpuMosaic;

// The counters and latches that move with the beam.
typedef struct PpuRaster {
    int32_t origin[2][2];   // X and Y of this line's first pixel, for BG2 and BG3
    uint16_t latch[3];      // DISPCNT's delayed bits on their way in; [0] is in force
    PpuMosaic bg_mosaic;    // for this line
    PpuMosaic obj_mosaic;   // for the line whose sprites are being fetched
    uint8_t reload;         // origins to load from their registers, bit 2 * background + axis
    uint8_t window_rows;    // each window's vertical flag
    uint8_t window_columns; // each window's horizontal flag
    uint8_t window_carry;   // the horizontal flags as this line began
    uint8_t line;
    uint8_t held_obj_line; // obj_mosaic's line for this line's sprites
    uint8_t shown_before;  // the layers that were on as the last line ended
    uint8_t unused[3];
} PpuRaster;

typedef struct PpuSprite {
    uint16_t attribute[3];
    int16_t matrix[4];
} PpuSprite;

// The two-stage pipeline that fetches one line's sprites. It moves in slots of two cycles.
typedef struct PpuPass {
    uint16_t slot;       // the next to run
    uint16_t index;      // the OAM entry being read
    uint16_t step;       // which of its reads is next
    uint16_t draw_begin; // the slots in which the VRAM stage works on `drawing`
    uint16_t draw_end;
    PpuSprite reading;
    PpuSprite drawing;
} PpuPass;

// For rows of pixels, which are worked on as vectors.
#define PPU_ALIGNED _Alignas(32)

// Rows of pixels have margins, so that vectors and whole tiles may hang over either edge.
enum { PPU_ROW_MARGIN = 32, PPU_ROW_SIZE = PPU_ROW_MARGIN + 256 + 2 * PPU_ROW_MARGIN };

typedef struct PpuSpriteRow {
    PPU_ALIGNED uint8_t index[PPU_ROW_SIZE]; // into the sprite palette; 0 is transparent
    uint8_t flags[PPU_ROW_SIZE];
    uint8_t contents; // the flags that may occur; 0 if the row is empty, and its arrays are stale
} PpuSpriteRow;

// The tile that a text background is shifting out.
typedef struct PpuTileFetch {
    uint32_t address;
    uint16_t entry;
    uint16_t data;
    uint8_t pixels_left;
    bool held; // its pixels are Ppu.held_tiles
} PpuTileFetch;

// One line's layers between their fetch and the compositor.
typedef struct PpuCanvas {
    PPU_ALIGNED uint8_t background[4][PPU_ROW_SIZE]; // palette indices; 0 is transparent
    uint16_t direct[PPU_ROW_SIZE];                   // BG2's colours in modes 3 and 5
    uint8_t windows[PPU_ROW_SIZE];                   // bit 0 inside window 0, bit 1 inside window 1
    PpuTileFetch tile[4];
    int32_t cursor[2][2]; // X and Y of the next affine pixel
} PpuCanvas;

enum { PPU_STRIPS = 32, PPU_STRIP_WIDTH = 320 };

// Part of one row of a text background's tiles, decoded for all eight lines.
typedef struct PpuStrip {
    uint32_t source; // says which map, tiles and row
    uint32_t blocks; // of VRAM, that it was made from
    uint16_t left;   // the map's x of its first pixel
    uint16_t reach;  // how far right of that a line may start
    uint8_t filled;  // bit y: line y has a pixel
    uint8_t opaque;  // bit y: line y has no gap
} PpuStrip;

// A text background's strips, by their row in the map. They last until their VRAM is written.
typedef struct PpuStrips {
    uint32_t valid;      // bit n for strip n
    uint32_t last_place; // where in the map the last line that found no strip began
    uint32_t readers[PPU_OBJ_VRAM >> PPU_BLOCK_SHIFT]; // of each block, the strips that may be made from it
    PpuStrip strip[PPU_STRIPS];
    PPU_ALIGNED uint8_t index[PPU_STRIPS][8][PPU_STRIP_WIDTH];
} PpuStrips;

typedef struct PpuSpriteBox {
    int16_t x, y; // of the top left corner; y is 0-255
    int16_t width, height;
    int16_t texture_width, texture_height;
    int16_t hidden_columns; // those left of the screen that the pipeline skips
    bool affine;
} PpuSpriteBox;

// Where a sprite's tiles lie, as offsets into sprite VRAM.
typedef struct PpuTexture {
    int16_t first_tile;
    int16_t row_pitch;     // from one row of tiles to the next
    int16_t column_wrap;   // the address bits in which a row of tiles counts
    uint16_t blocks;       // all that hold its tiles, counted from the first of sprite VRAM
    int16_t straight_from; // its lowest offset, or -1 if its tiles wrap anywhere
} PpuTexture;

// A sprite's attributes, taken apart.
typedef struct PpuShape {
    PpuSpriteBox box;
    PpuTexture texture[2]; // with two- and with one-dimensional mapping
    uint8_t deep;          // 1 for 8 bits a pixel
    bool flip_x;
    uint8_t flip_y;       // the bits to invert in a row's number
    uint8_t begin, end;   // its columns that are on the screen
    uint8_t bank;         // times 16
    uint8_t flags;        // its priority and PPU_SPRITE_ bits
    uint8_t matrix_entry; // the OAM entry that holds PA
    uint8_t fetches;      // from VRAM, for one line
} PpuShape;

// A set of OAM entries.
typedef struct PpuSpriteSet {
    uint64_t bits[2];
} PpuSpriteSet;

typedef struct PpuSpriteIndex {
    uint8_t oam[PPU_OAM_SIZE]; // what the sets were made from
    PpuSpriteSet on_line[PPU_HEIGHT];
    PpuShape shapes[PPU_SPRITES]; // of those that are on some line
    PpuSpriteSet written;         // the entries that may differ from the copy
} PpuSpriteIndex;

// All but memory that decides a line's pixels.
typedef struct PpuLineInputs {
    uint16_t registers[PPU_REGISTERS_END / 2];
    int32_t origin[2][2];
    uint64_t counters;
} PpuLineInputs;

// What the registers imply, worked out when they are written.
typedef struct PpuLayout {
    uint64_t blocks[4];     // all that each background could read
    uint32_t order;         // the enabled backgrounds' tags, a byte each, the front one lowest
    uint16_t quiet_cycle;   // nothing happens in a line from this cycle on
    uint8_t enabled;        // the PPU_LAYER_ bits that DISPCNT asks for and the mode has
    uint8_t walkers;        // the affine and bitmap backgrounds
    uint8_t window_columns; // the horizontal flags with which a whole line ends
} PpuLayout;

// How long an access waits in each of `length` cycles from `start`.
typedef struct PpuContention {
    uint64_t start;
    uint64_t length;
    uint64_t busy; // bit n: the PPU has the port in cycle start + n, and every 32 cycles from there
} PpuContention;

// Something that repeats a pattern of reads, 32 cycles long, in cycles [begin, end) of the line.
typedef struct PpuFetcher {
    uint32_t pattern;
    int16_t begin, end;
} PpuFetcher;

// All that use one port in a visible line.
typedef struct PpuFetchers {
    PpuFetcher each[4];
    uint32_t pattern; // of all together, from cycle 0
    int16_t first_begin, last_begin, first_end, last_end;
    uint8_t count;
    uint8_t layers; // the backgrounds that they stand for; 0 if they are outdated
} PpuFetchers;

// The sprite pipeline run ahead without drawing, to find stalls.
typedef struct PpuScout {
    uint64_t start; // of its pass
    PpuPass pass;
    bool valid;
} PpuScout;

// When one line reads the palette.
typedef struct PpuPaletteReads {
    uint64_t line_start;
    uint8_t busy[PPU_ROW_SIZE / 2]; // a bit for each cycle from the compositor's first
    bool valid;
} PpuPaletteReads;

// A write that is about to change video memory. It lies within one block.
typedef struct PpuWrite {
    uint64_t time;
    uint32_t address; // with the mirrors folded
    uint32_t size;
    unsigned block;
    const uint8_t *before, *after;
} PpuWrite;

// Lets a probe follow changes to video memory without slowing down the writes that it does not care about.
typedef struct PpuWatch {
    // May be null. It returns the time until which it need not hear of this block again, though it is asked
    // anew whenever a register changes. Writes that change nothing may or may not be reported.
    uint64_t (*write)(void *context, const PpuWrite *write);
    void *context;
    uint64_t split_at;      // no bulk copy spans this time
    uint64_t clocked_until; // a write before this time is noted below, whether or not it changes anything
    uint64_t written_at[PPU_BLOCKS]; // of the last such write to each block
} PpuWatch;

typedef struct PpuPainter PpuPainter;

typedef struct Ppu {
    // Machine state.
    uint8_t palette[PPU_PALETTE_SIZE];
    uint8_t vram[PPU_VRAM_SIZE]; // vector loads may hang a little over either end
    uint8_t oam[PPU_OAM_SIZE];
    uint16_t registers[PPU_REGISTERS_END / 2];
    uint8_t held_tiles[4][8]; // the last pixels that each text background fetched before it was turned off
    PpuRaster raster;
    PpuPass pass; // the only member that may lag behind `time` outside ppu_run()

    // Caches.
    uint64_t time;       // every earlier cycle has been run
    uint64_t line_start; // of raster.line
    uint32_t obj_vram;   // the offset at which the mode gives VRAM to the sprites
    PpuLayout layout;
    PpuContention contention[PPU_PORTS];
    uint64_t due[PPU_BLOCKS]; // a write before this time needs no preparation
    uint64_t planned;         // the blocks whose `due` is not zero
    uint64_t changed;         // the blocks written since this frame's first sprite pass
    uint64_t changed_before;  // and in the frame before
    uint64_t missed;          // the blocks that may have changed under the picture while drawing was off
    uint32_t still_frames;    // begun since a register changed, up to a few
    PpuFetchers background_fetchers;
    PpuScout scout;
    PpuPaletteReads palette_reads;
    PpuSpriteIndex sprites;
    PpuSpriteRow sprite_rows[2]; // by the parity of the line
    PpuCanvas canvas;
    uint64_t line_blocks[PPU_HEIGHT]; // the memory that each line of the picture was drawn from
    PpuLineInputs line_inputs[PPU_HEIGHT];
    PpuStrips strips[4];
    PPU_ALIGNED uint16_t picture[PPU_HEIGHT * PPU_WIDTH + PPU_ROW_MARGIN];

    // Host hooks.
    const PpuPainter *painter;
    bool drawing;
    bool unlimited_sprites; // no line runs out of sprite cycles, so as to show what the limit hides
    PpuWatch watch;
} Ppu;

#define PPU_FIELDS(X) X(vram) X(palette) X(oam) X(registers) X(held_tiles) X(raster) X(pass)
