#include "frontend/compare/comparison_formats.h"

#include "frontend/run/capture.h"

#include <math.h>

enum { LEFT = 44, TOP = 26, WIDTH = 900, HEIGHT = 160, BOTTOM = 24, GRID_LINES = 4 };

static const char OLD_COLOUR[] = "#909090", NEW_COLOUR[] = "#2b7de0";

// Where several frames share a column, the greatest load among them is drawn, so that no spike is lost.
static void write_line(FILE *out, const Measurement *run, size_t span, const char *colour) {
    size_t frames = (size_t)fmin(run->frames, (double)span), step = (span + WIDTH - 1) / WIDTH;
    fprintf(out, "<path stroke=\"%s\" d=\"", colour);
    for (size_t first = 0; first < frames; first += step) {
        double load = 0;
        for (size_t frame = first; frame < first + step && frame < frames; frame++)
            load = fmax(load, measurement_load_in(run, frame));
        fprintf(out, "%c%.1f %.1f", first ? 'L' : 'M', LEFT + (double)first * WIDTH / (double)span,
                TOP + HEIGHT * (1 - fmin(load / GBA_FRAME_CYCLES, 1)));
    }
    fputs("\"/>\n", out);
}

void comparison_write_chart(const Comparison *comparison, FILE *out) {
    size_t span = (size_t)fmax(fmin(fmax(comparison->frames.old, comparison->frames.new), RUN_MAX_FRAMES), 1);
    fprintf(out,
            "<svg role=\"img\" aria-label=\"The load of each frame in both runs\" viewBox=\"0 0 %d %d\">\n"
            "<text x=\"%d\" y=\"12\">The load of each measured frame: <tspan fill=\"%s\">old</tspan> and "
            "<tspan fill=\"%s\">new</tspan></text>\n",
            LEFT + WIDTH, TOP + HEIGHT + BOTTOM, LEFT, OLD_COLOUR, NEW_COLOUR);
    for (int line = 0; line <= GRID_LINES; line++) {
        int y = TOP + HEIGHT - line * HEIGHT / GRID_LINES;
        fprintf(out,
                "<path stroke=\"#8884\" d=\"M%d %dh%d\"/><text x=\"%d\" y=\"%d\" "
                "text-anchor=\"end\">%d%%</text>\n",
                LEFT, y, WIDTH, LEFT - 6, y + 4, 100 * line / GRID_LINES);
    }
    fprintf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%zu frames</text>\n", LEFT + WIDTH,
            TOP + HEIGHT + BOTTOM - 6, span);
    write_line(out, &comparison->old, span, OLD_COLOUR);
    write_line(out, &comparison->new, span, NEW_COLOUR);
    fputs("</svg>\n", out);
}
