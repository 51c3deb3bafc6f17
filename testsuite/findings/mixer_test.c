#include "testsuite/findings/planted.h"

// The functions of the mixer must be exactly these; the list ends with a null.
static void expect_mixer(const Result *result, const char *const *names) {
    const Profile *profile = &result->profile;
    ck_assert_int_eq(profile->mixer_found_by, MIXER_BY_DATAFLOW);
    size_t found = 0, wanted = 0;
    while (names[wanted])
        wanted++;
    for (const FunctionProfile *function = profile->functions;
         function < profile->functions + profile->function_count; function++) {
        bool named = false;
        for (size_t i = 0; i < wanted; i++)
            named = named || strcmp(function->name, names[i]) == 0;
        ck_assert_msg(function->mixer == named, "%s is %sin the mixer", function->name, named ? "not " : "");
        found += named;
    }
    ck_assert_uint_eq(found, wanted);
}

static const Result *run(Mixer mixer, bool bare) {
    return planted_run((Trial){.plant = {.scene = SCENE_DOUBLE_BUFFER, .mixer = mixer}, .bare = bare});
}

static void expect_same_cycles(const Result *a, const Result *b) {
    for (uint32_t frame = 0; frame < PLANTED_FRAMES; frame++)
        ck_assert_uint_eq(a->profile.per_frame[FIGURE_MIXER][frame],
                          b->profile.per_frame[FIGURE_MIXER][frame]);
}

LOOP_TEST(the_found_mixer_costs_what_the_named_one_does_from_its_first_frame, SCENE_DOUBLE_BUFFER,
          SCENE_CASCADE + 1) {
    Trial trial = {.plant.scene = _i, .bare = true};
    const Result *found = planted_run(trial);
    trial.bare = false;
    expect_mixer(planted_run(trial), (const char *[]){"mix", NULL});
    trial.mixer = "mix";
    expect_same_cycles(found, planted_run(trial));
}

TEST(both_passes_count_and_so_does_one_that_joins_later) {
    expect_mixer(run(MIXER_TWO_PASSES, false),
                 (const char *[]){"accumulate", "accumulate_noise", "clip", "memset", NULL});
}

TEST(a_pass_that_writes_one_side_counts_and_the_sequencer_does_not) {
    expect_mixer(run(MIXER_ONE_SIDE, false), (const char *[]){"add_to_left", "clip_left", NULL});
}

TEST(a_table_of_muted_voices_is_not_taken_for_samples) {
    expect_mixer(run(MIXER_MUTED_VOICES, false), (const char *[]){"mix_voices", NULL});
}

TEST(clearing_the_buffers_once_is_not_mixing) {
    expect_mixer(run(MIXER_RESTARTED, false), (const char *[]){"mix", NULL});
}

TEST(a_pass_that_joins_later_counts_though_another_writes_the_buffer_after_it) {
    expect_mixer(run(MIXER_IN_PLACE, false), (const char *[]){"mix", "add_effect", NULL});
}

TEST(a_copy_that_other_code_shares_is_not_the_mixer) {
    expect_mixer(run(MIXER_THEN_MEMCPY, false), (const char *[]){"mix", NULL});
}

LOOP_TEST(every_shape_is_found_without_symbols, MIXER_ONE_PASS, MIXER_SILENT + 1) {
    const Result *bare = run(_i, true);
    expect_nothing(bare);
    ck_assert_int_eq(bare->profile.mixer_found_by, MIXER_BY_DATAFLOW);
    ck_assert_uint_gt(bare->profile.per_frame[FIGURE_MIXER][PLANT_FRAME], 304 * 3);
    expect_same_cycles(bare, run(_i, false));
}

LOOP_TEST(sound_that_nothing_mixes_has_no_mixer, SCENE_STATIC_LOOP, SCENE_ROM_SAMPLE + 1) {
    ck_assert_int_eq(PLANTED(.scene = _i)->profile.mixer_found_by, MIXER_NONE);
}
