// `gbascope run` in a real window.
#include "frontend/window/view/panels.h"
#include "testsuite/window/display.h"

#include <signal.h>

enum { WIDTH = 720, HEIGHT = 480, WIDE = 1200, TALL = 710 };

static const Area picture = {0, 0, WIDTH, HEIGHT};

static void wait_for_pause_at(unsigned frame, unsigned line) {
    wait_for_title(kept_format("Paused at frame %u, line %u)", frame, line));
}

// With the built-in ROM, every frame is different.
static void expect_frame(Area area, unsigned frame) {
    wait_for_pause_at(frame, 160);
    expect_status(
        gbascope("run", "--headless", "--frames", kept_format("%u", frame), "--screenshot", "expected.png"),
        0);
    wait_for_picture(area, "expected.png");
}

TEST(it_pauses_steps_rewinds_and_scales) {
    window_open("run");
    unsigned frame = window_play_past(20);
    expect_frame(picture, frame);
    press("n", "n");
    expect_frame(picture, frame + 2);
    press("m", "m", "m");
    wait_for_pause_at(frame + 2, 163);
    press("n");
    expect_frame(picture, frame + 3);
    press("F12");
    wait_for_log("Wrote gbascope-1.png");
    expect_same_file("gbascope-1.png", "expected.png");
    press("F5", "n");
    expect_frame(picture, frame + 4);
    xdotool("keydown", "BackSpace");
    wait_for_title("Rewinding at frame 0,");
    xdotool("keyup", "BackSpace");
    wait_for_title("Paused at frame 0,");
    window_play_past(10);
    press("F7");
    frame += 3;
    window_resize(1000, 700);
    expect_frame((Area){20, 30, 960, 640}, frame);
    ck_assert_int_eq(window_close(), 0);
}

TEST(each_overlay_comes_and_goes) {
    Layout layout = layout_of(ALL_PANELS, WIDE, TALL);
    window_open("run", subject, "--keys", ("5-100000:" OVERRUN));
    press("1");
    wait_for_size(WIDTH, TALL);
    wait_for_colour((Area){0, HEIGHT, WIDTH, TALL - HEIGHT}, COLOUR_MIXER, 500);
    press("2", "3", "4");
    wait_for_size(WIDE, TALL);
    wait_for_colour(layout.panels[PANEL_CYCLES], COLOUR_IRQ, 500);
    wait_for_colour(layout.panels[PANEL_RASTER], COLOUR_MIXER, 1000);
    wait_for_colour(layout.panels[PANEL_RASTER], COLOUR_ERROR, 20);
    wait_for_colour(layout.panels[PANEL_FINDINGS], COLOUR_ERROR, 100);
    Area host = layout.panels[PANEL_AUDIO], rom = area_take_left(&host, WIDTH / 2);
    wait_for_colour(rom, COLOUR_SAFE, 3000);
    wait_for_colour(host, COLOUR_SAFE, 3000);
    press("0");
    wait_for_size(WIDTH, HEIGHT);
    press("F1");
    wait_for_colour(picture, COLOUR_PANEL, 100000);
    press("Escape");
    wait_for_no_colour(area_inset(picture, 100), COLOUR_PANEL);
    ck_assert_int_eq(window_close(), 0);
}

TEST(it_pauses_on_a_finding) {
    window_open("run", subject, "--keys", ("20:" OVERRUN), "--pause-on-finding", "--log");
    wait_for_log("Paused on hblank_overrun at frame 20, line 80");
    expect_text(folder_read_text("out"), " info: hello");
    wait_for_pause_at(21, 160);
    window_play_past(40);
    ck_assert_int_eq(window_close(), 0);
}

// The handler's white line is late, so only the frame as meant has it at the left edge.
TEST(it_shows_the_last_glitch) {
    enum { RED = 0xFF0000, WHITE = 0xFFFFFF };
    Area left_of_line = {0, 81 * HEIGHT / GBA_HEIGHT, 30, 3};
    window_open("run", subject, "--keys", ("20:" OVERRUN));
    window_play_past(40);
    press("5");
    wait_for_colour(left_of_line, RED, 60);
    press("5", "5");
    wait_for_colour(left_of_line, WHITE, 60);
    press("p");
    wait_for_no_colour(left_of_line, WHITE);
    ck_assert_int_eq(window_close(), 0);
}

// Through a rewind and a snapshot, and from save data that the run changes.
TEST(a_recording_replays_to_the_same_state) {
    folder_copy(subject, "game.elf");
    expect_status(gbascope("run", "game.elf", "--headless", "--keys", ("5:" SAVE), "--frames", "20", "--save",
                           "game.sav"),
                  0);
    window_open("run", "game.elf", "--record", "run.keys", "--hash");
    window_play_past(10);
    press("p", "x", "s", "Up", "F5");
    wait_for_log("Saved game-1.snapshot");
    press("z", "s", "F7");
    wait_for_log("Loaded game-1.snapshot");
    press("s", "BackSpace", "x");
    xdotool("keydown", "Tab");
    wait_for_title("Fast-forward");
    xdotool("keyup", "Tab");
    unsigned frame = window_play_past(1);
    ck_assert_int_eq(window_close(), 0);
    expect_text(folder_read_text("run.keys"), "A");
    expect_text(folder_read_text("log"), "gbascope check game.elf --save run.keys.sav --input run.keys");
    ProgramRun replay = gbascope("run", "game.elf", "--headless", "--hash", "--input", "run.keys", "--save",
                                 "run.keys.sav", "--frames", kept_format("%u", frame));
    ck_assert_uint_eq(strlen(expect_status(replay, 0).out), 17);
    ck_assert_str_eq(replay.out, folder_read_text("out"));
}

TEST(it_plays_without_sound_and_saves_when_told_to_end) {
    setenv("SDL_AUDIODRIVER", "none", true);
    folder_copy(subject, "game.elf");
    window_open("run", "game.elf", "--keys", ("5:" SAVE), "--overlays", "audio");
    wait_for_log("playing without sound");
    window_play_past(10);
    window_signal(SIGTERM);
    ck_assert_int_eq(window_wait_for_exit(), 0);
    Bytes save = folder_read("game.sav");
    ck_assert_uint_eq(save.size, 32 << 10);
    ck_assert_uint_eq(save.data[0], 2);
}

TEST(a_crash_can_be_rewound_and_reset) {
    folder_write_text("config/gbascope/controls.yml", "select: C\n");
    window_open("run", subject);
    window_play_past(5);
    press("p", "c");
    wait_for_log("jumped to unmapped address 0x01000000");
    wait_for_title("Crashed");
    press("F3");
    wait_for_log("Reset");
    window_play_past(5);
    press("p", "c");
    wait_for_title("Crashed");
    ck_assert_int_eq(window_close(), 3);
}

// The port outlasts the console that a reset replaces.
TEST(gdb_attaches_and_lets_go) {
    static const char address[] = "127.0.0.1:";
    window_open("run", subject, "--gdb", "0", "--paused");
    press("F3");
    char *target = kept_format("target remote %s%ld", address,
                               strtol(wait_for_log(address) + strlen(address), NULL, 10));
    wait_for_log("Reset");
    ProgramRun gdb =
        spawn("gdb-multiarch", "-nx", "-batch", subject, "-ex", target, "-ex", "break update_enemies", "-ex",
              "continue", "-ex", "continue", "-ex", "reverse-continue", "-ex", "backtrace", "-ex", "detach");
    expect_output(gdb, 0, "_start ()");
    expect_text(gdb.out, "in main ()");
    wait_for_title("Paused");
    window_play_past(10);
    ck_assert_int_eq(window_close(), 0);
}

TEST(bad_usage_is_refused_before_a_window_opens) {
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    setenv("SDL_VIDEODRIVER", "x11", true);
    expect_refusal(gbascope("run"), "cannot open a window");
    expect_refusal(gbascope("run", "--watch"), "--watch needs a ROM");
    expect_refusal(gbascope("run", "--headless", "--gdb", "1"), "--gdb does not go with --headless");
    expect_refusal(gbascope("run", "--overlays", "audio,rastre"), "did you mean 'raster'");
    expect_refusal(gbascope("run", "--snapshot", subject), "is not a gbascope snapshot");
    expect_refusal(gbascope("run", subject, "--mixer", "nothing"), "has no function 'nothing'");
    expect_refusal(gbascope("run", "--native", "x.so", "--keys", "1:A"), "--keys does not go with --native");
    expect_refusal(gbascope("audition", "missing.yml"), "missing.yml: cannot read");
    folder_write_text("controls.yml", "a: X\nb: Shfit\n");
    expect_refusal(gbascope("run", "--controls", "controls.yml"), "controls.yml:2: unknown input 'Shfit'");
}
