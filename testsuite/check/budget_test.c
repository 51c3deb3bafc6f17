#include "testsuite/cli/subject.h"

#include "emu/clock.h"

#include <math.h>

#define BUSY_KEYS "10-10:" SPIKE ",20-20:" LAG

// A budget, cut where its limit goes, and where the profile reports the same figure.
typedef struct Boundary {
    const char *name, *before, *after, *figure;
} Boundary;

static const Boundary boundaries[] = {
    {"mixer.max", "mixer: {max: ", "}", "mixer.cycles.max"},
    {"mixer.max", "mixer: ", "", "mixer.cycles.max"},
    {"mixer.mean", "mixer: {mean: ", "}", "mixer.cycles.mean"},
    {"busy.max", "busy: {max: ", "}", "statistics.busy.max"},
    {"busy.mean", "busy: {mean: ", "}", "statistics.busy.mean"},
    {"busy.p50", "busy: {p50: ", "}", "statistics.busy.p50"},
    {"busy.p99", "busy: {p99: ", "}", "statistics.busy.p99"},
    {"busy.min", "busy: {min: ", "}", "statistics.busy.min"},
    {"load.max", "load: ", "", "statistics.load.max"},
    {"irq_latency.hblank.min", "irq_latency: {hblank: {min: ", "}}", "irqs.hblank.latency.min"},
    {"irq.max", "irq: ", "", "statistics.irq.max"},
    {"dma.max", "dma: ", "", "statistics.dma.max"},
    {"functions.update_enemies.max", "functions: {update_enemies: {max: ", "}}", "update_enemies.max"},
    {"irq_latency.hblank.max", "irq_latency: {hblank: ", "}", "irqs.hblank.latency.max"},
    {"irq_latency.hblank.p50", "irq_latency: {hblank: {p50: ", "}}", "irqs.hblank.latency.p50"},
    {"irq_latency.hblank.mean", "irq_latency: {hblank: {mean: ", "}}", "irqs.hblank.latency.mean"},
    {"irq_handler.vblank.max", "irq_handler: {vblank: ", "}", "irqs.vblank.handler.max"},
    {"hblank.max", "hblank: {max: ", "}", "hblank.longest"},
    {"hblank.min_slack", "hblank: {min_slack: ", "}", "hblank.least_slack"},
    {"stack.min_free", "stack: {min_free: ", "}", "stacks.user.free"},
    {"findings.lag_frame", "findings: {lag_frame: ", "}", "lag_frame.count"},
    {"findings.lag_frame.warning", "findings: {lag_frame: {warning: ", "}}", "lag_frame.count"},
};

static void index_by(json_t *report, const char *list, const char *key) {
    size_t index;
    json_t *entry;
    json_array_foreach(json_at(report, list), index, entry) {
        json_object_set(report, text_at(entry, key), entry);
    }
}

static double profile_figure(const char *path) {
    json_t *report = program_json(
        gbascope("profile", subject, "--frames", "30", "--skip", "5", "--keys", (BUSY_KEYS), "--json", "-")
            .out);
    index_by(report, "functions", "name");
    index_by(report, "findings", "kind");
    return json_number_value(json_at(report, path));
}

static bool passes(const Boundary *boundary, int limit) {
    write_budget("  keys: " BUSY_KEYS "\n  budgets:\n    %s%d%s\n", boundary->before, limit, boundary->after);
    json_t *verdict =
        json_at(program_json(gbascope("check", "budget.yml", "--json", "-").out), "scenarios.0.checks.2");
    ck_assert_str_eq(text_at(verdict, "name"), boundary->name);
    return json_is_true(json_at(verdict, "passed"));
}

LOOP_TEST(a_budget_passes_at_its_limit_and_fails_one_past_it, 0, COUNT_OF(boundaries)) {
    const Boundary *boundary = &boundaries[_i];
    int figure = (int)ceil(profile_figure(boundary->figure));
    ck_assert(passes(boundary, figure));
    ck_assert(!passes(boundary, figure + (strstr(boundary->name, ".min") ? 1 : -1)));
}

TEST(a_percentage_is_of_one_frame) {
    double percent = profile_figure("mixer.cycles.max") * 100 / GBA_FRAME_CYCLES;
    write_budget("  budgets: {mixer: %.5f%%}\n", percent + 0.0001);
    expect_output(gbascope("check", "budget.yml"), 0, "Passed: 3 checks in 1 scenario.");
    write_budget("  budgets: {mixer: %.5f%%}\n", percent - 0.0001);
    expect_output(gbascope("check", "budget.yml"), 1, "FAILED: 1 of 3 checks");
}

TEST(a_failure_says_how_much_when_why_and_how_to_look) {
    write_budget("  keys: 10-10:" SPIKE "\n  budgets: {busy: 60000}\n");
    json_t *report = gbascope_json(1, "check", "budget.yml");
    json_t *verdict = json_at(report, "scenarios.0.checks.2");
    json_int_t excess = integer_at(report, "scenarios.0.per_frame.busy.10") - 60000;
    char *amount = kept_format(" is %d,%03d (", (int)excess / 1000, (int)excess % 1000);
    expect_text(text_at(verdict, "message"), amount);
    expect_text(text_at(verdict, "message"), "the worst is frame 10 ");
    expect_text(text_at(verdict, "cause"), "against the average: update_enemies +");
    ck_assert_str_eq(text_at(verdict, "command"),
                     "gbascope debug game.elf --keys 10-10:A --frames 30 --skip 5 --at 10:160:0");
}

TEST(latency_that_dma_caused_is_not_blamed_on_masking) {
    static const char demo[] = GUEST_DIR "/demo.elf";
    write_budget("  budgets: {irq_latency: {hblank: 1000}}\n");
    expect_text(gbascope("check", "budget.yml", "--rom", demo, "--keys", "15:LEFT").out, "so look for DMA");
    expect_text(gbascope("check", "budget.yml", "--rom", demo, "--keys", "15:DOWN").out,
                "was masked for up to");
}

TEST(errors_fail_unless_allowed_or_skipped) {
    expect_status(gbascope("check", subject, "--frames", "30"), 0);
    expect_status(gbascope("check", subject, "--frames", "30", "--keys", ("10:" OVERRUN)), 1);
    static const struct {
        const char *lines;
        int status;
    } cases[] = {{"  keys: 10:" OVERRUN, 1},
                 {"  keys: 2:" OVERRUN, 0},
                 {"  keys: 10:" OVERRUN "\n  budgets: {findings: {hblank_overrun: 3}}", 0},
                 {"  keys: 10:" OVERRUN "\n  budgets: {findings: {hblank_overrun: 2}}", 1},
                 {"  keys: 10:" OVERRUN "\n  budgets: {findings: {hblank_overrun: {warning: 9}}}", 1},
                 {"  keys: 10:" OVERRUN "\n  budgets: {findings: {audio_stale: 9}}", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_budget("%s\n", cases[i].lines);
        expect_status(gbascope("check", "budget.yml"), cases[i].status);
    }
}

LOOP_TEST(a_damage_limit_allows_any_number_of_faults_up_to_that_size, 0, 2) {
    json_t *report = program_json(
        gbascope("profile", subject, "--frames", "30", "--keys", ("10-20:" OVERRUN), "--json", "-").out);
    ck_assert_str_eq(text_at(report, "findings.0.kind"), "hblank_overrun");
    int score = (int)integer_at(report, "findings.0.damage.score");
    write_budget("  keys: 10-20:" OVERRUN "\n  budgets: {findings: {hblank_overrun: {damage: %d}}}\n",
                 score - _i);
    ProgramRun run = expect_status(gbascope("check", "budget.yml"), _i);
    expect_text(run.out, _i ? "points of damage is 1 " : "Passed");
}

TEST(a_skip_of_zero_overrides_the_budget_file) {
    write_budget("%s\n", "  keys: 2:" OVERRUN);
    expect_status(gbascope("check", "budget.yml"), 0);
    expect_status(gbascope("check", "budget.yml", "--skip", "0"), 1);
}

// The budget, the ROM and the reason.
static const char *const unmeasurable[][3] = {
    {"functions: {update_enemy: 99999}", subject, "no function has this name"},
    {"functions: {crash: 99999}", subject, "the function never ran"},
    {"irq_latency: {timer2: 99999}", subject, "this interrupt was never served"},
    {"mixer: 99999", GUEST_DIR "/subject_multiboot.elf", "no mixer was found"},
    {"hblank: {max: 99999}", GUEST_DIR "/subject_multiboot.elf", "no H-blank handler"},
    {"hblank: {min_slack: -9}", GUEST_DIR "/subject_multiboot.elf", "no H-blank work"},
};

LOOP_TEST(a_budget_that_cannot_be_measured_fails, 0, COUNT_OF(unmeasurable)) {
    write_budget("  budgets: {%s}\n", unmeasurable[_i][0]);
    const char *summary = expect_status(gbascope("check", "budget.yml", "--rom", unmeasurable[_i][1]), 1).out;
    expect_text(summary, "cannot be measured");
    expect_text(summary, unmeasurable[_i][2]);
}

static const char *const mistakes[][2] = {
    {"  budget: {}", "budget.yml:6: unknown key 'budget' in a scenario; did you mean 'budgets'?"},
    {"  budgets:\n    mixr: 5", "budget.yml:7: unknown key 'mixr' in budgets; did you mean 'mixer'?"},
    {"  budgets:\n    mixer:\n      maxx: 5",
     "budget.yml:8: unknown key 'maxx' in mixer; did you mean 'max'?"},
    {"  budgets: {mixer: {max: 25,000}}", "budget.yml:6: unknown key '000'"},
    {"  budgets: {mixer: {max: 0.12}}", "budget.yml:6: mixer.max must be a whole number of cycles"},
    {"  budgets: {mixer: {max: -1%}}", "not '-1%'"},
    {"  budgets: {mixer: {p101: 5}}", "unknown key 'p101'"},
    {"  budgets: {mixer: {}}", "mixer must have from 1 to"},
    {"  budgets:\n    mixer:", "budget.yml:7: mixer.max must be"},
    {"  budgets: {irq_latency: {hbank: 5}}", "did you mean 'hblank'?"},
    {"  budgets: {findings: {lag_frames: 5}}", "did you mean 'lag_frame'?"},
    {"  budgets: {findings: {lag_frame: 5%}}", "findings.lag_frame must be a whole number"},
    {"  budgets: {findings: {lag_frame: {damage: 5}}}", "unknown key 'damage' in lag_frame"},
    {"  mixer: {max: 5}", "budget.yml:6: this 'mixer' names the mixer's functions"},
    {"  mixer: mixx", "budget.yml:3: game.elf: has no function 'mixx'"},
    {"  keys: 5:JUMP", "budget.yml:6: keys: '5:JUMP'"},
    {"  input: no.keys", "budget.yml:3: no.keys: cannot read"},
    {"  save: no.sav", "budget.yml:3: no.sav: does not exist"},
    {"  expect: {screenshots: {31: a.png}}", "a screenshot's frame must be a whole number from 1 to 30"},
    {"  expect: {audio: game.elf}", "budget.yml:6: audio must be a .wav file"},
    {"  frames: 40", "budget.yml:6: 'frames' is given twice"},
    {"- name: main", "budget.yml:6: the scenario on line 3 is also called 'main'"},
    {"- frames: 5", "budget.yml:6: 'name' is missing"},
};

LOOP_TEST(a_mistake_is_an_error_with_its_line, 0, COUNT_OF(mistakes)) {
    write_budget("%s\n", mistakes[_i][0]);
    expect_refusal(gbascope("check", "budget.yml"), mistakes[_i][1]);
}

// As Notepad saves it, or with `wide` as PowerShell does.
static void save_as_on_windows(const char *path, bool wide) {
    TextBuilder saved;
    fputs(wide ? "\xFF\xFE" : "\xEF\xBB\xBF", text_begin(&saved));
    for (const char *at = folder_read_text(path); *at; at++) {
        if (*at == '\n')
            fwrite("\r", 1, 1 + wide, saved.stream);
        fwrite((char[]){*at == '/' ? '\\' : *at, 0}, 1, 1 + wide, saved.stream);
    }
    char *text = kept(text_end(&saved));
    folder_write(path, text, saved.size);
}

LOOP_TEST(files_saved_on_windows_give_the_same_result, 0, 2) {
    write_budget("  input: keys/main.keys\n  budgets:\n    busy:\n      max: 25%%\n");
    folder_write_text("keys/main.keys", "# a spike\n10:" SPIKE "\n20-22:" OVERRUN "\n");
    const char *clean = expect_status(gbascope("check", "budget.yml", "--json", "clean.json"), 1).out;
    save_as_on_windows("budget.yml", _i);
    save_as_on_windows("keys/main.keys", false);
    ck_assert_str_eq(expect_status(gbascope("check", "budget.yml", "--json", "windows.json"), 1).out, clean);
    expect_same_file("clean.json", "windows.json");
}
