#include "frontend/check/gate.h"

#include "base/memory.h"
#include "base/system/thread.h"
#include "frontend/check/golden.h"
#include "frontend/check/judge.h"
#include "frontend/check/sweep.h"

#include <stdlib.h>
#include <string.h>

// A chosen scenario, ready to run.
typedef struct Case {
    const Scenario *scenario;
    Game game;        // borrows the gate's ROM and BIOS
    RunPlan plan;     // with the frames as the user gave them
    Game played;      // a copy of `game` that owns only its keys and course, as the first phase found them
    Verdicts *phases; // of the sweep's runs
} Case;

typedef struct Worker {
    Gate *gate;
    Symbols *symbols;
    Thread *thread;    // null for the first, and for any that the system refused
    size_t failed_job; // SIZE_MAX if none failed
    Error error;
} Worker;

struct Gate {
    const Budget *budget;
    const GateOptions *options;
    Game game;
    Symbols *symbols;
    Case *cases;
    ReportRun *runs; // one for each case
    size_t case_count;
    Worker *workers;
    size_t worker_count;
    Recorder *recorder; // null unless golden files are being recorded
    Progress progress;
    _Atomic size_t next_job;
    atomic_bool crashed, abandoned;
    Report report;
};

static const char *either(const char *first, const char *second) {
    return first ? first : second;
}

static bool load_game(Gate *gate, Error *error) {
    const Budget *budget = gate->budget;
    const GameOptions *given = &gate->options->game;
    bool boot_given = given->multiboot || given->cartridge;
    GameOptions options = {.rom = either(given->rom, budget->rom),
                           .elf = given->rom ? given->elf : either(given->elf, budget->elf),
                           .bios = either(given->bios, budget->bios),
                           .multiboot = boot_given ? given->multiboot : budget->boot == ROM_BOOT_MULTIBOOT,
                           .cartridge = boot_given ? given->cartridge : budget->boot == ROM_BOOT_CARTRIDGE,
                           .boot_lead = given->boot_lead,
                           .timer_phase = given->timer_phase,
                           .dirty_ram = given->dirty_ram};
    if (!options.rom)
        return error_set(error, "%s: 'rom' is missing, and --rom was not given", budget->path);
    return game_load(&options, &gate->game, error) && (gate->symbols = game_symbols(&gate->game, error));
}

static ConditionOptions choose_conditions(const ConditionOptions *given, ConditionOptions conditions) {
    conditions.from = either(given->from, conditions.from);
    if (given->until || given->length) {
        conditions.until = given->until;
        conditions.length = given->length;
    }
    conditions.reach = given->reach.count ? given->reach : conditions.reach;
    conditions.never = given->never.count ? given->never : conditions.never;
    return conditions;
}

// A gate never writes save data, so a file that is not there is a mistake.
static bool load_inputs(const Gate *gate, Case *ready, Error *error) {
    const GameOptions *given = &gate->options->game;
    const Scenario *scenario = ready->scenario;
    GameOptions *options = &ready->game.options;
    ready->game = gate->game;
    bool keys_given = given->keys || given->input;
    options->keys = keys_given ? given->keys : scenario->keys;
    options->input = keys_given ? given->input : scenario->input;
    options->save = either(given->save, scenario->save);
    options->snapshot = either(given->snapshot, scenario->snapshot);
    options->conditions = choose_conditions(&given->conditions, scenario->conditions);
    if (options->snapshot && gate->options->phases)
        return error_set(error, "%s: a snapshot has one boot phase, so --sweep cannot vary it",
                         options->snapshot);
    if (options->save && !file_exists(options->save))
        return error_set(error, "%s: does not exist, and check only reads save data", options->save);
    return game_load_inputs(&ready->game, error);
}

static bool plan_case(const Gate *gate, Case *ready, Error *error) {
    const GateOptions *given = gate->options;
    const Scenario *scenario = ready->scenario;
    ProbeOptions probes = scenario->probes;
    if (given->probes.mixers.count)
        probes.mixers = given->probes.mixers;
    if (given->probes.buffers.count)
        probes.buffers = given->probes.buffers;
    if (given->probes.skip_given)
        probes.skip = given->probes.skip;
    uint32_t frames = given->capture.frames ? given->capture.frames : scenario->frames;
    if (!run_plan(&ready->plan, &ready->game, gate->symbols, frames, &probes, error))
        return false;
    SessionOptions *session = &ready->plan.session;
    session->profile.tracked = scenario->functions.items;
    session->profile.tracked_count = scenario->functions.count;
    session->clips = given->clips;
    session->output = given->exit.exit_on_swi ? given->exit : scenario->exit;
    return true;
}

static bool add_case(Gate *gate, const Scenario *scenario, Error *error) {
    Case *ready = &gate->cases[gate->case_count++];
    *ready = (Case){.scenario = scenario, .phases = memory_allocate(gate->options->phases, sizeof(Verdicts))};
    if (load_inputs(gate, ready, error) && plan_case(gate, ready, error))
        return true;
    if (gate->budget->path)
        error_prefix(error, "%s:%u: ", gate->budget->path, scenario->line);
    return false;
}

static bool check_chosen_names(const Budget *budget, const TextList *only, Error *error) {
    const char **names = memory_allocate(budget->scenario_count + 1, sizeof *names);
    for (size_t i = 0; i < budget->scenario_count; i++)
        names[i] = budget->scenarios[i].name;
    size_t known = 0;
    while (known < only->count &&
           text_list_has(&(TextList){names, budget->scenario_count}, only->items[known]))
        known++;
    if (known < only->count) {
        error_format(error, "%s: has no scenario '%.200s'", budget->path, only->items[known]);
        error_suggest(error, only->items[known], names);
    }
    free(names);
    return known == only->count;
}

static bool add_cases(Gate *gate, Error *error) {
    const Budget *budget = gate->budget;
    const TextList *only = &gate->options->only;
    gate->cases = memory_allocate(budget->scenario_count, sizeof *gate->cases);
    gate->runs = memory_allocate(budget->scenario_count, sizeof *gate->runs);
    for (const Scenario *s = budget->scenarios; s < budget->scenarios + budget->scenario_count; s++)
        if ((!only->count || text_list_has(only, s->name)) && !add_case(gate, s, error))
            return false;
    const CaptureOptions *capture = &gate->options->capture;
    return gate->case_count == 1 || (!capture->screenshot && !capture->wav) ||
           error_set(error, "--screenshot and --wav take one scenario; choose it with --only");
}

static uint32_t expected_frames(const Case *ready) {
    return ready->plan.frames ? ready->plan.frames : RUN_DEFAULT_FRAMES;
}

// Conditions may hold at other frames in each phase, so each finds its own course.
static bool begin_run(Worker *worker, const Case *ready, uint32_t phase, Game *game, ReportRun *run) {
    *game = ready->game;
    game->keys = (KeyScript){0};
    sweep_shift(&game->options, phase);
    *run = (ReportRun){.name = ready->scenario->name, .plan = ready->plan};
    run->plan.symbols = worker->symbols;
    if (!run_find_course(&run->plan, game, false, &worker->error))
        return false;
    if (ready->scenario->whole_run)
        run->plan.session.profile.skip = game->course.start;
    progress_revise(&worker->gate->progress, expected_frames(ready), run->plan.frames);
    return true;
}

static bool execute(Worker *worker, const Case *ready, RunOutputs *outputs, ReportRun *run) {
    outputs->watcher.progress = &worker->gate->progress;
    run->result = run_execute(&run->plan, outputs, &worker->error);
    if (!run->result)
        return false;
    if (run->result->crash.happened)
        worker->gate->crashed = true;
    judge_run(ready->scenario, run);
    return true;
}

static bool run_case(Worker *worker, Case *ready, ReportRun *run) {
    const Gate *gate = worker->gate;
    if (!begin_run(worker, ready, 0, &ready->played, run))
        return false;
    RunOutputs outputs = {.capture = &gate->options->capture};
    Goldens *goldens =
        goldens_begin(ready->scenario, ready - gate->cases, gate->recorder, run, &outputs.watcher);
    bool executed = execute(worker, ready, &outputs, run);
    return goldens_finish(goldens, run, &worker->error) && executed;
}

static bool run_phase(Worker *worker, Case *ready, uint32_t phase) {
    Game game;
    ReportRun run;
    bool begun = begin_run(worker, ready, phase, &game, &run);
    run.plan.session.clips = CLIPS_OF_NONE;
    bool executed = begun && execute(worker, ready, &(RunOutputs){0}, &run);
    result_destroy(run.result);
    ready->phases[phase - 1] = run.verdicts;
    game_forget_course(&game);
    return executed;
}

static size_t job_count(const Gate *gate) {
    return gate->case_count * (gate->options->phases + 1);
}

static void work(void *context) {
    Worker *worker = context;
    Gate *gate = worker->gate;
    for (size_t job; !gate->abandoned && (job = gate->next_job++) < job_count(gate);) {
        size_t index = job % gate->case_count, phase = job / gate->case_count;
        if (phase ? run_phase(worker, &gate->cases[index], phase)
                  : run_case(worker, &gate->cases[index], &gate->runs[index]))
            continue;
        worker->failed_job = job;
        gate->abandoned = true;
    }
}

static size_t count_workers(const Gate *gate) {
    size_t count = gate->options->jobs ? gate->options->jobs : thread_count_processors();
    return MIN(count, job_count(gate));
}

static bool add_workers(Gate *gate, Error *error) {
    size_t count = count_workers(gate);
    gate->workers = memory_allocate(count, sizeof *gate->workers);
    while (gate->worker_count < count) {
        Symbols *symbols = gate->worker_count ? game_symbols(&gate->game, error) : gate->symbols;
        if (!symbols)
            return false;
        gate->workers[gate->worker_count++] =
            (Worker){.gate = gate, .symbols = symbols, .failed_job = SIZE_MAX};
    }
    return true;
}

static uint64_t count_frames(const Gate *gate) {
    uint64_t frames = 0;
    for (size_t i = 0; i < gate->case_count; i++)
        frames += expected_frames(&gate->cases[i]);
    return frames * (gate->options->phases + 1);
}

// The first worker is this thread, which also does the share of any that could not start.
static bool run_jobs(Gate *gate, Error *error) {
    Worker *first = gate->workers, *end = first + gate->worker_count, *earliest_failure = first;
    progress_begin(&gate->progress, count_frames(gate));
    for (Worker *worker = first + 1; worker < end; worker++)
        worker->thread = thread_start(work, worker);
    work(first);
    for (Worker *worker = first + 1; worker < end; worker++) {
        thread_join(worker->thread);
        if (worker->failed_job < earliest_failure->failed_job)
            earliest_failure = worker;
    }
    progress_end(&gate->progress);
    if (gate->abandoned)
        *error = earliest_failure->error;
    return !gate->abandoned;
}

static void conclude(Gate *gate) {
    const GateOptions *options = gate->options;
    for (size_t i = 0; i < gate->case_count; i++) {
        sweep_merge(&gate->runs[i].verdicts, gate->cases[i].phases, options->phases, &gate->game.options);
        if (options->baseline && !gate->cases[i].scenario->whole_run)
            regression_judge(options->baseline, options->tolerance, gate->budget->path, &gate->runs[i]);
    }
    gate->report = (Report){.gate = true,
                            .budget = gate->budget->path,
                            .runs = gate->runs,
                            .run_count = gate->case_count,
                            .phases = options->phases};
}

Gate *gate_run(const Budget *budget, const GateOptions *options, Error *error) {
    Gate *gate = memory_allocate(1, sizeof *gate);
    gate->budget = budget;
    gate->options = options;
    gate->recorder = options->update ? recorder_create() : NULL;
    if (check_chosen_names(budget, &options->only, error) && load_game(gate, error) &&
        add_cases(gate, error) && add_workers(gate, error) && run_jobs(gate, error)) {
        conclude(gate);
        return gate;
    }
    gate_free(gate);
    return NULL;
}

const Report *gate_report(const Gate *gate) {
    return &gate->report;
}

bool gate_crashed(const Gate *gate) {
    return gate->crashed;
}

void gate_free(Gate *gate) {
    for (size_t i = 0; i < gate->case_count; i++) {
        report_run_free(&gate->runs[i]);
        for (uint32_t phase = 0; phase < gate->options->phases; phase++)
            verdicts_free(&gate->cases[i].phases[phase]);
        free(gate->cases[i].phases);
        game_forget_course(&gate->cases[i].played);
        game_free_inputs(&gate->cases[i].game);
    }
    for (size_t i = 1; i < gate->worker_count; i++)
        symbols_destroy(gate->workers[i].symbols);
    symbols_destroy(gate->symbols);
    game_free(&gate->game);
    recorder_destroy(gate->recorder);
    free(gate->workers);
    free(gate->runs);
    free(gate->cases);
    free(gate);
}
