#include "testsuite/cli/subject.h"

#include "frontend/check/baseline.h"
#include "frontend/load/picture.h"

TEST(init_writes_a_budget_that_passes_and_catches_a_slower_mixer) {
    folder_copy(subject, "build/it's #1.elf");
    folder_write_text("ci/.keep", "");
    expect_status(gbascope("check", "--init", "build/it's #1.elf", "-o", "ci/b.yml", "--frames", "40",
                           "--keys", ("9:" SPIKE)),
                  0);
    const char *written = folder_read_text("ci/b.yml");
    expect_text(written, "rom: '../build/it''s #1.elf'\n");
    expect_text(written, ":A\n");
    expect_status(gbascope("check", "ci/b.yml"), 0);
    expect_output(gbascope("check", "ci/b.yml", "--rom", subject_with_slow_mixer), 1, "Check mixer.mean:");
    expect_refusal(gbascope("check", "--init", subject, "-o", "ci/b.yml"), "already exists");
    ck_assert_str_eq(folder_read_text("ci/b.yml"), written);
}

TEST(init_allows_present_errors_but_not_a_crash) {
    expect_status(gbascope("check", "--init", subject, "--frames", "30", "--keys", ("9:" CRASH)), 3);
    ck_assert(!file_exists("budget.yml"));
    ProgramRun run =
        gbascope("check", "--init", subject, "--frames", "30", "--keys", ("9:" OVERRUN ",20:" LAG));
    expect_complaint(run, 0, "allows errors");
    expect_status(gbascope("check", "budget.yml"), 0);
    expect_status(gbascope("check", "budget.yml", "--keys", ("9-12:" OVERRUN ",20:" LAG)), 1);
}

TEST(a_slowed_mixer_fails_against_its_baseline_and_is_named) {
    write_budget("%s", "");
    expect_status(gbascope("check", "budget.yml", "--json", "base.json"), 0);
    expect_status(gbascope("check", "budget.yml", "--baseline", "base.json", "--tolerance", "0%"), 0);
    folder_copy(subject_with_slow_mixer, "game.elf");
    ProgramRun run =
        expect_status(gbascope("check", "budget.yml", "--baseline", "base.json", "--json", "slow.json"), 1);
    expect_text(run.out, "Check baseline.mixer.mean:");
    expect_text(run.out, "What grew most, in cycles a game frame: mix +");
    expect_status(gbascope("check", "budget.yml", "--baseline", "base.json", "--tolerance", "60%"), 0);
    expect_status(gbascope("check", "budget.yml", "--baseline", "base.json", "--tolerance", "9000"), 0);
    expect_status(gbascope("check", "budget.yml", "--baseline", "slow.json", "--rom", subject), 0);
}

TEST(a_new_spike_is_explained_by_its_own_frame) {
    json_t *base = program_json(
        gbascope("profile", subject, "--frames", "30", "--keys", ("9-9:" SPIKE), "--json", "-").out);
    json_object_set(json_at(base, "statistics.busy"), "max", json_at(base, "statistics.busy.p50"));
    ck_assert(!json_dump_file(base, "base.json", 0));
    ProgramRun run =
        gbascope("check", subject, "--frames", "30", "--keys", ("9-9:" SPIKE), "--baseline", "base.json");
    expect_output(run, 1, "Check baseline.busy.max:");
    expect_text(run.out, "against the average: update_enemies +");
}

TEST(a_baseline_must_be_of_the_same_run) {
    expect_status(gbascope("profile", subject, "--frames", "30", "--json", "base.json"), 0);
    expect_status(gbascope("check", subject, "--frames", "30", "--baseline", "base.json"), 0);
    expect_output(gbascope("check", subject, "--frames", "31", "--baseline", "base.json"), 1,
                  "ran 30 frames");
    expect_text(gbascope("check", subject, "--frames", "30", "--keys", "1:L", "--baseline", "base.json").out,
                "other keys");
    folder_write_text("base.json", "{\"format\": 1,\n");
    expect_refusal(gbascope("check", subject, "--baseline", "base.json"), "base.json:2: is not JSON");
    folder_write_text("base.json", "{\"format\": 1}");
    expect_refusal(gbascope("check", subject, "--baseline", "base.json"), "base.json: is not a report");
}

LOOP_TEST(a_baseline_may_be_laid_out_anyhow_and_hold_more_than_is_read, 0, 2) {
    enum { VALUES = 100000 };
    json_t *base = program_json(gbascope("profile", subject, "--frames", "30", "--json", "-").out);
    json_object_set_new(base, "a \"note\\", json_string("],}\\"));
    char *text = kept(json_dumps(base, _i ? JSON_COMPACT : JSON_INDENT(4) | JSON_SORT_KEYS));
    FILE *out = memory_check(fopen("base.json", "w"));
    fputs("\xEF\xBB\xBF{\r\n\"long\": [0", out);
    for (size_t i = 0; i < VALUES; i++)
        fputs(",0", out);
    fprintf(out, "],%s", text + 1);
    fclose(out);
    expect_status(gbascope("check", subject, "--frames", "30", "--baseline", "base.json"), 0);
    ProgramRun slow = gbascope("check", subject_with_slow_mixer, "--frames", "30", "--baseline", "base.json");
    expect_output(slow, 1, "in cycles a game frame: mix +");
}

LOOP_TEST(a_baseline_that_is_cut_short_anywhere_is_refused, 0, 2) {
    write_budget("%s", "- {name: second, frames: 2}\n");
    const char *text = expect_status(_i ? gbascope("check", "budget.yml", "--frames", "6", "--json", "-")
                                        : gbascope("profile", subject, "--frames", "2", "--json", "-"),
                                     0)
                           .out;
    size_t whole = strrchr(text, '}') + 1 - text;
    for (size_t step = _i ? 61 : 7, size = whole % step; size <= whole; size += step) {
        Baseline *baseline = baseline_parse("base.json", (const uint8_t *)text, size, &test_error);
        ck_assert_int_eq(baseline != NULL, size == whole);
        baseline_free(baseline);
    }
}

TEST(a_fault_in_a_later_scenario_is_found_on_its_line) {
    write_budget("%s", "- {name: second, frames: 2}\n");
    expect_status(gbascope("check", "budget.yml", "--json", "base.json"), 0);
    char *text = (char *)folder_read("base.json").data, *fault = strstr(text, "\"second\"");
    unsigned line = 1;
    for (const char *at = text; at < fault; at++)
        line += *at == '\n';
    *strstr(fault, "statistics") = 'S';
    folder_write_text("base.json", text);
    expect_refusal(gbascope("check", "budget.yml", "--baseline", "base.json"), "base.json: is not a report");
    *fault = '?';
    folder_write_text("base.json", text);
    expect_refusal(gbascope("check", "budget.yml", "--baseline", "base.json"),
                   kept_format("base.json:%u: is not JSON", line));
}

TEST(goldens_are_recorded_and_compared) {
    write_budget("  expect: {screenshots: {30: gold/end.png, 20: gold/a.png}, audio: gold/a.wav}\n");
    expect_output(gbascope("check", "budget.yml"), 1, "gold/a.png does not exist; --update records it");
    expect_status(gbascope("check", "budget.yml", "--update"), 0);
    expect_status(gbascope("check", "budget.yml"), 0);
    gbascope("run", "--headless", subject, "--frames", "30", "--screenshot", "end.png", "--wav", "a.wav");
    expect_refusal(gbascope("check", "budget.yml", "--wav", "gold/a.wav"), "gold/a.wav: is an input");
    expect_same_file("end.png", "gold/end.png");
    expect_same_file("a.wav", "gold/a.wav");

    const char *summary = expect_status(gbascope("check", "budget.yml", "--keys", ("19-19:" CHANGE)), 1).out;
    expect_text(summary, "differs from gold/a.png in 240 pixels, the first at x 0, y 100");
    expect_text(summary, "in frame 20: the left channel");
    expect_text(summary, "FAILED: 2 of 5");
    static uint16_t difference[PICTURE_PIXELS];
    ck_assert(picture_load("gold/a.diff.png", difference, &test_error) && file_exists("gold/a.actual.png"));
    ck_assert(difference[100 * GBA_WIDTH] == 0x7C1F && difference[99 * GBA_WIDTH] != 0x7C1F);

    expect_output(gbascope("check", "budget.yml", "--frames", "31"), 1, "and the run goes on");
    expect_output(gbascope("check", "budget.yml", "--frames", "29"), 1, "gold/a.wav goes on");
}

TEST(a_crashed_run_does_not_replace_golden_audio) {
    write_budget("  keys: 9:" CRASH "\n  expect: {screenshots: {20: a.png}, audio: a.wav}\n");
    folder_write_text("a.wav", "RIFF oldWAVE");
    expect_output(gbascope("check", "budget.yml", "--update"), 3, "the run ended before this frame");
    ck_assert_str_eq(folder_read_text("a.wav"), "RIFF oldWAVE");
}

// The first scenario is the last to finish, and the last one ends before it has recorded anything.
TEST(parallel_updates_leave_shared_files_as_the_later_scenario_made_them) {
    static const char *const files[] = {"a.png", "a.wav", "own.png"};
    write_budget(
        "- {name: slow, frames: 300, keys: '250-299:" CHANGE "',\n"
        "   expect: {screenshots: {299: gold/own.png, 300: gold/a.png}, audio: gold/a.wav}}\n"
        "- {name: quick, frames: 5, expect: {screenshots: {5: gold/../gold/a.png}, audio: ./gold/a.wav}}\n"
        "- {name: broken, keys: '2:" CRASH
        "', expect: {screenshots: {20: gold/a.png}, audio: gold/a.wav}}\n");
    const char *serial = expect_status(gbascope("check", "budget.yml", "--update", "-j1"), 3).out;
    ck_assert(!rename("gold", "serial"));
    ck_assert_str_eq(expect_status(gbascope("check", "budget.yml", "--update", "-j4"), 3).out, serial);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        expect_same_file(kept_format("gold/%s", files[i]), kept_format("serial/%s", files[i]));
    expect_status(gbascope("check", "budget.yml", "--only", "quick"), 0);
    expect_output(gbascope("check", "budget.yml", "--only", "slow"), 1, "differs from gold/a.png");
}

// The first scenario would take minutes. It is stopped once the second has recorded its file.
TEST(an_update_runs_scenarios_at_the_same_time) {
    write_budget("- {name: endless, frames: 1000000}\n"
                 "- {name: second, frames: 5, expect: {screenshots: {5: second.png}}}\n");
    const char *script = "\"$0\" check budget.yml --update -j2 --only endless --only second &\n"
                         "timeout 20 sh -c 'until test -e second.png; do sleep 0.01; done'\n"
                         "status=$?; kill $!; exit $status";
    expect_status(spawn("sh", "-c", script, GBASCOPE_PROGRAM), 0);
}

TEST(a_sweep_exposes_a_pass_by_luck_and_says_how_to_repeat_it) {
    write_budget("  keys: 10:" LUCK "\n  budgets: {functions: {update_enemies: 9000}}\n");
    expect_status(gbascope("check", "budget.yml"), 0);
    json_t *report = gbascope_json(1, "check", "budget.yml", "--sweep", "6");
    const char *message = text_at(report, "scenarios.0.checks.2.message");
    expect_text(message, " of 7 boot phases; with --boot-lead ");
    char lead[16], phase[16];
    ck_assert_int_eq(
        sscanf(strstr(message, "--"), "--boot-lead %15[0-9] --timer-phase %15[0-9]", lead, phase), 2);
    expect_text(text_at(report, "scenarios.0.checks.2.command"), lead);
    expect_status(gbascope("check", "budget.yml", "--boot-lead", lead, "--timer-phase", phase), 1);
    expect_status(gbascope("check", "budget.yml", "--sweep", "6", "--keys", ""), 0);
}

TEST(parallel_runs_report_in_the_files_order) {
    write_budget("- {name: long, frames: 200, keys: ['9:" OVERRUN "', '50:" SPIKE
                 "']}\n- {name: short, frames: 2}\n"
                 "- {name: last one, frames: 20, budgets: {mixer: 5}}\n");
    const char *serial =
        expect_status(gbascope("check", "budget.yml", "-j1", "--sweep", "2", "--json", "1.json"), 1).out;
    ck_assert_str_eq(gbascope("check", "budget.yml", "-j", "4", "--sweep", "2", "--json", "4.json").out,
                     serial);
    expect_same_file("1.json", "4.json");
    ck_assert_str_eq(gbascope("check", "budget.yml", "--list").out, "main\nlong\nshort\nlast one\n");
    json_t *chosen = gbascope_json(0, "check", "budget.yml", "--only", "short", "--only", "main");
    ck_assert_uint_eq(json_array_size(json_at(chosen, "scenarios")), 2);
    ck_assert_str_eq(text_at(chosen, "scenarios.1.name"), "short");
    expect_refusal(gbascope("check", "budget.yml", "--only", "shrot"), "did you mean 'short'?");
}

TEST(a_test_rom_gives_its_own_status) {
    expect_status(gbascope("check", subject, "-S", "3", "-R", "r0", "--keys", ("9:" PASS)), 0);
    expect_status(gbascope("check", subject, "-R", "r0", "--keys", ("9:" FAIL)), 7);
    expect_status(gbascope("check", subject, "-S", "0x03", "-R", "0", "--keys", ("9:" FAIL)), 7);
    expect_output(gbascope("check", subject, "-S", "3", "-R", "r1", "--keys", ("9:" PASS)), 1, "r1 = 256");
    expect_output(gbascope("check", subject, "-S", "3", "--frames", "20"), 1,
                  "did not call SWI 0x03 within 20 frames");
    expect_output(gbascope("check", subject, "--keys", ("9:" FATAL)), 1, "fatal message: out of lives");
    expect_status(gbascope("profile", subject, "--keys", ("9:" FATAL)), 0);
    write_budget("  exit: {swi: 3, register: r0}\n");
    expect_status(gbascope("check", "budget.yml", "--keys", ("9:" PASS)), 0);
    expect_status(gbascope("check", "budget.yml", "--keys", ("9:" FAIL)), 1);
}

TEST(the_manuals_budget_file_is_valid) {
    const char *start = strstr(folder_read_text(SOURCE_DIR "/docs/ci.md"), "rom: ");
    folder_write("budget.yml", start, strstr(start, "```") - start);
    ck_assert_str_eq(expect_status(gbascope("check", "budget.yml", "--list"), 0).out, "race\n");
}
