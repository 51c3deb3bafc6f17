// Controls, controllers and dropped files, with SDL's own simulated devices.
#include "frontend/load/keys.h"
#include "frontend/window/stage.h"
#include "frontend/window/window.h"
#include "testsuite/cli/subject.h"

#include <SDL.h>

static void use_dummy_drivers(void) {
    folder_enter();
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", true);
    setenv("XDG_CONFIG_HOME", "config", true);
}

// A tap counts for one frame, so the second frame has the keys that are held.
static uint16_t held_keys(Stage *stage) {
    for (int frame = 0; frame < 3; frame++)
        for (StageEvent event; stage_poll(stage, &event);)
            continue;
    controls_take_keys(&stage->controls);
    return controls_take_keys(&stage->controls);
}

static SDL_Joystick *plug_pad(Stage *stage) {
    SDL_Joystick *pad = SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0));
    ck_assert_ptr_nonnull(pad);
    held_keys(stage);
    return pad;
}

static uint16_t tilt(Stage *stage, SDL_Joystick *pad, int16_t value) {
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, value);
    return held_keys(stage);
}

TEST(controllers_come_and_go) {
    use_dummy_drivers();
    folder_write_text("controls.yml", "start: [return, PAD:X]\n");
    Stage stage;
    expect_success(stage_open(&stage, "controls.yml", 240, 160, &test_error));
    SDL_Joystick *first = plug_pad(&stage), *second = plug_pad(&stage);
    ck_assert_uint_eq(tilt(&stage, first, 14000), 0);
    ck_assert_uint_eq(tilt(&stage, first, 30000), KEYS_RIGHT);
    ck_assert_uint_eq(tilt(&stage, first, 14000), KEYS_RIGHT);
    ck_assert_uint_eq(tilt(&stage, first, -30000), KEYS_LEFT);
    ck_assert_uint_eq(tilt(&stage, first, 0), 0);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_X, SDL_PRESSED);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
    ck_assert_uint_eq(held_keys(&stage), KEYS_START | KEYS_A);
    SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
    ck_assert_uint_eq(held_keys(&stage), KEYS_START);
    stage_close(&stage);
}

TEST(full_screen_comes_and_goes) {
    use_dummy_drivers();
    Desktop *desktop = desktop_open(240, 160, &test_error);
    SDL_DisplayMode display;
    ck_assert(!SDL_GetDesktopDisplayMode(0, &display));
    desktop_toggle_full_screen(desktop);
    desktop_resize(desktop, 480, 320);
    ck_assert_int_eq(desktop_size(desktop).width, display.w);
    desktop_toggle_full_screen(desktop);
    desktop_resize(desktop, 480, 320);
    ck_assert_int_eq(desktop_size(desktop).width, 480);
    desktop_close(desktop);
}

TEST(taps_count_and_opposites_cancel) {
    Controls controls;
    controls_init(&controls);
    controls_set(&controls, 0, "X", true);
    controls_set(&controls, 0, "X", false);
    ck_assert_uint_eq(controls_take_keys(&controls), KEYS_A);
    controls_set(&controls, 0, "Left", true);
    controls_set(&controls, 1, "pad:dpright", true);
    controls_set(&controls, 1, "pad:dpup", true);
    ck_assert_uint_eq(controls_take_keys(&controls), KEYS_UP);
}

TEST(every_default_is_a_real_input) {
    Controls controls;
    controls_init(&controls);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        for (const Binding *binding = controls.bindings[action]; *binding->input; binding++) {
            char known[INPUT_NAME_SIZE];
            ck_assert(desktop_find_input(binding->input, known));
            ck_assert_int_eq(controls_set(&controls, 0, known, true), action);
        }
    }
}

static const char *configure(Controls *controls, const char *text) {
    controls_init(controls);
    Document *document = document_parse("c.yml", (const uint8_t *)text, strlen(text), &test_error);
    bool fine = controls_configure(controls, document_root(document), desktop_find_input, &test_error);
    document_free(document);
    return fine ? "" : test_error.message;
}

TEST(a_controls_file_moves_inputs_between_actions) {
    Controls controls;
    ck_assert_str_eq(configure(&controls, "\xEF\xBB\xBF"
                                          "a: space\r\nb: X\r\nquit: []\r\n"),
                     "");
    ck_assert_int_eq(controls_set(&controls, 0, "Space", true), ACTION_A);
    ck_assert_int_eq(controls_set(&controls, 0, "X", true), ACTION_B);
    ck_assert_int_eq(controls_set(&controls, 0, "P", true), ACTION_PAUSE);
    ck_assert_int_eq(controls_set(&controls, 0, "Z", true), ACTION_COUNT);
    ck_assert_int_eq(controls_set(&controls, 0, "Escape", true), ACTION_COUNT);
    expect_text(configure(&controls, "a: Q\nb: q\n"), "c.yml:2: 'Q' is already given to a");
    expect_text(configure(&controls, "strat: Q\n"), "did you mean 'start'");
    expect_text(configure(&controls, "a: pad:leftx\n"), "unknown input 'pad:leftx'");
    expect_text(configure(&controls, "a: [1, 2, 3, 4, 5, 6, 7, 8, 9]\n"), "more than 8 inputs");
    expect_text(configure(&controls, "a: {key: X}\n"), "c.yml:1: ");
}

static void drop(const char *path) {
    static SDL_Event event = {.type = SDL_DROPFILE};
    event.drop.file = SDL_strdup(path); // its receiver frees it
    SDL_PushEvent(&event);
}

// The events wait in SDL's queue until the window opens.
TEST(a_dropped_rom_is_played_and_a_bad_one_is_not) {
    use_dummy_drivers();
    folder_write_text("notes.txt", "no ROM");
    ck_assert(!SDL_Init(SDL_INIT_EVENTS));
    drop(subject);
    drop("notes.txt");
    drop("missing.snapshot");
    uint64_t hash;
    ck_assert_int_eq(window_play(&(GameOptions){0}, &(CaptureOptions){.frames = 10}, &(WindowOptions){0},
                                 &hash, &test_error),
                     0);
    ck_assert_uint_eq(
        hash, strtoull(gbascope("run", subject, "--headless", "--frames", "10", "--hash").out, NULL, 16));
}
