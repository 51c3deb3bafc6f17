// Draws the audition, and notes where its buttons and sliders are.
#include "base/memory.h"
#include "frontend/report/wording.h"
#include "frontend/window/audition/desk.h"

#include <math.h>

enum { BOTTOM_HEIGHT = 210, SLIDERS_WIDTH = 440, VOICES_WIDTH = 330, HINTS_HEIGHT = 26, COMMENT_LINES = 3 };
enum { BUTTON_WIDTH = 170, BUTTON_HEIGHT = 44, GAP = 6, STOP_SIZE = 28, STOP_ALL_WIDTH = 80 };
enum {
    SLIDER_ROW = 22,
    LABEL_WIDTH = 136,
    VALUE_WIDTH = 74,
    KNOB_WIDTH = 6,
    TIME_WIDTH = 66,
    SCROLL_WIDTH = 3
};
enum { COLOUR_BUTTON = 0x262E40, COLOUR_SOUNDING = COLOUR_SAFE, HOVER_SHARE = 24 };

// Returns whether the pointer is over it.
static bool add_target(Desk *desk, TargetKind kind, size_t index, Area area) {
    if (desk->target_count < DESK_TARGETS)
        desk->targets[desk->target_count++] = (Target){kind, index, area};
    return area_holds(area, desk->x, desk->y);
}

static void draw_button(Desk *desk, Canvas *canvas, Target target, Colour colour) {
    bool under_pointer = add_target(desk, target.kind, target.index, target.area);
    canvas_fill(canvas, target.area, colour_mix(colour, COLOUR_TEXT, under_pointer * HOVER_SHARE));
}

static void draw_cut(Canvas *canvas, Area area, Colour colour, const char *text) {
    Area before = canvas_narrow(canvas, area);
    canvas_text(canvas, area.x, area.y, colour, "%s", text);
    canvas->clip = before;
}

// Keeps the list's first row in range, and draws a bar if it has more rows than show. Returns how many do.
static int settle_scroll(Canvas *canvas, Scroll *scroll, Area area, int row_height, int rows, int chosen) {
    int shown = MAX(1, area.height / row_height);
    if (scroll->follow)
        scroll->first = MAX(chosen - shown + 1, MIN(chosen, scroll->first));
    *scroll = (Scroll){.area = area, .first = MAX(0, MIN(scroll->first, rows - shown))};
    if (rows > shown)
        canvas_fill(canvas,
                    (Area){area.x + area.width + 2, area.y + area.height * scroll->first / rows, SCROLL_WIDTH,
                           MAX(GAP, area.height * shown / rows)},
                    COLOUR_DIM);
    return shown;
}

static void draw_cue(Desk *desk, Canvas *canvas, Area area, size_t index) {
    const PackCue *cue = &desk->audition->pack.cues[index];
    bool sounding = audition_run(desk->audition, index);
    draw_button(desk, canvas, (Target){TARGET_CUE, index, area}, sounding ? COLOUR_SOUNDING : COLOUR_BUTTON);
    Area face = area;
    if (sounding) {
        Area stop = area_take_right(&face, STOP_SIZE);
        draw_button(desk, canvas, (Target){TARGET_STOP, index, stop}, colour_mix(COLOUR_SOUNDING, 0, 60));
        canvas_fill(canvas, (Area){stop.x + STOP_SIZE / 2 - 4, stop.y + stop.height / 2 - 4, 8, 8},
                    COLOUR_TEXT);
    }
    face = area_inset(face, GAP);
    draw_cut(canvas, area_take_top(&face, FONT_LINE + 1), COLOUR_TEXT, cue->name);
    draw_cut(canvas, face, sounding ? COLOUR_MIXER : COLOUR_DIM, cue->action);
    if (index == desk->audition->chosen)
        canvas_outline(canvas, area, COLOUR_IRQ);
}

static void draw_cues(Desk *desk, Canvas *canvas, Area area) {
    const Pack *pack = &desk->audition->pack;
    Area grid = panel_begin(canvas, area, "Cues", "");
    Area stop = {grid.x + grid.width - STOP_ALL_WIDTH, grid.y - PANEL_TITLE_HEIGHT - 2, STOP_ALL_WIDTH,
                 PANEL_TITLE_HEIGHT};
    draw_button(desk, canvas, (Target){TARGET_STOP_ALL, 0, stop}, COLOUR_BUTTON);
    canvas_text(canvas, stop.x + 10, stop.y + 4, COLOUR_TEXT, "Stop all");
    if (desk->audition->gba)
        canvas_text_right(canvas, stop.x - PANEL_PADDING, stop.y + 4, COLOUR_DIM, "%s, %s, %u Hz",
                          phrase_count(pack->cue_count, "cue").text,
                          phrase_count(pack->bank.size, "byte").text, snd_hertz(pack->rate));
    area_take_top(&grid, GAP);
    int columns = MAX(1, grid.width / BUTTON_WIDTH), pitch = (grid.width + GAP) / columns;
    int shown =
        settle_scroll(canvas, &desk->cues, grid, BUTTON_HEIGHT + GAP,
                      (int)(pack->cue_count + columns - 1) / columns, (int)desk->audition->chosen / columns);
    if (!pack->cue_count)
        panel_excuse(canvas, grid,
                     desk->audition->gba ? "The sheet has no cues." : "Save the sheet to try again.");
    size_t first = (size_t)desk->cues.first * columns;
    for (int place = 0; place < shown * columns && first + place < pack->cue_count; place++)
        draw_cue(desk, canvas,
                 (Area){grid.x + place % columns * pitch, grid.y + place / columns * (BUTTON_HEIGHT + GAP),
                        pitch - GAP, BUTTON_HEIGHT},
                 first + place);
}

static int place_on(Area track, const Slider *slider, int32_t value) {
    double share = ((double)value - slider->least) / (slider->most - slider->least);
    return track.x + (int)(fmax(0, fmin(1, share)) * (track.width - KNOB_WIDTH));
}

static void draw_slider(Desk *desk, Canvas *canvas, Area row, const Slider *slider, size_t index) {
    Colour colour = slider->action == CUE_REMOTE_SET_FADER   ? COLOUR_MIXER
                    : slider->action == CUE_REMOTE_SET_LOCAL ? COLOUR_MAIN
                                                             : COLOUR_DMA;
    Area label = area_take_left(&row, LABEL_WIDTH), value = area_take_right(&row, VALUE_WIDTH);
    draw_cut(canvas, area_inset(label, 3), index == desk->slider ? COLOUR_IRQ : COLOUR_TEXT, slider->label);
    canvas_text_right(canvas, value.x + value.width, row.y + 3, COLOUR_TEXT, "%d%s", slider->value,
                      slider->unit);
    add_target(desk, TARGET_SLIDER, index, row);
    int knob = place_on(row, slider, slider->value), zero = place_on(row, slider, 0),
        middle = row.y + row.height / 2;
    canvas_fill(canvas, (Area){row.x, middle - 2, row.width, 4}, COLOUR_LINE);
    canvas_fill(canvas, (Area){MIN(knob, zero), middle - 2, MAX(knob, zero) - MIN(knob, zero), 4}, colour);
    canvas_fill(canvas, (Area){knob, middle - 7, KNOB_WIDTH, 14}, COLOUR_TEXT);
}

static const char *group_title(CueRemoteAction action) {
    return action == CUE_REMOTE_SET_FADER   ? "Faders"
           : action == CUE_REMOTE_SET_LOCAL ? "Its own mailboxes"
                                            : "Global mailboxes";
}

// Each of the three groups has a row for its title.
static int row_of(const Slider *sliders, size_t index) {
    CueRemoteAction action = sliders[index].action;
    return (int)index + 1 + (action != CUE_REMOTE_SET_FADER) + (action == CUE_REMOTE_SET_GLOBAL);
}

static void draw_slider_list(Desk *desk, Canvas *canvas, Area list, const Slider *sliders, size_t count) {
    desk->slider = MIN(desk->slider, count - 1);
    int shown = settle_scroll(canvas, &desk->sliders, list, SLIDER_ROW, row_of(sliders, count - 1) + 1,
                              desk->slider ? row_of(sliders, desk->slider) : 0);
    for (size_t i = 0; i < count; i++) {
        int place = row_of(sliders, i) - desk->sliders.first;
        Area row = {list.x, list.y + place * SLIDER_ROW, list.width, SLIDER_ROW};
        if ((!i || sliders[i].action != sliders[i - 1].action) && place > 0 && place <= shown)
            canvas_text(canvas, row.x, row.y - FONT_LINE, COLOUR_DIM, "%s", group_title(sliders[i].action));
        area_take_left(&row, GAP);
        if (place >= 0 && place < shown)
            draw_slider(desk, canvas, row, &sliders[i], i);
    }
}

static void draw_sliders(Desk *desk, Canvas *canvas, Area area) {
    Slider sliders[AUDITION_MAX_SLIDERS];
    size_t count = audition_sliders(desk->audition, sliders);
    const PackCue *cue = count ? &desk->audition->pack.cues[desk->audition->chosen] : NULL;
    Area list =
        panel_begin(canvas, area, cue ? cue->name : "", cue ? phrase_count(cue->size, "byte").text : "");
    if (!cue)
        return;
    Area comment = {list.x, list.y, list.width, COMMENT_LINES * FONT_LINE};
    if (cue->comment)
        area_take_top(&list,
                      MIN(comment.height, canvas_paragraph(canvas, comment, COLOUR_DIM, cue->comment)));
    draw_slider_list(desk, canvas, list, sliders, count);
}

static void draw_voices(Canvas *canvas, Area area, const CueRemote *remote) {
    static const Colour colours[] = {COLOUR_WELL, COLOUR_MAIN, COLOUR_IRQ, COLOUR_DMA};
    unsigned used = 0;
    for (int i = 0; remote && i < SND_VOICES; i++)
        used += remote->voices[i].use != SND_USE_FREE;
    char remark[40];
    snprintf(remark, sizeof remark, "%u of %d in use", used, SND_VOICES);
    Area bars = panel_begin(canvas, area, "Voices", remark), legend = area_take_bottom(&bars, FONT_LINE - 2);
    int x = panel_legend(canvas, legend.x, legend.y, colours[SND_USE_SONG], "Song");
    x = panel_legend(canvas, x, legend.y, colours[SND_USE_EFFECT], "Effect");
    panel_legend(canvas, x, legend.y, colours[SND_USE_STATE], "State");
    area_take_bottom(&bars, PANEL_PADDING);
    for (int i = 0; i < SND_VOICES; i++) {
        Area bar = {bars.x + (bars.width + 3) * i / SND_VOICES, bars.y, bars.width / SND_VOICES - 3,
                    bars.height};
        CueRemoteVoice voice = remote ? remote->voices[i] : (CueRemoteVoice){0};
        Colour colour = colours[MIN(voice.use, SND_USE_STATE)];
        canvas_fill(canvas, bar, colour_mix(COLOUR_WELL, colour, 40));
        canvas_fill(
            canvas,
            area_take_bottom(&bar, 2 + (int)((bar.height - 2) * sqrt((double)voice.level / UINT8_MAX))),
            colour);
    }
}

static void draw_log(Canvas *canvas, Area area, const Audition *audition) {
    Area list = panel_begin(canvas, area, "Callbacks", phrase_count(audition->log_count, "call").text);
    panel_excuse(canvas, list, audition->log_count ? "" : "None yet.");
    list = area_inset(list, GAP);
    uint64_t shown =
        MIN(audition->log_count, (uint64_t)MAX(0, MIN(AUDITION_LOG_LINES, list.height / FONT_LINE)));
    for (uint64_t i = audition->log_count - shown; i < audition->log_count; i++) {
        const Callback *entry = &audition->log[i % AUDITION_LOG_LINES];
        Area row = area_take_top(&list, FONT_LINE);
        canvas_text_right(canvas, row.x + TIME_WIDTH, row.y, COLOUR_DIM, "%.2f s", entry->seconds);
        area_take_left(&row, TIME_WIDTH + PANEL_PADDING);
        draw_cut(canvas, row, COLOUR_TEXT, entry->text);
    }
}

static void draw_problem(Canvas *canvas, Area *room, const Audition *audition) {
    Area text = {.width = room->width - 2 * PANEL_PADDING};
    int height = canvas_paragraph(canvas, text, COLOUR_TEXT, audition->problem.message);
    Area banner = area_take_top(room, height + FONT_LINE + 2 * PANEL_PADDING);
    canvas_layer(canvas, banner, COLOUR_PROBLEM);
    text = area_inset(banner, PANEL_PADDING);
    canvas_text(canvas, text.x, area_take_top(&text, FONT_LINE).y, COLOUR_ERROR, "The sheet is broken%s.",
                audition->gba ? ", so this is still the last good one" : "");
    canvas_paragraph(canvas, text, COLOUR_TEXT, audition->problem.message);
}

static void draw_hints(Canvas *canvas, Area area, const Controls *controls, SoundLink *sound) {
    static const struct {
        Action first, second;
        const char *meaning;
    } hints[] = {{ACTION_UP, ACTION_DOWN, "choose a cue"}, {ACTION_A, ACTION_COUNT, "play"},
                 {ACTION_B, ACTION_COUNT, "stop"},         {ACTION_PAUSE, ACTION_COUNT, "stop all"},
                 {ACTION_L, ACTION_R, "choose a slider"},  {ACTION_LEFT, ACTION_RIGHT, "move it"}};
    canvas_layer(canvas, area, COLOUR_BACKGROUND);
    int x = area.x + PANEL_PADDING, y = area.y + GAP;
    for (size_t i = 0; i < sizeof hints / sizeof *hints; i++) {
        x = canvas_text(canvas, x, y, COLOUR_IRQ, "%s", controls_first_input(controls, hints[i].first));
        if (hints[i].second != ACTION_COUNT)
            x = canvas_text(canvas, x, y, COLOUR_IRQ, ", %s",
                            controls_first_input(controls, hints[i].second));
        x = canvas_text(canvas, x + GAP, y, COLOUR_DIM, "%s", hints[i].meaning) + 2 * PANEL_PADDING;
    }
    uint32_t dropouts = sound ? sound_link_status(sound).dropouts : 0;
    if (!sound || dropouts)
        canvas_text_right(canvas, area.x + area.width - PANEL_PADDING, y, COLOUR_WARNING, "%s",
                          sound ? phrase_count(dropouts, "host dropout").text : "No sound device");
}

void desk_draw(Desk *desk, Canvas *canvas, const Controls *controls, SoundLink *sound) {
    const Audition *audition = desk->audition;
    Area room = {0, 0, canvas->width, canvas->height};
    desk->target_count = 0;
    if (*audition->problem.message)
        draw_problem(canvas, &room, audition);
    draw_hints(canvas, area_take_bottom(&room, HINTS_HEIGHT), controls, sound);
    Area bottom = area_take_bottom(&room, MIN(BOTTOM_HEIGHT, room.height / 2));
    int side = MIN(SLIDERS_WIDTH, room.width / 2);
    draw_sliders(desk, canvas, area_take_right(&room, side));
    draw_cues(desk, canvas, room);
    draw_cycles(
        canvas, area_take_right(&bottom, side),
        &(Readings){.monitor = &audition->monitor, .time = audition->gba ? gba_time(audition->gba) : 0});
    draw_voices(canvas, area_take_left(&bottom, MIN(VOICES_WIDTH, bottom.width / 2)),
                audition_remote(audition));
    draw_log(canvas, bottom, audition);
}
