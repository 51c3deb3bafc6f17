// The raster map, with the blanks, the beam and the findings of the last frame's worth of time.
#include "base/memory.h"
#include "frontend/window/view/panels.h"

enum { AXIS_WIDTH = 32, LEGEND_WIDTH = 78, LEGEND_ROW = 20, LABEL_LINES = 40, MARK_REACH = 3 };

static int x_of(Area plot, int cycle) {
    return plot.x + plot.width * cycle / GBA_LINE_CYCLES;
}

static int y_of(Area plot, int line) {
    return plot.y + plot.height * line / GBA_LINES;
}

static void draw_axes(Canvas *canvas, Area plot) {
    int hblank = x_of(plot, GBA_HBLANK_CYCLE), vblank = y_of(plot, GBA_VISIBLE_LINES);
    for (int line = 0; line < GBA_LINES; line += LABEL_LINES)
        canvas_text_right(canvas, plot.x - 4, y_of(plot, line) - FONT_LINE / 2 + 2, COLOUR_DIM, "%d", line);
    for (int x = plot.x; x < plot.x + plot.width; x += 4)
        canvas_fill(canvas, (Area){x, vblank, 2, 1}, COLOUR_DIM);
    for (int y = plot.y; y < plot.y + plot.height; y += 4)
        canvas_fill(canvas, (Area){hblank, y, 1, 2}, COLOUR_DIM);
    int below = plot.y + plot.height + 3;
    canvas_text(canvas, plot.x, below, COLOUR_DIM, "cycle 0");
    canvas_text(canvas, hblank, below, COLOUR_DIM, "H-blank");
    canvas_text(canvas, plot.x + plot.width + PANEL_PADDING, vblank, COLOUR_DIM, "V-blank");
}

static void draw_marks(Canvas *canvas, Area plot, const Monitor *monitor) {
    for (uint64_t i = 0; i < MIN(monitor->mark_count, MONITOR_MARKS); i++) {
        FindingMark mark = monitor->marks[i];
        Area point = {x_of(plot, mark.moment.cycle), y_of(plot, mark.moment.line), 1, 1};
        if (gba_moment_time(mark.moment) + GBA_FRAME_CYCLES < monitor->raster.painted)
            continue;
        canvas_outline(canvas, area_inset(point, -MARK_REACH), severity_colour(mark.severity));
        canvas_outline(canvas, area_inset(point, -MARK_REACH - 1), severity_colour(mark.severity));
    }
}

// A frame ends with the beam at the start of V-blank, which needs no pointing out.
static void draw_beam(Canvas *canvas, Area plot, GbaMoment beam) {
    if (beam.line == GBA_VISIBLE_LINES)
        return;
    canvas_fill(canvas, (Area){plot.x, y_of(plot, beam.line), plot.width, 1}, COLOUR_TEXT);
    canvas_fill(canvas, (Area){x_of(plot, beam.cycle), y_of(plot, beam.line) - 3, 2, 7}, COLOUR_TEXT);
}

void draw_raster(Canvas *canvas, Area area, const Readings *readings) {
    static const Colour colours[ACTIVITY_COUNT] = {COLOUR_WELL, COLOUR_MIXER, COLOUR_IRQ,
                                                   COLOUR_DMA,  COLOUR_MAIN,  COLOUR_IDLE};
    static const char *const names[ACTIVITY_COUNT] = {"", "Mixer", "IRQ", "DMA", "Main", "Idle"};
    const Monitor *monitor = readings->monitor;
    Area plot = panel_begin(canvas, area, "Raster map", "what runs on each scanline");
    if (!monitor->session) {
        panel_excuse(canvas, plot, "Play or step a frame to fill the map.");
        return;
    }
    area_take_left(&plot, AXIS_WIDTH);
    area_take_top(&plot, 4);
    area_take_bottom(&plot, FONT_LINE + 2);
    Area legend = area_take_right(&plot, LEGEND_WIDTH);
    plot.height -= plot.height > GBA_LINES ? plot.height % GBA_LINES : 0;
    for (Activity activity = ACTIVITY_MIXER; activity < ACTIVITY_COUNT; activity++)
        panel_legend(canvas, legend.x + PANEL_PADDING, area_take_top(&legend, LEGEND_ROW).y,
                     colours[activity], names[activity]);
    canvas_map(canvas, plot, monitor->raster.cells, RASTER_COLUMNS, GBA_LINES, colours);
    draw_axes(canvas, plot);
    draw_marks(canvas, plot, monitor);
    draw_beam(canvas, plot, gba_moment(readings->time));
}
