// Reloading what has been rebuilt.
#include "base/file_watch.h"
#include "testsuite/window/display.h"

#include <unistd.h>

static const Area picture = {0, 0, 720, 480};

// Polls for a simulated second, and counts the changes.
static int changes(FileWatch *watch, double *now) {
    int count = 0;
    for (int i = 0; i < 100; i++)
        count += file_watch_poll(watch, *now += 0.01);
    return count;
}

TEST(a_change_counts_once_the_writer_is_done) {
    FileWatch watch = {0};
    double now = 0;
    folder_write_text("rom", "old");
    file_watch_add(&watch, "rom");
    file_watch_add(&watch, "later");
    ck_assert_int_eq(changes(&watch, &now), 0);
    FILE *writer = fopen("rom", "w");
    fputs("half", writer);
    fflush(writer);
    ck_assert_int_eq(changes(&watch, &now), 0);
    fclose(writer);
    ck_assert_int_eq(changes(&watch, &now), 1);
    folder_write_text("later", "made");
    ck_assert_int_eq(changes(&watch, &now), 1);
    folder_write_text("rom", "saved while the last was being read");
    file_watch_replace(&watch, (char *[]){"rom"}, 1);
    ck_assert_int_eq(changes(&watch, &now), 1);
    unlink("later");
    ck_assert_int_eq(changes(&watch, &now), 0);
    file_watch_free(&watch);
}

static void expect_replay(unsigned frame, const char *verdict) {
    wait_for_log(kept_format("replayed to frame %u in", frame));
    wait_for_log(verdict);
}

TEST(a_rebuilt_rom_is_replayed_to_the_same_place) {
    folder_copy(subject, "game.elf");
    window_open("run", "game.elf", "--watch", "--hash", "--record", "run.keys");
    press("x", "Up");
    unsigned frame = window_play_past(60);
    Bytes slow = folder_read(subject_with_slow_mixer);
    folder_write("game.elf", slow.data, slow.size / 2);
    wait_for_log("Keeping the last build. game.elf: ");
    folder_copy(subject_with_slow_mixer, "game.elf");
    expect_replay(frame, "The mixer went from ");
    wait_for_log(" cycles a frame (+");
    wait_for_title("Paused");
    ck_assert_int_eq(window_close(), 0);
    char *frames = kept_format("%u", frame);
    ck_assert_str_eq(
        gbascope("run", "game.elf", "--headless", "--hash", "--input", "run.keys", "--frames", frames).out,
        folder_read_text("out"));
}

TEST(a_build_that_crashes_does_not_lose_the_place) {
    static const uint32_t crashing[64] = {0xEA00002E, [48] = 0xE3A0F401}; // b 0xC0; mov pc, #0x01000000
    folder_copy(subject_image, "game.gba");
    window_open("run", "game.gba", "--watch");
    unsigned frame = window_play_past(50);
    folder_write("game.gba", crashing, sizeof crashing);
    wait_for_log("game.gba crashed");
    folder_copy(subject_image, "game.gba");
    expect_replay(frame, "The mixer still takes ");
    ck_assert_int_eq(window_close(), 0);
}

TEST(native_code_is_replaced_and_keeps_its_state) {
    folder_copy(NATIVE_DIR "/backdrop_31.so", "game.so");
    window_open("run", "--native", "game.so");
    wait_for_colour(picture, 0xFF0000, 300000);
    press("x");
    wait_for_colour(picture, 0xFF00FF, 300000);
    folder_write_text("game.so", "This is no library, though it is as long as the header of one would be.");
    wait_for_log("game.so: cannot be loaded");
    folder_copy(NATIVE_DIR "/backdrop_992.so", "game.so");
    wait_for_log("keeping its state");
    wait_for_colour(picture, 0x00FFFF, 300000);
    ck_assert_int_eq(window_close(), 0);
}
