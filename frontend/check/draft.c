#include "frontend/check/draft.h"
#include "emu/probe/program/freeze.h"

#include "base/memory.h"
#include "base/output.h"
#include "frontend/check/draft_text.h"
#include "frontend/report/wording.h"
#include "frontend/run/lasting.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_START_UP = 60, // frames
    SHORTEST_SCENARIO = 10,
    MOST_SCENARIOS = 12,
};

static const char MAIN_SCENARIO[] = "main", WHOLE_RUN[] = "whole run";

// The whole run as the user asked for it is made first, and the scenarios are cut from it.
typedef struct Draft {
    const GateOptions *options;
    const ReportRun *whole;
    Lasting lasting;
    Budget budget;
} Draft;

// Start-up is the first frame and any soon after it, before the first key, that take longer than the later
// ones. Returns the frame after it.
static uint32_t end_of_start_up(const Draft *draft, uint32_t first, uint32_t end) {
    const ReportRun *run = draft->whole;
    if (draft->options->probes.skip_given && run->result->profile.skip >= first)
        return run->result->profile.skip;
    uint32_t settled = first + MIN((end - first) / 2, LONGEST_START_UP);
    uint32_t pressed = keys_next_press(&run->plan.game->keys, first + 1);
    settled = pressed ? MIN(settled, pressed) : settled;
    const uint32_t *busy = run->result->profile.per_frame[FIGURE_BUSY];
    uint32_t usual = draft_with_headroom(statistics_of(busy, settled, end).max);
    while (settled > first + 1 && busy[settled - 1] <= usual)
        settled--;
    return settled;
}

static Scenario *add_scenario(Draft *draft, const char *name) {
    const GateOptions *options = draft->options;
    Scenario *scenario = &draft->budget.scenarios[draft->budget.scenario_count++];
    *scenario = (Scenario){.name = name, .exit = options->exit};
    return scenario;
}

static void use_lasting_keys(const Draft *draft, Scenario *scenario, uint32_t end) {
    KeyScript script = lasting_script(&draft->lasting, end);
    scenario->keys = keys_format(&script, end, '\n');
    keys_free(&script);
}

// The limit on the frames only keeps a run that has gone astray short, so it leaves plenty of room for
// loading.
static void measure_from(Scenario *scenario, const char *condition, uint32_t held, FrameRange range) {
    scenario->conditions.from = condition;
    scenario->probes.skip = range.first - held;
    scenario->conditions.length = range.count;
    scenario->frames = MIN(2 * (range.first + range.count) + RUN_DEFAULT_FRAMES, RUN_MAX_FRAMES);
}

// A scene that is followed by another ends with the frame that decides to leave it, and the loading after
// that is left out. So is the time that the scene lost to lag, since a faster build will be out of it that
// much sooner. Start-up is judged only against the frames in which the scene's function ran: a short, heavy
// scene would otherwise look like the start-up of the calm that follows it, and never be measured.
static FrameRange frames_of_scene(const Draft *draft, size_t index, bool is_last) {
    const Scene *scene = &draft->lasting.scenes.list[index];
    uint32_t end = is_last ? draft->lasting.frames : scene[1].first;
    uint32_t pressed = keys_next_press(draft->lasting.keys, scene->last + 1);
    if (!is_last && (!pressed || pressed >= end))
        end = MIN(end, scene->last + 1);
    uint32_t first = MIN(end_of_start_up(draft, scene->first, MIN(end, scene->last + 1)), end), count = 0;
    for (uint32_t frame = first; frame < end; frame++)
        count += is_last || draft->lasting.read_keys[frame];
    return (FrameRange){first, count - (count && !is_last)};
}

// Loading that reads the keys looks like a first scene, but its function is only the main loop, which goes on
// after it, and the player sits it out.
static bool is_loading(const Draft *draft, size_t index) {
    const Scenes *scenes = &draft->lasting.scenes;
    return !index && scenes->count > 1 && scenes->list[0].last >= scenes->list[1].last &&
           keys_next_press(draft->lasting.keys, 1) > scenes->list[1].first;
}

static void add_scenes(Draft *draft) {
    const Scenes *scenes = &draft->lasting.scenes;
    for (size_t i = 0; i < scenes->count && draft->budget.scenario_count < MOST_SCENARIOS; i++) {
        const Scene *scene = &scenes->list[i];
        FrameRange range = frames_of_scene(
            draft, i, i + 1 == scenes->count || draft->budget.scenario_count + 1 == MOST_SCENARIOS);
        if (range.count < SHORTEST_SCENARIO || is_loading(draft, i))
            continue;
        Scenario *scenario = add_scenario(draft, scene->function);
        measure_from(scenario, scene->function, scene->first, range);
        use_lasting_keys(draft, scenario, range.first + range.count);
    }
    if (draft->budget.scenario_count == 1)
        draft->budget.scenarios->name = MAIN_SCENARIO;
}

// Whether the key script has no wait that rewriting it would lose.
static bool waits_only_for_scenes(const Draft *draft) {
    const KeyScript *script = &draft->whole->plan.game->script;
    const Scenes *scenes = &draft->lasting.scenes;
    for (size_t i = 0; i < script->stage_count; i++) {
        bool known = !script->stages[i].wait;
        for (size_t s = 0; s < scenes->count && !known; s++)
            known = !strcmp(script->stages[i].wait, scenes->list[s].function);
        if (!known)
            return false;
    }
    return true;
}

static bool is_bounded_by_user(const GateOptions *options) {
    const ConditionOptions *conditions = &options->game.conditions;
    return conditions->from || conditions->until || conditions->length || options->game.snapshot ||
           options->exit.exit_on_swi;
}

// The last wait of the user's own script, if `from` would find the same moment by it.
static const Milestone *last_wait(const Course *course) {
    size_t waits = 0;
    while (waits < course->count && course->milestones[waits].role == MILESTONE_WAIT)
        waits++;
    for (size_t i = 0; i + 1 < waits; i++)
        if (!strcmp(course->milestones[i].condition, course->milestones[waits - 1].condition))
            return NULL;
    return waits ? &course->milestones[waits - 1] : NULL;
}

static void add_only_scenario(Draft *draft) {
    const GateOptions *options = draft->options;
    const Game *game = draft->whole->plan.game;
    const Milestone *wait = is_bounded_by_user(options) ? NULL : last_wait(&game->course);
    uint32_t end = draft->whole->result->profile.frames, origin = wait ? wait->frame : game->course.origin;
    uint32_t first = end_of_start_up(draft, MIN(origin, end), end);
    Scenario *scenario = add_scenario(draft, MAIN_SCENARIO);
    scenario->conditions = options->game.conditions;
    scenario->conditions.reach = scenario->conditions.never = (TextList){0};
    scenario->frames = is_bounded_by_user(options) ? options->capture.frames : draft->whole->plan.frames;
    scenario->probes.skip = first - MIN(origin, first);
    if (wait && first < end)
        measure_from(scenario, wait->condition, origin, (FrameRange){first, end - first});
    if (game->options.input)
        scenario->input = text_copy(game->options.input);
    else if (scenario->conditions.from && !game->script.stage_count && !game->snapshot)
        use_lasting_keys(draft, scenario, draft->lasting.frames + 1);
    else
        scenario->keys = keys_format(&game->script, KEYS_MAX_FRAME, '\n');
}

// The other scenarios leave out start-up, loading and the ends of scenes, whose cost may change at no harm.
// A glitch there is as bad as any, so this one holds every frame to the errors that the ROM has now.
static void add_whole_run(Draft *draft, bool by_scenes) {
    const Scenario *first = draft->budget.scenarios;
    Scenario *scenario = add_scenario(draft, WHOLE_RUN);
    if (by_scenes) {
        const Scene *last = &draft->lasting.scenes.list[draft->lasting.scenes.count - 1];
        measure_from(scenario, last->function, last->first,
                     (FrameRange){last->first, draft->lasting.frames - last->first});
        use_lasting_keys(draft, scenario, draft->lasting.frames);
    } else {
        *scenario = *first;
        scenario->name = WHOLE_RUN;
        scenario->keys = text_copy(first->keys);
        scenario->input = text_copy(first->input);
    }
    scenario->whole_run = true;
}

// The study takes two more runs, so it is made only if the keys may be rewritten.
static bool wants_lasting_keys(const Draft *draft) {
    const Game *game = draft->whole->plan.game;
    return !is_bounded_by_user(draft->options) || (game->options.conditions.from && !game->options.input &&
                                                   !game->script.stage_count && !game->snapshot);
}

static void plan_scenarios(Draft *draft) {
    const ReportRun *whole = draft->whole;
    const ConditionOptions *conditions = &draft->options->game.conditions;
    draft->budget = (Budget){.rom = text_copy(draft->options->game.rom),
                             .scenarios = memory_allocate(MOST_SCENARIOS + 1, sizeof(Scenario))};
    if (wants_lasting_keys(draft))
        draft->lasting = lasting_study(whole->plan.game, whole->plan.symbols, whole->result->profile.frames);
    if (!is_bounded_by_user(draft->options) && draft->lasting.form != LASTING_NONE &&
        waits_only_for_scenes(draft))
        add_scenes(draft);
    bool by_scenes = draft->budget.scenario_count;
    if (!by_scenes)
        add_only_scenario(draft);
    add_whole_run(draft, by_scenes);
    // Only the last scenario runs as far as the user's run did.
    ConditionOptions *last = &draft->budget.scenarios[draft->budget.scenario_count - 1].conditions;
    for (size_t i = 0; i < conditions->reach.count; i++)
        text_list_add(&last->reach, conditions->reach.items[i]);
    for (size_t i = 0; i < conditions->never.count; i++)
        text_list_add(&last->never, conditions->never.items[i]);
}

static ExitStatus check_ending(const ReportRun *run, Error *error) {
    const Verdict *ending = &run->verdicts.list[0];
    if (run->result->crash.happened) {
        error_print("%s: %s", run->name, ending->message);
        return STATUS_CRASHED;
    }
    const Finding *freeze = freeze_find(&run->result->findings);
    if (freeze) {
        error_print(
            "%s: the game stops in frame %u (%s: %s), and the figures of a frozen game make no budget",
            run->name, freeze->moment.frame, finding_kind_name(freeze->kind), freeze->message);
        return STATUS_FAILED;
    }
    if (course_print_failures(&run->plan.game->course, NULL))
        return STATUS_FAILED;
    if (!ending->passed)
        error_format(error, "%s: %s", run->name, ending->message);
    return ending->passed ? STATUS_FINE : STATUS_BAD_INPUT;
}

static bool create_file(const char *path, const Budget *budget, const ReportRun *runs, Error *error) {
    FILE *out = output_is_standard(path) ? stdout : file_create(path);
    if (!out)
        return error_from_system(error, path, "write");
    draft_write(out, out == stdout ? "" : path, budget, runs);
    if (out == stdout || !fclose(out))
        return true;
    error_from_system(error, path, "write");
    remove(path);
    return false;
}

static void announce(const char *path, const Draft *draft, const ReportRun *runs) {
    const Findings *findings = &draft->whole->result->findings;
    bool has_errors = false;
    for (size_t i = 0; i < findings->count; i++)
        has_errors |= findings->list[i].severity == FINDING_ERROR;
    if (has_errors)
        error_print(
            "warning: the budget allows errors that the ROM has now; 'gbascope profile' explains them");
    course_print_notes(&draft->whole->plan.game->course);
    if (output_is_standard(path))
        return;
    char *word = text_shell_word(path);
    for (size_t i = 0; i < draft->budget.scenario_count; i++) {
        const Profile *profile = &runs[i].result->profile;
        text_print_line(stdout, "Scenario %s %s frames %u to %u.", runs[i].name,
                        draft->budget.scenarios[i].whole_run ? "looks for errors in" : "measures",
                        profile->skip, profile->frames - 1);
    }
    printf("Wrote %s from %s. Now run: gbascope check %s\n", word,
           phrase_count(draft->whole->result->profile.frames, "frame").text, word);
    free(word);
}

// The scenarios now say all that the command line said about the keys and the length.
static ExitStatus measure_and_write(const char *path, const Draft *draft, Error *error) {
    GateOptions options = *draft->options;
    options.game.keys = options.game.input = NULL;
    options.game.conditions = (ConditionOptions){0};
    options.capture = (CaptureOptions){0};
    options.probes.skip_given = false;
    Gate *gate = gate_run(&draft->budget, &options, error);
    if (!gate)
        return STATUS_BAD_INPUT;
    const ReportRun *runs = gate_report(gate)->runs;
    ExitStatus status = STATUS_FINE;
    for (size_t i = 0; i < draft->budget.scenario_count && status == STATUS_FINE; i++)
        status = check_ending(&runs[i], error);
    if (status == STATUS_FINE && !create_file(path, &draft->budget, runs, error))
        status = STATUS_BAD_INPUT;
    if (status == STATUS_FINE)
        announce(path, draft, runs);
    gate_free(gate);
    return status;
}

static bool check_destination(const char *path, Error *error) {
    if (!output_is_standard(path) && file_exists(path))
        return error_set(error, "%s: already exists, and --init never replaces a file; name another with -o",
                         path);
    return output_possible(path, OUTPUT_UNGUARDED, error);
}

ExitStatus draft_budget(const char *path, const GateOptions *options, Error *error) {
    Budget bare = budget_for_rom(options->game.rom);
    Gate *gate = check_destination(path, error) ? gate_run(&bare, options, error) : NULL;
    Draft draft = {.options = options, .whole = gate ? gate_report(gate)->runs : NULL};
    ExitStatus status = gate ? check_ending(draft.whole, error) : STATUS_BAD_INPUT;
    if (status == STATUS_FINE) {
        plan_scenarios(&draft);
        status = measure_and_write(path, &draft, error);
        budget_free(&draft.budget);
        lasting_free(&draft.lasting);
    }
    if (gate)
        gate_free(gate);
    budget_free(&bare);
    return status;
}
