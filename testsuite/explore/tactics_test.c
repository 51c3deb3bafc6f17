// How the search plays on from a place.
#include "frontend/explore/tactics.h"
#include "testsuite/support/test.h"

enum { TRIES = 2000 };

typedef bool Success(const Route *route, Manner manner);

// The percentage of outings from a place that succeed.
static unsigned percent_of(Success *success, const Tactics *tactics, const Place *place, bool fresh) {
    Dice dice = {0};
    unsigned successes = 0;
    for (int i = 0; i < TRIES; i++) {
        Route route = {0};
        Manner manner = tactics_play(tactics, &dice, place, fresh, &route, OUTING_FRAMES);
        ck_assert_uint_eq(route.frames, OUTING_FRAMES);
        successes += success(&route, manner);
        route_free(&route);
    }
    return 100 * successes / TRIES;
}

// In a list that does not wrap, the first press of A is on the fourth item or a later one.
static bool chooses_a_far_item(const Route *route, Manner manner) {
    (void)manner;
    unsigned item = 0;
    for (uint32_t frame = 0; frame < route->frames; frame++) {
        uint16_t pressed = route->keys[frame] & ~(frame ? route->keys[frame - 1] : 0);
        if (pressed & (KEYS_A | KEYS_B | KEYS_START))
            return pressed & KEYS_A && item >= 3;
        item += pressed & KEYS_DOWN ? 1 : pressed & KEYS_UP && item ? -1 : 0;
    }
    return false;
}

TEST(a_game_that_starts_again_tries_the_far_items_of_a_menu) {
    unsigned going_on = percent_of(chooses_a_far_item, &(Tactics){0}, &(Place){0}, false);
    unsigned fresh = percent_of(chooses_a_far_item, &(Tactics){0}, &(Place){0}, true);
    ck_assert_uint_ge(fresh, 3);
    ck_assert_uint_gt(fresh, 2 * going_on);
}

static bool walks_left(const Route *route, Manner manner) {
    bool walks = manner.pad.held == KEYS_LEFT;
    for (uint32_t frame = 0; frame < route->frames; frame++)
        walks &= (route->keys[frame] & DIRECTIONS) == KEYS_LEFT;
    return walks;
}

TEST(a_direction_that_was_getting_somewhere_is_held) {
    Place place = {.route = {(uint16_t[]){KEYS_UP, KEYS_LEFT | KEYS_A}, 2},
                   .manner = {{.tapped = DIRECTIONS, .press = 40}, {.tapped = KEYS_A, .press = 3}}};
    ck_assert_uint_lt(percent_of(walks_left, &(Tactics){0}, &place, true), 5);
    place.advancing = true;
    ck_assert_uint_gt(percent_of(walks_left, &(Tactics){0}, &place, true), 25);
    place.manner.pad = (Thumb){.held = KEYS_LEFT};
    ck_assert_uint_gt(percent_of(walks_left, &(Tactics){0}, &place, false), 90);
}

static bool taps_only_l(const Route *route, Manner manner) {
    (void)route;
    return manner.buttons.tapped == KEYS_L && !manner.pad.tapped && !manner.pad.held;
}

TEST(a_manner_that_reached_new_code_is_used_again) {
    Tactics tactics = {0};
    ck_assert_uint_eq(percent_of(taps_only_l, &tactics, &(Place){0}, false), 0);
    tactics_reward(&tactics, (Manner){.buttons = {.tapped = KEYS_L, .press = 3}});
    for (int i = 0; i < TACTICS_MANNERS; i++) // outings that had no manner do not push it out
        tactics_reward(&tactics, (Manner){0});
    ck_assert_uint_ge(percent_of(taps_only_l, &tactics, &(Place){0}, false), 5);
}

TEST(a_manner_that_is_getting_somewhere_is_kept_more_often) {
    Place place = {.manner.buttons = {.tapped = KEYS_L, .press = 3}};
    unsigned usually = percent_of(taps_only_l, &(Tactics){0}, &place, false);
    place.advancing = true;
    ck_assert_uint_gt(percent_of(taps_only_l, &(Tactics){0}, &place, false), 2 * usually);
}
