#include "testsuite/cli/subject.h"

#include "frontend/load/picture.h"

#include <unistd.h>

static uint16_t pixel_in(const char *path, unsigned x, unsigned y) {
    static uint16_t pixels[PICTURE_PIXELS];
    expect_success(picture_load(path, pixels, &test_error));
    return pixels[y * GBA_WIDTH + x];
}

TEST(profile_captures_what_a_headless_run_does) {
    ProgramRun run =
        gbascope("run", "--headless", subject, "--frames", "40", "--screenshot", "a.png", "--wav", "a.wav");
    ck_assert_str_eq(expect_status(run, 0).out, "");
    ck_assert_uint_eq(pixel_in("a.png", 200, 100), 99 / 8);
    expect_status(gbascope("profile", subject, "--frames", "40", "--screenshot", "b.png", "--wav", "b.wav"),
                  0);
    expect_same_file("a.png", "b.png");
    expect_same_file("a.wav", "b.wav");
    ck_assert_double_eq_tol(folder_read("a.wav").size / 4.0, 39.5 * GBA_FRAME_CYCLES / 512,
                            0.5 * GBA_FRAME_CYCLES / 512);
    run = gbascope("run", "--headless", subject, "--frames", "40", "--wav", "-");
    folder_write("piped.wav", run.out, run.out_size);
    expect_same_file("a.wav", "piped.wav");
}

TEST(keys_reach_the_rom_on_their_frame) {
    folder_write_text("a.keys", "10-10:" CHANGE "\r\n");
    static const char *const lengths[] = {"10", "11", "12"};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        gbascope("run", "--headless", subject, "--input", "a.keys", "--frames", lengths[i], "--screenshot",
                 "a.png");
        ck_assert_uint_eq(pixel_in("a.png", 200, 100) >> 5, i == 1 ? 31 : 0);
    }
}

TEST(a_multiboot_image_runs_in_ewram) {
    folder_copy(GUEST_DIR "/subject_multiboot.gba", "demo");
    expect_status(gbascope("run", "--headless", "demo", "--frames", "3", "--screenshot", "a.png"), 0);
    ck_assert_uint_eq(pixel_in("a.png", 0, 0), 31);
}

TEST(save_data_is_kept_only_when_named) {
    static const char keys[] = "3-5:" SAVE;
    folder_copy(subject_image, "game.gba");
    expect_status(gbascope("run", "--headless", "game.gba", "--frames", "9", "--keys", keys), 0);
    ck_assert(!file_exists("game.sav"));
    expect_status(
        gbascope("run", "--headless", "game.gba", "--frames", "9", "--keys", keys, "--save", "game.sav"), 0);
    ck_assert_uint_eq(folder_read("game.sav").data[0], (0xFF + 3) & 0xFF);
    expect_status(gbascope("profile", "game.gba", "--frames", "9", "--keys", keys, "--save", "game.sav"), 0);
    expect_status(gbascope("check", "game.gba", "--frames", "9", "--keys", keys, "--save", "game.sav"), 0);
    ck_assert_uint_eq(folder_read("game.sav").data[0], (0xFF + 3) & 0xFF);
    folder_write("small.gba", (uint8_t[32 << 10]){0x2E, 0, 0, 0xEA}, 32 << 10);
    expect_refusal(gbascope("run", "--headless", "small.gba", "--save", "small.gba"),
                   "small.gba: is the ROM");
    expect_refusal(gbascope("run", "--headless", "game.gba", "--save", "small.gba"), "small.gba: is a ROM");
    folder_write_text("notes.sav", "not a save");
    expect_refusal(gbascope("run", "--headless", "game.gba", "--save", "notes.sav"),
                   "notes.sav: has 10 bytes");
    ck_assert_str_eq(folder_read_text("notes.sav"), "not a save");
}

TEST(a_crash_gives_its_place_and_status_3) {
    static const char keys[] = "20:" CRASH;
    ProgramRun run =
        expect_status(gbascope("run", "--headless", subject, "--keys", keys, "--screenshot", "a.png"), 3);
    expect_text(run.err, "crashed at 0x080");
    expect_text(run.err, " in crash, frame 20, line ");
    expect_text(run.err, "0x01000000");
    ProgramRun profiled =
        expect_status(gbascope("profile", subject, "--keys", keys, "--screenshot", "b.png"), 3);
    ck_assert_str_eq(profiled.err, run.err);
    expect_text(profiled.out, "from main (");
    expect_same_file("a.png", "b.png");
    expect_status(gbascope("check", subject, "--keys", keys), 3);
}

TEST(a_stale_elf_gets_a_warning_and_is_not_used) {
    folder_copy(subject_image, "game.gba");
    folder_copy(subject_with_slow_mixer, "game.elf");
    ProgramRun run = expect_status(gbascope("profile", "game.gba", "--frames", "9"), 0);
    expect_text(run.err, "warning: game.elf: does not match the ROM");
    expect_no_text(run.out, "update_enemies");
}

TEST(padding_to_32_mb_changes_no_figure_and_needs_under_100_mb) {
    folder_copy(subject_image, "game.gba");
    const char *plain = gbascope("profile", "game.gba", "--frames", "20", "--json", "-").out;
    ck_assert(!truncate("game.gba", GBA_ROM_MAX));
    ProgramRun padded = expect_status(gbascope("profile", "game.gba", "--frames", "20", "--json", "-"), 0);
    ck_assert(!strcmp(padded.out, plain));
#ifndef GBASCOPE_SANITIZED
    ck_assert_int_lt(padded.peak_kilobytes, 100 << 10);
#endif
}

TEST(without_a_rom_the_engine_plays) {
    json_t *report = gbascope_json(0, "profile", "--frames", "60");
    ck_assert_int_gt(integer_at(report, "mixer.cycles.max"), 0);
    expect_status(gbascope("run", "--headless", "--frames", "5"), 0);
}
