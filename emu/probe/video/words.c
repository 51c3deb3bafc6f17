#include "emu/probe/video/words.h"

#include "base/memory.h"
#include "base/text.h"
#include "emu/probe/io_map.h"
#include "ppu/raster.h"

enum { FULL_WEIGHT = 16 };

static const double FIXED_ONE = 256;
static const char *const KIND_NAMES[] = {[PPU_KIND_NONE] = "unused",
                                         [PPU_KIND_TEXT] = "text",
                                         [PPU_KIND_AFFINE] = "affine",
                                         [PPU_KIND_BITMAP] = "bitmap"};

const char *video_layer_name(unsigned layer) {
    static const char *const names[VIDEO_LAYERS] = {"BG0", "BG1", "BG2", "BG3", "OBJ"};
    return names[layer];
}

static void print_if(FILE *out, unsigned condition, const char *text) {
    if (condition)
        fprintf(out, ", %s", text);
}

static void print_flips(FILE *out, unsigned flips) {
    static const char *const words[] = {"", "flipped horizontally", "flipped vertically",
                                        "flipped both ways"};
    print_if(out, flips & 3, words[flips & 3]);
}

static void print_colour(FILE *out, unsigned colour) {
    fprintf(out, "0x%04X (red %u, green %u, blue %u)", colour, colour & 31, colour >> 5 & 31,
            colour >> 10 & 31);
}

char *video_describe_colour(uint16_t colour) {
    TextBuilder text;
    print_colour(text_begin(&text), colour);
    return text_end(&text);
}

static void print_blend(FILE *out, unsigned bldalpha) {
    fprintf(out, "alpha blending of %u/16 and %u/16", MIN(bldalpha & 31, FULL_WEIGHT),
            MIN(bldalpha >> 8, FULL_WEIGHT));
}

static void print_fade(FILE *out, unsigned bldcnt, unsigned bldy) {
    fprintf(out, "a fade of %u/16 to %s", MIN(bldy, FULL_WEIGHT),
            (bldcnt >> 6 & 3) == PPU_EFFECT_BRIGHTEN ? "white" : "black");
}

char *video_describe_display(const Ppu *ppu) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    unsigned dispcnt = ppu_dispcnt(ppu);
    fprintf(out, "Mode %u", ppu_mode(ppu));
    print_if(out, dispcnt & PPU_DISPCNT_FORCED_BLANK, "forced blank");
    print_if(out, dispcnt & PPU_DISPCNT_WIN0, "window 0");
    print_if(out, dispcnt & PPU_DISPCNT_WIN1, "window 1");
    print_if(out, dispcnt & PPU_DISPCNT_OBJ_WINDOW, "sprite window");
    print_if(out, ppu_register(ppu, PPU_MOSAIC), "mosaic");
    print_if(out, ppu_effect(ppu), "");
    if (ppu_effect(ppu) == PPU_EFFECT_ALPHA)
        print_blend(out, ppu_register(ppu, PPU_BLDALPHA));
    else if (ppu_effect(ppu))
        print_fade(out, ppu_register(ppu, PPU_BLDCNT), ppu_register(ppu, PPU_BLDY));
    return text_end(&text);
}

static double origin_of(uint32_t value) {
    return ppu_wrap_origin(value) / FIXED_ONE;
}

static void print_background(FILE *out, const Ppu *ppu, unsigned bg) {
    unsigned bgcnt = ppu_bgcnt(ppu, bg);
    PpuKind kind = ppu_kind(ppu, bg);
    fprintf(out, "%s, priority %u, ", KIND_NAMES[kind], bgcnt & PPU_BGCNT_PRIORITY);
    if (kind == PPU_KIND_BITMAP) {
        PpuBitmap bitmap = ppu_bitmap(ppu);
        fprintf(out, "%dx%d, %d bits a pixel, at 0x%08X", bitmap.width, bitmap.height, 8 * bitmap.pixel_size,
                GBA_VRAM + bitmap.base);
    } else {
        MapSize size = video_map_size(ppu, bg);
        fprintf(out, "%ux%u, %u bits a pixel, tiles at 0x%08X, map at 0x%08X", size.columns * TILE_SIDE,
                size.rows * TILE_SIDE, video_map_cell(ppu, bg, 0, 0).tile.bits,
                GBA_VRAM + ppu_tile_base(bgcnt), GBA_VRAM + ppu_map_base(bgcnt));
    }
    if (kind == PPU_KIND_TEXT) {
        fprintf(out, ", scrolled to (%u, %u)", ppu_hofs(ppu, bg), ppu_register(ppu, PPU_BG0VOFS + 4 * bg));
    } else {
        const uint8_t *origin = (const uint8_t *)ppu->registers + PPU_BG2X + (bg - 2) * (PPU_BG3X - PPU_BG2X);
        fprintf(out, ", origin (%g, %g)", origin_of(ppu_load(origin, 4)), origin_of(ppu_load(origin + 4, 4)));
    }
    print_if(out, kind == PPU_KIND_AFFINE && bgcnt & PPU_BGCNT_WRAP, "wraps");
    print_if(out, bgcnt & PPU_BGCNT_MOSAIC, "mosaic");
}

char *video_describe_layer(const Ppu *ppu, unsigned layer) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    if (!(ppu_dispcnt(ppu) & PPU_DISPCNT_BG0 << layer))
        fputs("off", out);
    else if (layer == VIDEO_LAYER_SPRITES)
        fprintf(out, "sprites, %s mapping", ppu_sprite_mapping(ppu) ? "1D" : "2D");
    else if (ppu_kind(ppu, layer) == PPU_KIND_NONE)
        fprintf(out, "on, but mode %u has no such background", ppu_mode(ppu));
    else
        print_background(out, ppu, layer);
    return text_end(&text);
}

static void print_sprite_modes(FILE *out, unsigned attribute0) {
    print_if(out, attribute0 & PPU_ATTR0_DOUBLE, attribute0 & PPU_ATTR0_AFFINE ? "double size" : "disabled");
    print_if(out, (attribute0 & PPU_ATTR0_MODE) == PPU_ATTR0_TRANSLUCENT, "semi-transparent");
    print_if(out, (attribute0 & PPU_ATTR0_MODE) == PPU_ATTR0_WINDOW, "part of the sprite window");
    print_if(out, attribute0 & PPU_ATTR0_MOSAIC, "mosaic");
}

static void print_transform(FILE *out, unsigned attribute0, unsigned attribute1) {
    if (attribute0 & PPU_ATTR0_AFFINE)
        fprintf(out, ", affine matrix %u", ppu_matrix_entry(attribute1) / 4);
    else
        print_flips(out, attribute1 / PPU_ATTR1_FLIP_X);
}

static void print_sprite_palette(FILE *out, unsigned attribute0, unsigned attribute2) {
    if (attribute0 & PPU_ATTR0_8BPP)
        fputs("256 colours", out);
    else
        fprintf(out, "palette bank %u", attribute2 >> 12);
}

char *video_describe_sprite(const SpriteState *sprite) {
    TextBuilder text;
    FILE *out = text_begin(&text);
    print_sprite_palette(out, sprite->attributes[0], sprite->attributes[2]);
    print_transform(out, sprite->attributes[0], sprite->attributes[1]);
    print_sprite_modes(out, sprite->attributes[0]);
    return text_end(&text);
}

const char *pixel_fact_title(const PixelFact *fact) {
    static const char *const titles[] = {
        [FACT_NONE] = "",
        [FACT_FORCED_BLANK] = "Layer",
        [FACT_BACKDROP] = "Layer",
        [FACT_BACKGROUND] = "Layer",
        [FACT_SPRITE] = "Layer",
        [FACT_SCROLL] = "Scroll",
        [FACT_ORIGIN] = "Origin",
        [FACT_MATRIX] = "Matrix",
        [FACT_ATTRIBUTE] = "OAM",
        [FACT_TEXT_ENTRY] = "Map entry",
        [FACT_AFFINE_ENTRY] = "Map entry",
        [FACT_TILE] = "Tile",
        [FACT_BITMAP_ROW] = "Bitmap",
        [FACT_COLOUR] = "Colour",
        [FACT_WINDOW] = "Window",
        [FACT_BLEND] = "Effect",
        [FACT_FADE] = "Effect",
    };
    return titles[fact->kind];
}

static void print_attribute(FILE *out, const PixelFact *fact) {
    unsigned value = fact->value;
    fprintf(out, "attribute %u, at 0x%08X, is 0x%04X: ", fact->x, fact->address, value);
    if (fact->x == 0) {
        fprintf(out, "y %u", value & 0xFF);
        print_sprite_modes(out, value);
    } else if (fact->x == 1) {
        fprintf(out, "x %d", ppu_sprite_box(fact->y, value).x);
        print_transform(out, fact->y, value);
    } else {
        fprintf(out, "tile %u, priority %u, ", value & PPU_MAP_TILE, value >> 10 & 3);
        print_sprite_palette(out, fact->y, value);
    }
}

static void print_entry(FILE *out, const PixelFact *fact) {
    fprintf(out, "column %u, row %u, at 0x%08X, is ", fact->x, fact->y, fact->address);
    if (fact->kind == FACT_AFFINE_ENTRY) {
        fprintf(out, "tile %u", fact->value);
        return;
    }
    fprintf(out, "0x%04X: tile %u, palette bank %u", fact->value, fact->value & PPU_MAP_TILE,
            fact->value >> 12);
    print_flips(out, fact->value / PPU_MAP_FLIP_X);
}

static void print_pixels(FILE *out, const PixelFact *fact) {
    fprintf(out, fact->kind == FACT_TILE ? "tile %u" : "row %u",
            fact->kind == FACT_TILE ? fact->value : fact->y);
    fprintf(out, ", at 0x%08X, with %u bits a pixel", fact->address, fact->x);
    if (fact->byte)
        fprintf(out, "; this pixel is at 0x%08X", fact->byte);
}

static void print_palette_entry(FILE *out, const PixelFact *fact) {
    unsigned entry = (fact->address - GBA_PALETTE) / 2;
    fprintf(out, "%s palette entry %u, at 0x%08X, is ", entry < SPRITE_COLOURS ? "background" : "sprite",
            entry % SPRITE_COLOURS, fact->address);
    print_colour(out, fact->value);
}

static const char *register_name(const PixelFact *fact) {
    const IoRegister *io = io_register_at(fact->address);
    return io ? io->name : "";
}

static void print_window(FILE *out, const PixelFact *fact) {
    static const char *const places[] = {"inside window 0", "inside window 1", "inside the sprite window",
                                         "outside the windows"};
    fprintf(out, "%s; %s is 0x%04X", places[fact->x], register_name(fact), fact->value);
}

static void print_fact(FILE *out, const PixelFact *fact) {
    const char *name = register_name(fact);
    switch ((FactKind)fact->kind) {
    case FACT_NONE:
        break;
    case FACT_FORCED_BLANK:
        fprintf(out, "none: forced blank makes the screen white; DISPCNT is 0x%04X", fact->value);
        break;
    case FACT_BACKDROP:
        fputs("the backdrop, as no layer shows here", out);
        break;
    case FACT_BACKGROUND:
        fprintf(out, "%s, %s, priority %u; %s is 0x%04X", video_layer_name(fact->owner), KIND_NAMES[fact->x],
                fact->value & PPU_BGCNT_PRIORITY, name, fact->value);
        break;
    case FACT_SPRITE:
        fprintf(out, "sprite %u, %ux%u", fact->owner, fact->x, fact->y);
        break;
    case FACT_SCROLL:
        fprintf(out, "%s is %u", name, fact->value);
        break;
    case FACT_ORIGIN:
        fprintf(out, "%s is %g", name, origin_of(fact->value));
        break;
    case FACT_MATRIX:
        fprintf(out, "PA %.4g, PB %.4g, PC %.4g, PD %.4g, from 0x%08X", (int16_t)fact->value / FIXED_ONE,
                (int16_t)(fact->value >> 16) / FIXED_ONE, (int16_t)fact->x / FIXED_ONE,
                (int16_t)fact->y / FIXED_ONE, fact->address);
        break;
    case FACT_ATTRIBUTE:
        print_attribute(out, fact);
        break;
    case FACT_TEXT_ENTRY:
    case FACT_AFFINE_ENTRY:
        print_entry(out, fact);
        break;
    case FACT_TILE:
    case FACT_BITMAP_ROW:
        print_pixels(out, fact);
        break;
    case FACT_COLOUR:
        print_palette_entry(out, fact);
        break;
    case FACT_WINDOW:
        print_window(out, fact);
        break;
    case FACT_BLEND:
        print_blend(out, fact->x);
        fprintf(out, " with the layer below; BLDCNT is 0x%04X and BLDALPHA 0x%04X", fact->value, fact->x);
        break;
    case FACT_FADE:
        print_fade(out, fact->value, fact->x);
        fprintf(out, "; BLDCNT is 0x%04X and BLDY %u", fact->value, fact->x);
        break;
    }
}

char *pixel_fact_describe(const PixelFact *fact) {
    TextBuilder text;
    print_fact(text_begin(&text), fact);
    return text_end(&text);
}
