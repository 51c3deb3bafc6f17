#include "frontend/cli/command.h"

#include "frontend/check/judge.h"
#include "frontend/cli/shared_options.h"
#include "frontend/report/formats.h"

typedef struct ProfileSettings {
    CaptureOptions capture;
    ProbeOptions probes;
    ReportOptions reports;
    GameOptions game;
    uint32_t top;
    bool detail;
    TextList annotated;
} ProfileSettings;

static bool plan_profile(const ProfileSettings *settings, Game *game, Symbols *symbols, RunPlan *plan,
                         Error *error) {
    if (!run_plan(plan, game, symbols, settings->capture.frames, &settings->probes, error))
        return false;
    for (size_t i = 0; i < settings->annotated.count; i++)
        if (!profile_knows_function(symbols, settings->annotated.items[i]))
            return error_set(error, "%s: has no function '%.200s' to annotate", game_name(game),
                             settings->annotated.items[i]);
    if (!run_find_course(plan, game, false, error))
        return false;
    uint32_t skip = plan->session.profile.skip;
    if (settings->detail || settings->annotated.count)
        plan->session.profile.detail = (FrameRange){skip, plan->frames - skip};
    plan->session.clips = report_clips(&settings->reports, false);
    if (settings->reports.trace)
        report_plan_trace(plan);
    return true;
}

static bool measure(const ProfileSettings *settings, ReportRun *run, Error *error) {
    Progress progress;
    progress_begin(&progress, run->plan.frames);
    RunOutputs outputs = {.watcher.progress = &progress, .capture = &settings->capture};
    run->result = run_execute(&run->plan, &outputs, error);
    progress_end(&progress);
    return run->result;
}

static ExitStatus profile_game(const ProfileSettings *settings, Game *game, Symbols *symbols, Error *error) {
    ReportRun run = {.name = game_name(game)};
    if (!plan_profile(settings, game, symbols, &run.plan, error) || !measure(settings, &run, error))
        return STATUS_BAD_INPUT;
    judge_run(&(Scenario){0}, &run);
    Report report = {.runs = &run, .run_count = 1, .top = settings->top, .annotated = &settings->annotated};
    bool published = report_publish(&report, &settings->reports, &settings->capture);
    bool crashed = run.result->crash.happened;
    if (crashed)
        report_crash(game, &run.result->crash);
    report_run_free(&run);
    bool failed = course_print_failures(&game->course, NULL);
    return crashed ? STATUS_CRASHED : failed ? STATUS_FAILED : published ? STATUS_FINE : STATUS_BAD_INPUT;
}

static ExitStatus profile(void *context, const TextList *operands, Error *error) {
    ProfileSettings *settings = context;
    settings->game.rom = operands->count ? operands->items[0] : NULL;
    Game game;
    if (!game_load(&settings->game, &game, error))
        return STATUS_BAD_INPUT;
    Symbols *symbols = game_symbols(&game, error);
    ExitStatus status = symbols ? profile_game(settings, &game, symbols, error) : STATUS_BAD_INPUT;
    symbols_destroy(symbols);
    game_free(&game);
    return status;
}

static const Option profile_options[] = {
    OPTION("top", "N", OPTION_NUMBER, ProfileSettings, top, "List N functions (default: 8)", .min = 1,
           .max = FUNCTIONS_MAX),
    OPTION("detail", NULL, OPTION_FLAG, ProfileSettings, detail,
           "Also measure each source line and instruction; several times slower"),
    OPTION("annotate", "FUNCTION", OPTION_LIST, ProfileSettings, annotated,
           "List a function's instructions with their cycles; may be repeated, and implies --detail"),
    {0},
};

const Command profile_command = {
    .name = "profile",
    .operands = "[ROM]",
    .most_operands = 1,
    .summary = "Say where the cycles went and what went wrong",
    .description =
        "Runs a ROM without a window and reports the cycles spent in the mixer and in each function, the "
        "margins of interrupts, H-blank work and sound, and every overrun, underrun or other fault. It exits "
        "with 0 whatever it finds, so long as its conditions are met; 'gbascope check' is the gate. Without "
        "a ROM, it profiles the built-in "
        "engine ROM.",
    .examples = "gbascope profile game.elf\n"
                "gbascope profile game.gba --frames 1800 --skip 60 --keys 60:START,120-400:RIGHT\n"
                "gbascope profile game.elf --keys 'wait title_update,10:START' --from race_update --for 600\n"
                "gbascope profile game.elf --mixer my_mixer --annotate my_mixer\n"
                "gbascope profile game.elf --json - | jq .mixer.cycles\n",
    .groups =
        (const OptionGroup[]){{"The run", capture_options, offsetof(ProfileSettings, capture)},
                              {"The run", probe_options, offsetof(ProfileSettings, probes)},
                              {"The summary", profile_options, 0},
                              {REPORT_OPTIONS_TITLE, report_options, offsetof(ProfileSettings, reports)},
                              {CONDITION_OPTIONS_TITLE, condition_options, offsetof(ProfileSettings, game)},
                              {"The console", snapshot_options, offsetof(ProfileSettings, game)},
                              {"The console", game_options, offsetof(ProfileSettings, game)},
                              {0}},
    .settings_size = sizeof(ProfileSettings),
    .run = profile,
};
