// The video state in words, so that the prompt and the HTML report say the same. The caller frees each text.
#pragma once

#include "emu/probe/video/history.h"

// "BG0" to "BG3", or "OBJ".
const char *video_layer_name(unsigned layer);
// The display mode, and any forced blank, windows, mosaic and effect.
char *video_describe_display(const Ppu *ppu);
// "text, priority 1, 256x256, 4 bits a pixel, tiles at 0x06000000, map at 0x0600F800, scrolled to (4, 0)".
char *video_describe_layer(const Ppu *ppu, unsigned layer);
// What a sprite has beyond its place, size, tile and priority: "palette bank 2, flipped horizontally".
char *video_describe_sprite(const SpriteState *sprite);
// "0x7C1F (red 31, green 0, blue 31)".
char *video_describe_colour(uint16_t colour);

// Such as "Map entry".
const char *pixel_fact_title(const PixelFact *fact);
// Such as "column 3, row 7, at 0x0600F9C6, is 0x2011: tile 17, palette bank 2".
char *pixel_fact_describe(const PixelFact *fact);
