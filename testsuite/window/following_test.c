#include "testsuite/window/rig.h"

#include "frontend/window/play/following.h"
#include "testsuite/check/racer.h"

static uint32_t variable(const Playback *playback, const char *name) {
    const Symbol *symbol;
    ck_assert(symbols_find(playback->symbols, name, &symbol, 1));
    return gba_peek(playback->gba, symbol->address, 4);
}

TEST(a_rebuilt_game_is_replayed_to_the_same_place_in_the_race) {
    Playback *playback = rig_open_with(
        RACER(""), (GameOptions){.keys = "wait title_update,10:START,20:A,wait race_update,0-9:RIGHT",
                                 .conditions.from = "race_update"});
    rig_finish_motion(playback);
    ck_assert_uint_eq(variable(playback, "scene"), 3);
    rig_play(playback, 20);
    held = KEYS_RIGHT;
    rig_play(playback, 8);
    uint32_t frame = gba_frame(playback->gba), distance = variable(playback, "distance");
    ck_assert_uint_eq(distance, 17);
    folder_copy(RACER("_loads_200"), "game.elf");
    ck_assert_int_eq(playback_reload(playback, true, &test_error), RELOAD_DONE);
    rig_finish_motion(playback);
    ck_assert_uint_eq(gba_frame(playback->gba), frame + 2 * 200);
    ck_assert_uint_eq(variable(playback, "distance"), distance);
    folder_copy(subject, "game.elf");
    ck_assert_int_eq(playback_reload(playback, true, &test_error), RELOAD_FAILED);
    rig_play(playback, 2);
    ck_assert_uint_eq(variable(playback, "distance"), distance + 2);
    rig_close(playback);
}

TEST(a_recording_gets_through_a_build_that_loads_for_longer) {
    static const uint16_t turns[] = {0, KEYS_START, 0, KEYS_A, 0, KEYS_RIGHT, 0};
    const char *goal = "distance == 12";
    Playback *playback = rig_open_with(RACER(""), (GameOptions){.conditions.reach = {&goal, 1}});
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        ck_assert_int_eq(following_judge(playback),
                         i + 1 < COUNT_OF(turns) || variable(playback, "distance") < 12);
        held = turns[i];
        rig_play(playback, 12);
    }
    ck_assert(!following_judge(playback));
    for (int twice = 0; twice < 2; twice++)
        free(memory_check(playback_write_tape(playback, "run.keys", &test_error)));
    rig_close(playback);
    expect_status(gbascope("check", RACER("_loads_200"), "--input", "run.keys", "--reach", goal, "--never",
                           "distance > 12"),
                  0);
}
