// The frame loop of `gbascope audition`.
#include "base/file_watch.h"
#include "frontend/report/wording.h"
#include "frontend/window/audition/desk.h"
#include "frontend/window/stage.h"
#include "frontend/window/window.h"

#include <stdlib.h>

static void reload(Desk *desk, Stage *stage, FileWatch *watch) {
    Audition *audition = desk->audition;
    stage_rest(stage);
    if (audition_reload(audition))
        stage_say(stage, "Loaded %s: %s, %s", path_name(audition->sheets.items[0]),
                  phrase_count(audition->pack.cue_count, "cue").text,
                  phrase_count(audition->pack.bank.size, "byte").text);
    else
        error_print("%s", audition->problem.message);
    desk->target_count = 0;
    file_watch_replace(watch, audition_inputs(audition)->files, audition_inputs(audition)->file_count);
}

static void take_events(Desk *desk, Stage *stage) {
    for (StageEvent event; stage_poll(stage, &event);) {
        desk_act(desk, event.action);
        if (event.desktop.kind == DESKTOP_POINTER)
            desk_point(desk, event.desktop.x, event.desktop.y, event.desktop.down);
        if (event.desktop.kind == DESKTOP_WHEEL)
            desk_wheel(desk, event.desktop.y);
        free(event.desktop.path);
    }
}

static void run_frame(Desk *desk, Stage *stage) {
    size_t pairs;
    const int16_t *sound = audition_advance(desk->audition, &pairs);
    stage_play(stage, sound, pairs);
    Canvas *canvas = stage_begin(stage);
    if (canvas) {
        desk_draw(desk, canvas, &stage->controls, desktop_sound(stage->desktop));
        stage_show(stage, NULL, desk->cues.area);
    }
    stage_set_title(stage, path_name(desk->audition->sheets.items[0]),
                    *desk->audition->problem.message ? "Broken" : "");
    stage_wait(stage);
}

static void loop(const TextList *sheets, Stage *stage) {
    Desk desk = {.audition = audition_create(sheets)};
    FileWatch watch = {0};
    for (size_t i = 0; i < sheets->count; i++)
        file_watch_add(&watch, sheets->items[i]);
    for (reload(&desk, stage, &watch); !stage->quit; take_events(&desk, stage)) {
        if (file_watch_poll(&watch, host_time()))
            reload(&desk, stage, &watch);
        run_frame(&desk, stage);
    }
    file_watch_free(&watch);
    audition_destroy(desk.audition);
}

// A sheet that is broken from the start can be mended while it is open, but a misspelt name cannot.
static bool can_be_read(const TextList *sheets, Error *error) {
    for (size_t i = 0; i < sheets->count; i++) {
        Bytes bytes;
        if (!file_read(sheets->items[i], PACK_MAX_INPUT_SIZE, &bytes, error))
            return false;
        bytes_free(&bytes);
    }
    return true;
}

ExitStatus window_audition(const TextList *sheets, const char *controls, Error *error) {
    Stage stage;
    if (!can_be_read(sheets, error) || !stage_open(&stage, controls, DESK_WIDTH, DESK_HEIGHT, error))
        return STATUS_BAD_INPUT;
    stage.offered = 0; // the desk shows its keys
    loop(sheets, &stage);
    stage_close(&stage);
    return STATUS_FINE;
}
