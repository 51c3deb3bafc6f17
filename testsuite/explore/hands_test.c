// The keys that the search presses.
#include "frontend/explore/hands.h"
#include "testsuite/support/test.h"

static bool has_all(uint16_t keys, uint16_t chord) {
    return (keys & chord) == chord;
}

TEST(they_press_every_key_but_never_the_reset_chord_or_opposite_directions) {
    enum { FRAMES = 240 };
    uint16_t pressed = 0;
    bool impossible = false;
    Dice dice = {0};
    for (int turn = 0; turn < test_seeds(20000); turn++) {
        Route route = {0};
        Manner manner = turn % 3 ? manner_choose(&dice, turn % 2) : manner_of_mashing(&dice);
        if (turn % 5)
            manner_play(manner, &dice, &route, FRAMES);
        else
            hands_pick_from_menus(&dice, &route, FRAMES);
        ck_assert_uint_eq(route.frames, FRAMES);
        for (const uint16_t *keys = route.keys; keys < route.keys + FRAMES; keys++) {
            pressed |= *keys;
            impossible |= has_all(*keys, KEYS_A | KEYS_B | KEYS_START | KEYS_SELECT) ||
                          has_all(*keys, KEYS_LEFT | KEYS_RIGHT) || has_all(*keys, KEYS_UP | KEYS_DOWN);
        }
        route_free(&route);
    }
    ck_assert_uint_eq(pressed, ALL_KEYS);
    ck_assert(!impossible);
}
