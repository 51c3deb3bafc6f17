#include "frontend/window/stage.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/system/signals.h"
#include "base/text.h"
#include "emu/gba.h"
#include "frontend/window/view/panels.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_UNSHOWN = 5, LEAST_PAIRS = 400 };

static const double NOTICE_SECONDS = 2.5, NOTICE_SECONDS_PER_LETTER = 0.04;

// Null if the user has none.
static char *users_controls(void) {
    char *path = path_in_settings("controls.yml");
    if (file_exists(path))
        return path;
    free(path);
    return NULL;
}

static bool load_controls(Controls *controls, const char *named, Error *error) {
    controls_init(controls);
    char *path = named ? text_copy(named) : users_controls();
    if (!path)
        return true;
    Document *document = document_load(path, error);
    bool loaded =
        document && controls_configure(controls, document_root(document), desktop_find_input, error);
    if (document)
        document_free(document);
    free(path);
    return loaded;
}

bool stage_open(Stage *stage, const char *controls, int width, int height, Error *error) {
    *stage = (Stage){.offered = action_range(ACTION_A, ACTION_L) | action_range(ACTION_HELP, ACTION_QUIT)};
    signals_catch_endings();
    signals_survive_closed_pipes();
    if (load_controls(&stage->controls, controls, error))
        stage->desktop = desktop_open(width, height, error);
    if (!stage->desktop)
        return false;
    pacer_start(&stage->pacer, host_time());
    stage_rest(stage);
    stage_begin(stage); // makes the font before the pace is kept
    return true;
}

void stage_close(Stage *stage) {
    desktop_close(stage->desktop);
    canvas_free(&stage->canvas);
}

static Action take_input(Stage *stage, const DesktopEvent *event) {
    Action action = controls_set(&stage->controls, event->device, event->input, event->down);
    if (!event->down || (event->repeated && !action_repeats(action)))
        return ACTION_COUNT;
    stage->quit |= action == ACTION_QUIT && !stage->help;
    stage->help = action == ACTION_HELP ? !stage->help : stage->help && action != ACTION_QUIT;
    if (action == ACTION_FULL_SCREEN) {
        stage_rest(stage);
        desktop_toggle_full_screen(stage->desktop);
    }
    return action;
}

bool stage_poll(Stage *stage, StageEvent *event) {
    stage->quit |= signals_want_ending();
    if (!desktop_poll(stage->desktop, &event->desktop))
        return false;
    DesktopEventKind kind = event->desktop.kind;
    event->action = kind == DESKTOP_INPUT ? take_input(stage, &event->desktop) : ACTION_COUNT;
    if (kind == DESKTOP_UNPLUGGED)
        controls_release(&stage->controls, event->desktop.device);
    stage->quit |= kind == DESKTOP_QUIT;
    stage->unshown = MOST_UNSHOWN;
    return true;
}

void stage_play(Stage *stage, const int16_t *samples, size_t pairs) {
    SoundLink *sound = desktop_sound(stage->desktop);
    if (stage->resting)
        pacer_start(&stage->pacer, host_time());
    stage->resting = false;
    if (sound)
        sound_link_push(sound, pairs < LEAST_PAIRS ? NULL : samples, pairs, pacer_due(&stage->pacer),
                        host_time());
}

void stage_rest(Stage *stage) {
    SoundLink *sound = desktop_sound(stage->desktop);
    stage->resting = true;
    if (sound)
        sound_link_rest(sound);
}

Canvas *stage_begin(Stage *stage) {
    bool behind = !stage->resting && host_time() > pacer_due(&stage->pacer) + PACER_PERIOD;
    if ((behind || stage->still) && stage->unshown++ < MOST_UNSHOWN)
        return NULL;
    stage->unshown = 0;
    DesktopSize size = desktop_size(stage->desktop);
    canvas_begin(&stage->canvas, size.width, size.height, size.unit);
    return &stage->canvas;
}

Area stage_picture_area(Area room, int unit) {
    int scale = MAX(1, MIN(room.width * unit / GBA_WIDTH, room.height * unit / GBA_HEIGHT));
    int width = GBA_WIDTH * scale, height = GBA_HEIGHT * scale;
    return (Area){room.x * unit + MAX(0, room.width * unit - width) / 2,
                  room.y * unit + MAX(0, room.height * unit - height) / 2, width, height};
}

void stage_show(Stage *stage, const uint16_t *picture, Area room) {
    if (stage->help)
        draw_help(&stage->canvas, room, &stage->controls, stage->offered);
    if (host_time() < stage->notice_until)
        draw_notice(&stage->canvas, room, stage->notice_colour, stage->notice);
    desktop_show(stage->desktop, picture, stage_picture_area(room, stage->canvas.unit), &stage->canvas);
}

void stage_wait(Stage *stage) {
    pacer_advance(&stage->pacer, host_time());
    host_sleep_until(pacer_due(&stage->pacer));
}

static void give_notice(Stage *stage, Colour colour, const char *text) {
    snprintf(stage->notice, sizeof stage->notice, "%s", text);
    stage->notice_colour = colour;
    stage->notice_until = host_time() + NOTICE_SECONDS + NOTICE_SECONDS_PER_LETTER * strlen(text);
}

void stage_say(Stage *stage, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = text_format_list(format, values);
    va_end(values);
    error_print("%s", text);
    give_notice(stage, COLOUR_MIXER, text);
    free(text);
}

void stage_complain(Stage *stage, const Error *error) {
    error_print("%s", error->message);
    give_notice(stage, COLOUR_ERROR, error->message);
}

void stage_hint(Stage *stage) {
    char *text = text_format("%s lists the keys", controls_first_input(&stage->controls, ACTION_HELP));
    give_notice(stage, COLOUR_MAIN, text);
    free(text);
}

void stage_set_title(Stage *stage, const char *name, const char *state) {
    char *title = text_format("%s - gbascope%s%s%s", name, *state ? " (" : "", state, *state ? ")" : "");
    char *harmless = text_harmless(title);
    desktop_set_title(stage->desktop, harmless);
    free(harmless);
    free(title);
}
