// `explore` on quest.c, whose heavy scene and crash lie behind a menu and a long walk.
#include "base/memory.h"
#include "base/text.h"
#include "testsuite/support/kept.h"
#include "testsuite/support/program.h"
#include "testsuite/support/test.h"

#include <stdlib.h>

#define QUEST (GUEST_DIR "/quest.elf")
#define TO_THE_CROWD "2-3:START,6-7:UP,10-11:UP,14-15:A,16-900:RIGHT"

enum { FRAME_CYCLES = 280896, SHORTEST_WAY_TO_THE_CRASH = 1430 };

#define explored(...) json_output(gbascope("explore", __VA_ARGS__, "--json", "-"), 0)

static json_t *find(json_t *report, const char *kind) {
    json_t *discovery;
    size_t index;
    json_array_foreach(json_at(report, "discoveries"), index, discovery) {
        if (!strcmp(json_string_value(json_at(discovery, "kind")), kind))
            return discovery;
    }
    return NULL;
}

static json_t *expect_found(json_t *report, const char *what, const char *kind) {
    json_t *discovery = find(report, kind);
    ck_assert_msg(discovery, "no %s was found", kind);
    ck_assert_str_eq(json_string_value(json_at(discovery, "what")), what);
    return discovery;
}

static json_t *replay(const char *rom, json_t *discovery, int status) {
    const char *frames = kept(text_format("%lld", json_integer_value(json_at(discovery, "frames"))));
    const char *input = json_string_value(json_at(discovery, "input"));
    return json_output(gbascope("profile", rom, "--input", input, "--frames", frames, "--json", "-"), status);
}

// `_i` chooses the ROM with symbols or without.
LOOP_TEST(it_finds_the_crowd_and_the_crash_from_power_on, 0, 2) {
    const char *rom = _i ? "quest.elf" : "quest.gba";
    folder_copy(_i ? QUEST : GUEST_DIR "/quest.gba", rom);
    json_t *report = explored(rom, "-o", "found", "--effort", "150000");
    json_t *crash = expect_found(report, "crash", "crash"), *scene = expect_found(report, "load", "scene");
    ck_assert_int_le(integer_at(report, "frames"), 150000);
    ck_assert_int_eq(integer_at(replay(rom, crash, 3), "crash.address"), integer_at(crash, "value"));
    ck_assert_int_lt(integer_at(crash, "frames"), SHORTEST_WAY_TO_THE_CRASH * 3 / 2);

    ck_assert_int_eq(integer_at(expect_found(report, "load", "loading"), "value"), FRAME_CYCLES);
    ck_assert_double_eq_tol((double)integer_at(scene, "value") / FRAME_CYCLES, 0.7, 0.02);
    const char *load = kept(text_format("per_frame.load.%lld", integer_at(scene, "frame")));
    ck_assert_int_eq(integer_at(replay(rom, scene, 0), load), integer_at(scene, "value"));

    expect_status(gbascope("check", "found/budget.yml"), 3);
    expect_status(gbascope("check", "found/budget.yml", "--only", "2 scene", "--only", "3 loading"), 0);
    ck_assert_uint_ge(json_array_size(json_at(report, "places")), 2);
    ck_assert_int_eq(strstr(folder_read_text("found/index.html"), "show_credits") != NULL, _i);
    const char *unrun = kept(json_dumps(json_at(report, "never_ran"), 0));
    const char *credits = strstr(unrun, "show_credits");
    ck_assert_ptr_null(strstr(unrun, "update_"));
    ck_assert_int_eq(credits && !strstr(credits + 1, "show_credits"), _i); // once, though it has two names
}

TEST(it_waits_for_a_demo_and_presses_a_cheat_and_the_reset_chord) {
    json_t *report = explored((GUEST_DIR "/secrets.elf"), "-o", "found", "--effort", "150000");
    ck_assert_int_ge(integer_at(report, "functions"), 5);
    ck_assert_ptr_null(strstr(kept(json_dumps(json_at(report, "never_ran"), 0)), "secret_"));
}

TEST(the_result_depends_on_the_seed_and_not_on_the_threads) {
    const char *results[3];
    for (int i = 0; i < 3; i++) {
        ProgramRun run = gbascope("explore", (GUEST_DIR "/demo.elf"), "-o", "found", "--effort", "4000", "-j",
                                  i ? "3" : "1", "--seed", i == 2 ? "1" : "0", "--json", "-");
        results[i] = expect_status(run, 0).out;
        expect_status(program_spawn("", (const char *[]){"rm", "-r", "found", NULL}), 0);
    }
    ck_assert_str_eq(results[0], results[1]);
    ck_assert_str_ne(results[0], results[2]);
}

TEST(a_glitch_comes_with_its_evidence_and_fails_its_scenario) {
    json_t *report = explored((GUEST_DIR "/planted_audio_stale.elf"), "-o", "found", "--effort", "2000");
    json_t *stale = expect_found(report, "finding", "audio_stale");
    const char *input = json_string_value(json_at(stale, "input"));
    ck_assert_ptr_null(strchr(folder_read_text(input), ':')); // it needs no key
    ck_assert(file_exists(kept(path_with_extension(input, ".wav"))));
    expect_text(expect_status(gbascope("check", "found/budget.yml"), 1).out, "audio_stale");
}

// Shortening may have 40% of the effort, but has no use for that much here.
TEST(a_fatal_fault_with_a_short_script_leaves_most_of_the_effort_to_the_search) {
    json_t *report = explored((GUEST_DIR "/planted_hang.elf"), "-o", "found", "--effort", "400000");
    expect_found(report, "finding", "hang");
    ck_assert_int_gt(integer_at(report, "frames"), 400000 * 2 / 3);
    ck_assert_int_le(integer_at(report, "frames"), 400000);
}

TEST(it_starts_after_the_keys_that_it_is_given) {
    ck_assert_ptr_null(
        find(explored(QUEST, "-o", "near", "--effort", "12000", "--keys", TO_THE_CROWD), "loading"));
    json_t *report = explored(QUEST, "-o", "from", "--effort", "12000", "--keys",
                              (TO_THE_CROWD ",900-2000:RIGHT"), "--from", "update_crowd");
    ck_assert_int_gt(integer_at(expect_found(report, "load", "scene"), "value"), FRAME_CYCLES / 2);
    expect_text(expect_status(gbascope("explore", QUEST, "-o", "none", "--from", "show_credits"), 1).err,
                "show_credits");
}

TEST(a_later_run_carries_on_with_a_rebuilt_rom) {
    json_t *first = explored(QUEST, "-o", "found", "--effort", "12000", "--keys", TO_THE_CROWD);
    const char *scenario = find(first, "crash") ? "2 scene" : "1 scene";
    expect_status(gbascope("check", "found/budget.yml", "--rom", (GUEST_DIR "/quest_slow_start.elf"),
                           "--only", scenario),
                  0);
    json_t *later = explored((GUEST_DIR "/quest_slow_start.elf"), "-o", "found", "--effort", "0");
    ck_assert_double_eq_tol(integer_at(expect_found(later, "load", "scene"), "value"),
                            integer_at(find(first, "scene"), "value"), 500);
    ck_assert(file_exists(json_string_value(json_at(find(first, "scene"), "input"))));
}

TEST(an_interrupt_keeps_what_was_found) {
    const char *script = "\"$0\" explore \"$1\" -o found --effort 4000000000 & "
                         "until [ -d found ]; do sleep 0.1; done; sleep 1; kill -TERM $!; wait $!";
    ProgramRun run = program_spawn("", (const char *[]){"sh", "-c", script, GBASCOPE_PROGRAM, QUEST, NULL});
    expect_text(expect_status(run, 0).out, "until it was interrupted");
    ck_assert(file_exists("found/index.html"));
}

TEST(it_replaces_no_file_of_the_users) {
    folder_write_text("game/budget.yml", "rom: game.elf\n");
    expect_refusal(gbascope("explore", QUEST, "-o", "game"),
                   "game/budget.yml: is not a budget file that gbascope explore wrote");
    folder_write_text("site/index.html", "<p>My game</p>");
    expect_refusal(gbascope("explore", QUEST, "-o", "site"), "site/index.html: is not");
    folder_write_text("found/places/mine.keys", "10:JUMP\n");
    expect_refusal(gbascope("explore", QUEST, "-o", "found"), "mine.keys:1");
    expect_refusal(gbascope("explore", QUEST), "-o");
}
