// Pixel history: what made each pixel of a frame, and who last wrote each of those things.
//
// The PPU draws many pixels at once and keeps no record of where they came from. So a second PPU is given the
// same writes and is run in short spans. It decides what shows, exactly as the console's does, while the code
// here follows its fetches and notes their addresses. Each fact is as it was in the cycle in which the PPU
// read it, so raster effects and sprites that are reused down the screen come out right.
#pragma once

#include "emu/probe/damage.h"
#include "emu/probe/video/sheet.h"
#include "emu/probe/video/writes.h"

enum { VIDEO_LAYER_SPRITES = 4, VIDEO_LAYERS };

typedef enum FactKind {
    FACT_NONE,
    FACT_FORCED_BLANK,
    FACT_BACKDROP,
    FACT_BACKGROUND,   // `x` is its PpuKind
    FACT_SPRITE,       // `x` and `y` are its size
    FACT_SCROLL,       // BGxHOFS or BGxVOFS
    FACT_ORIGIN,       // BGxX or BGxY
    FACT_MATRIX,       // `value` is PA and PB, and `x` and `y` are PC and PD
    FACT_ATTRIBUTE,    // `x` says which, and `y` has the bits of attribute 0 that give it its meaning
    FACT_TEXT_ENTRY,   // `x` and `y` are its column and row
    FACT_AFFINE_ENTRY, // the same
    FACT_TILE,         // `value` is its number, and `x` its bits a pixel
    FACT_BITMAP_ROW,   // `y` is its number, and `x` its bits a pixel
    FACT_COLOUR,
    FACT_WINDOW, // `x` is 0 or 1 for those windows, 2 for the sprite window and 3 for outside them all
    FACT_BLEND,  // `x` is BLDALPHA
    FACT_FADE,   // `x` is BLDY
} FactKind;

// One thing that went into a pixel. It has no padding, so facts can be compared as bytes.
typedef struct PixelFact {
    uint32_t address;
    uint32_t value;
    uint32_t byte;  // in a tile or a bitmap's row, the address of this pixel; otherwise 0
    uint32_t write; // the last before the PPU read it: an index into DrawnFrame.writes, or 0 for none
    uint16_t x, y;
    uint16_t kind;  // a FactKind
    uint16_t owner; // the number of its background or sprite
} PixelFact;

// The facts of one layer, in the order in which one leads to the next. Those that do not apply are FACT_NONE.
typedef enum LayerSlot {
    SLOT_LAYER,
    SLOT_FIRST_PLACE, // the two scroll or origin registers, or a sprite's attributes 0 and 1
    SLOT_SECOND_PLACE,
    SLOT_MATRIX,
    SLOT_ENTRY, // the map entry, or a sprite's attribute 2
    SLOT_TILE,
    SLOT_COLOUR,
    LAYER_SLOTS,
} LayerSlot;

// A pixel has the facts of its top layer, these two, and then the facts of any layer that is blended in.
enum {
    SLOT_WINDOW = LAYER_SLOTS,
    SLOT_EFFECT,
    SLOT_SECOND_LAYER,
    PIXEL_SLOTS = SLOT_SECOND_LAYER + LAYER_SLOTS
};

typedef struct PixelHistory {
    uint64_t time; // when it was drawn, or 0 if it was not
    PixelFact facts[PIXEL_SLOTS];
} PixelHistory;

typedef struct DrawnFrame {
    uint16_t picture[GBA_PIXELS];
    uint16_t layers[VIDEO_LAYERS][GBA_PIXELS]; // each alone, before windows and effects
    SpriteLine sprite_lines[GBA_HEIGHT];
    PixelHistory pixels[GBA_PIXELS];
    VideoWrite *writes;
    size_t write_count;
} DrawnFrame;

DrawnFrame *drawn_frame_copy(const DrawnFrame *frame);
// Frees a copy. Accepts null.
void drawn_frame_destroy(DrawnFrame *frame);

typedef struct VideoHistory VideoHistory;

// From now on, notes the writers on the console that `stack` follows. Call both between runs.
VideoHistory *video_history_create(const CallStack *stack);
void video_history_destroy(VideoHistory *history);

// These may also be called from an observer. Drawing is costly, so it is done only between the two. If that
// is more than a frame, each pixel has its latest history. The result is good until drawing next begins.
void video_history_begin_drawing(VideoHistory *history, uint64_t time);
const DrawnFrame *video_history_end_drawing(VideoHistory *history, uint64_t time);

// Call this after a debugger has changed the console, with a copy of its PPU from just before.
void video_history_note_edit(VideoHistory *history, const Ppu *before);
