// A verdict reaches the user, and each report its reader, whatever happens to the other outputs.
#include "testsuite/cli/subject.h"

TEST(a_differing_golden_fails_the_check_even_if_its_pictures_cannot_be_kept) {
    write_budget("%s", "  expect: {screenshots: {20: gold/a.png}}\n");
    expect_status(gbascope("check", "budget.yml", "--update"), 0);
    // A folder in the file's place stops even root, whom a read-only folder does not.
    folder_write_text("gold/a.actual.png/file", "");
    ProgramRun run =
        expect_status(gbascope("check", "budget.yml", "--keys", ("9-29:" CHANGE), "--json", "a.json"), 1);
    expect_text(run.out, "differs from gold/a.png");
    expect_text(run.out, "could not be kept");
    ck_assert(json_is_false(json_at(program_json(folder_read_text("a.json")), "passed")));
}

// The reader has gone before the program starts.
static ProgramRun check_into_closed_pipe(const char *report) {
    static const char script[] = "mkfifo pipe && { true < pipe & exec > pipe; wait; rm pipe; exec \"$@\"; }";
    return spawn("sh", "-c", script, "sh", GBASCOPE_PROGRAM, "check", "budget.yml", "--junit", "a.xml",
                 report);
}

LOOP_TEST(a_closed_pipe_loses_neither_the_verdict_nor_the_other_reports, 0, 4) {
    int status = _i % 2;
    write_budget("  budgets: {busy: %s}\n", status ? "9" : "100%");
    expect_status(check_into_closed_pipe(_i / 2 ? "--json=-" : NULL), status);
    expect_text(folder_read_text("a.xml"), "</testsuites>");
}

LOOP_TEST(a_full_disk_under_one_report_spares_the_others, 0, 2) {
    write_budget("  budgets: {busy: %s}\n", _i ? "9" : "100%");
    ProgramRun run =
        expect_status(gbascope("check", "budget.yml", "--json", "/dev/full", "--junit", "a.xml"), _i ? 1 : 2);
    expect_text(run.err, "/dev/full: cannot write");
    expect_text(folder_read_text("a.xml"), "</testsuites>");
}

TEST(github_gets_all_failed_checks_before_any_finding) {
    write_budget("%s", "  keys: 10:" OVERRUN "\n- {name: second, frames: 9, budgets: {busy: 9}}\n");
    setenv("GITHUB_ACTIONS", "true", 1);
    const char *out = expect_status(gbascope("check", "budget.yml"), 1).out;
    const char *check = strstr(out, "title=second%3A busy.max"),
               *finding = strstr(out, "title=main%3A hblank_overrun");
    ck_assert(check && finding && check < finding);
}

TEST(junit_has_the_console_s_time) {
    write_budget("%s", "- {name: second, frames: 60}\n");
    const char *xml = expect_status(gbascope("check", "budget.yml", "--junit", "-"), 0).out;
    expect_text(xml, "errors=\"0\" time=\"1.507\">");
    expect_text(xml, "errors=\"0\" time=\"0.502\">");
    expect_text(xml, "classname=\"second\" name=\"run\" time=\"1.005\"");
    expect_text(xml, "name=\"errors\" time=\"0.000\"");
}
