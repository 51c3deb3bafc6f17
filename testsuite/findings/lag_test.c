// Loop tests run once for each way of waiting, which is `_i`.
#include "testsuite/findings/planted.h"

enum { MOST_OF_A_FRAME = 230000, A_FRAME_AND_MORE = 300000 };

LOOP_TEST(work_that_fits_raises_nothing, SCENE_WAIT_INTR, SCENE_WAIT_FOR_EVER + 1) {
    expect_nothing(PLANTED(.scene = _i));
    expect_nothing(PLANTED(.scene = _i, .fault = FAULT_ALWAYS_HEAVY, .amount = MOST_OF_A_FRAME));
}

LOOP_TEST(work_that_runs_over_is_a_lag_frame, SCENE_WAIT_INTR, SCENE_WAIT_FOR_EVER + 1) {
    const Result *result = PLANTED(.scene = _i, .fault = FAULT_HEAVY_LOGIC, .amount = A_FRAME_AND_MORE);
    if (_i == SCENE_WAIT_MID_FRAME)
        expect_nothing(result);
    else
        expect_finding(
            result, (Expected){FINDING_LAG_FRAME, FINDING_WARNING, PLANT_FRAME, ANY, 1, "game_logic", NULL});
}

TEST(each_missed_vblank_counts) {
    const Finding *finding = expect_only(
        PLANTED(.scene = SCENE_WAIT_INTR, .fault = FAULT_HEAVY_LOGIC, .amount = 3 * GBA_FRAME_CYCLES),
        (Expected){FINDING_LAG_FRAME, FINDING_WARNING, PLANT_FRAME, ANY, 3, "game_logic", NULL});
    ck_assert_uint_eq(finding->last_frame, PLANT_FRAME + 2);
    expect_only(
        PLANTED(.scene = SCENE_WAIT_INTR, .fault = FAULT_ALWAYS_HEAVY, .amount = A_FRAME_AND_MORE),
        (Expected){FINDING_LAG_FRAME, FINDING_WARNING, 2, ANY, PLANTED_FRAMES / 2 - 1, "game_logic", NULL});
}

TEST(a_program_that_never_waits_again_does_not_lag) {
    expect_nothing(PLANTED(.scene = SCENE_WAIT_INTR, .fault = FAULT_HEAVY_LOGIC, .amount = INT32_MAX));
}

TEST(a_handler_that_leaves_no_time_to_wait_lags_in_every_frame) {
    const Result *result =
        PLANTED(.scene = SCENE_WAIT_FOR_EVER, .fault = FAULT_ALWAYS_HEAVY, .amount = 290000);
    ck_assert_uint_gt(findings_total(&result->findings, FINDING_LAG_FRAME, FINDING_WARNING),
                      PLANTED_FRAMES - 8);
}

// `_i` is a Pause. The trace cannot see a load from VCOUNT that V-blank comes in the middle of.
LOOP_TEST(a_pause_in_a_loop_of_any_shape_is_no_lag, 0, PAUSE_BY_CALLING + 1) {
    for (uint32_t amount = 0; amount < 100; amount += 20) {
        const Result *result =
            PLANTED(.scene = SCENE_WAIT_INTR, .fault = FAULT_PAUSE, .pause = _i, .amount = amount);
        ck_assert_uint_le(findings_total(&result->findings, FINDING_LAG_FRAME, FINDING_WARNING),
                          _i == PAUSE_BY_CALLING);
    }
}

LOOP_TEST(work_before_a_pause_lags_for_its_own_frames_alone, 0, PAUSE_BY_CALLING) {
    expect_only(
        PLANTED(.scene = SCENE_WAIT_INTR, .fault = FAULT_PAUSE, .pause = _i, .amount = 2 * A_FRAME_AND_MORE),
        (Expected){FINDING_LAG_FRAME, FINDING_WARNING, PLANT_FRAME, ANY, 2, "load_scene", "ran up to"});
}

TEST(copies_are_work_even_if_a_timer_is_read_between_them) {
    expect_only(PLANTED(.scene = SCENE_WAIT_INTR, .fault = FAULT_PAUSE, .pause = PAUSE_FOR_COPIES),
                (Expected){FINDING_LAG_FRAME, FINDING_WARNING, PLANT_FRAME, ANY, 5, NULL, NULL});
}
