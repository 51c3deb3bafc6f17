#include "frontend/report/html/video.h"

#include "frontend/report/json_parts.h"

#include "emu/probe/video/words.h"

#include <stdlib.h>

// VRAM is stored in pieces, so that frames can share those that did not change.
enum { VRAM_PIECE = 4096 };

typedef enum CellField {
    CELL_OFFSET,
    CELL_NUMBER,
    CELL_COLOUR,
    CELL_FLIPS,
    CELL_ENTRY,
    CELL_FIELDS
} CellField;

// Each list has the steps from one cell's value to the next, as those repeat more than the values do.
// Takes over the sheet.
static json_t *of_sheet(Sheet sheet) {
    json_t *lists[CELL_FIELDS];
    json_int_t before[CELL_FIELDS] = {0};
    for (CellField field = 0; field < CELL_FIELDS; field++)
        lists[field] = json_array();
    for (const MapCell *cell = sheet.cells; cell < sheet.cells + (size_t)sheet.columns * sheet.rows; cell++) {
        const Tile *tile = &cell->tile;
        json_int_t values[CELL_FIELDS] = {tile->hidden ? -1 : WHOLE(tile->offset), tile->number,
                                          tile->first_colour, tile->flips, cell->entry_offset};
        for (CellField field = 0; field < CELL_FIELDS; field++) {
            json_array_append_new(lists[field], json_integer(values[field] - before[field]));
            before[field] = values[field];
        }
    }
    json_t *object =
        json_pack("{si si si si si so so so so so}", "columns", sheet.columns, "rows", sheet.rows,
                  "cell_width", sheet.cell_width, "cell_height", sheet.cell_height, "bits",
                  sheet.cells->tile.bits, "offsets", lists[CELL_OFFSET], "numbers", lists[CELL_NUMBER],
                  "colours", lists[CELL_COLOUR], "flips", lists[CELL_FLIPS], "entries", lists[CELL_ENTRY]);
    free(sheet.cells);
    return object;
}

static bool is_empty(const uint16_t *pixels) {
    for (size_t i = 0; i < GBA_PIXELS; i++)
        if (pixels[i] != VIDEO_TRANSPARENT)
            return false;
    return true;
}

static json_t *of_layers(Store *store, const Ppu *ppu, const DrawnFrame *frame) {
    json_t *layers = json_array();
    for (unsigned layer = 0; layer < VIDEO_LAYERS; layer++) {
        bool has_map = layer < VIDEO_LAYER_SPRITES && video_shows_background(ppu, layer);
        json_t *picture =
            is_empty(frame->layers[layer]) ? json_null() : store_picture(store, frame->layers[layer]);
        json_t *map = has_map ? store_json(store, of_sheet(sheet_of_background(ppu, layer))) : json_null();
        json_array_append_new(layers, json_pack("{ss so so so}", "name", video_layer_name(layer), "text",
                                                json_of_owned_text(video_describe_layer(ppu, layer)),
                                                "picture", picture, "map", map));
    }
    return layers;
}

static json_t *of_sprite(const Ppu *ppu, unsigned number, const SpriteState *sprite) {
    return json_pack("{si si si si si si si si si si so so}", "number", number, "x", sprite->shape.box.x, "y",
                     sprite->y, "width", sprite->shape.box.width, "height", sprite->shape.box.height,
                     "first_line", sprite->lines.begin, "end_line", sprite->lines.end, "tile", sprite->tile,
                     "priority", sprite->priority, "cycles", video_sprite_cycles(&sprite->shape), "details",
                     json_of_owned_text(video_describe_sprite(sprite)), "sheet",
                     of_sheet(sheet_of_sprite(ppu, number)));
}

static json_t *of_sprites(const Ppu *ppu) {
    json_t *sprites = json_array();
    for (unsigned number = 0; number < PPU_SPRITES && ppu_dispcnt(ppu) & PPU_DISPCNT_OBJ; number++) {
        SpriteState sprite = video_sprite(ppu, number);
        if (sprite.lines.begin < sprite.lines.end)
            json_array_append_new(sprites, of_sprite(ppu, number, &sprite));
    }
    return sprites;
}

static json_t *of_sprite_lines(const DrawnFrame *frame) {
    json_t *lines = json_array();
    for (const SpriteLine *line = frame->sprite_lines; line < frame->sprite_lines + GBA_HEIGHT; line++)
        json_array_append_new(lines, json_pack("{si si si}", "count", line->count, "cycles", line->cycles,
                                               "limit", line->limit));
    return lines;
}

static json_t *of_tile_blocks(Store *store, const Ppu *ppu) {
    json_t *blocks = json_array();
    for (unsigned block = 0; block < TILE_BLOCKS; block++) {
        json_t *sheets[3];
        for (unsigned i = 0; i < 3; i++)
            sheets[i] = store_json(store, of_sheet(sheet_of_tiles(ppu, block, 4 * i)));
        json_array_append_new(
            blocks, json_pack("{so so so}", "used", sheets[0], "shallow", sheets[1], "deep", sheets[2]));
    }
    return blocks;
}

json_t *video_state_json(Store *store, const Ppu *ppu, const DrawnFrame *frame) {
    json_t *vram = json_array(), *palette = json_array();
    for (size_t offset = 0; offset < PPU_VRAM_SIZE; offset += VRAM_PIECE)
        json_array_append_new(vram, store_bytes(store, ppu->vram + offset, VRAM_PIECE));
    for (unsigned entry = 0; entry < PALETTE_COLOURS; entry++)
        json_array_append_new(palette, json_integer(video_colour(ppu, entry)));
    return json_pack("{so so so so so so so}", "display", json_of_owned_text(video_describe_display(ppu)),
                     "layers", of_layers(store, ppu, frame), "sprites", of_sprites(ppu), "sprite_lines",
                     of_sprite_lines(frame), "tiles", of_tile_blocks(store, ppu), "vram", vram, "palette",
                     palette);
}
