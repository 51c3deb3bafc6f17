// What users stored with release 0.1.0 must keep working. That release wrote the files in 0.1.0/, so never
// regenerate them:
//
//   gbascope run city.elf --frames 12 --keys 6:A,8-10:RIGHT+B --record played.keys
//   gbascope check --init city.elf --input played.keys --frames 12   # then its suggestions were uncommented
//   gbascope check budget.yml --update
//   gbascope check budget.yml --json baseline.json
//
// city.elf is testsuite/manual/city.c with -DFIXED. It is stored because the files hold its exact cycles,
// which another compiler would change.
#include "testsuite/support/program.h"

#define STORED(name) (SOURCE_DIR "/testsuite/release/0.1.0/" name)

// A check that fails writes beside its goldens, so the tests work on copies.
static void copy_project(void) {
    folder_copy(STORED("city.elf"), "city.elf");
    folder_copy(STORED("played.keys"), "played.keys");
    folder_copy(STORED("budget.yml"), "budget.yml");
    folder_copy(STORED("golden/main.png"), "golden/main.png");
    folder_copy(STORED("golden/main.wav"), "golden/main.wav");
}

TEST(a_budget_with_its_recording_goldens_and_baseline_passes) {
    copy_project();
    const char *out =
        expect_status(gbascope("check", "budget.yml", "--baseline", STORED("baseline.json")), 0).out;
    expect_text(out, "ok  functions.move_sparks.max");
    expect_text(out, "ok  screenshot");
    expect_text(out, "ok  audio");
    expect_text(out, "ok  baseline.mixer.max");
}

TEST(the_goldens_can_be_recorded_again_without_force) {
    copy_project();
    expect_status(gbascope("check", "budget.yml", "--update"), 0);
}

TEST(a_report_has_the_same_figures_as_a_new_one) {
    copy_project();
    expect_status(gbascope("check", "budget.yml", "--json", "new.json"), 0);
    json_t *comparison = gbascope_json(0, "compare", STORED("baseline.json"), "new.json");
    ck_assert_str_eq(text_at(comparison, "outcome"), "same");
    ck_assert(json_equal(json_at(comparison, "load_max.old"), json_at(comparison, "load_max.new")));
}
