#include "testsuite/check/racer.h"

#include "frontend/load/snapshot_file.h"

static void write_race_budget(const char *more) {
    folder_write_text("budget.yml",
                      kept_format("scenarios:\n"
                                  "- name: race\n"
                                  "  keys: " RACE_SCRIPT "\n"
                                  "  from: race_update\n"
                                  "  skip: 1\n"
                                  "  until: results_update\n"
                                  "  frames: 700\n"
                                  "  reach: log race finished\n"
                                  "  never: [abort, distance > 100]\n"
                                  "  budgets: {load: {mean: 12%%, min: 5%%}, findings: {lag_frame: 0}}\n%s",
                                  more));
}

LOOP_TEST(one_budget_and_its_goldens_hold_however_long_the_loading_is, 0, COUNT_OF(loading_variants)) {
    write_race_budget("  expect: {screenshots: {50: race.png}, audio: race.wav}\n");
    json_t *first = gbascope_json(0, "check", "budget.yml", "--rom", RACER(""), "--update");
    json_t *report = gbascope_json(0, "check", "budget.yml", "--rom", loading_variants[_i]);
    ck_assert_int_eq(measured_frames_of(json_at(report, "scenarios.0")), 100);
    const char *out =
        expect_status(gbascope("check", "budget.yml", "--rom", loading_variants[_i], "--for", "99"), 1).out;
    expect_text(out, "race.wav goes on");
    ck_assert_double_eq_tol(json_number_value(json_at(report, "scenarios.0.statistics.load.mean")),
                            json_number_value(json_at(first, "scenarios.0.statistics.load.mean")), 20);
}

TEST(a_regression_in_the_race_is_named_despite_longer_loading) {
    write_race_budget("");
    ProgramRun run = expect_status(gbascope("check", "budget.yml", "--rom", RACER("_slow_cars")), 1);
    expect_text(run.out, "Check load.mean:");
    expect_text(run.out, "move_cars");
}

TEST(a_scene_that_is_never_reached_fails_and_says_where_the_rom_was) {
    write_race_budget("  expect: {screenshots: {50: race.png}}\n");
    json_t *report = gbascope_json(1, "check", "budget.yml", "--rom", RACER("_new_menu"), "--update");
    const char *message = text_at(report, "scenarios.0.conditions.2.message");
    expect_text(message, "never reached 'race_update' in 700 frames");
    expect_text(message, "had been running help_update since frame");
    ck_assert(!file_exists("race.png"));
    ProgramRun run = gbascope("check", "budget.yml", "--rom", RACER("_new_menu"));
    expect_no_text(run.out, "Check load");
}

TEST(a_panic_before_the_measurement_is_reported) {
    write_race_budget("");
    ProgramRun run = expect_status(gbascope("check", "budget.yml", "--rom", RACER("_panics")), 1);
    expect_text(run.out, "'abort' held in frame");
    expect_text(run.out, "error: panic");
    expect_text(run.out, "out of memory");
}

static const char *keys_for(const char *rom, const char *script) {
    return text_at(gbascope_json(0, "profile", rom, "--frames", "90", "--keys", script), "keys");
}

// The title first runs in frame 6, and a wait's entries count from the next.
static const char *const scripts[][2] = {
    {"wait title_update,0:L", "7-9:L"},
    {"WAIT title_update # the logo\n2-3:L", "9-10:L"},
    {"wait frame == 20; 0-0:L", "21-21:L"},
    {"0-40:R,wait title_update,0-0:L", "0-6:R,7-7:R+L,8-40:R"},
    {"clock game,0-1:L,clock video,20-20:R", "0-7:L,20-20:R"},
    {"20:START,30:A,wait log loaded, 3 cars #1,0-0:L", "20-22:START,30-32:A,36-36:L"},
    {"20:START,30:A,wait log loaded,wait scene == 3,0-0:L", "20-22:START,30-32:A,36-36:L"},
    {"wait frame == 20,, 0-0:L", "21-21:L"},
    {"20:START,30:A,wait log loaded\xC2\xA0; ,\n0-0:L", "20-22:START,30-32:A,36-36:L"},
    {"wait read_keys,wait mix,wait title_update,0-0:L", "7-7:L"},
    {"wait mix,10-10:R,wait mix,5-5:L", "17-17:R,23-23:L"},
};

LOOP_TEST(a_script_comes_down_to_plain_frames, 0, COUNT_OF(scripts)) {
    ck_assert_str_eq(keys_for(RACER(""), scripts[_i][0]), scripts[_i][1]);
    KeyScript script;
    expect_success(keys_parse("keys", scripts[_i][0], &script, &test_error));
    char *written = kept(keys_format(&script, KEYS_MAX_FRAME, ','));
    ck_assert_str_eq(keys_for(RACER(""), written), scripts[_i][1]);
    keys_free(&script);
}

LOOP_TEST(the_game_clock_gives_a_lagging_game_the_same_input, 0, 2) {
    static const char script[] = "wait title_update,10:START,30:A,wait race_update,clock game,0-49:RIGHT";
    expect_status(gbascope("check", _i ? RACER("_lags") : RACER(""), "--keys", script, "--frames", "300",
                           "--reach", "distance == 50", "--never", "distance > 50"),
                  0);
}

TEST(from_for_and_frames_bound_the_measurement) {
#define PROFILE(...) gbascope_json(0, "profile", RACER(""), "--keys", RACE_KEYS, __VA_ARGS__)
    json_t *report = PROFILE("--from", "help_update", "--for", "700");
    ck_assert_int_eq(integer_at(report, "skip"), 21);
    ck_assert_int_eq(integer_at(report, "frames"), 721);
    ck_assert_int_eq(integer_at(PROFILE("--from", "scene == 2", "--skip", "3", "--for", "5"), "frames"), 28);
    ck_assert_int_eq(integer_at(PROFILE("--until", "help_update"), "frames"), 21);
    ck_assert_int_eq(integer_at(PROFILE("--until", "log track loaded"), "frames"), 46);
    report = PROFILE("--from", "help_update", "--for", "700", "--frames", "70");
    ck_assert_int_eq(integer_at(report, "frames"), 70);
    expect_text(text_at(report, "notes.0"), "after 49 of the 700");
}

static const char *const commands[][2] = {
    {"profile", "--top=1"}, {"check", "--jobs=1"}, {"run", "--headless"}, {"debug", "--source=."}};

LOOP_TEST(every_command_holds_a_run_to_its_conditions, 0, COUNT_OF(commands)) {
#define RUN(...) gbascope(commands[_i][0], RACER(""), commands[_i][1], "--frames", "200", __VA_ARGS__)
    expect_status(RUN("--keys", RACE_SCRIPT, "--reach", "log race finished", "--never", "abort"), 0);
    expect_status(RUN("--keys", RACE_SCRIPT, "--never", "results_update"), 1);
    ProgramRun run = expect_status(RUN("--keys", "wait scene == 3,0:A"), 1);
    expect_text(strstr(run.out, "never reached") ? run.out : run.err, "scene is 1");
    expect_refusal(RUN("--until", "race_updat"), "until: 'race_updat' is neither a function");
    expect_refusal(RUN("--keys", "wait"), "expected a function");
    expect_refusal(RUN("--keys", "wait,,"), "expected a function");
}

TEST(a_run_that_measures_nothing_fails) {
    ProgramRun run =
        gbascope("check", RACER(""), "--from", "title_update", "--skip", "50", "--until", "frame == 20");
    expect_output(run, 1, "leaves none to measure");
    expect_status(gbascope("check", RACER(""), "--from", "title_update", "--skip", "50", "--frames", "55"),
                  1);
    expect_refusal(gbascope("check", RACER(""), "--reach", "title_update", "--skip", "600"), "leaves none");
}

TEST(an_inlined_function_is_a_condition) {
    json_t *report = gbascope_json(0, "profile", RACER(""), "--keys", RACE_KEYS, "--from", "steer", "--for",
                                   "5", "--reach", "race_update");
    ck_assert_int_eq(integer_at(report, "skip"), integer_at(report, "conditions.1.frame"));
}

TEST(an_inlined_function_is_seen_when_its_first_instruction_is_skipped) {
    expect_status(gbascope("check", (GUEST_DIR "/side_door.elf"), "--frames", "3", "--never", "give_up"), 1);
}

TEST(each_boot_phase_finds_its_own_course) {
    write_race_budget("");
    expect_status(gbascope("check", "budget.yml", "--rom", RACER(""), "--sweep", "2"), 0);
    expect_status(
        gbascope("check", "budget.yml", "--rom", RACER("_new_menu"), "--sweep", "2", "--frames", "99"), 1);
}

TEST(keys_past_the_end_get_a_note) {
    write_budget("%s", "  keys: 10-900:L,30:R\n");
    expect_output(gbascope("check", "budget.yml"), 0, "keys from frame 30 on are never pressed");
    write_budget("%s", "  keys: 10-900:L,29:UP\n");
    expect_no_text(expect_status(gbascope("check", "budget.yml"), 0).out, "Note");
    expect_text(gbascope("run", subject, "--headless", "--frames", "9", "--keys", "9:L").err,
                "never pressed");
}

TEST(the_prompt_presses_keys_and_opens_at_from) {
    ProgramRun run = gbascope_with_input(
        "press start\ngoto 20\npress A\ngoto 40\npress right+b, 7\ngoto 60\nprint distance * 1000\n"
        "goto 44\npress RIGHT, 10\ngoto 60\nprint distance * 1000\n",
        "debug", RACER(""), "--from", "title_update");
    expect_output(run, 0, "Holding start in frames 7 to 9");
    expect_text(run.out, "7000");
    expect_text(run.out, "14000");
    expect_complaint(gbascope_with_input("press jump\n", "debug", RACER("")), 2, "the keys are");
}

static void write_snapshot(const char *path, uint32_t frames, bool edited) {
    static const uint16_t picture[PICTURE_PIXELS];
    Game game;
    expect_success(game_load(&(GameOptions){.rom = RACER(""), .keys = "20:START,40:A"}, &game, &test_error));
    Gba *gba = game_start(&game, NULL, &test_error);
    gba_run_until(gba, gba_frame_end(frames - 1));
    if (edited)
        gba_poke(gba, GBA_EWRAM + 0x1000, 4, 0x12345678);
    Bytes file = snapshot_encode(&game, gba, &game.keys, picture);
    folder_write(path, file.data, file.size);
    bytes_free(&file);
    gba_destroy(gba);
    game_free(&game);
}

TEST(a_run_can_start_at_a_snapshot) {
    write_snapshot("race.snapshot", 700, false);
    json_t *report = gbascope_json(0, "profile", RACER(""), "--snapshot", "race.snapshot", "--frames", "20",
                                   "--keys", "5-9:RIGHT", "--reach", "distance == 5");
    ck_assert_int_eq(integer_at(report, "skip"), 700);
    ck_assert_int_eq(integer_at(report, "frames"), 720);
    ck_assert_uint_eq(json_array_size(json_at(report, "notes")), 0);
    folder_write_text("budget.yml", "scenarios: [{name: a, snapshot: race.snapshot, frames: 9, never: "
                                    "title_update, budgets: {busy: 9}}]");
    ProgramRun run = expect_status(gbascope("check", "budget.yml", "--rom", RACER("")), 1);
    expect_text(run.out, "FAILED: 1 of 4");
    expect_text(run.out, "--snapshot race.snapshot --frames 9 --at 70");
    expect_refusal(gbascope("check", RACER("_lags"), "--snapshot", "race.snapshot"), "different ROM");
    write_snapshot("edited.snapshot", 50, true);
    expect_text(gbascope("check", RACER(""), "--snapshot", "edited.snapshot", "--frames", "1").out,
                "does not lead to its state");
}
