#include "frontend/window/view/font.h"

#include "base/memory.h"
#include "engine/ui/font.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { COLUMNS = FONT_WIDTH, ROWS = FONT_HEIGHT + 2, SPACE_ADVANCE = 5, GAP = 2 };

// From the back quote to the tilde, written as the engine's are, with two more rows for descenders.
static const char small_letters[][ROWS + 1] = {
    "840000000", "00E1FHF00", "GGUHHHU00", "00FGGGF00", "11FHHHF00", "00EHVGF00", "68U888800", "00FHHHF1E",
    "GGUHHHH00", "404444400", "20222222C", "GGIKOKI00", "444444200", "00QLLLL00", "00UHHHH00", "00EHHHE00",
    "00UHHHUGG", "00FHHHF11", "00MOGGG00", "00FGE1U00", "88U888600", "00HHHHF00", "00HHHA400", "00HLLLA00",
    "00HA4AH00", "00HHHHF1E", "00V248V00", "244844200", "444444444", "844244800", "008L20000",
};

// In thin strokes the engine's looks like an H.
static const char thin_w[] = "HHHLLLA00";

// Where the dots' centres lie, in units: upright and level strokes fall on whole pixels.
static const double column_places[COLUMNS] = {0, 1.5, 3, 4.5, 6};
static const double row_places[ROWS] = {0, 1.5, 3, 4.5, 6, 7.5, 9, 10.5, 12};
static const double STROKE = 1.15;

typedef struct Point {
    double x, y;
} Point;

typedef struct Dots {
    unsigned rows[ROWS];
    int first, last; // the columns that are used
} Dots;

static bool dot_at(const Dots *dots, int column, int row) {
    return column >= 0 && column < COLUMNS && row >= 0 && row < ROWS &&
           dots->rows[row] >> (COLUMNS - 1 - column) & 1;
}

// Digits keep their full width, so that changing figures stand still.
static Dots dots_of(char character) {
    bool digit = character >= '0' && character <= '9';
    const char *own = character >= '`' ? small_letters[character - '`'] : character == 'W' ? thin_w : NULL;
    Dots dots = {.first = digit ? 0 : COLUMNS - 1, .last = digit ? COLUMNS - 1 : 0};
    for (int row = 0; row < ROWS; row++) {
        dots.rows[row] = own ? font_row_dots(own[row]) : font_glyph_row(font_glyph(character), row);
        for (int column = 0; column < COLUMNS; column++) {
            dots.first = dot_at(&dots, column, row) && column < dots.first ? column : dots.first;
            dots.last = dot_at(&dots, column, row) && column > dots.last ? column : dots.last;
        }
    }
    return dots;
}

// A place between two pixels moves to one of them if a stroke runs along it.
static double column_place(const Dots *dots, int column) {
    bool upright = false;
    for (int row = 0; row < ROWS; row++)
        upright |= dot_at(dots, column, row) && dot_at(dots, column, row + 1);
    double place = column_places[column - dots->first];
    return upright ? floor(place) : place;
}

static Point place_of(const Dots *dots, int column, int row) {
    bool level = dots->rows[row] & dots->rows[row] >> 1;
    return (Point){1.5 + column_place(dots, column),
                   1.5 + (level ? floor(row_places[row]) : row_places[row])};
}

static double distance_to_stroke(Point point, Point from, Point to) {
    double dx = to.x - from.x, dy = to.y - from.y, square = dx * dx + dy * dy;
    double along = square > 0 ? ((point.x - from.x) * dx + (point.y - from.y) * dy) / square : 0;
    along = fmax(0, fmin(1, along));
    return hypot(point.x - from.x - along * dx, point.y - from.y - along * dy);
}

static void draw_stroke(Glyph *glyph, int unit, Point from, Point to, double width) {
    for (int y = 0; y < FONT_CELL_HEIGHT * unit; y++) {
        for (int x = 0; x < FONT_CELL_WIDTH * unit; x++) {
            double distance = distance_to_stroke((Point){(x + 0.5) / unit, (y + 0.5) / unit}, from, to);
            int ink = (int)(UINT8_MAX * fmin(1, (width / 2 - distance) * unit + 0.5));
            uint8_t *pixel = &glyph->coverage[y * FONT_CELL_WIDTH * unit + x];
            *pixel = ink > *pixel ? ink : *pixel;
        }
    }
}

// Diagonal neighbours are joined only where no corner joins them already.
static bool are_joined(const Dots *dots, int column, int row, int across, int down) {
    bool cornered =
        across && down && (dot_at(dots, column + across, row) || dot_at(dots, column, row + down));
    return (across || down) && dot_at(dots, column + across, row + down) && !cornered;
}

static void draw_dot(Glyph *glyph, int unit, const Dots *dots, int column, int row) {
    Point from = place_of(dots, column, row);
    bool alone = true;
    for (int neighbour = 0; neighbour < 9; neighbour++) {
        int across = neighbour % 3 - 1, down = neighbour / 3 - 1;
        if (!are_joined(dots, column, row, across, down))
            continue;
        alone = false;
        if (neighbour > 4)
            draw_stroke(glyph, unit, from, place_of(dots, column + across, row + down), STROKE);
    }
    if (alone)
        draw_stroke(glyph, unit, from, from, 1.5 * STROKE);
}

static Glyph make_glyph(char character, int unit) {
    Dots dots = dots_of(character);
    Glyph glyph = {memory_allocate((size_t)FONT_CELL_WIDTH * FONT_CELL_HEIGHT, (size_t)unit * unit),
                   character == ' ' ? SPACE_ADVANCE : (int)column_place(&dots, dots.last) + 1 + GAP};
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            if (dot_at(&dots, column, row))
                draw_dot(&glyph, unit, &dots, column, row);
    return glyph;
}

void font_init(Font *font, int unit) {
    font->unit = unit;
    for (int i = 0; i < FONT_GLYPHS; i++)
        font->glyphs[i] = make_glyph((char)(' ' + i), unit);
}

void font_free(Font *font) {
    for (int i = 0; i < FONT_GLYPHS; i++)
        free(font->glyphs[i].coverage);
}

static bool continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

const Glyph *font_take(const Font *font, const char **text) {
    enum { ACCENTED = 0xC3 }; // the first byte of U+00C0 to U+00FF
    static const char plain[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    uint8_t code = *(*text)++;
    if (code == ACCENTED && continues(**text))
        code = plain[**text & 0x3F];
    while (continues(**text))
        ++*text;
    return &font->glyphs[code < ' ' ? 0 : code > '~' ? '?' - ' ' : code - ' '];
}
