// A rolling bar for each frame, against the frame's length.
#include "base/memory.h"
#include "frontend/report/wording.h"
#include "frontend/window/view/panels.h"

enum { BAR_WIDTH = 2, AXIS_WIDTH = 42, MARK_HEIGHT = 4, MEAN_FRAMES = 30, GRID_LINES = 4 };

typedef struct Summary {
    double means[FIGURE_COUNT];
    uint32_t most_mixer;
    bool mixer_known;
} Summary;

static Summary summarise(const FrameRecords *records, int64_t end, int shown) {
    Summary summary = {0};
    unsigned count = 0;
    for (int64_t frame = end - 1; frame >= end - shown; frame--) {
        const FrameRecord *record = frame_record(records, frame);
        if (!record)
            continue;
        summary.most_mixer = MAX(summary.most_mixer, record->figures[FIGURE_MIXER]);
        summary.mixer_known |= record->mixer_known;
        if (frame < end - MEAN_FRAMES)
            continue;
        count++;
        for (FrameFigure figure = 0; figure < FIGURE_COUNT; figure++)
            summary.means[figure] += (record->figures[figure] - summary.means[figure]) / count;
    }
    return summary;
}

// The mixer may run in an interrupt, and is then drawn as the mixer alone.
static void draw_bar(Canvas *canvas, Area bar, const FrameRecord *record) {
    static const Colour colours[] = {COLOUR_MIXER, COLOUR_IRQ, COLOUR_DMA, COLOUR_MAIN, COLOUR_IDLE};
    const uint32_t *figures = record->figures;
    uint32_t work = figures[FIGURE_BUSY] + figures[FIGURE_DMA];
    uint32_t irq =
        figures[FIGURE_MIXER] + figures[FIGURE_IRQ] - MIN(record->mixer_in_irq, figures[FIGURE_IRQ]);
    uint32_t tops[] = {figures[FIGURE_MIXER], MIN(irq, work), MIN(irq + figures[FIGURE_DMA], work), work,
                       GBA_FRAME_CYCLES};
    int height = bar.height;
    for (size_t part = 0; part < sizeof tops / sizeof *tops; part++) {
        int top = (int)(((uint64_t)tops[part] * height + GBA_FRAME_CYCLES / 2) / GBA_FRAME_CYCLES);
        canvas_fill(canvas, area_take_bottom(&bar, MAX(0, top - (height - bar.height))), colours[part]);
    }
}

static void draw_bars(Canvas *canvas, Area plot, const FrameRecords *records, int64_t end) {
    canvas_fill(canvas, plot, COLOUR_WELL);
    for (int64_t frame = end - 1; plot.width >= BAR_WIDTH; frame--) {
        Area bar = area_take_right(&plot, BAR_WIDTH);
        const FrameRecord *record = frame_record(records, frame);
        if (!record)
            continue;
        draw_bar(canvas, bar, record);
        for (FindingSeverity severity = FINDING_WARNING; severity <= FINDING_ERROR; severity++)
            if (record->has_finding[severity])
                canvas_fill(canvas, (Area){bar.x, bar.y - MARK_HEIGHT - 2, BAR_WIDTH, MARK_HEIGHT},
                            severity_colour(severity));
    }
}

static void draw_scale(Canvas *canvas, Area plot) {
    for (int line = 0; line <= GRID_LINES; line++) {
        int y = plot.y + (plot.height - 1) * line / GRID_LINES;
        canvas_text_right(canvas, plot.x - 4, y - FONT_LINE / 2 + 1, COLOUR_DIM, "%d%%",
                          100 - 100 * line / GRID_LINES);
        for (int x = plot.x; line && line < GRID_LINES && x < plot.x + plot.width; x += 4)
            canvas_fill(canvas, (Area){x, y, 1, 1}, COLOUR_DIM);
    }
    canvas_fill(canvas, (Area){plot.x, plot.y, plot.width, 1}, COLOUR_TEXT);
}

static void draw_legend(Canvas *canvas, Area area, const Summary *summary) {
    static const struct {
        const char *name;
        FrameFigure figure;
        Colour colour;
    } parts[] = {{"Mixer", FIGURE_MIXER, COLOUR_MIXER},
                 {"IRQ", FIGURE_IRQ, COLOUR_IRQ},
                 {"DMA", FIGURE_DMA, COLOUR_DMA},
                 {"Busy", FIGURE_BUSY, COLOUR_MAIN},
                 {"Idle", FIGURE_IDLE, COLOUR_IDLE}};
    for (int i = 0; i < (int)COUNT_OF(parts); i++) {
        int x = area.x + area.width * i / (int)COUNT_OF(parts);
        panel_legend(canvas, x, area.y, parts[i].colour, parts[i].name);
        canvas_text(canvas, x + 14, area.y + FONT_LINE, COLOUR_TEXT, "%s",
                    phrase_share(summary->means[parts[i].figure]).text);
    }
}

void draw_cycles(Canvas *canvas, Area area, const Readings *readings) {
    const FrameRecords *records = &readings->monitor->frames;
    int64_t end = gba_moment(readings->time).frame;
    Summary summary = summarise(records, end, (area.width - AXIS_WIDTH - 2 * PANEL_PADDING) / BAR_WIDTH);
    char remark[200] = "no mixer found yet";
    if (summary.mixer_known)
        snprintf(remark, sizeof remark, "mixer %s, at most %s",
                 phrase_number(summary.means[FIGURE_MIXER]).text, phrase_number(summary.most_mixer).text);
    Area plot = panel_begin(canvas, area, "Cycles per frame", remark);
    area_take_left(&plot, AXIS_WIDTH);
    draw_legend(canvas, area_take_bottom(&plot, 2 * FONT_LINE - 2), &summary);
    area_take_bottom(&plot, PANEL_PADDING);
    area_take_top(&plot, MARK_HEIGHT + 2);
    draw_bars(canvas, plot, records, end);
    draw_scale(canvas, plot);
}
