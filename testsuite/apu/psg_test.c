#include "testsuite/apu/fixture.h"
#include "testsuite/support/test.h"

// One step of a channel's level, at full master volume.
enum { STEP = 8 * 64, RESTART = 0x8000, LENGTH_ON = 0x4000 };

static Apu apu;

static void start(void) {
    power_on(&apu, (ApuListener){0});
    store(&apu, 0, SOUNDCNT_L, 0xFF77);
    store(&apu, 0, SOUNDCNT_H, 2);
}

static const int16_t *listen_until(uint64_t time) {
    size_t pairs;
    return apu_take_sound(&apu, time, &pairs);
}

static unsigned status(uint64_t time) {
    return apu_read(&apu, time, SOUNDCNT_X) & 15;
}

TEST(registers_read_back_through_their_masks) {
    static const uint16_t expected[] = {0x007F, 0xFFC0, 0x4000, 0, 0xFFC0, 0, 0x4000, 0,
                                        0x00E0, 0xE000, 0x4000, 0, 0xFF00, 0, 0x40FF, 0,
                                        0xFF77, 0x770F, 0x0080, 0, 0xC3FE, 0};
    for (unsigned index = 0; index < COUNT_OF(expected); index++) {
        power_on(&apu, (ApuListener){0});
        store(&apu, 0, SOUND1CNT_L + 2 * index, 0xFFFF);
        ck_assert_uint_eq(apu_read(&apu, 0, SOUND1CNT_L + 2 * index), expected[index]);
    }
    ck_assert(!apu_readable(0x8C) && !apu_readable(0xA0) && apu_readable(0x8A) && apu_readable(0x9E));
}

TEST(master_off_clears_and_locks_the_psg) {
    start();
    store(&apu, 0, WAVE_RAM, 0x1234);
    store(&apu, 0, SOUND2CNT_L, 0xF000);
    store(&apu, 0, SOUND2CNT_H, RESTART);
    ck_assert_uint_eq(status(0), 2);
    store(&apu, 0, SOUNDCNT_X, 0);
    store(&apu, 0, SOUND2CNT_L, 0xF000);
    store(&apu, 0, SOUNDCNT_L, 0xFF77);
    ck_assert_uint_eq(apu_read(&apu, 0, SOUND2CNT_L) | apu_read(&apu, 0, SOUNDCNT_L) | status(0), 0);
    ck_assert_uint_eq(apu_read(&apu, 0, SOUNDCNT_H), 2);
    ck_assert_uint_eq(apu_read(&apu, 0, WAVE_RAM), 0x1234);
}

LOOP_TEST(a_square_has_its_pitch_and_duty, 0, 4) {
    static const unsigned eighths[] = {1, 2, 4, 6};
    start();
    store(&apu, 0, SOUND2CNT_L, 0xA000 | _i << 6);
    store(&apu, 0, SOUND2CNT_H, RESTART | (2048 - 128)); // 1,024 Hz
    const int16_t *sound = listen_until(SECOND / 4);
    unsigned high = 0, rises = 0;
    for (size_t pair = 0; pair < 8192; pair++) {
        high += sound[2 * pair] == 10 * STEP;
        rises += sound[2 * pair] > sound[2 * ((pair + 8191) % 8192)];
    }
    ck_assert_uint_eq(high, 1024 * eighths[_i]);
    ck_assert_uint_eq(rises, 256);
}

TEST(lengths_end_a_sound_and_envelopes_do_not) {
    start();
    store(&apu, 0, SOUND1CNT_H, 0xF100);
    store(&apu, 0, SOUND1CNT_X, RESTART);
    store(&apu, 0, SOUND4CNT_L, 0xF000 | (64 - 10));
    apu_write(&apu, 0, SOUND4CNT_L, 0x8000, 0xFF00); // leaves the length alone
    store(&apu, 0, SOUND4CNT_H, RESTART | LENGTH_ON);
    store(&apu, 0, SOUND3CNT_L, 0x80);
    store(&apu, 0, SOUND3CNT_X, RESTART | LENGTH_ON);
    ck_assert_uint_eq(status(10 * (SECOND / 256) - 1), 1 | 4 | 8);
    ck_assert_uint_eq(status(10 * (SECOND / 256)), 1 | 4);
    ck_assert_uint_eq(status(SECOND - 1), 1 | 4);
    ck_assert_uint_eq(status(SECOND), 1);
    store(&apu, SECOND, SOUND1CNT_H, 0);
    ck_assert_uint_eq(status(SECOND), 0);
}

LOOP_TEST(an_envelope_steps_at_64_hertz, 0, 2) {
    start();
    store(&apu, 0, SOUND2CNT_L, _i ? 0x0980 : 0xF180);
    store(&apu, 0, SOUND2CNT_H, RESTART);
    for (int step = 0; step < 20; step++) {
        int moved = step < 15 ? step : 15, level = listen_until((step + 1) * (SECOND / 64))[0];
        ck_assert_int_eq(level < 0 ? -level : level, STEP * (_i ? moved : 15 - moved));
    }
}

TEST(a_sweep_changes_the_pitch_until_it_overflows) {
    start();
    store(&apu, 0, SOUND1CNT_L, 0x11);
    store(&apu, 0, SOUND1CNT_H, 0xF000);
    store(&apu, 0, SOUND1CNT_X, RESTART | 512);
    ck_assert_uint_eq(status(2 * (SECOND / 128)), 1);
    ck_assert_uint_eq(apu_peek(&apu, SOUND1CNT_X), 1152);
    ck_assert_uint_eq(status(3 * (SECOND / 128)), 0);
}

LOOP_TEST(wave_ram_is_written_behind_the_playing_bank, 0, 2) {
    start();
    store(&apu, 0, WAVE_RAM, 0x23F0); // bank 1
    store(&apu, 0, SOUND3CNT_L, 0x40);
    ck_assert_uint_eq(apu_read(&apu, 0, WAVE_RAM), 0);
    store(&apu, 0, WAVE_RAM, 0x0090); // bank 0
    store(&apu, 0, SOUND3CNT_L, _i ? 0xE0 : 0xC0);
    store(&apu, 0, SOUND3CNT_H, 0x2000);
    store(&apu, 0, SOUND3CNT_X, RESTART | (2048 - 64)); // a digit a sample
    const int16_t *sound = listen_until(512 * 65);
    const struct {
        size_t pair;
        int digit;
    } expected[] = {{0, 15}, {1, 0}, {2, 2}, {3, 3}, {32, _i ? 9 : 15}, {64, 15}};
    for (size_t index = 0; index < COUNT_OF(expected); index++)
        ck_assert_int_eq(sound[2 * expected[index].pair], STEP * (2 * expected[index].digit - 15));
}

// The other form of the same generator: feedback from the two low bits into the top one.
LOOP_TEST(noise_follows_its_shift_register, 0, 4) {
    unsigned width = _i & 1 ? 7 : 15, steps_a_sample = _i & 2 ? 16 : 1;
    start();
    store(&apu, 0, SOUND4CNT_L, 0xF000);
    store(&apu, 0, SOUND4CNT_H, RESTART | (width == 7) << 3 | (steps_a_sample == 1) << 6);
    const int16_t *sound = listen_until(SECOND / 8);
    unsigned state = 1u << (width - 1), wrong = 0;
    for (unsigned step = 0; step < 4096 * steps_a_sample; step++) {
        if ((step + 1) % steps_a_sample == 0)
            wrong += sound[2 * (step / steps_a_sample)] != (state & 1 ? 15 : -15) * STEP;
        state = state >> 1 | ((state ^ state >> 1) & 1) << (width - 1);
    }
    ck_assert_uint_eq(wrong, 0);
}

TEST(each_side_has_its_own_routing_and_volume) {
    start();
    store(&apu, 0, SOUNDCNT_L, 0x3173);
    store(&apu, 0, SOUNDCNT_H, 1);
    store(&apu, 0, SOUND1CNT_H, 0x8000);
    store(&apu, 0, SOUND1CNT_X, RESTART);
    store(&apu, 0, SOUND2CNT_L, 0x4000);
    store(&apu, 0, SOUND2CNT_H, RESTART);
    const int16_t *sound = listen_until(512);
    ck_assert_int_eq(sound[0], -12 * STEP / 2);
    ck_assert_int_eq(sound[1], -8 * STEP / 4);
}

LOOP_TEST(a_bank_comes_back_rotated_by_what_was_played, 0, 4) {
    enum { DIGIT_CYCLES = 8 * 100, BANK_1 = 0x40, ON = 0x80 };
    static const uint16_t first_digits[] = {0x2301, 0x3412, 0x4523, 0x5634};
    start();
    store(&apu, 0, SOUND3CNT_L, BANK_1);
    store(&apu, 0, WAVE_RAM, 0x2301);
    store(&apu, 0, WAVE_RAM + 2, 0x6745);
    store(&apu, 0, SOUND3CNT_L, ON);
    store(&apu, 0, SOUND3CNT_X, RESTART | (2048 - 100));
    uint64_t time = (uint64_t)(32 + _i) * DIGIT_CYCLES + 1;
    store(&apu, time, SOUND3CNT_L, ON | BANK_1);
    ck_assert_uint_eq(apu_read(&apu, time, WAVE_RAM), first_digits[_i]);
}

// Four of its six steps pass before the channel starts.
LOOP_TEST(a_length_counts_down_while_its_channel_is_stopped, 0, 2) {
    start();
    apu_set_output(&apu, 0, _i);
    store(&apu, 0, SOUND2CNT_L, 0xF000 | (64 - 6));
    store(&apu, 0, SOUND2CNT_H, LENGTH_ON);
    store(&apu, 4 * SECOND / 256, SOUND2CNT_H, RESTART | LENGTH_ON);
    ck_assert_uint_eq(status(6 * SECOND / 256 - 1), 2);
    ck_assert_uint_eq(status(6 * SECOND / 256), 0);
}

TEST(an_envelope_that_has_run_out_needs_a_restart) {
    start();
    store(&apu, 0, SOUND2CNT_L, 0x1100);
    store(&apu, 0, SOUND2CNT_H, RESTART);
    store(&apu, SECOND / 8, SOUND2CNT_L, 0x1900); // upwards
    apu_run(&apu, SECOND / 2);
    ck_assert_uint_eq(apu.psg.channels[PSG_SQUARE2].volume, 0);
    store(&apu, SECOND / 2, SOUND2CNT_H, RESTART);
    apu_run(&apu, SECOND);
    ck_assert_uint_eq(apu.psg.channels[PSG_SQUARE2].volume, 15);
}
