// The block path in the C mixer: when it is chosen, and how near to their places it puts samples.
#include "testsuite/engine/rig.h"
#include "testsuite/support/suite.h"

#include <math.h>

enum { CROWD = 8, SETTLING_FRAMES = 40, RAMP = 100 };

// Voices on the right at the output rate, which make the block path worth while.
static void start_crowd(Snd *snd, SndHandle handles[], unsigned count, int level) {
    SndEffect effect = rig_effect(rig_steady(level, 1000));
    effect.pan = SND_RIGHT;
    for (unsigned i = 0; i < count; i++)
        handles[i] = snd_play(snd, &effect);
}

static Snd *create_in_blocks(void) {
    Snd *snd = rig_create();
    start_crowd(snd, (SndHandle[CROWD]){0}, CROWD, 0);
    rig_render(snd, SETTLING_FRAMES);
    ck_assert(snd->mixer->in_blocks);
    return snd;
}

START_TEST(it_is_chosen_only_while_the_wide_path_would_be_costly) {
    Snd *snd = rig_create();
    SndHandle handles[CROWD];
    start_crowd(snd, handles, 3, 1);
    rig_render(snd, 10 * SETTLING_FRAMES);
    ck_assert(!snd->mixer->in_blocks);
    start_crowd(snd, handles + 3, CROWD - 3, 1);
    rig_render(snd, SETTLING_FRAMES);
    ck_assert(snd->mixer->in_blocks);
    for (unsigned i = 0; i < CROWD; i++)
        snd_set_pitch(snd, handles[i], SND_NORMAL_PITCH / 4);
    rig_render(snd, SETTLING_FRAMES);
    ck_assert(!snd->mixer->in_blocks);
}
END_TEST

// A ramp shows which source sample is heard. Perfect timing leaves the error of holding each, 0.29 of a
// sample.
START_TEST(samples_stay_near_their_places_and_never_drift) {
    double ratio = (_i + 0.37) / 64, sum = 0, squares = 0, worst = 0;
    Snd *snd = create_in_blocks();
    SndEffect effect = rig_effect(rig_ramp(RAMP, RAMP));
    effect.pitch = (uint32_t)(effect.pitch * ratio);
    ratio = effect.pitch * (double)RIG_RAMP_HERTZ / SND_NORMAL_PITCH / (16777216.0 / 532);
    snd_play(snd, &effect);
    unsigned length = 100 * RIG_FRAME;
    const int8_t *left = rig_render(snd, 100).left;
    ck_assert(snd->mixer->in_blocks);
    for (unsigned time = 0; time < length; time++) {
        double error = remainder(left[time] - 0.5 - time * ratio, RAMP);
        sum += error;
        squares += error * error;
        worst = fmax(worst, fabs(error));
    }
    ck_assert_double_le(worst, 2);
    ck_assert_double_le(sqrt(squares / length - pow(sum / length, 2)), 0.5);
}
END_TEST

START_TEST(a_sound_at_the_output_rate_is_exact_from_its_first_sample_to_its_last) {
    unsigned first = 450 + 5 * _i;
    Snd *snd = create_in_blocks();
    rig_play_after(snd, first, rig_effect(rig_ramp(RAMP, 0)));
    const int8_t *left = rig_render(snd, 2).left;
    ck_assert(snd->mixer->in_blocks);
    for (unsigned time = 0; time < 2 * RIG_FRAME; time++)
        ck_assert_int_eq(left[time], time - first < RAMP ? time - first + 1 : 0);
}
END_TEST

START_TEST(voices_add_up_and_clip) {
    static const int levels[] = {-128, -20, -3, 3, 20, 127};
    Snd *snd = rig_create();
    for (int voices = CROWD; voices <= SND_VOICES; voices++) {
        start_crowd(snd, (SndHandle[CROWD]){0}, voices == CROWD ? CROWD : 1, levels[_i]);
        RigSound sound = rig_render(snd, SETTLING_FRAMES);
        ck_assert(snd->mixer->in_blocks);
        for (unsigned time = (SETTLING_FRAMES - 1) * RIG_FRAME; time < SETTLING_FRAMES * RIG_FRAME; time++) {
            ck_assert_int_eq(sound.right[time], fmax(-128, fmin(127, voices * levels[_i])));
            ck_assert_int_eq(sound.left[time], 0);
        }
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, it_is_chosen_only_while_the_wide_path_would_be_costly);
    tcase_add_loop_test(tests, samples_stay_near_their_places_and_never_drift, 2, 84);
    tcase_add_loop_test(tests, a_sound_at_the_output_rate_is_exact_from_its_first_sample_to_its_last, 0, 16);
    tcase_add_loop_test(tests, voices_add_up_and_clip, 0, 6);
}
