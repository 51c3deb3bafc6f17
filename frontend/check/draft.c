#include "frontend/check/draft.h"

#include "base/output.h"
#include "frontend/check/judge.h"
#include "frontend/report/wording.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADROOM_PERCENT = 10,
    LEAST_HEADROOM = 20, // cycles: about one instruction more or less in an interrupt's way
    SUGGESTED_FUNCTIONS = 3,
    LONGEST_START_UP = 60, // frames
    SCOUTED_FRAMES = 3 * LONGEST_START_UP,
};

static uint32_t with_headroom(double cycles) {
    return (uint32_t)ceil(cycles + fmax(cycles * HEADROOM_PERCENT / 100, LEAST_HEADROOM));
}

static void write_quoted(FILE *out, const char *text) {
    char *harmless = text_harmless(text);
    fputc('\'', out);
    for (const char *at = harmless; *at; at++)
        *at == '\'' ? fputs("''", out) : fputc(*at, out);
    fputc('\'', out);
    free(harmless);
}

static void write_path(FILE *out, const char *key, const char *budget, const char *path) {
    if (!path)
        return;
    char *relative = path_relative(budget, path);
    fprintf(out, "%s: ", key);
    write_quoted(out, relative);
    fputc('\n', out);
    free(relative);
}

static void write_inputs(FILE *out, const char *path, const RunPlan *plan) {
    const GameOptions *game = &plan->game->options;
    char *keys = keys_format(&plan->game->keys, plan->frames, ',');
    if (*keys && !game->input)
        fprintf(out, "    keys: %s\n", keys);
    else if (!game->input)
        fputs("    # keys: 60:START,120-400:RIGHT\n", out);
    free(keys);
    write_path(out, "    input", path, game->input);
    write_path(out, "    save", path, game->save);
    const ProfileOptions *profile = &plan->session.profile;
    for (size_t i = 0; i < profile->mixer_count; i++) {
        fputs(i ? ", " : "    mixer: [", out);
        write_quoted(out, profile->mixers[i]);
    }
    fputs(profile->mixer_count ? "]\n" : "", out);
    const DebugOutputOptions *exit = &plan->session.output;
    if (exit->exit_on_swi)
        fprintf(out, "    exit: {swi: 0x%02X, register: r%u}\n", exit->exit_swi, exit->exit_register);
}

// A floor has its headroom below it, but a margin that holds today is never allowed to go negative.
static int64_t limit_for(const Verdict *measured) {
    if (!measured->at_least)
        return with_headroom(measured->value);
    double size = fabs(measured->value), least = measured->value - (with_headroom(size) - size);
    return (int64_t)(measured->value >= 0 ? fmax(least, 0) : least);
}

// The limits that the rows with one name draft, as "{mean: 110, max: 220}  # measured 100, 200". Null if none
// of them can be measured.
static char *draft_limits(const BudgetKey *key, unsigned member, const ReportRun *run) {
    TextBuilder limits, figures;
    text_begin(&limits);
    text_begin(&figures);
    const char *comma = "";
    for (const BudgetKey *row = key; row->name && !strcmp(row->name, key->name); row++) {
        for (const char *const *word = row->drafted; *word; word++) {
            Limit limit = {.key = row, .member = member};
            limit_choose_statistic(&limit, *word);
            Verdict verdict = judge_limit(&limit, run);
            if (verdict.measured) {
                fprintf(limits.stream, "%s%s: %" PRId64, comma, *word, limit_for(&verdict));
                fprintf(figures.stream, "%s%.0f", comma, verdict.value);
                comma = ", ";
            }
            verdict_free(&verdict);
        }
    }
    char *wanted = text_end(&limits), *measured = text_end(&figures);
    char *line = *comma ? text_format("{%s}  # measured %s", wanted, measured) : NULL;
    free(wanted);
    free(measured);
    return line;
}

static void write_key(FILE *out, const BudgetKey *key, const ReportRun *run) {
    bool by_source = key->members == MEMBERS_IRQ_SOURCES, begun = false;
    for (unsigned member = 0; member < (by_source ? IRQ_SOURCES : 1); member++) {
        char *limits = draft_limits(key, member, run);
        if (limits && !begun)
            fprintf(out, "      %s:%s", key->name, by_source ? "\n" : "");
        if (limits && by_source)
            fprintf(out, "        %s:", irq_source_name(member));
        if (limits)
            fprintf(out, " %s\n", limits);
        begun |= limits != NULL;
        free(limits);
    }
}

// What the ROM already does is allowed, so that the gate passes today and stops it getting worse.
static void write_findings(FILE *out, const Findings *findings) {
    fputs("      findings:  # allowed counts; other errors fail, and other warnings pass\n", out);
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        uint64_t errors = findings_total(findings, kind, FINDING_ERROR);
        uint64_t warnings = findings_total(findings, kind, FINDING_WARNING);
        uint64_t allowed = warnings + (warnings * HEADROOM_PERCENT + 99) / 100;
        if (errors)
            fprintf(out,
                    "        %s: {error: %" PRIu64
                    "}  # a fault that the ROM has now: fix it and delete this line\n",
                    finding_kind_name(kind), errors);
        else if (warnings || kind == FINDING_LAG_FRAME)
            fprintf(out, "        %s: {warning: %" PRIu64 "}\n", finding_kind_name(kind), allowed);
    }
}

static void suggest_functions(FILE *out, const Profile *profile) {
    size_t listed = 0;
    for (size_t i = 0; i < profile->function_count && listed < SUGGESTED_FUNCTIONS; i++) {
        const FunctionProfile *function = &profile->functions[i];
        if (function->mixer || function->spun || !function->calls || !function->size ||
            function->address < GBA_BIOS_SIZE)
            continue;
        fputs(listed++ ? "      #   " : "      # functions:\n      #   ", out);
        write_quoted(out, function->name);
        fprintf(out, ": {max: %u}\n", with_headroom(function->max));
    }
}

static void write_budget(FILE *out, const char *path, const ReportRun *run) {
    const GameOptions *game = &run->plan.game->options;
    const Profile *profile = &run->result->profile;
    fprintf(out,
            "# Timing budgets for `gbascope check`, from a measured run with %d%% of headroom.\n"
            "# Paths are relative to this file. A limit is in cycles, or a share of a frame such as 12%%.\n",
            HEADROOM_PERCENT);
    write_path(out, "rom", path, game->rom);
    write_path(out, "elf", path, game->elf);
    write_path(out, "bios", path, game->bios);
    fputs(game->multiboot ? "boot: multiboot\n" : game->cartridge ? "boot: cartridge\n" : "", out);
    fprintf(out,
            "scenarios:\n  - name: main\n    frames: %u\n    skip: %u  # start-up frames, left out of "
            "budgets and findings\n",
            run->plan.frames, profile->skip);
    write_inputs(out, path, &run->plan);
    fputs("    budgets:\n", out);
    for (const BudgetKey *key = budget_keys; key->name; key++)
        if (key == budget_keys || strcmp(key->name, key[-1].name) != 0)
            write_key(out, key, run);
    write_findings(out, &run->result->findings);
    suggest_functions(out, profile);
    fprintf(out,
            "    # expect:  # `gbascope check --update` records these\n"
            "    #   screenshots: {%u: golden/main.png}\n    #   audio: golden/main.wav\n",
            run->plan.frames);
}

static bool create_file(const char *path, const ReportRun *run, Error *error) {
    FILE *out = output_is_standard(path) ? stdout : fopen(path, "wbx");
    if (!out)
        return error_set(error, "%s: cannot write: %s", path, strerror(errno));
    write_budget(out, out == stdout ? "" : path, run);
    if (out == stdout || !fclose(out))
        return true;
    error_format(error, "%s: cannot write: %s", path, strerror(errno));
    remove(path);
    return false;
}

// Start-up is frame 0 and any frames soon after it, before the first key, that are dearer than the later
// ones.
static uint32_t count_start_up_frames(const ReportRun *run) {
    const Profile *profile = &run->result->profile;
    const KeyScript *keys = &run->plan.game->keys;
    uint32_t end = profile->frames / 2 < LONGEST_START_UP ? profile->frames / 2 : LONGEST_START_UP;
    if (keys->count && keys->changes[0].frame < end)
        end = keys->changes[0].frame;
    const uint32_t *busy = profile->per_frame[FIGURE_BUSY];
    uint32_t usual = with_headroom(statistics_of(busy, end, profile->frames).max);
    while (end > 1 && busy[end - 1] <= usual)
        end--;
    return end;
}

static bool check_ending(const ReportRun *run, bool *crashed, Error *error) {
    *crashed = run->result->crash.happened;
    const Verdict *ending = &run->verdicts.list[0];
    return ending->passed || error_set(error, "%s: %s", run->name, ending->message);
}

static bool has_errors(const ReportRun *run) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (findings_total(&run->result->findings, kind, FINDING_ERROR))
            return true;
    return false;
}

static void announce(const char *path, const ReportRun *run, bool early_errors) {
    if (early_errors || has_errors(run))
        error_print(
            "warning: the budget allows errors that the ROM has now; 'gbascope profile' explains them");
    if (output_is_standard(path))
        return;
    char *word = text_shell_word(path);
    printf("Wrote %s from %s. Now run: gbascope check %s\n", word,
           phrase_count(run->result->profile.frames, "frame").text, word);
    free(word);
}

// A short run finds the end of start-up, so that the whole one can skip it.
static bool find_start_up(const Budget *budget, GateOptions *options, bool *early_errors, Error *error) {
    GateOptions scouting = *options;
    uint32_t frames = capture_frames(&options->capture);
    scouting.capture = (CaptureOptions){.frames = frames < SCOUTED_FRAMES ? frames : SCOUTED_FRAMES};
    Gate *gate = gate_run(budget, &scouting, error);
    if (!gate)
        return false;
    options->probes.skip = count_start_up_frames(gate_report(gate)->runs);
    options->probes.skip_given = true;
    *early_errors = has_errors(gate_report(gate)->runs);
    gate_free(gate);
    return true;
}

bool draft_budget(const char *path, const GateOptions *options, bool *crashed, Error *error) {
    *crashed = false;
    if (!output_is_standard(path) && file_exists(path))
        return error_set(error, "%s: already exists, and --init never replaces a file; name another with -o",
                         path);
    if (!output_possible(path, OUTPUT_UNGUARDED, error))
        return false;
    Budget budget = budget_for_rom(options->game.rom);
    GateOptions measuring = *options;
    bool early_errors = false;
    bool planned = measuring.probes.skip_given || find_start_up(&budget, &measuring, &early_errors, error);
    Gate *gate = planned ? gate_run(&budget, &measuring, error) : NULL;
    const ReportRun *run = gate ? gate_report(gate)->runs : NULL;
    bool written = run && check_ending(run, crashed, error) && create_file(path, run, error);
    if (written)
        announce(path, run, early_errors);
    if (gate)
        gate_free(gate);
    budget_free(&budget);
    return written;
}
