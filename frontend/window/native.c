// An engine program that is built for the host, in the window. Its code is replaced when it is rebuilt.
#include "base/memory.h"
#include "frontend/load/picture.h"
#include "frontend/native/library.h"
#include "frontend/native/machine.h"
#include "frontend/window/stage.h"
#include "frontend/window/window.h"

#include <stdlib.h>
#include <string.h>

enum { POLL_FRAMES = 6 };

typedef struct NativeWindow {
    Stage stage;
    const char *path;
    NativeLibrary *library;
    Capture capture;
    uint32_t frame, last_frame;
    bool paused;
    uint16_t picture[PICTURE_PIXELS];
} NativeWindow;

static uint16_t give_keys(void *context, uint32_t frame) {
    (void)frame;
    NativeWindow *window = context;
    return controls_take_keys(&window->stage.controls);
}

static bool is_over(const NativeWindow *window) {
    return window->stage.quit || (window->last_frame && window->frame >= window->last_frame);
}

static void show(NativeWindow *window, const int16_t *sound, size_t pairs) {
    Stage *stage = &window->stage;
    stage_play(stage, sound, pairs);
    stage->still = window->paused;
    Canvas *canvas = stage_begin(stage);
    if (canvas)
        stage_show(stage, window->picture, (Area){0, 0, canvas->width, canvas->height});
    stage_set_title(stage, path_name(window->path), window->paused ? "paused" : "");
    stage_wait(stage);
    for (StageEvent event; stage_poll(stage, &event);) {
        window->paused ^= event.action == ACTION_PAUSE;
        free(event.desktop.path);
    }
}

static void present(void *context, const uint16_t *picture, const int16_t *sound, size_t pairs) {
    NativeWindow *window = context;
    if (is_over(window))
        return;
    window->frame++;
    memcpy(window->picture, picture, sizeof window->picture);
    capture_sound(&window->capture, sound, pairs);
    show(window, sound, pairs);
}

static void follow_library(NativeWindow *window, NativeMachine *machine) {
    Error error;
    size_t state_size = native_library_program(window->library)->state_size;
    NativeReload outcome = native_library_poll(window->library, &error);
    const HwProgram *program = native_library_program(window->library);
    if (outcome == NATIVE_BROKEN)
        stage_complain(&window->stage, &error);
    if (outcome != NATIVE_RELOADED)
        return;
    native_replace(machine, program);
    stage_say(&window->stage, "Reloaded %s at frame %u, %s", path_name(window->path), window->frame,
              program->state_size == state_size ? "keeping its state" : "afresh: its state has another size");
}

static void run(NativeWindow *window) {
    NativeHost host = {.context = window, .keys = give_keys, .present = present};
    NativeMachine *machine = memory_check(native_create(native_library_program(window->library), &host));
    for (unsigned turn = 0; !is_over(window); turn++) {
        if (window->paused)
            show(window, NULL, 0);
        else
            native_step(machine);
        if (turn % POLL_FRAMES == 0)
            follow_library(window, machine);
    }
    native_destroy(machine);
}

static bool run_and_capture(NativeWindow *window, const CaptureOptions *options, Error *error) {
    if (!capture_begin(&window->capture, options, error))
        return false;
    run(window);
    return (!window->capture.wav || wav_commit(window->capture.wav, error)) &&
           (!options->screenshot || picture_save(options->screenshot, window->picture, error));
}

ExitStatus window_run_native(const char *library, const CaptureOptions *capture, const char *controls,
                             Error *error) {
    NativeWindow window = {
        .path = library, .library = native_library_open(library, error), .last_frame = capture->frames};
    if (!window.library)
        return STATUS_BAD_INPUT;
    bool fine = stage_open(&window.stage, controls, STAGE_WIDTH, STAGE_HEIGHT, error);
    if (fine) {
        window.stage.offered |= action_range(ACTION_PAUSE, ACTION_PAUSE);
        fine = run_and_capture(&window, capture, error);
        stage_close(&window.stage);
    }
    native_library_close(window.library);
    return fine ? STATUS_FINE : STATUS_BAD_INPUT;
}
