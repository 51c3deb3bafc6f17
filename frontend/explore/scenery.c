#include "frontend/explore/scenery.h"

#include "base/memory.h"
#include "ppu/glance.h"

enum {
    PIXELS = PPU_GLANCE_LINES * PPU_WIDTH,
    STRIDE = 5, // pixels, which shares no factor with a tile's width or a dither's
    SAMPLES = PIXELS / STRIDE,
    LINE_STEP = 8, // so that no sprite or row of text can hide between the lines
    STEPS = PPU_GLANCE_SPACING / LINE_STEP + 1,
};

// Moves on to other lines while these are of one colour, and gives false if all are. The next frame begins
// with the lines that had something to show.
static bool find_picture(Scenery *scenery, Ppu *ppu, uint16_t pixels[PIXELS]) {
    for (unsigned tried = 0; tried < STEPS; tried++) {
        ppu_glance(ppu, scenery->step * LINE_STEP + LINE_STEP / 2, pixels);
        if (!array_is_uniform(pixels, PIXELS, sizeof *pixels))
            return true;
        scenery->step = (scenery->step + 1) % STEPS;
    }
    return false;
}

static uint8_t hash_of(uint16_t colour) {
    return colour * 0x9E3779B1U >> 24;
}

// Gives how many samples have a colour that one of the last picture's had.
static unsigned replace_colours(Scenery *scenery, const uint16_t pixels[PIXELS]) {
    uint8_t colours[SCENERY_COLOURS] = {0};
    for (size_t i = 0; i < SAMPLES; i++)
        colours[hash_of(pixels[i * STRIDE])]++;
    unsigned kept = 0;
    for (size_t i = 0; i < SCENERY_COLOURS; i++)
        kept += MIN(colours[i], scenery->colours[i]);
    memcpy(scenery->colours, colours, sizeof colours);
    return kept;
}

bool scenery_follow(Scenery *scenery, Ppu *ppu) {
    uint16_t pixels[PIXELS];
    bool is_blank = !find_picture(scenery, ppu, pixels);
    bool is_cut = replace_colours(scenery, pixels) < SAMPLES / 2 && scenery->seen;
    scenery->seen = true;
    return (is_blank || is_cut) && !array_is_uniform(ppu->vram, PPU_VRAM_SIZE, 1);
}
