// The pacer, the converter and the sound link, on a simulated clock.
#include "emu/gba.h"
#include "frontend/window/host/converter.h"
#include "frontend/window/host/pacer.h"
#include "testsuite/support/random.h"
#include "testsuite/support/test.h"
#include "testsuite/window/device.h"

#include <math.h>

enum { USUAL = 1, BLOCK = 549, LEVEL = 20000 };

typedef struct Rig {
    Device device;
    Pacer pacer;
    double now;
    uint64_t random;
} Rig;

static void rig_start(Rig *rig, const DeviceModel *model) {
    *rig = (Rig){.now = 1000};
    device_start(&rig->device, model, rig->now);
    pacer_start(&rig->pacer, rig->now);
}

// Each frame is up to `lateness` late.
static void rig_play(Rig *rig, double seconds, double lateness) {
    for (double end = rig->now + seconds; rig->now < end; pacer_advance(&rig->pacer, rig->now)) {
        rig->now =
            fmax(rig->now, pacer_due(&rig->pacer) + lateness * random_below(&rig->random, 1000) / 1000);
        device_send_frame(&rig->device, pacer_due(&rig->pacer), rig->now);
    }
}

static void expect_dropouts(Rig *rig, unsigned heard, unsigned counted) {
    ck_assert_uint_eq(rig->device.dropouts, heard);
    ck_assert_uint_eq(sound_link_status(rig->device.link).dropouts, counted);
}

LOOP_TEST(every_device_plays_without_a_break, 0, device_model_count) {
    const DeviceModel *model = &device_models[_i];
    Rig rig;
    rig_start(&rig, model);
    rig_play(&rig, 90, 0.002);
    expect_dropouts(&rig, 0, 0);
    double buffer = (double)model->block * model->blocks / model->rate;
    ck_assert_double_lt(rig.device.worst_latency, fmax(0.05, 2 * buffer + 0.015));
    ck_assert_double_eq_tol(sound_link_status(rig.device.link).correction, model->skew, 0.0005);
    device_stop(&rig.device);
}

LOOP_TEST(random_devices_play_without_a_break, 0, 24) {
    uint64_t seed = _i;
    DeviceModel model = {.rate = 22050 + random_below(&seed, 74000),
                         .block = 64 + random_below(&seed, 1500),
                         .blocks = 1 + random_below(&seed, 3),
                         .skew = (random_below(&seed, 1000) - 500.0) / 1e5,
                         .jitter = random_below(&seed, 2000) / 1e6};
    Rig rig;
    rig_start(&rig, &model);
    rig_play(&rig, 20, 0.003);
    expect_dropouts(&rig, 0, 0);
    device_stop(&rig.device);
}

LOOP_TEST(the_reported_latency_is_what_is_heard, 0, device_model_count) {
    Rig rig;
    rig_start(&rig, &device_models[_i]);
    rig_play(&rig, 20, 0.001);
    rig.device.latency_sum = rig.device.latency_count = 0;
    rig_play(&rig, 5, 0.001);
    ck_assert_double_eq_tol(sound_link_status(rig.device.link).latency, device_mean_latency(&rig.device),
                            0.004);
    device_stop(&rig.device);
}

TEST(the_margin_grows_on_a_busy_host) {
    Rig rig;
    rig_start(&rig, &device_models[USUAL]);
    rig_play(&rig, 15, 0.030);
    unsigned learnt_after = rig.device.dropouts;
    ck_assert_uint_le(learnt_after, 5);
    ck_assert_double_gt(sound_link_status(rig.device.link).margin, 0.030);
    rig_play(&rig, 60, 0.030);
    ck_assert_uint_eq(rig.device.dropouts, learnt_after);
    device_stop(&rig.device);
}

LOOP_TEST(a_stall_is_one_dropout_and_leaves_no_lag, 0, 3) {
    static const double stalls[] = {0.05, 0.15, 3};
    Rig rig;
    rig_start(&rig, &device_models[USUAL]);
    rig_play(&rig, 10, 0.001);
    rig.now += stalls[_i];
    rig_play(&rig, 60, 0.001);
    ck_assert_uint_eq(sound_link_status(rig.device.link).dropouts, 1);
    ck_assert_double_lt(sound_link_status(rig.device.link).latency, 0.05);
    device_stop(&rig.device);
}

TEST(a_rest_is_no_dropout) {
    Rig rig;
    rig_start(&rig, &device_models[USUAL]);
    rig_play(&rig, 5, 0.001);
    sound_link_rest(rig.device.link);
    pacer_start(&rig.pacer, rig.now += 0.1);
    rig_play(&rig, 5, 0.001);
    expect_dropouts(&rig, 1, 0);
    device_stop(&rig.device);
}

TEST(a_device_that_stops_asking_blocks_nothing) {
    Rig rig;
    rig_start(&rig, &device_models[USUAL]);
    rig_play(&rig, 2, 0.001);
    rig.device.turns += 500;
    rig_play(&rig, 15, 0.001);
    ck_assert_double_lt(sound_link_status(rig.device.link).latency, 0.05);
    device_stop(&rig.device);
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
