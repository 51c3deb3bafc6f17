#include "frontend/window/view/panels.h"

#include "base/memory.h"

enum { SIDE_WIDTH = 480, BOTTOM_HEIGHT = 230, RASTER_HEIGHT = 290, SEAM = 2, SWATCH = 10 };
enum { HELP_WIDTH = 696, HELP_ROW = 19, HELP_KEY_GAP = 12, STRIPE = 3 };

static bool is_on(unsigned panels, Panel panel) {
    return panels >> panel & 1;
}

// The cycles go below the picture unless the audio is there.
static bool cycles_at_side(unsigned panels) {
    return is_on(panels, PANEL_CYCLES) && is_on(panels, PANEL_AUDIO);
}

Area layout_extra(unsigned panels) {
    bool side = is_on(panels, PANEL_RASTER) || is_on(panels, PANEL_FINDINGS) || cycles_at_side(panels);
    bool bottom = is_on(panels, PANEL_CYCLES) || is_on(panels, PANEL_AUDIO);
    return (Area){.width = side * SIDE_WIDTH, .height = bottom * BOTTOM_HEIGHT};
}

Layout layout_of(unsigned panels, int width, int height) {
    Layout layout = {.picture = {0, 0, width, height}};
    Area extra = layout_extra(panels);
    Area side = area_take_right(&layout.picture, MIN(extra.width, width / 2));
    Area bottom = area_take_bottom(&layout.picture, MIN(extra.height, height / 2));
    layout.panels[PANEL_AUDIO] = bottom;
    layout.panels[PANEL_CYCLES] = cycles_at_side(panels) ? area_take_bottom(&side, bottom.height) : bottom;
    layout.panels[PANEL_RASTER] = side;
    if (is_on(panels, PANEL_RASTER) && is_on(panels, PANEL_FINDINGS))
        layout.panels[PANEL_RASTER] = area_take_top(&side, MIN(RASTER_HEIGHT, side.height * 2 / 3));
    layout.panels[PANEL_FINDINGS] = side;
    return layout;
}

Area draw_panels(Canvas *canvas, unsigned panels, const Readings *readings) {
    static void (*const draw[PANEL_COUNT])(Canvas *, Area, const Readings *) = {draw_cycles, draw_raster,
                                                                                draw_findings, draw_audio};
    Layout layout = layout_of(panels, canvas->width, canvas->height);
    for (Panel panel = 0; panel < PANEL_COUNT; panel++)
        if (is_on(panels, panel))
            draw[panel](canvas, layout.panels[panel], readings);
    return layout.picture;
}

Area panel_begin(Canvas *canvas, Area area, const char *title, const char *remark) {
    area_take_top(&area, area.y ? SEAM : 0);
    area_take_left(&area, area.x ? SEAM : 0);
    canvas_layer(canvas, area, COLOUR_PANEL);
    Area inner = area_inset(area, PANEL_PADDING - SEAM), heading = area_take_top(&inner, PANEL_TITLE_HEIGHT);
    int end = canvas_text(canvas, heading.x, heading.y, COLOUR_TEXT, "%s", title);
    if (end + PANEL_PADDING + canvas_text_width(canvas, remark) <= heading.x + heading.width)
        canvas_text_right(canvas, heading.x + heading.width, heading.y, COLOUR_DIM, "%s", remark);
    return inner;
}

int panel_legend(Canvas *canvas, int x, int y, Colour colour, const char *label) {
    canvas_fill(canvas, (Area){x, y + 2, SWATCH, SWATCH}, colour);
    return canvas_text(canvas, x + SWATCH + 4, y, COLOUR_DIM, "%s", label) + PANEL_PADDING;
}

void panel_excuse(Canvas *canvas, Area area, const char *text) {
    canvas_fill(canvas, area, COLOUR_WELL);
    canvas_paragraph(canvas, area_inset(area, PANEL_PADDING), COLOUR_DIM, text);
}

Colour severity_colour(FindingSeverity severity) {
    return severity == FINDING_ERROR ? COLOUR_ERROR : COLOUR_WARNING;
}

static void draw_help_column(Canvas *canvas, Area area, const char *title, const Controls *controls,
                             uint64_t actions) {
    if (actions)
        canvas_text(canvas, area.x, area_take_top(&area, PANEL_TITLE_HEIGHT).y, COLOUR_DIM, "%s", title);
    int widest = 0;
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (actions >> action & 1)
            widest = MAX(widest, canvas_text_width(canvas, controls_first_input(controls, action)));
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (!(actions >> action & 1))
            continue;
        Area row = area_take_top(&area, HELP_ROW);
        canvas_text(canvas, row.x, row.y, COLOUR_IRQ, "%s", controls_first_input(controls, action));
        canvas_text(canvas, row.x + widest + HELP_KEY_GAP, row.y, COLOUR_TEXT, "%s",
                    action_description(action));
    }
}

void draw_help(Canvas *canvas, Area room, const Controls *controls, uint64_t actions) {
    static const struct {
        const char *title;
        Action first, last;
        int width;
    } columns[] = {{"Console", ACTION_A, ACTION_L, 186},
                   {"View", ACTION_CYCLES, ACTION_QUIT, 232},
                   {"Time and files", ACTION_PAUSE, ACTION_SCREENSHOT, 250}};
    int height = (ACTION_COUNT - ACTION_PAUSE) * HELP_ROW + PANEL_TITLE_HEIGHT + 3 * PANEL_PADDING;
    Area box = {room.x + MAX(0, room.width - HELP_WIDTH) / 2, room.y + MAX(0, room.height - height) / 2,
                HELP_WIDTH, height};
    canvas_layer(canvas, box, COLOUR_PANEL);
    canvas_outline(canvas, box, COLOUR_LINE);
    Area inner = area_inset(box, 18);
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        draw_help_column(canvas, area_take_left(&inner, columns[i].width), columns[i].title, controls,
                         actions & action_range(columns[i].first, columns[i].last));
}

static void draw_label(Canvas *canvas, Area room, bool at_top, Colour colour, const char *text) {
    room = area_inset(room, PANEL_PADDING);
    int width = MIN(room.width - 2 * PANEL_PADDING, canvas_text_width(canvas, text));
    int height = canvas_paragraph(canvas, (Area){.width = width}, colour, text) + PANEL_PADDING;
    Area box = {room.x, at_top ? room.y : room.y + room.height - height, width + 2 * PANEL_PADDING, height};
    canvas_layer(canvas, box, COLOUR_PANEL);
    canvas_fill(canvas, (Area){box.x, box.y, STRIPE, height}, colour);
    canvas_paragraph(canvas, (Area){box.x + PANEL_PADDING + 1, box.y + PANEL_PADDING / 2 + 1, width, height},
                     COLOUR_TEXT, text);
}

void draw_notice(Canvas *canvas, Area room, Colour colour, const char *text) {
    draw_label(canvas, room, false, colour, text);
}

void draw_badge(Canvas *canvas, Area room, const char *text) {
    draw_label(canvas, room, true, COLOUR_IRQ, text);
}
