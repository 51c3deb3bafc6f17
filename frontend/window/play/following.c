#include "frontend/window/play/following.h"

#include "base/memory.h"
#include "frontend/run/pilot.h"

bool following_find_course(const Playback *playback, Game *game, Symbols *symbols, Error *error) {
    if (!pilot_check(game, symbols, error))
        return false;
    ConditionOptions all = game->options.conditions;
    game->options.conditions.reach = game->options.conditions.never = (TextList){0};
    bool found = pilot_find_course(
        game, symbols, &(PilotOptions){.frames = playback->options.frames, .open_ended = true}, error);
    game->options.conditions = all;
    return found;
}

// The frames in which the latest condition before `frame` held in the old build and holds in the new, or
// zeros.
static void find_anchor(const Course *old, const Course *new, uint32_t frame, uint32_t *was, uint32_t *is) {
    *was = *is = 0;
    for (size_t i = 0; i < old->count; i++) {
        const Milestone *before = &old->milestones[i], *after = &new->milestones[i];
        if (before->held && after->held && before->frame < frame && before->frame >= *was) {
            *was = before->frame;
            *is = after->frame;
        }
    }
}

static uint16_t players_keys(const Playback *playback, uint32_t frame) {
    return keys_held((void *)&playback->tape, frame) & ~keys_held((void *)&playback->game.keys, frame);
}

KeyScript following_move_tape(const Playback *playback, const Game *rebuilt, uint64_t *time) {
    KeyScript tape = {0};
    if (!pilot_is_needed(rebuilt)) {
        keys_overlay(&tape, 0, &playback->tape, 0);
        return tape;
    }
    uint32_t was, is;
    find_anchor(&playback->game.course, &rebuilt->course, gba_moment(*time).frame, &was, &is);
    *time = *time + gba_frame_end(is) - gba_frame_end(was);
    for (uint32_t frame = 0; frame <= gba_moment(*time).frame; frame++) {
        uint16_t own = frame > is     ? players_keys(playback, frame - is + was)
                       : frame <= was ? players_keys(playback, frame)
                                      : 0;
        keys_record(&tape, frame, own | keys_held((void *)&rebuilt->keys, frame));
    }
    return tape;
}

bool following_judge(const Playback *playback) {
    const ConditionOptions *conditions = &playback->game.options.conditions;
    Game played = playback->game;
    played.options.conditions = (ConditionOptions){.reach = conditions->reach, .never = conditions->never};
    played.script = playback->tape;
    played.keys = (KeyScript){0};
    played.course = (Course){0};
    uint32_t frames = gba_frame(playback->gba) + (gba_crash(playback->gba) != NULL);
    pilot_find_course(&played, playback->symbols, &(PilotOptions){.frames = MAX(frames, 1)}, &(Error){""});
    bool failed = course_print_failures(&played.course, NULL);
    game_forget_course(&played);
    return failed || course_is_lost(&playback->game.course);
}
