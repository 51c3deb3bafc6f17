// Findings as they happen, the latest first. A message is shown where there is room for it.
#include "base/memory.h"
#include "frontend/report/wording.h"
#include "frontend/window/view/panels.h"

enum { STRIPE = 3, INDENT = 9, GAP = 5, FRESH_FRAMES = 45, ROOM_KEPT_FOR = 2 };

static void draw_heading(Canvas *canvas, Area row, const Finding *cause) {
    int left = canvas_text_right(canvas, row.x + row.width, row.y, COLOUR_DIM, "frame %u, line %u",
                                 cause->moment.frame, cause->moment.line);
    if (cause->count > 1)
        left = canvas_text_right(canvas, left - GAP, row.y, COLOUR_TEXT, "%sx",
                                 phrase_number(cause->count).text);
    Area before = canvas_narrow(canvas, (Area){row.x, row.y, left - GAP - row.x, row.height});
    int x = canvas_text(canvas, row.x, row.y, severity_colour(cause->severity), "%s",
                        finding_kind_name(cause->kind));
    canvas_text(canvas, x + INDENT, row.y, COLOUR_TEXT, "%s", cause->culprit);
    canvas->clip = before;
}

// Returns its height. The stripe is bright while the finding keeps happening.
static int draw_cause(Canvas *canvas, Area room, const Finding *cause, bool must_explain, uint32_t frame) {
    Area stripe = area_take_left(&room, INDENT);
    draw_heading(canvas, area_take_top(&room, FONT_LINE), cause);
    int needed = canvas_paragraph(canvas, (Area){.width = room.width}, COLOUR_DIM, cause->message);
    int height = FONT_LINE;
    if (needed <= room.height || must_explain) {
        canvas_paragraph(canvas, room, COLOUR_DIM, cause->message);
        height += MAX(0, MIN(needed, room.height - room.height % FONT_LINE));
    }
    bool fresh = frame < cause->last_frame + FRESH_FRAMES;
    canvas_fill(canvas, (Area){stripe.x, stripe.y, STRIPE, height - 1},
                colour_mix(COLOUR_PANEL, severity_colour(cause->severity), fresh ? UINT8_MAX : 90));
    return height;
}

void draw_findings(Canvas *canvas, Area area, const Readings *readings) {
    const Monitor *monitor = readings->monitor;
    char remark[100];
    snprintf(remark, sizeof remark, "%s%s", phrase_count(monitor->cause_count, "cause").text,
             readings->pause_on_finding ? "; pausing on each" : "");
    Area list = panel_begin(canvas, area, "Findings", remark);
    if (!monitor->cause_count)
        panel_excuse(canvas, list, "Nothing has gone wrong.");
    for (size_t i = 0; i < monitor->cause_count && list.height >= FONT_LINE; i++) {
        Area room = list;
        room.height -= (int)MIN(monitor->cause_count - i - 1, ROOM_KEPT_FOR) * (FONT_LINE + GAP);
        area_take_top(
            &list, draw_cause(canvas, room, &monitor->causes[i], !i, gba_moment(readings->time).frame) + GAP);
    }
}
