#include "testsuite/support/program.h"

#include "frontend/load/keys.h"

static void expect_script(KeyScript *script, const char *expected) {
    char *text = kept(keys_format(script, 1000, ','));
    ck_assert_str_eq(text, expected);
    keys_free(script);
}

TEST(a_tap_lasts_three_frames_and_a_range_includes_its_end) {
    KeyScript script;
    expect_success(keys_parse("--keys", "20:DOWN,26-31:A+B", &script, &test_error));
    for (uint32_t frame = 0; frame < 40; frame++)
        ck_assert_uint_eq(keys_held(&script, frame), frame >= 20 && frame <= 22   ? KEYS_DOWN
                                                     : frame >= 26 && frame <= 31 ? KEYS_A | KEYS_B
                                                                                  : 0);
    keys_free(&script);
}

TEST(entries_overlap_in_any_order) {
    KeyScript script;
    expect_success(keys_parse("--keys", "5-20:A,0-9:A+L,8:R", &script, &test_error));
    expect_script(&script, "0-7:A+L,8-9:A+R+L,10-10:A+R,11-20:A");
}

static const char *const saved_forms[] = {
    "1:A\n5-9:UP+START\n",       "\357\273\2771:A\r\n5-9:UP+START\r\n",
    "1:A\r5-9:UP+START",         "# the menu\n\n  1 : a  # confirm\n\t5 - 9: Up + Start ,\n",
    "1:A; 5-9:\xC2\xA0UP+START", "1:A 5-9:UP+START",
};

LOOP_TEST(files_read_alike_however_they_were_saved, 0, COUNT_OF(saved_forms)) {
    folder_write_text("run.keys", saved_forms[_i]);
    KeyScript script;
    expect_success(keys_load("run.keys", &script, &test_error));
    expect_script(&script, "1-3:A,5-9:START+UP");
}

static const char *const mistakes[][2] = {
    {"1:A\r\n2:JUMP", "run.keys:2: '2:JUMP': the keys are"},
    {"9-5:A", "run.keys:1: '9-5:A': the last frame is before the first"},
    {"", "run.keys: is empty"},
    {"1:A,B", "'B': expected FRAME:KEY"},
    {"1:A+", "the keys are"},
    {"-1:A", "expected FRAME:KEY"},
    {"4294967297:A", "over the limit"},
};

LOOP_TEST(a_mistake_names_its_line_and_entry, 0, COUNT_OF(mistakes)) {
    KeyScript script;
    const char *text = mistakes[_i][0];
    ck_assert(!keys_parse_file("run.keys", (const uint8_t *)text, strlen(text), &script, &test_error));
    expect_text(test_error.message, mistakes[_i][1]);
}

TEST(a_recording_with_rewinds_reads_back_the_same) {
    enum { FRAMES = 3000 };
    uint16_t held[FRAMES];
    KeyScript recorded = {0}, loaded;
    unsigned seed = 3;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        if (frame > 50 && rand_r(&seed) % 200 == 0)
            frame -= 50;
        held[frame] = !frame || rand_r(&seed) % 9 == 0 ? 0
                      : rand_r(&seed) % 5              ? held[frame - 1]
                                                       : rand_r(&seed) % 1024;
        keys_record(&recorded, frame, held[frame]);
    }
    folder_enter();
    expect_success(keys_save("run.keys", &recorded, FRAMES, &test_error) &&
                   keys_load("run.keys", &loaded, &test_error));
    for (uint32_t frame = 0; frame < FRAMES; frame++)
        ck_assert_uint_eq(keys_held(&loaded, frame), held[frame]);
    ck_assert_uint_eq(keys_held(&loaded, FRAMES), 0);
    keys_free(&recorded);
    keys_free(&loaded);
}
