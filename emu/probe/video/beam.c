// Runs the second PPU, and puts together each pixel's facts as the compositor reaches it.
#include "emu/probe/video/beam.h"

#include "base/memory.h"
#include "ppu/line.h"
#include "ppu/scene.h"

#include <stdlib.h>

enum { OUTSIDE_WINDOWS = 3 };

void beam_begin(Beam *beam, const Ppu *ppu, uint64_t time) {
    const VideoWrites *writes = beam->writes;
    free(beam->frame.writes);
    memset(beam, 0, sizeof *beam);
    beam->writes = writes;
    beam->ppu = *ppu;
    ppu_run(&beam->ppu, MAX(time, ppu->time));
    ppu_set_drawing(&beam->ppu, beam->ppu.time, true);
    beam->sprites.line = PPU_LINES;
    *ARRAY_APPEND(beam->frame.writes, beam->frame.write_count) = (VideoWrite){0};
    for (unsigned layer = 0; layer < VIDEO_LAYERS; layer++)
        for (size_t i = 0; i < GBA_PIXELS; i++)
            beam->frame.layers[layer][i] = VIDEO_TRANSPARENT;
}

PixelFact beam_fact(Beam *beam, FactKind kind, unsigned owner, uint32_t address, uint32_t value) {
    size_t halfword = video_halfword(address);
    const VideoWrite *write = &beam->writes->last[halfword];
    if (!beam->noted[halfword] && write->writer != WRITER_NOBODY) {
        beam->noted[halfword] = beam->frame.write_count;
        *ARRAY_APPEND(beam->frame.writes, beam->frame.write_count) = *write;
    }
    return (PixelFact){
        .address = address, .value = value, .write = beam->noted[halfword], .kind = kind, .owner = owner};
}

PixelFact beam_register_fact(Beam *beam, FactKind kind, unsigned owner, uint32_t offset) {
    return beam_fact(beam, kind, owner, GBA_IO + offset, ppu_register(&beam->ppu, offset));
}

PixelFact beam_pixel_fact(Beam *beam, FactKind kind, uint32_t start, uint32_t offset, unsigned bits) {
    PixelFact fact = beam_fact(beam, kind, 0, GBA_VRAM + offset, 0);
    fact.byte = fact.address;
    fact.address = GBA_VRAM + start;
    fact.x = bits;
    return fact;
}

PixelFact beam_tile_fact(Beam *beam, const Tile *tile, unsigned x, unsigned y) {
    PixelFact fact = beam_pixel_fact(beam, FACT_TILE, tile->offset, video_tile_byte(tile, x, y), tile->bits);
    fact.value = tile->number;
    return fact;
}

PixelFact beam_matrix_fact(Beam *beam, uint32_t address, const int16_t matrix[4]) {
    PixelFact fact = beam_fact(beam, FACT_MATRIX, 0, address, ppu_load((const uint8_t *)matrix, 4));
    fact.x = matrix[2];
    fact.y = matrix[3];
    return fact;
}

static PixelFact colour_fact(Beam *beam, unsigned entry) {
    return beam_fact(beam, FACT_COLOUR, 0, GBA_PALETTE + 2 * entry, video_colour(&beam->ppu, entry));
}

// With mosaic, a pixel repeats one to its left.
static const LayerFacts *background_at(const Beam *beam, unsigned bg, int x) {
    const Ppu *ppu = &beam->ppu;
    int size = ppu_bgcnt(ppu, bg) & PPU_BGCNT_MOSAIC ? (ppu_register(ppu, PPU_MOSAIC) & 15) + 1 : 1;
    return &beam->backgrounds[bg][x - x % size];
}

static const LayerFacts *sprite_at(const Beam *beam, const PpuScene *scene, int x) {
    const SpritePixel *row = beam->sprites.rows[beam->ppu.raster.line % 2];
    const uint8_t *shown = scene->sprites->index + PPU_ROW_MARGIN,
                  *flags = scene->sprites->flags + PPU_ROW_MARGIN;
    int size = (ppu_register(&beam->ppu, PPU_MOSAIC) >> 8 & 15) + 1, source = x;
    for (int left = x; left >= x - x % size && flags[left] & PPU_SPRITE_MOSAIC && shown[left] == shown[x];
         left--)
        source = row[left].index == shown[x] ? left : source;
    return &row[source].facts;
}

static LayerFacts layer_facts(Beam *beam, const PpuScene *scene, const PpuStack *stack, int depth, int x) {
    unsigned tag = stack->tag[depth][x], index = stack->index[depth][x];
    LayerFacts facts = {.slots[SLOT_LAYER].kind = FACT_BACKDROP};
    if (tag & PPU_LAYER_OBJ) {
        facts = *sprite_at(beam, scene, x);
        index += SPRITE_COLOURS;
    } else if (tag & PPU_LAYER_BGS) {
        facts = *background_at(beam, __builtin_ctz(tag), x);
    }
    if (!(tag & PPU_LAYER_BG2 && scene->direct))
        facts.slots[SLOT_COLOUR] = colour_fact(beam, index);
    return facts;
}

static PixelFact window_fact(Beam *beam, const PpuScene *scene, int x) {
    unsigned inside = scene->windows[x] & 3;
    if (scene->sprites)
        inside |= scene->sprites->flags[PPU_ROW_MARGIN + x] & PPU_SPRITE_WINDOW;
    unsigned window = __builtin_ctz((inside & scene->enabled_windows) | 1 << OUTSIDE_WINDOWS);
    PixelFact fact = beam_register_fact(beam, FACT_WINDOW, 0, window < 2 ? PPU_WININ : PPU_WINOUT);
    fact.x = window;
    return fact;
}

// The strength of an effect changes more often than BLDCNT does, so that is the write to name.
static PixelFact effect_fact(Beam *beam, FactKind kind, uint32_t strength) {
    PixelFact fact = beam_register_fact(beam, kind, 0, strength);
    fact.x = fact.value;
    fact.value = ppu_register(&beam->ppu, PPU_BLDCNT);
    return fact;
}

static void note_pixel(Beam *beam, const PpuScene *scene, const PpuStack *stack, int x, PixelFact *facts) {
    if (ppu_is_blank(&beam->ppu, &beam->ppu.raster)) {
        facts[SLOT_LAYER] = beam_register_fact(beam, FACT_FORCED_BLANK, 0, PPU_DISPCNT);
        return;
    }
    LayerFacts layer = layer_facts(beam, scene, stack, 0, x);
    memcpy(facts, &layer, sizeof layer);
    if (ppu_has_windows(&beam->ppu))
        facts[SLOT_WINDOW] = window_fact(beam, scene, x);
    if (stack->blended[x]) {
        facts[SLOT_EFFECT] = effect_fact(beam, FACT_BLEND, PPU_BLDALPHA);
        layer = layer_facts(beam, scene, stack, 1, x);
        memcpy(facts + SLOT_SECOND_LAYER, &layer, sizeof layer);
    } else if (stack->faded[x] && ppu_register(&beam->ppu, PPU_BLDY)) {
        facts[SLOT_EFFECT] = effect_fact(beam, FACT_FADE, PPU_BLDY);
    }
}

static void draw_layers(Beam *beam, const PpuScene *scene, int x, size_t at) {
    const Ppu *ppu = &beam->ppu;
    for (unsigned layer = 0; layer < VIDEO_LAYERS; layer++)
        beam->frame.layers[layer][at] = VIDEO_TRANSPARENT;
    for (const PpuSceneLayer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++) {
        bool is_direct = layer->tag & PPU_LAYER_BG2 && scene->direct;
        if (layer->index[x])
            beam->frame.layers[__builtin_ctz(layer->tag)][at] =
                is_direct ? ppu_load((const uint8_t *)scene->direct + 2 * x, 2) & COLOUR_BITS
                          : video_colour(ppu, layer->index[x]);
    }
    unsigned sprite = scene->sprites ? scene->sprites->index[PPU_ROW_MARGIN + x] : 0;
    if (sprite)
        beam->frame.layers[VIDEO_LAYER_SPRITES][at] = video_colour(ppu, SPRITE_COLOURS + sprite);
}

static void follow_compositor(Beam *beam, int begin, int end) {
    Ppu *ppu = &beam->ppu;
    PpuScene scene;
    PpuMosaicRows spare;
    PpuStack stack;
    ppu_arrange_span(ppu, &scene, begin, end);
    ppu_finish_scene(ppu, &ppu->raster, &ppu->canvas, &scene, &spare);
    ppu->painter->stack(ppu, &scene, &stack);
    for (int x = begin; x < end; x++) {
        size_t at = (size_t)ppu->raster.line * PPU_WIDTH + x;
        PixelHistory *pixel = &beam->frame.pixels[at];
        *pixel = (PixelHistory){.time = ppu->line_start + PPU_COMPOSE_CYCLE + x * PPU_PIXEL_CYCLES};
        note_pixel(beam, &scene, &stack, x, pixel->facts);
        draw_layers(beam, &scene, x, at);
    }
}

// Ending a span after the line's first cycle keeps the PPU from drawing the line whole, which would leave no
// layers to look at. The other two ends are where a sprite pass begins and where drawing ends.
static unsigned span_end(unsigned from) {
    return from == 0               ? 1
           : from < PPU_PASS_CYCLE ? PPU_PASS_CYCLE
           : from < PPU_DRAW_END   ? PPU_DRAW_END
                                   : PPU_LINE_CYCLES;
}

void beam_run(Beam *beam, uint64_t time) {
    Ppu *ppu = &beam->ppu;
    while (ppu->time < time) {
        unsigned line = ppu->time / PPU_LINE_CYCLES % PPU_LINES, from = ppu->time % PPU_LINE_CYCLES;
        unsigned to = MIN(span_end(from), from + (time - ppu->time));
        int32_t cursors[2][2];
        memcpy(cursors, ppu->canvas.cursor, sizeof cursors);
        ppu_run(ppu, ppu->time + to - from);
        beam_follow_sprites(beam, line, from, to);
        if (line >= PPU_HEIGHT || from >= PPU_DRAW_END)
            continue;
        beam_follow_backgrounds(beam, cursors, from, to);
        int begin = ppu_pixels_before(from, PPU_COMPOSE_CYCLE, PPU_WIDTH);
        int end = ppu_pixels_before(to, PPU_COMPOSE_CYCLE, PPU_WIDTH);
        if (begin < end)
            follow_compositor(beam, begin, end);
    }
}
