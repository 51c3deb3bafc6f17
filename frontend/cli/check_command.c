#include "frontend/cli/command.h"

#include "frontend/check/draft.h"
#include "frontend/cli/shared_options.h"
#include "frontend/report/formats.h"

#include <stdlib.h>

enum { USUAL_EXIT_SWI = 3 }; // as in mgba-rom-test

typedef struct CheckSettings {
    GateOptions gate;
    ReportOptions reports;
    bool init, list;
    const char *output, *baseline, *exit_swi, *exit_register;
    TextList tolerances;
} CheckSettings;

static bool read_exit_options(const CheckSettings *settings, DebugOutputOptions *exit, Error *error) {
    uint64_t swi = USUAL_EXIT_SWI;
    if (settings->exit_swi && !text_to_number(settings->exit_swi, UINT8_MAX, &swi))
        return error_set(error, "-S must be an SWI number from 0 to 0xFF, not '%.80s'", settings->exit_swi);
    *exit =
        (DebugOutputOptions){.exit_on_swi = settings->exit_swi || settings->exit_register, .exit_swi = swi};
    return !settings->exit_register || exit_register_named(settings->exit_register, &exit->exit_register) ||
           error_set(error, "-R must be a register from r0 to r14, not '%.80s'", settings->exit_register);
}

static bool wants_reports(const ReportOptions *reports) {
    for (const Option *option = report_options; option->name; option++)
        if (option_is_given(option, reports))
            return true;
    return false;
}

// An option that would be ignored is refused, since the user is counting on it.
static bool check_usage(const CheckSettings *settings, bool budget_file, Error *error) {
    const GateOptions *gate = &settings->gate;
    if (!budget_file && (gate->only.count || gate->update || gate->game.rom || settings->list))
        return error_set(error, "--only, --list, --update and --rom need a budget file, named *.yml");
    if (settings->init && budget_file)
        return error_set(error, "--init takes a ROM; name the budget file to write with -o");
    if (settings->init && (settings->baseline || gate->phases || wants_reports(&settings->reports)))
        return error_set(
            error, "--init only writes a budget file; --baseline, --sweep and reports need their own run");
    if (settings->output && !settings->init)
        return error_set(error, "-o names the file that --init writes, and needs it");
    if (settings->output && !path_is_yaml(settings->output) && !output_is_standard(settings->output))
        return error_set(error, "%s: a budget file's name must end in .yml or .yaml", settings->output);
    return !settings->tolerances.count || settings->baseline ||
           error_set(error, "--tolerance needs --baseline");
}

static ExitStatus initialise(CheckSettings *settings, const char *rom, Error *error) {
    settings->gate.game.rom = rom;
    return draft_budget(settings->output ? settings->output : "budget.yml", &settings->gate, error);
}

// A bare test ROM's own status is passed on, unless its low byte would read as success.
static ExitStatus status_of(const Gate *gate) {
    const Report *report = gate_report(gate);
    uint8_t own =
        report->budget || !report->runs->result->log.exited ? 0 : report->runs->result->log.exit_status;
    if (gate_crashed(gate))
        return STATUS_CRASHED;
    return own ? (ExitStatus)own : report_failed(report) ? STATUS_FAILED : STATUS_FINE;
}

static bool check_outputs(CheckSettings *settings, const Budget *budget, Error *error) {
    TextList inputs = budget_files(budget);
    bool spared = options_check_outputs(check_command.groups, settings, &inputs, error);
    free(inputs.items);
    return spared;
}

static ExitStatus run_gate(CheckSettings *settings, const Budget *budget, Error *error) {
    Baseline *baseline = NULL;
    if (!check_outputs(settings, budget, error))
        return STATUS_BAD_INPUT;
    if (settings->baseline && !(baseline = baseline_load(settings->baseline, error)))
        return STATUS_BAD_INPUT;
    settings->gate.baseline = baseline;
    settings->gate.clips = report_clips(&settings->reports, true);
    Gate *gate = gate_run(budget, &settings->gate, error);
    baseline_free(baseline);
    if (!gate)
        return STATUS_BAD_INPUT;
    bool published = report_publish(gate_report(gate), &settings->reports, &settings->gate.capture);
    ExitStatus status = status_of(gate);
    if (status == STATUS_FINE && !published)
        status = STATUS_BAD_INPUT;
    gate_free(gate);
    return status;
}

static ExitStatus list_scenarios(const Budget *budget) {
    for (size_t i = 0; i < budget->scenario_count; i++)
        text_print_line(stdout, "%s", budget->scenarios[i].name);
    return STATUS_FINE;
}

static ExitStatus check(void *context, const TextList *operands, Error *error) {
    CheckSettings *settings = context;
    const char *path = operands->items[0];
    if (!check_usage(settings, path_is_yaml(path), error) ||
        !read_exit_options(settings, &settings->gate.exit, error) ||
        !tolerance_parse(&settings->tolerances, &settings->gate.tolerance, error))
        return STATUS_BAD_INPUT;
    if (settings->init)
        return initialise(settings, path, error);
    Budget budget;
    if (!path_is_yaml(path))
        budget = budget_for_rom(path);
    else if (!budget_load(path, &budget, error))
        return STATUS_BAD_INPUT;
    ExitStatus status = settings->list ? list_scenarios(&budget) : run_gate(settings, &budget, error);
    budget_free(&budget);
    return status;
}

static const Option check_options[] = {
    OPTION("init", NULL, OPTION_FLAG, CheckSettings, init,
           "Measure the ROM and write a budget file with 10% of headroom; never replaces a file"),
    OPTION("output", "FILE", OPTION_TEXT, CheckSettings, output, "Where --init writes (default: budget.yml)",
           .letter = 'o'),
    OPTION("only", "NAME", OPTION_LIST, CheckSettings, gate.only, "Run this scenario alone; may be repeated"),
    OPTION("list", NULL, OPTION_FLAG, CheckSettings, list, "Print the scenarios' names and run nothing"),
    OPTION("jobs", "N", OPTION_NUMBER, CheckSettings, gate.jobs,
           "Run N at a time (default: one for each processor)", .letter = 'j', .min = 1,
           .max = GATE_MAX_JOBS),
    OPTION("rom", "FILE", OPTION_INPUT, CheckSettings, gate.game.rom,
           "Run this ROM instead of the budget file's"),
    OPTION("baseline", "FILE", OPTION_INPUT, CheckSettings, baseline,
           "Fail if the game lags more, or a game frame, the mixer or DMA takes longer, than in this earlier "
           "--json report"),
    OPTION("tolerance", "AMOUNT", OPTION_LIST, CheckSettings, tolerances,
           "The growth that --baseline allows: a percentage of the old figure, or cycles; given both, the "
           "greater (default: 2% and 100)"),
    OPTION("update", NULL, OPTION_FLAG, CheckSettings, gate.update,
           "Record the golden screenshots and audio"),
    OPTION("sweep", "N", OPTION_NUMBER, CheckSettings, gate.phases,
           "Rerun with N other boot and timer phases, and judge the worst", .max = GATE_MAX_PHASES),
    OPTION("exit-swi", "N", OPTION_TEXT, CheckSettings, exit_swi,
           "For a test ROM: stop at this SWI, and fail if it does not come within --frames", .letter = 'S'),
    OPTION("exit-register", "REG", OPTION_TEXT, CheckSettings, exit_register,
           "The register that holds the exit status at that SWI (default: r0); alone, it means SWI 3",
           .letter = 'R'),
    {0},
};

const Command check_command = {
    .name = "check",
    .operands = "ROM|BUDGET.yml",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run as a CI gate: fail on an error, a broken budget or a regression",
    .description =
        "With a ROM, any error finding, crash or fatal log message fails the check. With a budget file, each "
        "of its scenarios is also held to its limits and its golden screenshots and audio, and the options "
        "below override what it says. Under GitHub Actions, failures become annotations.",
    .examples = "gbascope check budget.yml --junit results.xml\n"
                "gbascope check --init build/game.elf --keys 60:START\n"
                "gbascope check budget.yml --baseline main.json --tolerance 5%\n"
                "gbascope check budget.yml --only 'boss fight' --sweep 16\n"
                "gbascope check tests.gba -S 3 -R r0 --frames 3600\n",
    .groups = (const OptionGroup[]){{"The check", check_options, 0},
                                    {"The run", capture_options, offsetof(CheckSettings, gate.capture)},
                                    {"The run", probe_options, offsetof(CheckSettings, gate.probes)},
                                    {REPORT_OPTIONS_TITLE, report_options, offsetof(CheckSettings, reports)},
                                    {CONDITION_OPTIONS_TITLE, condition_options,
                                     offsetof(CheckSettings, gate.game)},
                                    {"The console", snapshot_options, offsetof(CheckSettings, gate.game)},
                                    {"The console", game_options, offsetof(CheckSettings, gate.game)},
                                    {0}},
    .settings_size = sizeof(CheckSettings),
    .run = check,
};
