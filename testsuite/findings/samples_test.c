// The findings that are judged by the samples: audio_dropout, audio_clip and audio_click, and the levels.
#include "testsuite/findings/planted.h"

enum { SAMPLES = 304, PERIOD = 924, LAG = 1 << FINDING_LAG_FRAME, DROPOUT = 1 << FINDING_AUDIO_DROPOUT };
// One step of a sample at full volume, in the output's 16 bits.
enum { STEP = 256 };

static const Finding *expect_one(const Result *result, FindingKind kind, FindingSeverity severity,
                                 const char *culprit, const char *words) {
    ck_assert_uint_ge(result->findings.count, 1);
    uint32_t frame = result->findings.list[0].moment.frame;
    return expect_only(result, (Expected){kind, severity, frame, ANY, ANY, culprit, words});
}

static const Finding *expect_click(const Result *result, uint32_t frame, const char *culprit,
                                   const char *words) {
    return expect_only(result,
                       (Expected){FINDING_AUDIO_CLICK, FINDING_WARNING, frame, ANY, ANY, culprit, words});
}

static const Result *play(Wave wave) {
    return PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_WAVE, .amount = wave);
}

TEST(a_late_mix_that_silence_covers_is_a_dropout) {
    const Result *result =
        PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_HEAVY_LOGIC, .amount = 340000, .covers = true);
    const Finding *finding =
        expect_finding(result, (Expected){FINDING_AUDIO_DROPOUT, FINDING_ERROR, PLANT_FRAME + 1, ANY, 1,
                                          "game_logic", "17 ms"});
    expect_kinds(result, DROPOUT | LAG);
    ck_assert_uint_eq(finding->damage.samples, SAMPLES);
    ck_assert_uint_eq(finding->damage.cycles, GBA_FRAME_CYCLES);
    ck_assert_uint_ge(finding->damage.peak, PLANT_WAVE_PEAK / 2 * STEP);
    ck_assert_uint_le(finding->damage.peak, PLANT_WAVE_PEAK * STEP);
}

TEST(so_is_a_long_stall_and_a_mix_that_is_left_out) {
    expect_finding(
        PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_HEAVY_LOGIC, .amount = 9 * GBA_FRAME_CYCLES,
                .covers = true),
        (Expected){FINDING_AUDIO_DROPOUT, FINDING_ERROR, PLANT_FRAME + 1, ANY, 1, "game_logic", "151 ms"});
    expect_one(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_COVERED_SKIP, .amount = 1),
               FINDING_AUDIO_DROPOUT, FINDING_ERROR, "mix_free_slot", "left out");
}

TEST(a_pause_or_a_gap_in_silence_is_not) {
    expect_nothing(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_COVERED_SKIP, .amount = 10));
    expect_kinds(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_HEAVY_LOGIC, .amount = 340000,
                         .covers = true, .mixer = MIXER_SILENT),
                 LAG);
}

TEST(a_stream_whose_timer_never_runs_is_a_dropout) {
    expect_one(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_NO_TIMER), FINDING_AUDIO_DROPOUT,
               FINDING_ERROR, "play_from", "timer 0 never ran");
    expect_nothing(PLANTED(.scene = SCENE_DOUBLE_BUFFER, .fault = FAULT_NO_TIMER, .mixer = MIXER_SILENT));
    expect_nothing(PLANTED(.scene = SCENE_STATIC_LOOP, .fault = FAULT_NO_TIMER));
}

// Three times the triangle is beyond the limits for a third of the time.
TEST(a_mix_that_saturates_warns_and_one_that_wraps_is_an_error) {
    const Finding *finding =
        expect_one(play(WAVE_CLIPPED), FINDING_AUDIO_CLIP, FINDING_WARNING, "mix_wave", "cut off");
    ck_assert_double_eq_tol(finding->damage.samples / 2048.0, 1.0 / 3, 0.02);
    finding = expect_one(play(WAVE_WRAPPED), FINDING_AUDIO_CLIP, FINDING_ERROR, "mix_wave", "wrap");
    ck_assert_double_eq_tol(finding->damage.samples / 2048.0, 1.0 / 3, 0.02);
    expect_one(play(WAVE_UNSIGNED), FINDING_AUDIO_CLIP, FINDING_ERROR, "mix_wave", "wrap");
}

LOOP_TEST(waves_that_only_look_faulty_raise_nothing, WAVE_FULL_TRIANGLE, WAVE_ONE_HIT + 1) {
    expect_nothing(play(_i));
}

TEST(two_fifos_at_full_volume_clip_at_the_output) {
    const Result *result =
        PLANTED(.scene = SCENE_RING_BUFFER, .fault = FAULT_WAVE, .amount = WAVE_FULL_TRIANGLE);
    expect_one(result, FINDING_AUDIO_CLIP, FINDING_WARNING, "switch_on", "200%");
    ck_assert_double_eq(result->findings.levels.reach, 2);
    ck_assert_uint_gt(result->findings.levels.clipped, PLANTED_FRAMES * GBA_SAMPLE_RATE / 60 / 3);
}

TEST(the_levels_are_margins) {
    const SoundLevels *levels = &PLANTED(.scene = SCENE_DOUBLE_BUFFER)->findings.levels;
    ck_assert_double_eq(levels->peak, PLANT_WAVE_PEAK / 128.0);
    ck_assert_double_eq(levels->reach, levels->peak);
    ck_assert_double_eq_tol(levels->offset, 0, 0.005);
    ck_assert_uint_eq(levels->clipped, 0);
    // The sawtooth runs from -60 to 90.
    ck_assert_double_eq_tol(PLANTED(.scene = SCENE_ROM_SAMPLE)->findings.levels.offset, 15 / 128.0, 0.005);
}

TEST(a_spike_and_a_header_click) {
    const Finding *finding = expect_click(play(WAVE_SPIKE), PLANT_FRAME + 1, "mix_wave", "jumped");
    ck_assert_uint_eq(finding->damage.samples, 2);
    ck_assert_double_eq_tol(finding->damage.peak, 100 * STEP, 5 * STEP);
    expect_click(
        planted_run((Trial){.plant = {.scene = SCENE_ROM_SAMPLE, .fault = FAULT_FILE_HEADER}, .frames = 30}),
        PLANT_FRAME, "play_file", "header");
}

static const Result *disturb(Fault fault, uint32_t level) {
    return PLANTED(.scene = SCENE_ROM_SAMPLE, .fault = fault, .amount = level);
}

TEST(a_stop_clicks_only_away_from_zero) {
    ck_assert_uint_eq(
        expect_click(disturb(FAULT_UNROUTE, 50), PLANT_FRAME, "unroute", "SOUNDCNT_H")->damage.peak,
        50 * STEP);
    expect_click(disturb(FAULT_HELD_LEVEL, 50), PLANT_FRAME, "stop_timer", "level 50");
    expect_nothing(disturb(FAULT_UNROUTE, 3));
    expect_nothing(disturb(FAULT_HELD_LEVEL, 3));
    expect_nothing(planted_run((Trial){
        .plant = {.scene = SCENE_ROM_SAMPLE, .fault = FAULT_REROUTE_AT_ONCE, .amount = 50}, .frames = 26}));
}

TEST(the_bias_must_move_in_small_steps) {
    expect_click(disturb(FAULT_BIAS_STEP, 0), PLANT_FRAME, "lower_bias", "SOUNDBIAS");
    expect_nothing(disturb(FAULT_BIAS_RAMP, 0));
}

TEST(a_psg_note_clicks_if_it_is_broken_and_not_if_it_is_new) {
    expect_nothing(PLANTED(.scene = SCENE_PSG));
    expect_one(PLANTED(.scene = SCENE_PSG, .fault = FAULT_RETRIGGER), FINDING_AUDIO_CLICK, FINDING_WARNING,
               "bend_wave", "restarted PSG channel 3");
    expect_click(PLANTED(.scene = SCENE_PSG, .fault = FAULT_REROUTE_NOTE), PLANT_FRAME, "pan_square",
                 "channel 2");
}

TEST(a_psg_note_that_runs_out_in_a_lag_frame_is_a_dropout_and_a_rest_is_not) {
    const Result *result = PLANTED(.scene = SCENE_PSG, .fault = FAULT_HEAVY_LOGIC, .amount = 340000);
    const Finding *finding =
        expect_finding(result, (Expected){FINDING_AUDIO_DROPOUT, FINDING_ERROR, PLANT_FRAME, ANY, 1,
                                          "game_logic", "channel 2"});
    expect_kinds(result, DROPOUT | LAG);
    // The restart is 340,000 cycles late, and five or six 256ths of a second after the last one are covered.
    ck_assert_double_eq_tol(finding->damage.cycles, GBA_FRAME_CYCLES + 340000 - 5.5 * 65536, 0.5 * 65536);
    expect_nothing(PLANTED(.scene = SCENE_PSG, .fault = FAULT_SKIPPED_MIX));
}
