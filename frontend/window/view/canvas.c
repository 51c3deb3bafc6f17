#include "frontend/window/view/canvas.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

Area area_inset(Area area, int margin) {
    return (Area){area.x + margin, area.y + margin, area.width - 2 * margin, area.height - 2 * margin};
}

Area area_take_top(Area *area, int height) {
    area->y += height;
    area->height -= height;
    return (Area){area->x, area->y - height, area->width, height};
}

Area area_take_bottom(Area *area, int height) {
    area->height -= height;
    return (Area){area->x, area->y + area->height, area->width, height};
}

Area area_take_left(Area *area, int width) {
    area->x += width;
    area->width -= width;
    return (Area){area->x - width, area->y, width, area->height};
}

Area area_take_right(Area *area, int width) {
    area->width -= width;
    return (Area){area->x + area->width, area->y, width, area->height};
}

static Area overlap(Area a, Area b) {
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    int width = MIN(a.x + a.width, b.x + b.width) - x, height = MIN(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? (Area){x, y, width, height} : (Area){0};
}

static Area visible_pixels(const Canvas *canvas, Area area) {
    Area part = overlap(area, canvas->clip);
    int unit = canvas->unit;
    return (Area){part.x * unit, part.y * unit, part.width * unit, part.height * unit};
}

static uint32_t *pixel_at(const Canvas *canvas, int x, int y) {
    return canvas->pixels + (size_t)y * canvas->width * canvas->unit + x;
}

Colour colour_mix(Colour from, Colour to, unsigned share) {
    enum { RED_AND_BLUE = 0xFF00FF, GREEN = 0x00FF00 };
    share += share >> 7;
    uint32_t outer = (from & RED_AND_BLUE) * (256 - share) + (to & RED_AND_BLUE) * share;
    uint32_t inner = (from & GREEN) * (256 - share) + (to & GREEN) * share;
    return (outer >> 8 & RED_AND_BLUE) | (inner >> 8 & GREEN);
}

void canvas_begin(Canvas *canvas, int width, int height, int unit) {
    if (unit != canvas->unit) {
        font_free(&canvas->font);
        font_init(&canvas->font, unit);
    }
    if (width != canvas->width || height != canvas->height || unit != canvas->unit) {
        free(canvas->pixels);
        canvas->pixels = memory_allocate((size_t)width * height * unit * unit, sizeof *canvas->pixels);
    }
    canvas->width = width;
    canvas->height = height;
    canvas->unit = unit;
    canvas->clip = (Area){0};
    canvas->layer_count = 0;
}

void canvas_free(Canvas *canvas) {
    font_free(&canvas->font);
    free(canvas->pixels);
}

void canvas_layer(Canvas *canvas, Area area, Colour colour) {
    canvas->clip = overlap(area, (Area){0, 0, canvas->width, canvas->height});
    if (canvas->clip.width && canvas->layer_count < CANVAS_LAYERS)
        canvas->layers[canvas->layer_count++] = canvas->clip;
    canvas_fill(canvas, area, colour);
}

Area canvas_narrow(Canvas *canvas, Area area) {
    Area before = canvas->clip;
    canvas->clip = overlap(area, before);
    return before;
}

void canvas_fill(Canvas *canvas, Area area, Colour colour) {
    Area part = visible_pixels(canvas, area);
    for (int y = part.y; y < part.y + part.height; y++)
        for (int x = 0; x < part.width; x++)
            pixel_at(canvas, part.x, y)[x] = colour;
}

void canvas_outline(Canvas *canvas, Area area, Colour colour) {
    canvas_fill(canvas, area_take_top(&area, 1), colour);
    canvas_fill(canvas, area_take_bottom(&area, 1), colour);
    canvas_fill(canvas, area_take_left(&area, 1), colour);
    canvas_fill(canvas, area_take_right(&area, 1), colour);
}

void canvas_map(Canvas *canvas, Area area, const uint8_t *cells, int columns, int rows,
                const Colour *palette) {
    enum { FRACTION = 16 };
    Area part = visible_pixels(canvas, area);
    int unit = canvas->unit;
    for (int y = part.y; y < part.y + part.height; y++) {
        const uint8_t *row = cells + (y - area.y * unit) * rows / (area.height * unit) * columns;
        uint32_t *pixels = pixel_at(canvas, part.x, y), step = (columns << FRACTION) / (area.width * unit);
        for (uint32_t x = 0, place = (part.x - area.x * unit) * step; x < (uint32_t)part.width;
             x++, place += step)
            pixels[x] = palette[row[place >> FRACTION]];
    }
}

static void draw_glyph(Canvas *canvas, int left, int top, Colour colour, const Glyph *glyph) {
    Area part = visible_pixels(canvas, (Area){left, top, glyph->advance, FONT_CELL_HEIGHT});
    int unit = canvas->unit;
    for (int y = part.y; y < part.y + part.height; y++) {
        const uint8_t *ink =
            glyph->coverage + (y - top * unit) * FONT_CELL_WIDTH * unit + part.x - left * unit;
        uint32_t *pixels = pixel_at(canvas, part.x, y);
        for (int x = 0; x < part.width; x++)
            if (ink[x])
                pixels[x] = colour_mix(pixels[x], colour, ink[x]);
    }
}

static int draw_until(Canvas *canvas, int x, int y, Colour colour, const char *text, const char *end) {
    while (text < end) {
        const Glyph *glyph = font_take(&canvas->font, &text);
        draw_glyph(canvas, x, y + 1, colour, glyph);
        x += glyph->advance;
    }
    return x;
}

int canvas_text_width(const Canvas *canvas, const char *text) {
    int width = 0;
    while (*text)
        width += font_take(&canvas->font, &text)->advance;
    return width;
}

__attribute__((format(printf, 6, 0))) static int draw_formatted(Canvas *canvas, int x, int y, Colour colour,
                                                                bool from_right, const char *format,
                                                                va_list values) {
    char *text = text_format_list(format, values);
    int left = from_right ? x - canvas_text_width(canvas, text) : x;
    int right = draw_until(canvas, left, y, colour, text, text + strlen(text));
    free(text);
    return from_right ? left : right;
}

int canvas_text(Canvas *canvas, int x, int y, Colour colour, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int right = draw_formatted(canvas, x, y, colour, false, format, values);
    va_end(values);
    return right;
}

int canvas_text_right(Canvas *canvas, int right, int y, Colour colour, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int left = draw_formatted(canvas, right, y, colour, true, format, values);
    va_end(values);
    return left;
}

// After the last word that fits or, if none does, the last character; a line has at least one.
static const char *line_end(const Canvas *canvas, const char *text, int width) {
    const char *after_word = NULL;
    for (const char *at = text; *at; after_word = *at == ' ' ? at : after_word) {
        const char *character = at;
        width -= font_take(&canvas->font, &at)->advance;
        if (width < 0 && character != text)
            return after_word ? after_word : character;
    }
    return text + strlen(text);
}

int canvas_paragraph(Canvas *canvas, Area area, Colour colour, const char *text) {
    int height = 0;
    for (; *text; text += strspn(text, " "), height += FONT_LINE) {
        const char *end = line_end(canvas, text, area.width);
        if (height + FONT_LINE <= area.height)
            draw_until(canvas, area.x, area.y + height, colour, text, end);
        text = end;
    }
    return height;
}
