#include "base/output.h"
#include "testsuite/support/program.h"

#include "frontend/load/picture.h"
#include "frontend/load/wav.h"

#include <sys/stat.h>
#include <unistd.h>

TEST(reading_stops_at_the_limit) {
    char data[1025] = "";
    folder_write("big", data, sizeof data);
    Bytes bytes;
    ck_assert(!file_read("big", 1024, &bytes, &test_error));
    ck_assert_str_eq(test_error.message, "big: is over the limit of 1 KB");
    ck_assert(!file_read("/dev/zero", 1 << 20, &bytes, &test_error));
    ck_assert_str_eq(test_error.message, "/dev/zero: is over the limit of 1 MB");
    ck_assert(!file_read(".", 1024, &bytes, &test_error));
    ck_assert_str_eq(test_error.message, ".: cannot read: Is a directory");
    ck_assert(file_read("big", sizeof data, &bytes, &test_error) && bytes.size == sizeof data);
    bytes_free(&bytes);
}

TEST(a_file_is_replaced_only_when_committed) {
    folder_write_text("game.sav", "old");
    OutputFile output;
    expect_success(output_open(&output, "game.sav", OUTPUT_UNGUARDED, &test_error));
    fputs("new", output.stream);
    fflush(output.stream);
    ck_assert_str_eq(folder_read_text("game.sav"), "old");
    output_discard(&output);
    ck_assert_str_eq(spawn("ls", "-A").out, "game.sav\n");
    ck_assert_str_eq(folder_read_text("game.sav"), "old");
}

TEST(replacing_keeps_links_and_permissions) {
    folder_write_text("real/game.sav", "old");
    ck_assert(!chmod("real/game.sav", 0600) && !symlink("real/game.sav", "link.sav"));
    folder_write_text("link.sav", "new");
    ck_assert_str_eq(folder_read_text("real/game.sav"), "new");
    struct stat status;
    ck_assert(!stat("real/game.sav", &status) && (status.st_mode & ACCESSPERMS) == 0600);
}

TEST(a_failed_write_is_reported) {
    folder_enter();
    ck_assert(!output_write("/dev/full", OUTPUT_UNGUARDED, "x", 1, &test_error));
    ck_assert_str_eq(test_error.message, "/dev/full: cannot write: No space left on device");
    ck_assert(!output_possible("missing/a.json", OUTPUT_UNGUARDED, &test_error));
    ck_assert_str_eq(test_error.message, "missing/a.json: cannot write: No such file or directory");
}

TEST(a_relative_path_leads_from_one_file_to_another) {
    folder_write_text("ci/gate/budget.yml", "");
    folder_write_text("cinema/game.elf", "");
    char *path = kept(path_relative("ci/gate/budget.yml", "cinema/game.elf"));
    ck_assert_str_eq(path, "../../cinema/game.elf");
}

TEST(every_colour_survives_a_png_file) {
    static uint16_t written[PICTURE_PIXELS], read[PICTURE_PIXELS];
    for (size_t i = 0; i < PICTURE_PIXELS; i++)
        written[i] = i & 0x7FFF;
    folder_enter();
    expect_success(picture_save("a.png", written, &test_error) && picture_load("a.png", read, &test_error));
    ck_assert_mem_eq(written, read, sizeof read);
    folder_write("cut.png", folder_read("a.png").data, 100);
    ck_assert(!picture_load("cut.png", read, &test_error));
    expect_text(test_error.message, "cut.png: cannot read as PNG");
}

TEST(samples_survive_a_wav_file) {
    const int16_t written[] = {INT16_MIN, INT16_MAX, -1, 1};
    int16_t read[6];
    folder_enter();
    WavWriter *writer = wav_create("a.wav", 32768, &test_error);
    wav_write(writer, written, 2);
    expect_success(wav_commit(writer, &test_error));
    WavReader *reader = wav_open("a.wav", 32768, &test_error);
    ck_assert_uint_eq(wav_read(reader, read, 3), 2);
    ck_assert_mem_eq(written, read, sizeof written);
    wav_close(reader);
    ck_assert_ptr_null(wav_open("a.wav", 44100, &test_error));
}
