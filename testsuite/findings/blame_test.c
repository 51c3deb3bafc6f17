// A lag frame is blamed on what grew, and not on what always takes longest.
#include "testsuite/support/program.h"

static const struct {
    const char *keys, *culprit;
} CAUSES[] = {
    {"20-20:A", "draw_text"},         // spread over three callees
    {"20-20:B", "spin_wheels"},       // real work, whatever its name suggests
    {"20-20:SELECT", "shake_screen"}, // which chose how long its delay loop runs
    {"20-30:START", "bend_line"},     // an H-blank handler that slows the main program down
};

static json_t *lag_of(const char *keys) {
    ProgramRun run =
        gbascope("profile", (GUEST_DIR "/blame.elf"), "--frames", "400", "--keys", keys, "--json", "-");
    json_t *lags = program_json("[]"), *finding;
    size_t index;
    json_array_foreach(json_at(json_output(run, 0), "findings"), index, finding) {
        if (!strcmp(text_at(finding, "kind"), "lag_frame"))
            json_array_append(lags, finding);
    }
    return lags;
}

LOOP_TEST(the_culprit_is_what_grew, 0, COUNT_OF(CAUSES)) {
    json_t *lags = lag_of(CAUSES[_i].keys);
    ck_assert_uint_eq(json_array_size(lags), 1);
    ck_assert_str_eq(text_at(lags, "0.culprit"), CAUSES[_i].culprit);
    expect_text(text_at(lags, "0.message"), "against 0 in a usual frame");
}

TEST(earlier_lag_does_not_change_a_verdict) {
    json_t *alone = json_at(lag_of("350-350:A"), "0"), *after = json_at(lag_of("20-330:B,350-350:A"), "1");
    ck_assert_str_eq(text_at(after, "culprit"), "draw_text");
    ck_assert_str_eq(text_at(after, "message"), text_at(alone, "message"));
}

// The extra work comes before the scroll write and the restart of sound DMA, and lasts for 22 frames.
TEST(work_that_delays_the_picture_and_the_sound_is_the_one_culprit) {
    ProgramRun run =
        gbascope("profile", (GUEST_DIR "/city.elf"), "--frames", "60", "--keys", "20:A", "--json", "-");
    json_t *findings = json_at(json_output(run, 0), "findings");
    ck_assert_uint_eq(json_array_size(findings), 2);
    ck_assert_str_eq(text_at(findings, "0.culprit"), "move_sparks");
    ck_assert_str_eq(text_at(findings, "1.culprit"), "move_sparks");
    ck_assert_int_eq(integer_at(findings, "1.count"), 22);
}

TEST(steady_work_that_fits_is_no_lag) {
    ck_assert_uint_eq(json_array_size(lag_of("1:R")), 0);
}

TEST(a_console_that_sleeps_has_no_glitch_but_one_that_only_waits_has) {
    expect_status(gbascope("check", (GUEST_DIR "/sleeper.elf"), "--frames", "90", "--keys", "30:A,60:START"),
                  0);
    expect_text(
        gbascope("check", (GUEST_DIR "/sleeper.elf"), "--frames", "90", "--keys", "30:B,60:START").out,
        "audio_overread");
}
