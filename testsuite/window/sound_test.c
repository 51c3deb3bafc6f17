// The pacer, the converter and the sound link, on a simulated clock.
#include "emu/gba.h"
#include "frontend/window/host/converter.h"
#include "frontend/window/host/pacer.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"
#include "testsuite/window/device.h"

#include <math.h>

enum { USUAL = 1, BLOCK = 549, LEVEL = 20000 };

static struct {
    Device device;
    Pacer pacer;
    double now;
    uint64_t random;
} rig;

static void rig_start(const DeviceModel *model) {
    rig.now = 1000;
    device_start(&rig.device, model, rig.now);
    pacer_start(&rig.pacer, rig.now);
}

static void rig_stop(void) {
    if (rig.device.link)
        device_stop(&rig.device);
}

TEST_FIXTURE(NULL, rig_stop)

// Each frame is up to `lateness` late.
static void rig_play(double seconds, double lateness) {
    for (double end = rig.now + seconds; rig.now < end; pacer_advance(&rig.pacer, rig.now)) {
        rig.now = fmax(rig.now, pacer_due(&rig.pacer) + lateness * random_below(&rig.random, 1000) / 1000);
        device_send_frame(&rig.device, pacer_due(&rig.pacer), rig.now);
    }
}

static void expect_dropouts(unsigned heard, unsigned counted) {
    ck_assert_uint_eq(rig.device.dropouts, heard);
    ck_assert_uint_eq(sound_link_status(rig.device.link).dropouts, counted);
}

LOOP_TEST(every_device_plays_without_a_break, 0, device_model_count) {
    const DeviceModel *model = &device_models[_i];
    rig_start(model);
    rig_play(90, 0.002);
    expect_dropouts(0, 0);
    double buffer = (double)model->block * model->blocks / model->rate;
    ck_assert_double_lt(rig.device.worst_latency, fmax(0.05, 2 * buffer + 0.015));
    ck_assert_double_eq_tol(sound_link_status(rig.device.link).correction, model->skew, 0.0005);
}

LOOP_TEST(random_devices_play_without_a_break, 0, 24) {
    uint64_t seed = _i;
    DeviceModel model = {.rate = 22050 + random_below(&seed, 74000),
                         .block = 64 + random_below(&seed, 1500),
                         .blocks = 1 + random_below(&seed, 3),
                         .skew = (random_below(&seed, 1000) - 500.0) / 1e5,
                         .jitter = random_below(&seed, 2000) / 1e6};
    rig_start(&model);
    rig_play(20, 0.003);
    expect_dropouts(0, 0);
}

LOOP_TEST(the_reported_latency_is_what_is_heard, 0, device_model_count) {
    rig_start(&device_models[_i]);
    rig_play(20, 0.001);
    rig.device.latency_sum = rig.device.latency_count = 0;
    rig_play(5, 0.001);
    ck_assert_double_eq_tol(sound_link_status(rig.device.link).latency, device_mean_latency(&rig.device),
                            0.004);
}

TEST(the_margin_grows_on_a_busy_host) {
    rig_start(&device_models[USUAL]);
    rig_play(15, 0.030);
    unsigned learnt_after = rig.device.dropouts;
    ck_assert_uint_le(learnt_after, 5);
    ck_assert_double_gt(sound_link_status(rig.device.link).margin, 0.030);
    rig_play(60, 0.030);
    ck_assert_uint_eq(rig.device.dropouts, learnt_after);
}

LOOP_TEST(a_stall_is_one_dropout_and_leaves_no_lag, 0, 3) {
    static const double stalls[] = {0.05, 0.15, 3};
    rig_start(&device_models[USUAL]);
    rig_play(10, 0.001);
    rig.now += stalls[_i];
    rig_play(60, 0.001);
    ck_assert_uint_eq(sound_link_status(rig.device.link).dropouts, 1);
    ck_assert_double_lt(sound_link_status(rig.device.link).latency, 0.05);
}

TEST(a_rest_is_no_dropout) {
    rig_start(&device_models[USUAL]);
    rig_play(5, 0.001);
    sound_link_rest(rig.device.link);
    pacer_start(&rig.pacer, rig.now += 0.1);
    rig_play(5, 0.001);
    expect_dropouts(1, 0);
}

TEST(a_device_that_stops_asking_blocks_nothing) {
    rig_start(&device_models[USUAL]);
    rig_play(2, 0.001);
    rig.device.turns += 500;
    rig_play(15, 0.001);
    ck_assert_double_lt(sound_link_status(rig.device.link).latency, 0.05);
}

TEST(the_pacer_neither_drifts_nor_races) {
    Pacer pacer;
    pacer_start(&pacer, 0);
    for (int frame = 0; frame < 597275; frame++)
        pacer_advance(&pacer, pacer_due(&pacer) + 0.02);
    ck_assert_double_eq_tol(pacer_due(&pacer), 10000, 0.001);
    pacer_advance(&pacer, 10005);
    ck_assert_double_eq(pacer_due(&pacer), 10005);
}

LOOP_TEST(the_converter_keeps_a_tone_clean, 0, 9) {
    static const unsigned rates[] = {44100, 48000, 96000}, tones[] = {100, 3000, 10000};
    unsigned rate = rates[_i % 3], tone = tones[_i / 3];
    double speed = 2 * M_PI * tone, noise = 0;
    Converter *converter = converter_create(rate);
    size_t taken = 0, made = 0;
    for (int block = 0; block < 20; block++) {
        int16_t input[2 * BLOCK], output[12 * CONVERTER_BLOCK];
        for (int i = 0; i < BLOCK; i++, taken++)
            input[2 * i + 1] =
                (int16_t) - (input[2 * i] = (int16_t)lround(LEVEL * sin(speed * taken / GBA_SAMPLE_RATE)));
        size_t pairs = converter_run(converter, input, BLOCK, rate, output);
        for (size_t i = 0; i < pairs; i++, made++) {
            double ideal = LEVEL * sin(speed * (double)made / rate);
            noise += block ? pow(output[2 * i] - ideal, 2) + pow(output[2 * i + 1] + ideal, 2) : 0;
        }
    }
    converter_destroy(converter);
    ck_assert_double_eq_tol((double)made / rate, (double)taken / GBA_SAMPLE_RATE, 0.0015);
    ck_assert_double_lt(10 * log10(noise / made / LEVEL / LEVEL), -75);
}
