#include "testsuite/check/racer.h"

#include "frontend/run/lasting.h"
#include "testsuite/support/random.h"

static ProgramRun initialise(const char *keys) {
    return expect_status(gbascope("check", "--init", RACER(""), "--keys", keys, "--frames", "150"), 0);
}

static const char *const ways_to_race[] = {RACE_KEYS, RACE_SCRIPT};

LOOP_TEST(a_drafted_budget_outlasts_loading_and_names_a_regression, 0, COUNT_OF(ways_to_race)) {
    initialise(ways_to_race[_i]);
    const char *written = folder_read_text("budget.yml");
    expect_text(written, "from: 'race_update'");
    expect_text(written, "      load: {mean:");
    expect_text(written, "      dma: {mean:");
    for (size_t i = 0; i < COUNT_OF(loading_variants); i++)
        expect_no_text(expect_status(gbascope("check", "budget.yml", "--rom", loading_variants[i]), 0).out,
                       "Note");
    expect_output(gbascope("check", "budget.yml", "--rom", RACER("_slow_cars")), 1,
                  "since the budget was written, in cycles a game frame: move_cars +");
    expect_output(gbascope("check", "budget.yml", "--rom", RACER("_new_menu")), 1,
                  "never reached 'race_update'");
}

static const char *const faulty_variants[] = {RACER("_bar_START_UP"), RACER("_bar_TRACK_LOADING"),
                                              RACER("_bar_RACE_START")};
// With scenes, with the user's own waits, and with the user's own bounds.
static const char *const ways_to_draft[][3] = {{RACE_KEYS, "--frames", "150"},
                                               {RACE_SCRIPT, "--frames", "150"},
                                               {RACE_KEYS, "--from=race_update", "--for=50"}};

LOOP_TEST(a_drafted_budget_fails_on_a_new_error_in_the_frames_that_it_does_not_measure, 0,
          2 * COUNT_OF(ways_to_draft)) {
    const char *const *way = ways_to_draft[_i / 2];
    const char *rom = _i % 2 ? RACER("_bar") : RACER("");
    expect_status(gbascope("check", "--init", rom, "--keys", way[0], way[1], way[2]), 0);
    expect_status(gbascope("check", "budget.yml", "--json", "base.json"), 0);
    expect_status(gbascope("check", "budget.yml", "--rom", RACER("_bar_loads_30")), _i % 2 ? 0 : 1);
    expect_status(gbascope("check", "budget.yml", "--rom",
                           _i % 2 ? RACER("_bar_loads_30") : RACER("_loads_200"), "--baseline", "base.json"),
                  0);
    for (size_t i = 0; i < COUNT_OF(faulty_variants); i++)
        expect_output(gbascope("check", "budget.yml", "--rom", faulty_variants[i]), 1, "place_cars");
}

TEST(an_exception_needs_a_limit) {
    folder_write_text("budget.yml", "scenarios:\n- {name: a, budgets: {findings: {tear: {except: main}}}}\n");
    expect_complaint(gbascope("check", "budget.yml"), 2, "'except' needs a limit");
}

TEST(each_scene_gets_a_scenario) {
    initialise(RACE_KEYS);
    ck_assert_str_eq(gbascope("check", "budget.yml", "--list").out,
                     "title_update\nhelp_update\nrace_update\nwhole run\n");
}

TEST(a_short_heavy_scene_is_not_taken_for_start_up) {
    ProgramRun run =
        gbascope("check", "--init", (GUEST_DIR "/city.elf"), "--keys", "60:A", "--frames", "120");
    expect_output(run, 0, "Scenario move_sparks measures frames 61 to 119.");
}

TEST(init_keeps_the_conditions_that_it_is_given) {
#define INIT(...) \
    gbascope("check", "--init", RACER(""), "--keys", RACE_KEYS, "--from", "scene == 3", __VA_ARGS__)
    expect_complaint(INIT("--reach", "abort"), 1, "never reached 'abort'");
    ck_assert(!file_exists("budget.yml"));
    expect_status(INIT("--until", "results_update", "--never", "abort"), 0);
    expect_text(folder_read_text("budget.yml"), "never: ['abort']");
    expect_status(gbascope("check", "budget.yml", "--rom", RACER("_loads_200")), 0);
}

// The caller frees it.
static char *rewrite(const char *rom, const char *keys, uint32_t frames) {
    Game game;
    expect_success(game_load(&(GameOptions){.rom = rom, .keys = keys}, &game, &test_error));
    Symbols *symbols = game_symbols(&game, &test_error);
    KeyScript script = lasting_rewrite(&game, symbols, frames);
    char *text = keys_format(&script, frames + 1, ',');
    keys_free(&script);
    symbols_destroy(symbols);
    game_free(&game);
    return text;
}

TEST(a_press_stays_with_its_scene_and_a_held_key_is_split) {
    char *text = kept(rewrite(RACER(""), "20:START,40:A,30-99:RIGHT", 120));
    ck_assert_str_eq(
        text,
        "wait title_update,clock game,13-15:START,wait help_update,8-17:RIGHT,18-18:A+RIGHT,19-19:RIGHT,"
        "wait race_update,0-52:RIGHT");
}

LOOP_TEST(any_keys_give_the_same_run_in_the_lasting_form, 0, 12) {
    static const char *const names[] = {"A", "START", "RIGHT", "A+RIGHT", "B"};
    uint64_t random = _i;
    TextBuilder builder;
    FILE *out = text_begin(&builder);
    for (unsigned entry = 0; entry < 25; entry++) {
        uint32_t first = random_below(&random, 130);
        fprintf(out, "%u-%u:%s,", first, first + random_below(&random, entry % 5 ? 3 : 40),
                names[random_below(&random, COUNT_OF(names))]);
    }
    const char *rom = _i % 2 ? RACER("_lags") : RACER("_loads_30");
    char *plain = kept(text_end(&builder)), *lasting = kept(rewrite(rom, plain, 120));
    expect_text(lasting, "clock game");
    ck_assert_str_eq(
        expect_status(gbascope("run", rom, "--headless", "--hash", "--frames", "120", "--keys", lasting), 0)
            .out,
        gbascope("run", rom, "--headless", "--hash", "--frames", "120", "--keys", plain).out);
}
