// The output stage at SOUNDBIAS's faster rates, and the meter.
#include "testsuite/apu/fixture.h"
#include "testsuite/support/test.h"

#include <math.h>

enum { SETTLE_CYCLES = 4 * PSG_TICK_CYCLES, WINDOW = 2048, RESTART = 0x8000, FULL_SCALE = 32768 };

static Apu apu;

static void start(unsigned speed) {
    power_on(&apu, (ApuListener){0});
    store(&apu, 0, SOUNDBIAS, 0x200 | speed << 14);
    store(&apu, 0, SOUNDCNT_L, 0xFF77);
    store(&apu, 0, SOUNDCNT_H, 0x0306);
}

static void play_square(unsigned period_cycles) {
    store(&apu, 0, SOUND2CNT_L, 0xF080);
    store(&apu, 0, SOUND2CNT_H, RESTART | (2048 - period_cycles / 128));
}

// Feeds FIFO A a square wave of two samples a period until `end`.
static void play_fifo(uint32_t word, unsigned sample_cycles, uint64_t end) {
    apu_set_timer(&apu, 0, 0, 1, sample_cycles);
    for (uint64_t time = 0; time < end; time += 4 * (uint64_t)sample_cycles)
        apu_write_fifo(&apu, time, 0, word, ~0u);
}

static const uint64_t END = SETTLE_CYCLES + WINDOW * PSG_SAMPLE_CYCLES;

// The amplitude of the left side's last WINDOW samples, in dBFS, were they one tone.
static double level_db(void) {
    size_t pairs;
    const int16_t *sound = apu_take_sound(&apu, END, &pairs);
    sound += 2 * (pairs - WINDOW);
    double sum = 0, squares = 0;
    for (size_t pair = 0; pair < WINDOW; pair++) {
        sum += sound[2 * pair];
        squares += (double)sound[2 * pair] * sound[2 * pair];
    }
    double variance = squares / WINDOW - sum * sum / WINDOW / WINDOW;
    return 10 * log10(2 * variance / FULL_SCALE / FULL_SCALE + 1e-20);
}

// These periods are whole numbers of the console's samples, so all that the console makes is above 16 kHz.
LOOP_TEST(an_inaudible_square_leaves_no_tone, 1, 4) {
    for (unsigned period = 1024 >> _i; period < 1024; period += _i == 1 ? 256 : 128) {
        start(_i);
        play_square(period);
        ck_assert_double_lt(level_db(), -75);
    }
}

LOOP_TEST(nor_does_one_at_full_scale_from_a_fifo, 1, 4) {
    for (unsigned sample_cycles = 512 >> _i; sample_cycles <= 512; sample_cycles += 512 >> _i) {
        start(_i);
        play_fifo(0x7F807F80, sample_cycles, END);
        ck_assert_double_lt(level_db(), -70);
    }
}

// Its third harmonic is beyond the filter, which leaves the fundamental of a square of height 120 in 512.
LOOP_TEST(an_audible_tone_keeps_its_level, 0, 12) {
    start(3);
    play_square(128 * (10 + _i));
    ck_assert_double_eq_tol(level_db(), 20 * log10(4 / M_PI * 120 / 512), 0.1);
}

LOOP_TEST(a_steady_level_is_exact_across_changes_of_rate, 0, 4) {
    start(_i);
    play_fifo(0x40404040, 1024, 4096);
    store(&apu, 20001, SOUNDBIAS, 0x200 | (3 - _i) << 14);
    size_t pairs;
    const int16_t *sound = apu_take_sound(&apu, END, &pairs);
    ck_assert_uint_eq(pairs, END / PSG_SAMPLE_CYCLES);
    for (size_t pair = FILTER_TAPS + 1; pair < pairs; pair++)
        ck_assert_int_eq(sound[2 * pair], FULL_SCALE / 2);
}

LOOP_TEST(the_meter_sees_the_sum_before_it_is_clipped, 0, 8) {
    start(_i % 4);
    apu_set_output(&apu, 0, _i < 4);
    apu_set_metering(&apu, 0, true);
    play_square(2048);
    play_fifo(0x70707070, 512, END);
    Meter meter = apu_take_meter(&apu, END);
    ck_assert_uint_eq(meter.samples, END / PSG_SAMPLE_CYCLES);
    ck_assert_uint_eq(meter.clipped, meter.samples / 2);
    ck_assert_int_eq(meter.peak, 4 * 0x70 + 120);
    ck_assert_int_eq(meter.reach, meter.peak);
    ck_assert_int_eq(meter.sums[1], 4 * 0x70 * (int64_t)meter.samples);
    ck_assert_uint_eq(apu_take_meter(&apu, END).samples, 0);
}
