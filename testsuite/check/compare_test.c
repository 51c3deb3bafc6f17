#include "testsuite/check/racer.h"

#define THE_RACE "--keys", RACE_SCRIPT, "--from", "race_update", "--skip", "2", "--for", "90"

static double number_at(json_t *root, const char *path) {
    ck_assert_msg(json_is_number(json_at(root, path)), "%s is not a number", path);
    return json_number_value(json_at(root, path));
}

TEST(a_move_to_iwram_is_a_gain_and_nothing_else_is_blamed) {
    json_t *report = gbascope_json(0, "compare", RACER("_lags"), RACER("_in_iwram"), THE_RACE);
    ck_assert_str_eq(text_at(report, "outcome"), "gain");
    ck_assert_int_ge(integer_at(report, "lag_frames.old"), 44);
    ck_assert_int_eq(integer_at(report, "lag_frames.new"), 0);
    ck_assert_str_eq(text_at(report, "functions.0.name"), "draw_road");
    ck_assert_str_eq(text_at(report, "functions.0.memory.new"), "IWRAM");
    ck_assert(number_at(report, "iwram_code.new") > number_at(report, "iwram_code.old"));
    double saving = number_at(report, "game_frame_cycles.old") - number_at(report, "game_frame_cycles.new");
    ck_assert_double_eq_tol(number_at(report, "functions.0.old") - number_at(report, "functions.0.new"),
                            saving, saving / 50);
    FOR_EACH_AT(function, report, "functions") {
        ck_assert_msg(number_at(function, "new") < number_at(function, "old") + saving / 500, "%s grew",
                      text_at(function, "name"));
    }
}

static void expect_predicted_saving(const char *in_rom, const char *in_iwram) {
    json_t *profile = gbascope_json(0, "profile", in_rom, THE_RACE);
    json_t *report = gbascope_json(0, "compare", in_rom, in_iwram, THE_RACE);
    ck_assert_str_eq(text_at(profile, "iwram.moves.0.name"), "draw_road");
    double predicted = number_at(profile, "iwram.moves.0.cycles") * number_at(report, "frames.old") /
                       number_at(report, "game_frames.old");
    double measured = number_at(report, "game_frame_cycles.old") - number_at(report, "game_frame_cycles.new");
    ck_assert_double_eq_tol(predicted, measured, measured / 50);
}

TEST(the_saving_that_was_predicted_is_the_one_that_is_measured) {
    expect_predicted_saving(RACER("_lags"), RACER("_in_iwram"));
}

TEST(the_prediction_counts_the_veneer_from_thumb_to_arm_code) {
    expect_predicted_saving(RACER("_arm_rows"), RACER("_arm_rows_in_iwram"));
}

// The mixer runs in the main loop, so it runs twice as often once the lag is gone.
TEST(a_report_and_a_comparison_do_not_replace_each_other) {
    expect_status(gbascope("profile", RACER(""), "--frames", "9", "--json", "report.json"), 0);
    expect_status(gbascope("compare", "report.json", "report.json", "--json", "comparison.json"), 0);
    expect_complaint(gbascope("profile", RACER(""), "--json", "comparison.json"), 2, "--force");
    expect_complaint(gbascope("compare", RACER(""), RACER(""), "--json", "report.json"), 2, "--force");
}

TEST(a_baseline_passes_that_gain_and_fails_its_reverse) {
    expect_status(gbascope("profile", RACER("_lags"), THE_RACE, "--mixer", "mix", "--json", "slow.json"), 0);
    expect_status(gbascope("check", RACER("_in_iwram"), THE_RACE, "--mixer", "mix", "--baseline", "slow.json",
                           "--json", "fast.json"),
                  0);
    ProgramRun run = expect_status(
        gbascope("check", RACER("_lags"), THE_RACE, "--mixer", "mix", "--baseline", "fast.json"), 1);
    expect_text(run.out, "Check baseline.lag_frames:");
    expect_text(run.out, "a game frame: draw_road +");
}

TEST(a_baseline_outlasts_loading_and_names_a_regression) {
    expect_status(gbascope("profile", RACER(""), THE_RACE, "--json", "base.json"), 0);
    for (size_t i = 0; i < COUNT_OF(loading_variants); i++)
        expect_status(gbascope("check", loading_variants[i], THE_RACE, "--baseline", "base.json"), 0);
    expect_output(gbascope("check", RACER("_slow_cars"), THE_RACE, "--baseline", "base.json"), 1,
                  "a game frame: move_cars +");
    expect_output(
        gbascope("check", RACER(""), "--keys", RACE_SCRIPT, "--from", "mix", "--baseline", "base.json"), 1,
        "another 'from'");
}

// With plain frame numbers, the longer loading leaves the game on its title, which is cheaper than the race.
TEST(runs_in_different_scenes_are_not_compared) {
#define BY_NUMBERS "--keys", RACE_KEYS, "--frames", "150", "--skip", "70"
    expect_status(gbascope("profile", RACER(""), BY_NUMBERS, "--json", "base.json"), 0);
    ProgramRun run = expect_status(
        gbascope("check", RACER("_loads_30"), BY_NUMBERS, "--baseline", "base.json", "--json", "new.json"),
        1);
    expect_text(run.out, "different things");
    expect_no_text(run.out, "baseline.busy");
    json_t *report = gbascope_json(0, "compare", "base.json", "new.json");
    ck_assert_str_eq(text_at(report, "outcome"), "unlike");
    expect_text(text_at(report, "mismatch"), "race_update ran in 100% of the frames");
    expect_text(text_at(report, "mismatch"), "title_update instead");
}

TEST(a_renamed_function_is_no_other_scene) {
    json_t *base = gbascope_json(0, "profile", RACER(""), THE_RACE);
    json_object_set_new(json_find(json_at(base, "functions"), "name", "race_update"), "name",
                        json_string("update_race"));
    ck_assert(!json_dump_file(base, "base.json", 0));
    expect_status(gbascope("check", RACER(""), THE_RACE, "--baseline", "base.json", "--json", "new.json"), 0);
    expect_output(gbascope("compare", "base.json", "new.json"), 0, "No change in speed");
}

TEST(reports_compare_as_their_roms_do) {
    gbascope("profile", RACER(""), THE_RACE, "--json", "old");
    gbascope("profile", RACER("_slow_cars"), THE_RACE, "--json", "new.json");
    json_t *of_reports = gbascope_json(0, "compare", "old", "new.json");
    json_t *of_roms = gbascope_json(0, "compare", RACER(""), RACER("_slow_cars"), THE_RACE);
    ck_assert_str_eq(text_at(of_roms, "outcome"), "loss");
    ck_assert_str_eq(text_at(of_roms, "functions.0.name"), "move_cars");
    json_object_del(of_reports, "files");
    json_object_del(of_roms, "files");
    ck_assert(json_equal(of_reports, of_roms));
    expect_refusal(gbascope("compare", "old", "new.json", "--frames", "9"), "--frames needs a ROM");
    expect_complaint(gbascope("compare", "old", RACER("_new_menu"), THE_RACE, "--frames", "200"), 1,
                     "never reached");
}

TEST(scenarios_are_paired_and_findings_gained_are_listed) {
    write_budget("%s", "- {name: '<b>|', frames: 20}\n");
    gbascope("check", "budget.yml", "--json", "old.json");
    write_budget("%s", "- {name: '<b>|', frames: 20, keys: '9:" OVERRUN "'}\n- {name: extra, frames: 2}\n");
    gbascope("check", "budget.yml", "--json", "new.json");
    for (int twice = 0; twice < 2; twice++)
        expect_complaint(gbascope("compare", "old.json", "new.json", "--json", "a.json", "--markdown", "a.md",
                                  "--html", "a.html"),
                         0, "no scenario 'extra'");
    json_t *report = program_json(folder_read_text("a.json"));
    ck_assert_str_eq(text_at(report, "scenarios.0.outcome"), "same");
    ck_assert_str_eq(text_at(report, "scenarios.1.findings.0.kind"), "hblank_overrun");
    expect_text(folder_read_text("a.md"), "| gained | hblank\\_overrun |");
    expect_text(folder_read_text("a.html"), "scenario &#60;b&#62;|</h1>");
    expect_refusal(gbascope("compare", "old.json", "old.json", "--json", "new.json"), "is not");
}
