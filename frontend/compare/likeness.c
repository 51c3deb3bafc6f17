#include "frontend/compare/likeness.h"

#include <math.h>
#include <string.h>

static const double least_presence = 0.3; // of the game frames, for a function to be a part of what was run
// A function has left if it is down to this much of its presence. Running it on every other frame is not
// leaving.
static const double remnant = 0.4;
// Shares of all the work that a function must take if its leaving is to mean another scene: when another has
// taken its place, and when none has.
static const double replaced_share = 0.2, dropped_share = 0.5;
static const double like_length = 0.75;

static char *find_failure(const Measurement *run) {
    if (json_is_object(json_object_get(run->run, "crash")))
        return text_format("the run of %s crashed", run->source);
    json_t *conditions = json_object_get(run->run, "conditions");
    for (size_t i = 0; i < json_array_size(conditions); i++) {
        json_t *condition = json_array_get(conditions, i);
        if (*member_text(condition, "message") && !json_is_number(json_object_get(condition, "frame")))
            return text_format("the run of %s never reached '%s'", run->source,
                               member_text(condition, "condition"));
    }
    return run->frames ? NULL : text_format("the run of %s measured no frames", run->source);
}

static const char *condition_of(const Measurement *run, MilestoneRole role) {
    json_t *conditions = json_object_get(run->run, "conditions");
    for (size_t i = 0; i < json_array_size(conditions); i++)
        if (!strcmp(member_text(json_array_get(conditions, i), "role"), milestone_role_name(role)))
            return member_text(json_array_get(conditions, i), "condition");
    return "";
}

// Frame numbers must agree only where no condition stands in for them.
static char *find_other_bounds(const Measurement *old, const Measurement *new) {
    for (MilestoneRole role = MILESTONE_FROM; role <= MILESTONE_UNTIL; role++)
        if (strcmp(condition_of(old, role), condition_of(new, role)) != 0)
            return text_format("%s was run with another '%s'", old->source, milestone_role_name(role));
    if (*condition_of(old, MILESTONE_UNTIL))
        return NULL;
    bool alike =
        *condition_of(old, MILESTONE_FROM)
            ? fmin(old->frames, new->frames) >= like_length * fmax(old->frames, new->frames)
            : old->frames == new->frames &&member_number(old->run, "skip") == member_number(new->run, "skip");
    return alike
               ? NULL
               : text_format("%s ran %.0f frames and skipped %.0f; %s has %.0f and %.0f", old->source,
                             member_number(old->run, "frames"), member_number(old->run, "skip"), new->source,
                             member_number(new->run, "frames"), member_number(new->run, "skip"));
}

static char *find_other_keys(const Measurement *old, const Measurement *new) {
    bool scripted = json_is_string(json_object_get(old->run, "script")) &&
                    json_is_string(json_object_get(new->run, "script"));
    const char *key = scripted ? "script" : "keys";
    return strcmp(member_text(old->run, key), member_text(new->run, key)) != 0
               ? text_format("%s was run with other keys", old->source)
               : NULL;
}

static double presence(const Measurement *run, const char *name) {
    const FunctionCost *function = measurement_function(run, name);
    return function ? fmin(function->frames / run->game_frames, 1) : 0;
}

static bool has_left(const FunctionCost *function, const Measurement *from, const Measurement *to) {
    double before = presence(from, function->name);
    return function->named && function->address >= GBA_BIOS_SIZE && before >= least_presence &&
           presence(to, function->name) < remnant * before;
}

// A function that has been renamed or deleted has not left for another scene. Without the ROM to look in,
// that is the likelier story unless a function that it called has gone too.
static bool is_still_there(const FunctionCost *function, const Measurement *from, const Measurement *to) {
    if (measurement_function(to, function->name))
        return true;
    if (to->symbols)
        return profile_knows_function(to->symbols, function->name);
    size_t gone = 0;
    for (size_t i = 0; i < from->function_count; i++)
        gone += from->functions[i].size && has_left(&from->functions[i], from, to);
    return gone > 2;
}

// The most expensive function that the main loop ran in one run, and hardly or not at all in the other.
static const FunctionCost *find_leaver(const Measurement *from, const Measurement *to) {
    const FunctionCost *leaver = NULL;
    for (const FunctionCost *f = from->functions; f < from->functions + from->function_count; f++)
        if (f->near_loop && has_left(f, from, to) && (!leaver || f->total > leaver->total))
            leaver = f;
    return leaver;
}

static double share_of(const FunctionCost *function, const Measurement *run) {
    return function ? function->total / fmax(run->work, 1) : 0;
}

static char *find_other_scene(const Measurement *old, const Measurement *new) {
    const FunctionCost *left = find_leaver(old, new), *came = find_leaver(new, old);
    if (!left || fmax(share_of(left, old), share_of(came, new)) < (came ? replaced_share : dropped_share) ||
        !is_still_there(left, old, new))
        return NULL;
    return text_format(
        "%s ran in %.0f%% of the frames of %s and %.0f%% of those of %s%s%s%s; tie the run to a "
        "scene with 'wait' and 'from'",
        left->name, 100 * presence(old, left->name), old->source, 100 * presence(new, left->name),
        new->source, came ? ", which ran " : "", came ? came->name : "", came ? " instead" : "");
}

char *likeness_find_mismatch(const Measurement *old, const Measurement *new) {
    char *reason = find_failure(old);
    reason = reason ? reason : find_failure(new);
    reason = reason ? reason : find_other_bounds(old, new);
    reason = reason ? reason : find_other_keys(old, new);
    return reason ? reason : find_other_scene(old, new);
}
