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
    expect_text(expect_status(gbascope("check", "budget.yml", "--rom", RACER("_slow_cars")), 1).out,
                "since the budget was written, in cycles a game frame: move_cars +");
    expect_text(expect_status(gbascope("check", "budget.yml", "--rom", RACER("_new_menu")), 1).out,
                "never reached 'race_update'");
}

TEST(each_scene_gets_a_scenario) {
    initialise(RACE_KEYS);
    ck_assert_str_eq(gbascope("check", "budget.yml", "--list").out,
                     "title_update\nhelp_update\nrace_update\n");
}

TEST(a_short_heavy_scene_is_not_taken_for_start_up) {
    ProgramRun run =
        gbascope("check", "--init", (GUEST_DIR "/city.elf"), "--keys", "60:A", "--frames", "120");
    expect_text(expect_status(run, 0).out, "Scenario move_sparks measures frames 61 to 119.");
}

TEST(init_keeps_the_conditions_that_it_is_given) {
#define INIT(...) \
    gbascope("check", "--init", RACER(""), "--keys", RACE_KEYS, "--from", "scene == 3", __VA_ARGS__)
    expect_text(expect_status(INIT("--reach", "abort"), 1).err, "never reached 'abort'");
    ck_assert(!file_exists("budget.yml"));
    expect_status(INIT("--until", "results_update", "--never", "abort"), 0);
    expect_text(folder_read_text("budget.yml"), "never: ['abort']");
    expect_status(gbascope("check", "budget.yml", "--rom", RACER("_loads_200")), 0);
}

// The caller frees it.
static char *rewrite(const char *rom, const char *keys, uint32_t frames) {
    Game game;
    Error error;
    ck_assert(game_load(&(GameOptions){.rom = rom, .keys = keys}, &game, &error));
    Symbols *symbols = game_symbols(&game, &error);
    KeyScript script = lasting_rewrite(&game, symbols, frames);
    char *text = keys_format(&script, frames + 1, ',');
    keys_free(&script);
    symbols_destroy(symbols);
    game_free(&game);
    return text;
}

TEST(a_press_stays_with_its_scene_and_a_held_key_is_split) {
    char *text = rewrite(RACER(""), "20:START,40:A,30-99:RIGHT", 120);
    ck_assert_str_eq(
        text,
        "wait title_update,clock game,13-15:START,wait help_update,8-17:RIGHT,18-18:A+RIGHT,19-19:RIGHT,"
        "wait race_update,0-52:RIGHT");
    free(text);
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
    char *plain = text_end(&builder), *lasting = rewrite(rom, plain, 120);
    expect_text(lasting, "clock game");
    ck_assert_str_eq(
        expect_status(gbascope("run", rom, "--headless", "--hash", "--frames", "120", "--keys", lasting), 0)
            .out,
        gbascope("run", rom, "--headless", "--hash", "--frames", "120", "--keys", plain).out);
    free(lasting);
    free(plain);
}
