// Notes which sprite and tile each pixel of the sprite layer is fetched from, and what each line's sprites
// cost.
#include "emu/probe/video/beam.h"

#include "base/memory.h"

enum { ATTRIBUTES = 3 };

// The pipeline has just read an OAM entry, and goes on to draw it.
static void begin_sprite(Beam *beam) {
    static const LayerSlot slots[ATTRIBUTES] = {SLOT_FIRST_PLACE, SLOT_SECOND_PLACE, SLOT_ENTRY};
    SpriteFetch *fetch = &beam->sprites;
    const PpuSprite *sprite = &fetch->pass.drawing;
    unsigned number = fetch->pass.index - 1;
    fetch->shape = ppu_sprite_shape(sprite->attribute);
    fetch->facts = (LayerFacts){.slots[SLOT_LAYER] = {.kind = FACT_SPRITE,
                                                      .owner = number,
                                                      .x = fetch->shape.box.texture_width,
                                                      .y = fetch->shape.box.texture_height}};
    for (unsigned i = 0; i < ATTRIBUTES; i++) {
        PixelFact *fact = &fetch->facts.slots[slots[i]];
        *fact = beam_fact(beam, FACT_ATTRIBUTE, number, GBA_OAM + number * PPU_OAM_ENTRY_SIZE + 2 * i,
                          sprite->attribute[i]);
        fact->x = i;
        fact->y = sprite->attribute[0] & (PPU_ATTR0_AFFINE | PPU_ATTR0_8BPP);
    }
    if (fetch->shape.box.affine)
        fetch->facts.slots[SLOT_MATRIX] = beam_matrix_fact(
            beam, GBA_OAM + fetch->shape.matrix_entry * PPU_OAM_ENTRY_SIZE + PPU_MATRIX_OFFSET,
            sprite->matrix);
}

// Turns a place in the sprite's box into one in its texture. Returns false if that lies outside it.
static bool find_texel(const SpriteFetch *fetch, int *x, int *y) {
    const PpuSpriteBox *box = &fetch->shape.box;
    if (box->affine) {
        const int16_t *matrix = fetch->pass.drawing.matrix;
        int across = *x - box->width / 2, down = *y - box->height / 2;
        *x = ((matrix[0] * across + matrix[1] * down) >> 8) + box->texture_width / 2;
        *y = ((matrix[2] * across + matrix[3] * down) >> 8) + box->texture_height / 2;
    } else {
        *x = fetch->shape.flip_x ? box->width - 1 - *x : *x;
        *y ^= fetch->shape.flip_y;
    }
    return *x >= 0 && *x < box->texture_width && *y >= 0 && *y < box->texture_height;
}

// Sprites are drawn in OAM order, and a later one wins a pixel only if that is empty or has a higher priority
// number. It then leaves its priority there even where it is transparent, as on the console.
static void draw_column(Beam *beam, int column) {
    const Ppu *ppu = &beam->ppu;
    SpriteFetch *fetch = &beam->sprites;
    const PpuShape *shape = &fetch->shape;
    int x = column, y = ppu_sprite_row(shape, fetch->line, ppu->raster.obj_mosaic.line);
    if (column < shape->begin || column >= shape->end || !find_texel(fetch, &x, &y))
        return;
    SpritePixel *pixel = &fetch->rows[fetch->line % 2][shape->box.x + column];
    Tile tile = video_sprite_tile(ppu, shape, x / TILE_SIDE, y / TILE_SIDE);
    unsigned texel = video_tile_texel(ppu, &tile, x % TILE_SIDE, y % TILE_SIDE);
    unsigned priority = shape->flags & PPU_TAG_PRIORITY;
    if ((texel && shape->flags & PPU_SPRITE_WINDOW) || (pixel->index && pixel->priority <= priority))
        return;
    pixel->priority = priority;
    if (!texel)
        return;
    pixel->index = texel | shape->bank;
    pixel->facts = fetch->facts;
    pixel->facts.slots[SLOT_TILE] = beam_tile_fact(beam, &tile, x % TILE_SIDE, y % TILE_SIDE);
}

// The last slot of a pass reads VRAM but draws nothing.
static void run_slot(Beam *beam) {
    SpriteFetch *fetch = &beam->sprites;
    PpuPass *pass = &fetch->pass;
    unsigned slot = pass->slot, began = pass->draw_begin;
    int per_slot = fetch->shape.box.affine ? 1 : 2;
    if (slot >= began && slot < pass->draw_end && slot + 1 < ppu_pass_slots(&beam->ppu))
        for (int i = 0; i < per_slot; i++)
            draw_column(beam, fetch->shape.box.hidden_columns + (int)(slot - began) * per_slot + i);
    ppu_run_pass(&beam->ppu, pass, &(PpuPassTarget){.line = fetch->line}, slot + 1);
    if (pass->draw_begin != began)
        begin_sprite(beam);
}

static void begin_pass(Beam *beam, unsigned line) {
    SpriteFetch *fetch = &beam->sprites;
    fetch->pass = (PpuPass){0};
    fetch->line = line;
    if (line >= PPU_HEIGHT)
        return;
    memset(fetch->rows[line % 2], 0, sizeof fetch->rows[0]);
    beam->frame.sprite_lines[line] = video_sprite_line(&beam->ppu, line);
}

// The sprites of a line are fetched during the line before it.
void beam_follow_sprites(Beam *beam, unsigned line, unsigned from, unsigned to) {
    SpriteFetch *fetch = &beam->sprites;
    if (from == PPU_PASS_CYCLE)
        begin_pass(beam, (line + 1) % PPU_LINES);
    unsigned elapsed = (from < PPU_PASS_CYCLE ? PPU_LINE_CYCLES : 0) + to - PPU_PASS_CYCLE;
    unsigned end = MIN((elapsed + 1) / PPU_SLOT_CYCLES, ppu_pass_slots(&beam->ppu));
    while (fetch->line < PPU_HEIGHT && fetch->pass.slot < end)
        run_slot(beam);
}
