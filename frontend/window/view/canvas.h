// Drawing in software. Places and sizes are in units (see font.h), and all drawing keeps inside `clip`.
#pragma once

#include "frontend/window/view/font.h"

#include <stdbool.h>

typedef uint32_t Colour; // 0xRRGGBB

enum {
    COLOUR_BACKGROUND = 0x0B0D12,
    COLOUR_PANEL = 0x161A23,
    COLOUR_WELL = 0x0E1118,
    COLOUR_LINE = 0x323A4D,
    COLOUR_TEXT = 0xE6EAF2,
    COLOUR_DIM = 0x98A2B8,
    COLOUR_MIXER = 0x3DD6A3,
    COLOUR_IRQ = 0xF5B342,
    COLOUR_DMA = 0xC58AF9,
    COLOUR_MAIN = 0x4C8DF6,
    COLOUR_IDLE = 0x222938,
    COLOUR_SAFE = 0x1D5A4C,
    COLOUR_ERROR = 0xFF5D6C,
    COLOUR_WARNING = 0xF5D442,
};

typedef struct Area {
    int x, y, width, height;
} Area;

enum { CANVAS_LAYERS = 12 };

typedef struct Canvas {
    uint32_t *pixels; // rows of width * unit
    int width, height, unit;
    Area clip;
    Font font;
    Area layers[CANVAS_LAYERS]; // what has been drawn since canvas_begin(); the rest is clear
    int layer_count;
} Canvas;

Area area_inset(Area area, int margin);
// These cut a strip off an area and return it.
Area area_take_top(Area *area, int height);
Area area_take_bottom(Area *area, int height);
Area area_take_left(Area *area, int width);
Area area_take_right(Area *area, int width);

// `share` of the way from one colour to another, out of 255.
Colour colour_mix(Colour from, Colour to, unsigned share);

// Starts a picture with no layers. The canvas may be all zero.
void canvas_begin(Canvas *canvas, int width, int height, int unit);
void canvas_free(Canvas *canvas);
// Adds an opaque layer, fills it, and clips to it.
void canvas_layer(Canvas *canvas, Area area, Colour colour);
// Narrows the clip, and returns what it was.
Area canvas_narrow(Canvas *canvas, Area area);

void canvas_fill(Canvas *canvas, Area area, Colour colour);
void canvas_outline(Canvas *canvas, Area area, Colour colour);
// Stretches rows of palette indices over an area.
void canvas_map(Canvas *canvas, Area area, const uint8_t *cells, int columns, int rows,
                const Colour *palette);

int canvas_text_width(const Canvas *canvas, const char *text);
// `y` is the top of a line of FONT_LINE. Both return the x at the text's other end.
int canvas_text(Canvas *canvas, int x, int y, Colour colour, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
int canvas_text_right(Canvas *canvas, int right, int y, Colour colour, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
// Breaks text into lines as wide as the area, draws those that fit, and returns the height that all need.
int canvas_paragraph(Canvas *canvas, Area area, Colour colour, const char *text);
