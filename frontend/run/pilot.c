#include "frontend/run/pilot.h"

#include "base/memory.h"
#include "frontend/load/snapshot_file.h"
#include "frontend/run/capture.h"
#include "frontend/run/key_player.h"
#include "frontend/run/rehearsal.h"

#include <stdlib.h>

typedef struct Pilot {
    const Game *game;
    const PilotOptions *options;
    Rehearsal rehearsal; // it has a lookout for each milestone
    size_t lookout_count;
    KeyPlayer player;
    KeyScript keys;
    Course course;
    uint32_t frame; // the latest that has been given its keys
    bool wait_was_false;
} Pilot;

static void add_milestone(Course *course, MilestoneRole role, const char *condition) {
    if (condition)
        *ARRAY_APPEND(course->milestones, course->count) = (Milestone){.role = role, .condition = condition};
}

static void list_milestones(const Game *game, Course *course) {
    const ConditionOptions *options = &game->options.conditions;
    for (size_t i = 0; i < game->script.stage_count; i++)
        add_milestone(course, MILESTONE_WAIT, game->script.stages[i].wait);
    add_milestone(course, MILESTONE_FROM, options->from);
    add_milestone(course, MILESTONE_UNTIL, options->until);
    for (size_t i = 0; i < options->reach.count; i++)
        add_milestone(course, MILESTONE_REACH, options->reach.items[i]);
    for (size_t i = 0; i < options->never.count; i++)
        add_milestone(course, MILESTONE_NEVER, options->never.items[i]);
}

static bool read_conditions(Pilot *pilot, Symbols *symbols, Error *error) {
    const ConditionOptions *options = &pilot->game->options.conditions;
    if (options->until && options->length)
        return error_set(error, "give 'until' or 'for', not both");
    if (options->reach.count + options->never.count > PILOT_MAX_CONDITIONS)
        return error_set(error, "'reach' and 'never' are over the limit of %d conditions",
                         PILOT_MAX_CONDITIONS);
    list_milestones(pilot->game, &pilot->course);
    pilot->rehearsal.lookouts = memory_allocate(pilot->course.count, sizeof(Lookout));
    pilot->rehearsal.lookout_count = pilot->lookout_count = pilot->course.count;
    for (size_t i = 0; i < pilot->course.count; i++) {
        const Milestone *milestone = &pilot->course.milestones[i];
        if (!condition_parse(milestone->condition, symbols, &pilot->rehearsal.lookouts[i].condition, error))
            return error_prefix(error, "%s: %s: ", game_name(pilot->game),
                                milestone_role_name(milestone->role));
    }
    return true;
}

static void pilot_free(Pilot *pilot) {
    for (size_t i = 0; i < pilot->lookout_count; i++)
        condition_free(&pilot->rehearsal.lookouts[i].condition);
    free(pilot->rehearsal.lookouts);
    key_player_free(&pilot->player);
    keys_free(&pilot->keys);
    course_free(&pilot->course);
}

bool pilot_is_needed(const Game *game) {
    const ConditionOptions *options = &game->options.conditions;
    return game->script.stage_count || game->snapshot || options->from || options->until ||
           options->reach.count || options->never.count;
}

bool pilot_check(const Game *game, Symbols *symbols, Error *error) {
    Pilot pilot = {.game = game};
    bool valid = read_conditions(&pilot, symbols, error);
    pilot_free(&pilot);
    return valid;
}

// Where the run ends if no condition ends it sooner.
static void plan_end(Pilot *pilot, bool awaits_from) {
    const ConditionOptions *conditions = &pilot->game->options.conditions;
    const PilotOptions *options = pilot->options;
    Course *course = &pilot->course;
    uint32_t length = RUN_DEFAULT_FRAMES + (conditions->from ? options->skip : 0);
    if (conditions->length && !awaits_from)
        length = options->skip + conditions->length;
    else if (options->frames)
        length = RUN_MAX_FRAMES;
    else if (awaits_from || conditions->until)
        length = PILOT_PATIENCE;
    uint32_t cap = options->frames ? course->start + options->frames : RUN_MAX_FRAMES;
    course->frames = MIN(course->origin + length, MIN(cap, RUN_MAX_FRAMES));
}

// A wait is looked for once the one before it has held, and `until` once `from` has.
static void choose_lookouts(Pilot *pilot, uint32_t frame) {
    const Milestone *milestones = pilot->course.milestones;
    for (size_t i = 0; i < pilot->course.count; i++) {
        MilestoneRole role = milestones[i].role;
        bool follows = i && (role == MILESTONE_WAIT ||
                             (role == MILESTONE_UNTIL && milestones[i - 1].role == MILESTONE_FROM));
        bool in_time = frame < pilot->course.frames || (role == MILESTONE_WAIT && pilot->options->open_ended);
        pilot->rehearsal.lookouts[i].wanted = frame >= pilot->course.start && in_time &&
                                              !milestones[i].held && (!follows || milestones[i - 1].held);
    }
}

// A wait whose condition is true from the start, as on a menu that the keys before it leave and come back
// to, lets those keys go first.
static bool may_end_wait(const Pilot *pilot) {
    return pilot->wait_was_false || !key_player_has_more_presses(&pilot->player);
}

// The next wait may well end in the same frame, so it is looked for at once.
static void look_further(void *context) {
    Pilot *pilot = context;
    Lookout *lookouts = pilot->rehearsal.lookouts;
    for (size_t i = 1; i < pilot->course.count && pilot->course.milestones[i].role == MILESTONE_WAIT; i++)
        lookouts[i].wanted |= lookouts[i - 1].seen && may_end_wait(pilot);
}

static bool ends_wait(Pilot *pilot, bool seen, bool for_whole_frame) {
    pilot->wait_was_false |= !seen && for_whole_frame;
    if (!seen || !may_end_wait(pilot))
        return false;
    pilot->wait_was_false = false;
    key_player_end_wait(&pilot->player);
    return true;
}

// What a function does belongs to what comes after the measurement, so its frame is left out.
static void end_measurement(Pilot *pilot, const Lookout *lookout, uint32_t frame) {
    pilot->course.frames = lookout->condition.entry_count && frame > pilot->course.origin ? frame : frame + 1;
}

static void take_sightings(Pilot *pilot, uint32_t frame) {
    for (size_t i = 0; i < pilot->course.count; i++) {
        const Lookout *lookout = &pilot->rehearsal.lookouts[i];
        Milestone *milestone = &pilot->course.milestones[i];
        bool is_wait = milestone->role == MILESTONE_WAIT;
        if (!lookout->wanted || (is_wait && i && !milestone[-1].held))
            continue;
        if (is_wait ? !ends_wait(pilot, lookout->seen, !i || milestone[-1].frame < frame) : !lookout->seen)
            continue;
        milestone->held = true;
        milestone->frame = frame;
        if (milestone->role == MILESTONE_FROM) {
            pilot->course.origin = frame;
            plan_end(pilot, false);
        } else if (milestone->role == MILESTONE_UNTIL) {
            end_measurement(pilot, lookout, frame);
        }
    }
}

static uint16_t guide(void *context, uint32_t frame) {
    Pilot *pilot = context;
    Snapshot *snapshot = pilot->game->snapshot;
    if (frame > pilot->course.start) {
        key_player_end_frame(&pilot->player, pilot->rehearsal.read_keys);
        take_sightings(pilot, frame - 1);
    }
    choose_lookouts(pilot, frame);
    uint16_t held = frame >= pilot->course.start ? key_player_held(&pilot->player) : 0;
    if (snapshot && frame <= pilot->course.start)
        held |= keys_held(&snapshot->keys, frame);
    keys_record(&pilot->keys, frame, held);
    pilot->frame = frame;
    return held;
}

static bool has_more_to_see(const Pilot *pilot) {
    uint32_t end = pilot->course.frames;
    if (pilot->options->open_ended)
        end = MAX(end, pilot->course.start + PILOT_PATIENCE);
    bool looking = key_player_needs_game(&pilot->player);
    for (size_t i = 0; i < pilot->rehearsal.lookout_count; i++)
        looking |= pilot->rehearsal.lookouts[i].wanted;
    return looking && pilot->frame < end;
}

static void add_note(Course *course, char *note) {
    *ARRAY_APPEND(course->notes, course->note_count) = note;
}

// Only the first failure says where the ROM was, since it was in the same place for all.
static char *describe_miss(const Pilot *pilot, const Condition *condition, bool is_first) {
    const Rehearsal *rehearsal = &pilot->rehearsal;
    char *value = condition_describe_value(condition, &rehearsal->stack, pilot->frame);
    char *place = is_first ? rehearsal_describe_place(rehearsal) : NULL;
    char *message = text_format("never reached '%s' in %u frames%s%s%s%s", condition->text,
                                pilot->frame - MIN(pilot->frame, pilot->course.start), value ? "; " : "",
                                value ? value : "", place ? "; " : "", place ? place : "");
    free(value);
    free(place);
    return message;
}

static void describe_failures(Pilot *pilot) {
    bool missed = false;
    for (size_t i = 0; i < pilot->course.count; i++) {
        Milestone *milestone = &pilot->course.milestones[i];
        if (milestone->role == MILESTONE_NEVER && milestone->held) {
            milestone->failure = text_format("'%s' held in frame %u", milestone->condition, milestone->frame);
        } else if (milestone->role != MILESTONE_NEVER && !milestone->held &&
                   !(missed && milestone->role == MILESTONE_WAIT)) {
            milestone->failure = describe_miss(pilot, &pilot->rehearsal.lookouts[i].condition, !missed);
            missed = true;
        }
    }
}

// A snapshot is reached by replaying the keys that it holds, so that frames keep their numbers and the call
// stack is known from power-on. The state that it also holds shows whether the replay was true.
static bool replay_snapshot(Pilot *pilot) {
    const Snapshot *snapshot = pilot->game->snapshot;
    bool going = true;
    while (going && gba_time(pilot->rehearsal.gba) < snapshot->time)
        going = rehearsal_advance(&pilot->rehearsal, snapshot->time);
    Gba *original = memory_check(game_start(pilot->game, NULL, &(Error){""}));
    if (gba_restore(original, snapshot->state.data, snapshot->state.size) &&
        gba_keys(original) == gba_keys(pilot->rehearsal.gba) &&
        gba_state_hash(original) != gba_state_hash(pilot->rehearsal.gba))
        add_note(&pilot->course,
                 text_copy("replaying the snapshot's keys does not lead to its state, so this "
                           "run differs from it; was memory changed in a debugger?"));
    gba_destroy(original);
    return going;
}

static bool rehearse(Pilot *pilot, Symbols *symbols, Error *error) {
    if (!rehearsal_start(&pilot->rehearsal, pilot->game, symbols, error))
        return false;
    bool going = !pilot->game->snapshot || replay_snapshot(pilot);
    while (going && has_more_to_see(pilot))
        going = rehearsal_advance(&pilot->rehearsal, GBA_NEVER);
    if (!going)
        take_sightings(pilot, pilot->frame);
    describe_failures(pilot);
    rehearsal_stop(&pilot->rehearsal);
    return true;
}

// A run that measures nothing must not pass. The later of `from` and `until` takes the blame.
static void fail_if_nothing_is_measured(Pilot *pilot) {
    Course *course = &pilot->course;
    if (course_is_lost(course) || course->origin + pilot->options->skip < course->frames)
        return;
    for (size_t i = course->count; i--;) {
        Milestone *milestone = &course->milestones[i];
        if (milestone->role == MILESTONE_FROM || milestone->role == MILESTONE_UNTIL) {
            milestone->failure =
                text_format("'%s' held in frame %u, and skipping %u frames leaves none to measure",
                            milestone->condition, milestone->frame, pilot->options->skip);
            return;
        }
    }
}

static void add_notes(Pilot *pilot) {
    Course *course = &pilot->course;
    uint32_t length = pilot->game->options.conditions.length, first = course->origin + pilot->options->skip;
    if (course_is_lost(course) || pilot->options->open_ended)
        return;
    if (length && first + length > course->frames)
        add_note(course, text_format("the limit of %u frames ends the run after %u of the %u to be measured",
                                     course->frames - course->start,
                                     course->frames - MIN(first, course->frames), length));
    uint32_t late = keys_next_press(&pilot->keys, course->frames);
    if (late)
        add_note(course,
                 text_format("the run ends after %u frames, so the keys from frame %u on are never pressed",
                             course->frames - course->start, late - course->start));
}

bool pilot_find_course(Game *game, Symbols *symbols, const PilotOptions *options, Error *error) {
    Pilot pilot = {.game = game, .options = options, .player = key_player_create(&game->script)};
    pilot.rehearsal =
        (Rehearsal){.guide = guide, .sighted = look_further, .context = &pilot, .exit = options->exit};
    pilot.course.start = pilot.course.origin = game->snapshot ? gba_moment(game->snapshot->time).frame : 0;
    plan_end(&pilot, game->options.conditions.from);
    bool found = read_conditions(&pilot, symbols, error);
    if (found && pilot_is_needed(game))
        found = rehearse(&pilot, symbols, error);
    if (found) {
        key_player_record_rest(&pilot.player, MAX(pilot.frame, pilot.course.start), &pilot.keys);
        fail_if_nothing_is_measured(&pilot);
        add_notes(&pilot);
        game_forget_course(game);
        game->keys = pilot.keys;
        game->course = pilot.course;
        pilot.keys = (KeyScript){0};
        pilot.course = (Course){0};
    }
    pilot_free(&pilot);
    return found;
}
