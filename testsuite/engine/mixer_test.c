// What comes out of the C mixer: pitch, loops, volume, pan and clipping, each to the sample.
#include "testsuite/engine/fixture.h"
#include "testsuite/support/random.h"

#include <math.h>

static const SndRate rates[] = {SND_RATE_10512, SND_RATE_18157, SND_RATE_31536};
static const unsigned source_rates[] = {500, 8287, 11025, 16000, 22050, 31000, 44100, 96000};

// A sawtooth of 100 steps, timed over its cycles, on the narrow path and the wide.
LOOP_TEST(pitch_is_exact, 0, 48) {
    SndRate rate = rates[_i % 3];
    unsigned source_rate = source_rates[_i / 3 % 8], frames = 600;
    snd_reset(snd, snd->mixer, rate);
    snd_set_master_volume(snd, _i / 24 ? SND_FULL_VOLUME : SND_FULL_VOLUME / 2);
    SndEffect effect = rig_effect(rig_ramp(100, 100));
    effect.pitch = source_rate * (SND_NORMAL_PITCH / RIG_RAMP_HERTZ);
    snd_play(snd, &effect);
    const int8_t *left = rig_render(snd, frames).left;
    double cycle = 100 * (16777216.0 * rate / 280896) / source_rate, worst = 0;
    unsigned cycles = 0;
    for (unsigned time = 1; time < frames * rate; time++)
        if (left[time] < left[time - 1])
            worst = fmax(worst, fabs(time - ++cycles * cycle) - time * 5e-6);
    ck_assert_int_le(abs((int)cycles - (int)(frames * rate / cycle)), 1);
    ck_assert_double_le(worst, 1.01);
}

static void expect_ramp(const int8_t *sound, unsigned first, unsigned last, unsigned loop_length) {
    for (unsigned time = 0, level = first; time < 3 * RIG_FRAME; time++) {
        ck_assert_int_eq(sound[time], level);
        level = level == last ? (loop_length ? last + 1 - loop_length : 0) : level + (level != 0);
    }
}

LOOP_TEST(loops_and_ends_are_seamless, 0, 7) {
    static const struct {
        unsigned loop_length, from, to, loop, expected_loop;
    } cases[] = {{0, 0, 0, 0, 0},    {1, 0, 0, 0, 1},   {37, 5, 0, 0, 37}, {100, 0, 0, 0, 100},
                 {37, 10, 50, 0, 0}, {0, 10, 13, 1, 3}, {0, 20, 0, 1, 80}};
    SndEffect effect = rig_effect(rig_ramp(100, cases[_i].loop_length));
    effect.from = cases[_i].from;
    effect.to = cases[_i].to;
    effect.loop = cases[_i].loop;
    SndHandle handle = snd_play(snd, &effect);
    expect_ramp(rig_render(snd, 3).left, effect.from + 1, effect.to ? effect.to : 100,
                cases[_i].expected_loop);
    ck_assert_int_eq(snd_playing(snd, handle), cases[_i].expected_loop != 0);
}

TEST(volume_and_pan_are_linear) {
    uint64_t seed = 1;
    for (unsigned i = 0; i < 500; i++) {
        int level = (int)random_below(&seed, 256) - 128;
        SndEffect effect = rig_effect(rig_steady(level, 0));
        effect.volume = random_below(&seed, 257);
        effect.pan = random_below(&seed, 256);
        SndHandle handle = snd_play(snd, &effect);
        RigSound sound = rig_render(snd, 1);
        double both = level * effect.volume / 256.0;
        ck_assert_double_eq_tol(sound.left[99], both * (256 - effect.pan) / 256, 1.3);
        ck_assert_double_eq_tol(sound.right[99], both * effect.pan / 256, 1.3);
        snd_stop(snd, handle);
    }
}

LOOP_TEST(a_side_that_falls_silent_is_cleared, 0, 2) {
    SndEffect effect = rig_effect(rig_steady(40, 3));
    effect.volume >>= _i;
    snd_play(snd, &effect);
    ck_assert_int_eq(rig_level(snd, 3), 40 >> _i);
    for (unsigned frame = 0; frame < 4; frame++)
        ck_assert_int_eq(rig_level(snd, 1), 0);
}

TEST(silence_stays_silent_at_any_volume) {
    SndEffect effect = rig_effect(rig_steady(0, 0));
    SndHandle handle = snd_play(snd, &effect);
    for (unsigned volume = 0; volume <= SND_FULL_VOLUME; volume++) {
        snd_set_volume(snd, handle, volume);
        ck_assert_int_eq(rig_level(snd, 1), 0);
    }
}

LOOP_TEST(any_number_of_voices_adds_up_and_clips, 0, 5) {
    static const int levels[] = {-128, -20, 3, 20, 127};
    SndEffect effect = rig_effect(rig_steady(levels[_i], 0));
    for (int voices = 1; voices <= SND_VOICES; voices++) {
        ck_assert(snd_play(snd, &effect));
        RigSound sound = rig_render(snd, 1);
        ck_assert_int_eq(sound.left[200], fmax(-128, fmin(127, voices * levels[_i])));
        ck_assert_int_eq(sound.right[200], 0);
    }
}

// So many loud voices leave the gains only their top four bits.
TEST(a_quiet_voice_among_loud_ones_gets_the_nearest_gain) {
    SndEffect silent = rig_effect(rig_steady(0, 0)), quiet = rig_effect(rig_steady(96, 0));
    for (unsigned i = 1; i < SND_VOICES; i++)
        snd_play(snd, &silent);
    quiet.volume = 15;
    snd_play(snd, &quiet);
    ck_assert_int_eq(rig_level(snd, 1), 6);
}

// The sides share a word, in which the left then borrows from the right.
TEST(the_lowest_sum_on_both_sides_clips_low) {
    SndEffect effect = rig_effect(rig_steady(-128, 0));
    effect.pan = SND_CENTRE;
    for (unsigned i = 0; i < 4; i++)
        snd_play(snd, &effect);
    RigSound sound = rig_render(snd, 1);
    ck_assert_int_eq(sound.left[200], -128);
    ck_assert_int_eq(sound.right[200], -128);
}

LOOP_TEST(an_alarm_acts_on_its_sample, 0, 6) {
    static const unsigned times[] = {0, 1, 527, 528, 529, 1000};
    rig_play_after(snd, times[_i], rig_effect(rig_steady(50, 0)));
    const int8_t *left = rig_render(snd, 2).left;
    for (unsigned time = 0; time < 2 * RIG_FRAME; time++)
        ck_assert_int_eq(left[time], time < times[_i] ? 0 : 50);
}

TEST(time_until_a_position_is_exact) {
    snd_set_master_volume(snd, SND_FULL_VOLUME / 2);
    SndEffect effect = rig_effect(rig_ramp(100, 60));
    effect.pitch = 247777;
    SndHandle handle = snd_play(snd, &effect);
    ck_assert_uint_eq(snd_time_until(snd, handle, 101), SND_NEVER);
    for (unsigned position = 42; position < 100; position += 2) {
        rig_render(snd, 1);
        uint32_t time = snd_time_until(snd, handle, position - 1);
        const int8_t *left = rig_render(snd, 1 + time / RIG_FRAME).left;
        ck_assert(left[time] == (int)position / 2 && left[time - 1] == (int)position / 2 - 1);
    }
    ck_assert_uint_eq(snd_time_until(snd, handle, 10), SND_NEVER);
}

TEST(a_paused_effect_goes_on_where_it_was) {
    SndEffect effect = rig_effect(rig_ramp(100, 100));
    SndHandle handle = snd_play(snd, &effect);
    int level = rig_level(snd, 1);
    snd_pause(snd, handle, true);
    ck_assert_int_eq(rig_level(snd, 3), 0);
    ck_assert_uint_eq(snd_position(snd, handle), RIG_FRAME % 100);
    snd_pause(snd, handle, false);
    ck_assert_int_eq(rig_render(snd, 1).left[0], level + 1);
}
