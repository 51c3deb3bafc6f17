// The ways in which a player's progress could be written over or left unwritten.
#include "testsuite/window/display.h"
#include "testsuite/window/rig.h"

#include <signal.h>

enum { SRAM_SIZE = 32 << 10 };

// The ROM counts in its first byte of SRAM the frames in which R is down.
static void save_in_game(Playback *playback, unsigned frames) {
    held = KEYS_R;
    rig_play(playback, frames);
    held = 0;
    rig_play(playback, 2);
    expect_success(save_keeper_flush(&playback->saves, &test_error));
}

static unsigned count_in(const char *path) {
    return folder_read(path).data[0];
}

static void write_save(const char *path, uint8_t count) {
    folder_write(path, (uint8_t[SRAM_SIZE]){count}, SRAM_SIZE);
}

static Playback *open_at_10(void) {
    write_save("game.sav", 10);
    Playback *playback = rig_open(subject);
    rig_play(playback, 3);
    return playback;
}

TEST(ordinary_play_keeps_no_copy) {
    Playback *playback = open_at_10();
    save_in_game(playback, 2);
    expect_success(playback_reset(playback, &test_error));
    rig_play(playback, 3);
    save_in_game(playback, 2);
    rig_close(playback);
    ck_assert_uint_eq(count_in("game.sav"), 14);
    ck_assert(!file_exists("game-kept-1.sav"));
}

TEST(a_failed_write_leaves_no_copy_later) {
    held = KEYS_R;
    Playback *playback = open_at_10();
    char *path = playback->saves.path;
    playback->saves.path = (char[]){"missing/game.sav"};
    ck_assert(!save_keeper_flush(&playback->saves, &test_error));
    playback->saves.path = path;
    save_in_game(playback, 2);
    rig_close(playback);
    ck_assert_uint_gt(count_in("game.sav"), 12);
    ck_assert(!file_exists("game-kept-1.sav"));
}

TEST(another_windows_progress_is_kept) {
    Playback *first = open_at_10(), *second = open_at_10();
    save_in_game(first, 5);
    save_in_game(second, 2);
    expect_text(second->saves.notice, "kept as game-kept-1.sav");
    write_save("game.sav", 99);
    save_in_game(second, 1);
    rig_close(first);
    rig_close(second);
    ck_assert_uint_eq(count_in("game-kept-1.sav"), 15);
    ck_assert_uint_eq(count_in("game-kept-2.sav"), 99);
    ck_assert_uint_eq(count_in("game.sav"), 13);
}

TEST(progress_after_an_old_snapshot_is_kept) {
    Playback *playback = open_at_10();
    expect_success(playback_save_snapshot(playback, "old.snapshot", &test_error));
    save_in_game(playback, 5);
    expect_success(playback_load_snapshot(playback, "old.snapshot", &test_error));
    save_in_game(playback, 1);
    save_in_game(playback, 1);
    rig_close(playback);
    ck_assert_uint_eq(count_in("game-kept-1.sav"), 15);
    ck_assert(count_in("game.sav") == 12 && !file_exists("game-kept-2.sav"));
}

LOOP_TEST(a_recording_spares_save_files, 0, 3) {
    static const char *const cases[][2] = {
        {"game", "game.start.sav"}, {"other", "other.start.sav"}, {"run.keys", "run.keys.sav"}};
    write_save("other.sav", 77);
    Playback *playback = open_at_10();
    save_in_game(playback, 5);
    for (int again = 0; again < 2; again++) {
        char *command = kept(playback_write_tape(playback, cases[_i][0], &test_error));
        expect_text(command, cases[_i][1]);
    }
    rig_close(playback);
    ck_assert(count_in("game.sav") == 15 && count_in("other.sav") == 77 && count_in(cases[_i][1]) == 10);
}

// The ROM saves in every frame, so the file is only due after ten seconds.
LOOP_TEST(a_sudden_ending_writes_the_save_and_the_recording, 0, 2) {
    folder_copy(subject, "game.elf");
    window_open("run", "game.elf", "--keys", "0-99999:R", "--record", "run.keys");
    window_play_past(5);
    _i ? window_lose_display() : window_signal(SIGHUP);
    window_wait_for_exit();
    ck_assert_uint_eq(folder_read("game.sav").size, SRAM_SIZE);
    expect_text(folder_read_text("run.keys"), ":R");
}
