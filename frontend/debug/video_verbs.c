// The commands that show the video state, as text or as PNG files, and the history of a pixel.
#include "base/memory.h"
#include "frontend/debug/verbs.h"
#include "frontend/load/picture.h"

#include "emu/debug/redraw.h"
#include "emu/probe/video/words.h"

#include <stdlib.h>
#include <string.h>

enum { TITLE_WIDTH = 10, SPRITE_SIDE = 64, SPRITES_ACROSS = 16, SWATCH_SIDE = 8 };

static Ppu *ppu_of(const Call *call) {
    return gba_ppu(call->shell->gba);
}

// Cuts "to FILE" off the command's text. `*path` is null if there is none.
static bool take_file(Call *call, const char **path) {
    Call rest = *call;
    rest.text = cut_at_word(call->text, "to");
    *path = NULL;
    if (!rest.text)
        return true;
    if (!call->shell->config.files)
        return error_set(call->error, "files can be written only from gbascope's own prompt");
    *path = call_output_path(&rest);
    return *path;
}

static Image image_create(unsigned width, unsigned height) {
    uint16_t *pixels = memory_allocate((size_t)width * height, sizeof *pixels);
    for (size_t i = 0; i < (size_t)width * height; i++)
        pixels[i] = VIDEO_TRANSPARENT;
    return (Image){width, height, pixels};
}

// Frees the image.
static bool save_image(const Call *call, const char *path, Image image) {
    bool saved = image_save(path, image, call->error);
    free(image.pixels);
    return saved;
}

// Frees the sheet.
static bool save_sheet(const Call *call, const char *path, Sheet sheet) {
    Image image = image_create(sheet.columns * sheet.cell_width, sheet.rows * sheet.cell_height);
    sheet_draw(ppu_of(call), &sheet, image.pixels, image.width);
    free(sheet.cells);
    return save_image(call, path, image);
}

// The last frame that was asked for is kept, since one question about a pixel usually leads to another.
static const DrawnFrame *redraw(const Call *call, bool with_writers) {
    Shell *shell = call->shell;
    uint64_t state = gba_state_hash(shell->gba);
    if (!shell->drawn || shell->drawn_state != state || with_writers > shell->drawn_with_writers) {
        drawn_frame_destroy(shell->drawn);
        shell->drawn = debugger_redraw(shell->debugger, with_writers, shell->is_interrupted);
        shell->drawn_state = state;
        shell->drawn_with_writers = with_writers;
    }
    if (!shell->drawn)
        error_format(call->error, "interrupted");
    return shell->drawn;
}

static void say_fact(Shell *shell, const DrawnFrame *frame, const PixelFact *fact) {
    char *text = pixel_fact_describe(fact);
    shell_say(shell, "  %-*s %s", TITLE_WIDTH, pixel_fact_title(fact), text);
    free(text);
    if (!fact->write) {
        if (fact->address)
            shell_say(shell, "  %-*s   never written", TITLE_WIDTH, "");
        return;
    }
    const VideoWrite *write = &frame->writes[fact->write];
    char *writer = video_write_describe(write, debugger_call_stack(shell->debugger)->functions, true);
    shell_say(shell, "  %-*s   written at %s by %s", TITLE_WIDTH, "", phrase_time(write->time).text, writer);
    free(writer);
}

static bool pixel(Call *call) {
    const char *second = cut_at(call->text, ',');
    uint32_t x = 0, y = 0;
    if (!*call->text || !second || !*second)
        return call_fail_usage(call);
    if (!call_number(call, call->text, 0, GBA_WIDTH - 1, &x) ||
        !call_number(call, second, 0, GBA_HEIGHT - 1, &y))
        return false;
    const DrawnFrame *frame = redraw(call, true);
    if (!frame)
        return false;
    const PixelHistory *history = &frame->pixels[y * GBA_WIDTH + x];
    if (!history->time)
        return error_set(call->error, "the beam has not reached that pixel yet; run a frame first");
    char *colour = video_describe_colour(frame->picture[y * GBA_WIDTH + x]);
    shell_say(call->shell, "Pixel %u, %u is %s, drawn at %s", x, y, colour, phrase_time(history->time).text);
    free(colour);
    for (const PixelFact *fact = history->facts; fact < history->facts + PIXEL_SLOTS; fact++)
        if (fact->kind != FACT_NONE)
            say_fact(call->shell, frame, fact);
    return true;
}

// A background may also be given by its number alone.
static bool take_layer(const Call *call, unsigned count, unsigned *layer) {
    for (*layer = 0; *layer < count; ++*layer) {
        const char *name = video_layer_name(*layer);
        if (!strcasecmp(call->text, name) || (*layer < VIDEO_LAYER_SPRITES && !strcmp(call->text, name + 2)))
            return true;
    }
    return *call->text ? error_set(call->error, "'%.60s' is not one of BG0 to BG3%s", call->text,
                                   count == VIDEO_LAYERS ? " or OBJ" : "")
                       : call_fail_usage(call);
}

static void say_layer(const Call *call, unsigned layer) {
    char *text = video_describe_layer(ppu_of(call), layer);
    shell_say(call->shell, "%s  %s", video_layer_name(layer), text);
    free(text);
}

static bool layers(Call *call) {
    const char *path;
    unsigned layer;
    if (!take_file(call, &path))
        return false;
    if (!path && !*call->text) {
        char *display = video_describe_display(ppu_of(call));
        shell_say(call->shell, "%s", display);
        free(display);
        for (layer = 0; layer < VIDEO_LAYERS; layer++)
            say_layer(call, layer);
        return true;
    }
    if (!take_layer(call, VIDEO_LAYERS, &layer))
        return false;
    if (!path) {
        say_layer(call, layer);
        return true;
    }
    const DrawnFrame *frame = redraw(call, false);
    return frame &&
           image_save(path, (Image){GBA_WIDTH, GBA_HEIGHT, (uint16_t *)frame->layers[layer]}, call->error);
}

static void say_sprite(const Call *call, unsigned number) {
    SpriteState sprite = video_sprite(ppu_of(call), number);
    const PpuSpriteBox *box = &sprite.shape.box;
    char *details = video_describe_sprite(&sprite);
    shell_say(call->shell, "%6u %4d %4d  %2dx%-2d %5u %8u %7u  %s", number, box->x, sprite.y,
              box->texture_width, box->texture_height, sprite.tile, sprite.priority,
              sprite.lines.begin < sprite.lines.end ? video_sprite_cycles(&sprite.shape) : 0, details);
    free(details);
}

static void say_sprite_titles(const Call *call) {
    shell_say(call->shell, "Sprite    x    y  size   tile priority  cycles");
}

// Lists the sprites that are on any of these lines, and gives the cost of the fullest line among them.
static void say_sprites(const Call *call, int first, int last) {
    say_sprite_titles(call);
    for (unsigned number = 0; number < PPU_SPRITES; number++) {
        PpuLineRange lines = video_sprite(ppu_of(call), number).lines;
        if (MAX(lines.begin, first) < MIN(lines.end, last + 1))
            say_sprite(call, number);
    }
    int fullest = first;
    for (int line = first; line <= last; line++)
        if (video_sprite_line(ppu_of(call), line).cycles > video_sprite_line(ppu_of(call), fullest).cycles)
            fullest = line;
    SpriteLine cost = video_sprite_line(ppu_of(call), fullest);
    shell_say(call->shell, "Line %d%s has %s, for %s of its %s cycles", fullest,
              first < last ? ", the fullest," : "", phrase_count(cost.count, "sprite").text,
              phrase_number(cost.cycles).text, phrase_number(cost.limit).text);
}

static Image draw_all_sprites(const Ppu *ppu) {
    Image image = image_create(SPRITES_ACROSS * SPRITE_SIDE, PPU_SPRITES / SPRITES_ACROSS * SPRITE_SIDE);
    for (size_t number = 0; number < PPU_SPRITES; number++) {
        Sheet sheet = sheet_of_sprite(ppu, number);
        PpuLineRange lines = video_sprite(ppu, number).lines;
        size_t corner = (number / SPRITES_ACROSS * image.width + number % SPRITES_ACROSS) * SPRITE_SIDE;
        if (lines.begin < lines.end)
            sheet_draw(ppu, &sheet, image.pixels + corner, image.width);
        free(sheet.cells);
    }
    return image;
}

static bool sprites(Call *call) {
    const char *path;
    uint32_t number = 0;
    if (!take_file(call, &path))
        return false;
    const char *line = cut_at_word(call->text, "line");
    if (line && (path || *call->text || !*line))
        return call_fail_usage(call);
    if (!call_number(call, line ? line : call->text, 0, line ? GBA_HEIGHT - 1 : PPU_SPRITES - 1, &number))
        return false;
    if (path)
        return *call->text ? save_sheet(call, path, sheet_of_sprite(ppu_of(call), number))
                           : save_image(call, path, draw_all_sprites(ppu_of(call)));
    if (*call->text) {
        say_sprite_titles(call);
        say_sprite(call, number);
    } else {
        say_sprites(call, line ? (int)number : 0, line ? (int)number : GBA_HEIGHT - 1);
    }
    return true;
}

static bool is_blank(const Ppu *ppu, const Tile *tile) {
    for (unsigned i = 0; i < TILE_SIDE * TILE_SIDE; i++)
        if (video_tile_texel(ppu, tile, i % TILE_SIDE, i / TILE_SIDE))
            return false;
    return true;
}

static void say_block(const Call *call, unsigned block) {
    Sheet sheet = sheet_of_tiles(ppu_of(call), block, 0);
    unsigned count = sheet.columns * sheet.rows, filled = 0;
    for (unsigned i = 0; i < count; i++)
        filled += !is_blank(ppu_of(call), &sheet.cells[i].tile);
    shell_say(call->shell, "Block %u  0x%08X, %s tiles %u to %u, %u bits a pixel; %u of %u are not blank",
              block, GBA_VRAM + sheet.cells->tile.offset,
              sheet.cells->tile.offset < PPU_OBJ_VRAM ? "background" : "sprite", sheet.cells->tile.number,
              sheet.cells[count - 1].tile.number, sheet.cells->tile.bits, filled, count);
    free(sheet.cells);
}

static bool say_tile(const Call *call, unsigned block, const char *text) {
    Sheet sheet = sheet_of_tiles(ppu_of(call), block, 0);
    unsigned first = sheet.cells[0].tile.number, step = sheet.cells[1].tile.number - first;
    uint32_t number = first;
    bool valid = call_number(call, text, first, first + step * sheet.columns * sheet.rows - 1, &number);
    Tile tile = sheet.cells[(number - first) / step].tile;
    free(sheet.cells);
    if (!valid)
        return false;
    shell_say(call->shell, "Tile %u, at 0x%08X, %u bits a pixel", tile.number, GBA_VRAM + tile.offset,
              tile.bits);
    for (unsigned y = 0; y < TILE_SIDE; y++) {
        FILE *out = shell_begin_line(call->shell);
        for (unsigned x = 0; x < TILE_SIDE; x++)
            fprintf(out, " %0*X", tile.bits / 4, video_tile_texel(ppu_of(call), &tile, x, y));
        shell_end_line(call->shell);
    }
    return true;
}

static bool tiles(Call *call) {
    const char *path;
    uint32_t block = 0;
    if (!take_file(call, &path))
        return false;
    const char *tile = cut_at(call->text, ',');
    if (((path || tile) && !*call->text) || (path && tile))
        return call_fail_usage(call);
    if (!call_number(call, call->text, 0, TILE_BLOCKS - 1, &block))
        return false;
    if (path)
        return save_sheet(call, path, sheet_of_tiles(ppu_of(call), block, 0));
    if (tile)
        return say_tile(call, block, tile);
    for (unsigned last = *call->text ? block : TILE_BLOCKS - 1; block <= last; block++)
        say_block(call, block);
    return true;
}

static void say_entries(const Call *call, unsigned bg) {
    const Ppu *ppu = ppu_of(call);
    MapSize size = video_map_size(ppu, bg);
    for (unsigned row = 0; row < size.rows; row++) {
        FILE *out = shell_begin_line(call->shell);
        fprintf(out, "%3u:", row);
        for (unsigned column = 0; column < size.columns; column++)
            fprintf(out, " %0*X", ppu_kind(ppu, bg) == PPU_KIND_TEXT ? 4 : 2,
                    video_map_cell(ppu, bg, column, row).entry);
        shell_end_line(call->shell);
    }
}

static bool map(Call *call) {
    const Ppu *ppu = ppu_of(call);
    const char *path;
    unsigned bg;
    if (!take_file(call, &path) || !take_layer(call, VIDEO_LAYER_SPRITES, &bg))
        return false;
    if (ppu_kind(ppu, bg) == PPU_KIND_NONE)
        return error_set(call->error, "mode %u has no %s", ppu_mode(ppu), video_layer_name(bg));
    if (path)
        return save_sheet(call, path, sheet_of_background(ppu, bg));
    say_layer(call, bg);
    if (ppu_kind(ppu, bg) != PPU_KIND_BITMAP)
        say_entries(call, bg);
    return true;
}

static Image draw_palette(const Ppu *ppu) {
    Image image = image_create(BANK_COLOURS * SWATCH_SIDE, PALETTE_COLOURS / BANK_COLOURS * SWATCH_SIDE);
    for (unsigned y = 0; y < image.height; y++)
        for (unsigned x = 0; x < image.width; x++)
            image.pixels[y * image.width + x] =
                video_colour(ppu, y / SWATCH_SIDE * BANK_COLOURS + x / SWATCH_SIDE);
    return image;
}

static bool palette(Call *call) {
    const char *path;
    if (!take_file(call, &path))
        return false;
    if (*call->text)
        return call_fail_usage(call);
    if (path)
        return save_image(call, path, draw_palette(ppu_of(call)));
    for (unsigned first = 0; first < PALETTE_COLOURS; first += BANK_COLOURS) {
        FILE *out = shell_begin_line(call->shell);
        fprintf(out, "%-3s %2u:", first < SPRITE_COLOURS ? "BG" : "OBJ",
                first % SPRITE_COLOURS / BANK_COLOURS);
        for (unsigned i = 0; i < BANK_COLOURS; i++)
            fprintf(out, " %04X", video_colour(ppu_of(call), first + i));
        shell_end_line(call->shell);
    }
    return true;
}

const Verb video_verbs[] = {
    {"pixel", NULL, "X, Y", "Tell what made a pixel of the screen, and who last wrote each part", pixel,
     .details =
         "The pixel is taken as the beam last drew it. To find the writers, the whole run is replayed."},
    {"layers", NULL, "[LAYER [to FILE]]", "Describe the layers, or write one alone as a PNG file", layers,
     .details = "A LAYER is BG0 to BG3, or OBJ. Its picture is as the beam last drew it, before windows and "
                "effects."},
    {"sprites", "oam", "[N|line N] [to FILE]", "List the sprites with their cycles a line, or draw them",
     sprites,
     .details =
         "Without N, the list has the sprites that are on some visible line, and the PNG file has them in "
         "rows of 16."},
    {"tiles", NULL, "[BLOCK[, TILE]] [to FILE]",
     "Describe the blocks of tiles, print a tile, or draw a block", tiles,
     .details = "Blocks 0 to 3 are the backgrounds' and 4 and 5 the sprites'. Depth and palette banks are "
                "taken from "
                "the maps and sprites that use the tiles."},
    {"map", NULL, "BG [to FILE]", "Print a background's map entries, or draw its whole map or bitmap",
     .run = map},
    {"palette", NULL, "[to FILE]", "Print or draw both palettes, a bank to a row", .run = palette},
    {0},
};
