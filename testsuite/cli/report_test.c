#include "testsuite/cli/subject.h"

#include "emu/clock.h"

static const char overrun[] = "12-14:" OVERRUN;

static json_t *profile_overrun(void) {
    ProgramRun run = gbascope("profile", subject, "--frames", "30", "--keys", overrun, "--json", "-");
    ck_assert_str_eq(expect_status(run, 0).err, "");
    return program_json(run.out);
}

TEST(json_has_the_fixed_names) {
    json_t *report = profile_overrun();
    ck_assert_int_eq(integer_at(report, "format"), 1);
    ck_assert_int_eq(integer_at(report, "frames"), 30);
    ck_assert_str_eq(text_at(report, "mixer.found_by"), "dataflow");
    ck_assert_str_eq(text_at(report, "mixer.functions.0.name"), "mix");
    ck_assert_int_ge(integer_at(report, "mixer.cycles.max"), integer_at(report, "per_frame.mixer.20"));
    ck_assert_int_eq(integer_at(report, "per_frame.busy.29") + integer_at(report, "per_frame.dma.29") +
                         integer_at(report, "per_frame.idle.29"),
                     GBA_FRAME_CYCLES);
    ck_assert_int_le(integer_at(report, "functions.0.self"), integer_at(report, "functions.0.total"));
    ck_assert_str_eq(text_at(report, "findings.0.kind"), "hblank_overrun");
    ck_assert_str_eq(text_at(report, "findings.0.severity"), "error");
    ck_assert_str_eq(text_at(report, "findings.0.culprit"), "on_irq");
    ck_assert_int_eq(integer_at(report, "findings.0.frame"), 12);
    ck_assert_int_eq(integer_at(report, "findings.0.line"), 80);
    ck_assert_int_eq(integer_at(report, "findings.0.count"), 3);
    expect_text(text_at(report, "findings.0.stack.0.source.file"), "subject.c");
}

// The keys of `irqs` and `stacks` are data, not fields.
static void expect_documented(json_t *value, const char *parent, const char *manual) {
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        char *quoted = kept_format("`%s`", text_ends_with(key, "_at") ? "_at" : key);
        if (strcmp(parent, "irqs") != 0 && strcmp(parent, "source") != 0)
            ck_assert_msg(strstr(manual, quoted), "docs/commands.md lacks %s", quoted);
        expect_documented(member, key, manual);
    }
    if (json_array_size(value))
        expect_documented(json_array_get(value, 0), parent, manual);
}

TEST(every_json_field_is_in_the_manual) {
    const char *manual = folder_read_text(SOURCE_DIR "/docs/commands.md");
    expect_documented(profile_overrun(), "", manual);
    expect_documented(
        program_json(gbascope("profile", subject, "--frames", "9", "--detail", "--json", "-").out), "",
        manual);
    expect_documented(program_json(gbascope("check", subject, "--frames", "9", "--json", "-").out), "",
                      manual);
}

TEST(the_summary_explains_a_finding_and_carries_the_options) {
    folder_copy(subject, "it's mine.elf");
    const char *summary =
        expect_status(gbascope("profile", "it's mine.elf", "--frames", "30", "--keys", overrun, "--skip", "2",
                               "--mixer", "mix", "--timer-phase", "9"),
                      0)
            .out;
    expect_text(summary, "in mix, as named");
    expect_text(summary, "#1 error: hblank_overrun at frame 12, line 80");
    expect_text(summary, "in on_irq (testsuite/cli/roms/subject.c:");
    expect_text(summary,
                " gbascope debug 'it'\\''s mine.elf' --keys 12-14:B --timer-phase 9 --frames 30 --skip 2 "
                "--mixer mix --at finding:1\n");
    expect_no_text(summary, "\033");
}

TEST(instructions_are_listed_on_request) {
    const char *summary =
        expect_status(gbascope("profile", subject, "--frames", "9", "--annotate", "mix"), 0).out;
    expect_text(summary, "Source lines");
    expect_text(summary, "strb ");
}

TEST(the_same_run_gives_the_same_bytes) {
    gbascope("profile", subject, "--frames", "20", "--keys", overrun, "--json", "a", "--junit", "b",
             "--markdown", "c");
    gbascope("profile", subject, "--frames", "20", "--keys", overrun, "--json", "d", "--junit", "e",
             "--markdown", "f");
    expect_same_file("a", "d");
    expect_same_file("b", "e");
    expect_same_file("c", "f");
}

// Renames a function in place, in the symbols and the debugging information.
static void write_subject_with_odd_name(void) {
    static const char old[] = "on_irq", new[] = "<\033\xFF&|\"";
    Bytes elf = folder_read(subject);
    for (uint8_t *at = elf.data; (at = memmem(at, elf.data + elf.size - at, old, sizeof old));)
        memcpy(at, new, sizeof new);
    folder_write("game.elf", elf.data, elf.size);
}

static const char *query_xml(const char *path, const char *query) {
    return expect_status(spawn("xmllint", "--nonet", "--xpath", query, path), 0).out;
}

TEST(odd_names_stay_text_in_every_format) {
    write_subject_with_odd_name();
    folder_write_text("budget.yml",
                      "rom: game.elf\nscenarios:\n"
                      "- {name: \"a]]><b c='\\\"'> &amp;\\x01\\uFFFE\\n::error::\xC3\xA9\", frames: 20, "
                      "keys: '12:" OVERRUN "', budgets: {functions: {'</testcase>': 1}}}\n");
    ProgramRun run =
        gbascope("check", "budget.yml", "--junit", "a.xml", "--json", "a.json", "--markdown", "a.md");
    expect_no_text(expect_status(run, 1).out, "\033");
    ck_assert_str_eq(query_xml("a.xml", "string(//testsuite/@name)"),
                     "a]]><b c='\"'> &amp;\\x01\\xEF\\xBF\\xBE\\x0A::error::\xC3\xA9\n");
    ck_assert_str_eq(query_xml("a.xml", "concat(count(//testcase), count(//failure), /testsuites/@failures)"),
                     "322\n");
    const char *culprit = text_at(program_json(folder_read_text("a.json")), "scenarios.0.findings.0.culprit");
    expect_text(query_xml("a.xml", "string(//failure)"), culprit);
    expect_text(run.out, culprit);
    expect_text(folder_read_text("a.md"), "hello \\<b\\>\\&\"\\*world\\*\"");
    expect_text(folder_read_text("a.md"), "| functions.\\</testcase\\>.max |");
}

TEST(standard_output_carries_one_report_alone) {
    ProgramRun run =
        expect_status(gbascope("check", subject, "--frames", "20", "--keys", overrun, "--json", "-"), 1);
    ck_assert(json_is_false(json_at(program_json(run.out), "passed")));
    expect_text(run.err, "FAILED");
    const char *log = gbascope("profile", subject, "--frames", "3", "--log", "-").out;
    ck_assert_str_eq(strchr(log, ' '), " info: hello <b>&\"*world*\" ##[error]\n");
}

TEST(github_gets_annotations_and_no_command_from_the_rom) {
    write_budget("  keys: %s\n  budgets:\n    mixer: {max: 0.01%%}\n", overrun);
    setenv("GITHUB_ACTIONS", "true", 1);
    const char *out = expect_status(gbascope("check", "budget.yml"), 1).out;
    ck_assert_ptr_eq(strstr(out, "::stop-commands::gbascope-summary-0\n"), out);
    const char *annotations = strstr(out, "\n::gbascope-summary-0::\n");
    ck_assert(annotations && strstr(out, "##[error]") < annotations);
    expect_text(annotations, "\n::error file=budget.yml,line=8,title=main%3A mixer.max::");
    expect_text(annotations, "%25) over the limit of 28;");
    expect_text(annotations, "\n::error file=testsuite/cli/roms/subject.c,line=");
}
