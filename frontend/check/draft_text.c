#include "frontend/check/draft_text.h"

#include "base/memory.h"
#include "frontend/check/judge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADROOM_PERCENT = 10,
    LEAST_HEADROOM = 20, // cycles: about one instruction more or less in an interrupt's way
    SUGGESTED_FUNCTIONS = 3,
    LINE_WIDTH = 100,
};

uint32_t draft_with_headroom(double cycles) {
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

static void write_text(FILE *out, const char *key, const char *text) {
    if (!text)
        return;
    fprintf(out, "    %s: ", key);
    write_quoted(out, text);
    fputc('\n', out);
}

static void write_list(FILE *out, const char *key, const char *const *items, size_t count) {
    for (size_t i = 0; i < count; i++) {
        i ? fputs(", ", out) : fprintf(out, "    %s: [", key);
        write_quoted(out, items[i]);
    }
    fputs(count ? "]\n" : "", out);
}

// A block of text, in which each wait begins a line. `keys` has one item on each line.
static void write_keys(FILE *out, const char *keys) {
    fputs(*keys ? "    keys: |" : "    # keys: 60:START,120-400:RIGHT", out);
    for (size_t column = LINE_WIDTH, length; *keys; keys += length + (keys[length] == '\n')) {
        length = strcspn(keys, "\n");
        bool is_wait = !strncmp(keys, "wait", strlen("wait"));
        bool breaks = is_wait || column + length >= LINE_WIDTH;
        char *item = text_format("%.*s", (int)length, keys), *harmless = text_harmless(item);
        size_t written = (size_t)fprintf(out, "%s%s", breaks ? "\n      " : ", ", harmless);
        column = is_wait ? LINE_WIDTH : (breaks ? 0 : column) + written;
        free(harmless);
        free(item);
    }
    fputc('\n', out);
}

static void write_length(FILE *out, const Scenario *scenario) {
    const ConditionOptions *conditions = &scenario->conditions;
    write_text(out, "from", conditions->from);
    if (scenario->probes.skip || !scenario->whole_run)
        fprintf(out, "    skip: %u%s\n", scenario->probes.skip,
                scenario->whole_run ? "" : "  # start-up frames, left out of budgets and findings");
    write_text(out, "until", conditions->until);
    if (conditions->length)
        fprintf(out, "    for: %u\n", conditions->length);
    if (scenario->frames)
        fprintf(out, "    frames: %u%s\n", scenario->frames,
                conditions->from ? "  # the most that the whole run may take" : "");
    write_list(out, "reach", conditions->reach.items, conditions->reach.count);
    write_list(out, "never", conditions->never.items, conditions->never.count);
}

static void write_inputs(FILE *out, const char *path, const RunPlan *plan) {
    const GameOptions *game = &plan->game->options;
    if (!game->input)
        write_keys(out, game->keys);
    write_path(out, "    input", path, game->input);
    write_path(out, "    save", path, game->save);
    write_path(out, "    snapshot", path, game->snapshot);
    write_list(out, "mixer", plan->session.profile.mixers, plan->session.profile.mixer_count);
    write_list(out, "sound_buffer", plan->buffers.items, plan->buffers.count);
    const DebugOutputOptions *exit = &plan->session.output;
    if (exit->exit_on_swi)
        fprintf(out, "    exit: {swi: 0x%02X, register: r%u}\n", exit->exit_swi, exit->exit_register);
}

// A floor has its headroom below it, but a margin that holds today is never allowed to go negative.
static int64_t limit_for(const Verdict *measured) {
    if (!measured->at_least)
        return draft_with_headroom(measured->value);
    double size = fabs(measured->value), least = measured->value - (draft_with_headroom(size) - size);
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

// How often a fault that nobody can see occurs swings with any change to the game, so its size is limited
// instead.
static void write_damage(FILE *out, const Findings *findings, FindingKind kind) {
    uint32_t score = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (findings->list[i].kind == kind)
            score = MAX(score, findings->list[i].damage.score);
    fprintf(out, "        %s: {error: 0, damage: %u}  # measured %u\n", finding_kind_name(kind),
            draft_with_headroom(score), score);
}

// An error that comes more often than the scenes change may last for as long as the loading does, and then
// its count says nothing.
static bool is_recurring(const Finding *finding, size_t scene_changes) {
    return finding->count > scene_changes;
}

static void write_known_errors(FILE *out, const Findings *findings, size_t scene_changes) {
    const char *heading =
        "    budgets:\n      findings:  # faults that the ROM has now: fix each and delete its line\n";
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!findings_total(findings, kind, FINDING_ERROR))
            continue;
        TextList recurring = {0};
        uint64_t others = 0;
        for (const Finding *f = findings->list; f < findings->list + findings->count; f++) {
            if (f->kind != kind || f->severity != FINDING_ERROR)
                continue;
            if (is_recurring(f, scene_changes))
                text_list_add(&recurring, f->culprit);
            else
                others += f->count;
        }
        fprintf(out, "%s        %s: {error: %" PRIu64, heading, finding_kind_name(kind), others);
        for (size_t i = 0; i < recurring.count; i++) {
            fputs(i ? ", " : ", except: [", out);
            write_quoted(out, recurring.items[i]);
        }
        fputs(recurring.count ? "]}\n" : "}\n", out);
        free(recurring.items);
        heading = "";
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
        else if (warnings && finding_kind_family(kind) == FAMILY_PICTURE)
            write_damage(out, findings, kind);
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
        fprintf(out, ": {max: %u}\n", draft_with_headroom(function->max));
    }
}

static void write_usual(FILE *out, const Result *result) {
    UsualCosts usual = usual_measure(result);
    if (usual.count)
        fputs("    usual:  # no limits: a failure names the functions that have outgrown these cycles\n",
              out);
    for (size_t i = 0; i < usual.count; i++) {
        fputs("      ", out);
        write_quoted(out, usual.list[i].function);
        fprintf(out, ": %.0f\n", usual.list[i].cycles);
    }
    free(usual.list);
}

static void write_budgets(FILE *out, const ReportRun *run) {
    fputs("    budgets:\n", out);
    for (const BudgetKey *key = budget_keys; key->name; key++)
        if (key == budget_keys || strcmp(key->name, key[-1].name) != 0)
            write_key(out, key, run);
    write_findings(out, &run->result->findings);
    suggest_functions(out, &run->result->profile);
    write_usual(out, run->result);
}

static void suggest_goldens(FILE *out, const RunPlan *plan) {
    fprintf(out,
            "    # expect:  # `gbascope check --update` records these\n"
            "    #   screenshots: {%u: golden/main.png}\n    #   audio: golden/main.wav\n",
            plan->frames - plan->game->course.origin);
}

static void write_scenario(FILE *out, const char *path, const Budget *budget, size_t index,
                           const ReportRun *run) {
    const Scenario *scenario = &budget->scenarios[index];
    fputs("  - name: ", out);
    write_quoted(out, scenario->name);
    fputs(scenario->whole_run
              ? "\n    whole_run: true  # fails on a new error in any frame, loading included\n"
              : "\n",
          out);
    write_inputs(out, path, &run->plan);
    write_length(out, scenario);
    if (run->result && scenario->whole_run)
        write_known_errors(out, &run->result->findings, budget->scenario_count);
    else if (run->result)
        write_budgets(out, run);
    if (!scenario->whole_run && (index + 1 == budget->scenario_count || scenario[1].whole_run))
        suggest_goldens(out, &run->plan);
}

void draft_write(FILE *out, const char *path, const Budget *budget, const ReportRun *runs) {
    const GameOptions *game = &runs->plan.game->options;
    fprintf(out,
            "# Timing budgets for `gbascope check`, from a measured run with %d%% of headroom.\n"
            "# Paths are relative to this file. A limit is in cycles, or a share of a frame such as 12%%.\n",
            HEADROOM_PERCENT);
    write_path(out, "rom", path, game->rom);
    write_path(out, "elf", path, game->elf);
    write_path(out, "bios", path, game->bios);
    fputs(game->multiboot ? "boot: multiboot\n" : game->cartridge ? "boot: cartridge\n" : "", out);
    fputs("scenarios:\n", out);
    for (size_t i = 0; i < budget->scenario_count; i++) {
        fputs(i ? "\n" : "", out);
        write_scenario(out, path, budget, i, &runs[i]);
    }
}
