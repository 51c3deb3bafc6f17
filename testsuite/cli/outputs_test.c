// The rule that an output replaces only an empty file or one of its own kind.
#include "testsuite/support/media.h"
#include "testsuite/support/program.h"

static const char subject[] = GUEST_DIR "/demo.gba";

static const char *const run_outputs[] = {"--json",  "--html", "--junit",      "--markdown", "--callgrind",
                                          "--trace", "--log",  "--screenshot", "--wav"};

static const char *const users_texts[] = {
    "int main(void) {}\n",
    "{\"name\": \"game\", \"format\": 1}\n",
    "## Notes\n\nScenario one is slow.\n",
    "<!DOCTYPE html>\n<title>gbascope notes</title>\n",
};

static ProgramRun profile_to(const char *option, const char *path) {
    return gbascope("profile", "--frames", "2", option, path);
}

LOOP_TEST(an_output_spares_other_files_whatever_their_names, 0, COUNT_OF(run_outputs)) {
    folder_copy(subject, "game");
    expect_refusal(profile_to(run_outputs[_i], "game"), "game: is not ");
    expect_same_file("game", subject);
    for (size_t i = 0; i < COUNT_OF(users_texts); i++) {
        folder_write_text("out", users_texts[i]);
        expect_refusal(profile_to(run_outputs[_i], "out"), "give --force");
        ck_assert_str_eq(folder_read_text("out"), users_texts[i]);
    }
}

LOOP_TEST(an_output_replaces_an_empty_file_and_its_own_kind, 0, COUNT_OF(run_outputs)) {
    folder_write_text("out.gba", "");
    folder_copy(subject, "game.gba");
    folder_write_text("budget.yml", "rom: game.gba\nscenarios:\n  - {name: one, frames: 2}\n");
    expect_status(profile_to(run_outputs[_i], "out.gba"), 0);
    expect_status(gbascope("check", "--frames", "2", "game.gba", run_outputs[_i], "out.gba"), 0);
    expect_status(gbascope("check", "budget.yml", run_outputs[_i], "out.gba"), 0);
    expect_status(profile_to(run_outputs[_i], "out.gba"), 0);
}

TEST(force_lifts_the_rule_but_spares_inputs) {
    folder_copy(subject, "game.gba");
    expect_refusal(gbascope("profile", "game.gba", "--json", "game.gba", "--force"), "is an input");
    expect_status(gbascope("profile", "--frames", "2", "--json", "game.gba", "--force"), 0);
    program_json(folder_read_text("game.gba"));
}

TEST(pack_replaces_only_what_it_made) {
    media_mod("mod", (MediaMod){"M.K.", 4, 2, {{0}}});
    media_save("mod", "a.mod");
    expect_status(profile_to("--wav", "a.wav"), 0);
    expect_refusal(gbascope("pack", "-o", "a.wav", "a.mod"), "a.wav: is not a sound bank");
    folder_copy(subject, "game.gba"); // it has the engine, its title and a bank
    expect_refusal(gbascope("pack", "a.mod", "--rom", "game.gba"), "is not a ROM that gbascope pack made");
    for (int again = 0; again < 2; again++)
        expect_status(gbascope("pack", "a.mod", "-o", "a.xmf", "--rom", "a.gba"), 0);
}

TEST(the_prompt_follows_the_rule) {
    folder_write_text("g.sav", "progress");
    folder_write_text("budget.yml", "rom: game.gba\n");
    expect_text(gbascope_with_input("screenshot g.sav\n", "debug").err, "g.sav: is not a PNG");
    expect_text(gbascope_with_input("trace budget.yml\n", "debug").err, "budget.yml: is not a trace");
    ck_assert_str_eq(folder_read_text("g.sav"), "progress");
    ck_assert_str_eq(folder_read_text("budget.yml"), "rom: game.gba\n");
    for (int again = 0; again < 2; again++)
        expect_status(gbascope_with_input("trace a.txt\nstepi\nscreenshot a.png\n", "debug"), 0);
}
