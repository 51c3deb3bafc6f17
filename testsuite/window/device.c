#include "testsuite/window/device.h"

#include "base/memory.h"
#include "emu/gba.h"
#include "testsuite/support/random.h"

#include <math.h>
#include <stdlib.h>

const DeviceModel device_models[] = {
    {"small buffer", 48000, 128, 1, 0, 0.0003},
    {"usual buffer, fast clock", 48000, 512, 1, 0.003, 0.001},
    {"usual buffer, slow clock", 44100, 512, 1, -0.003, 0.001},
    {"in bursts, fast clock", 48000, 256, 3, 0.001, 0.002},
    {"high rate, slow clock", 192000, 2048, 1, -0.0005, 0.001},
    {"large buffer", 48000, 1024, 1, 0.0002, 0.0005},
    {"huge buffer, fast clock", 44100, 4096, 1, 0.002, 0.003},
};
const size_t device_model_count = COUNT_OF(device_models);

enum { TONE_HERTZ = 220, LEVEL = 12000, STEP_FRAMES = 37, MOST_PAIRS = 600, MOST_BLOCK = 8192 };
// The tone stands clear of zero, so that even one sample of silence is a break.
enum { TONE_LEVEL = LEVEL / 2, BREAK_SIZE = 40 };

static const double SETTLING = 1, ONE_DROPOUT = 0.25;

void device_start(Device *device, const DeviceModel *model, double now) {
    *device = (Device){
        .model = *model, .link = sound_link_create(model->rate), .began = now, .random = model->block};
}

void device_stop(Device *device) {
    sound_link_destroy(device->link);
}

static double pair_seconds(const Device *device) {
    return 1 / (device->model.rate * (1 + device->model.skew));
}

// Steps are so far apart that the last one sent is the one that is heard.
static void hear(Device *device, const int16_t *pair, double time) {
    bool counts = time > device->began + SETTLING;
    if (abs(pair[0] - 2 * device->left[0] + device->left[1]) > BREAK_SIZE) {
        device->dropouts += counts && time > device->last_break + ONE_DROPOUT;
        device->last_break = time;
    }
    if (counts && pair[1] >= LEVEL / 2 && device->right < LEVEL / 2 &&
        time > device->last_break + ONE_DROPOUT) {
        double latency = time - device->step_time;
        device->worst_latency = fmax(device->worst_latency, latency);
        device->latency_sum += latency;
        device->latency_count++;
    }
    device->left[1] = device->left[0];
    device->left[0] = pair[0];
    device->right = pair[1];
}

static void play_until(Device *device, double now) {
    const DeviceModel *model = &device->model;
    double turn = model->block * model->blocks * pair_seconds(device);
    for (double time; (time = device->began + device->turns * turn) + device->delay <= now; device->turns++) {
        for (unsigned block = 0; block < model->blocks; block++) {
            int16_t samples[2 * MOST_BLOCK];
            sound_link_pull(device->link, samples, model->block, time + device->delay);
            for (unsigned i = 0; i < model->block; i++)
                hear(device, samples + 2 * i,
                     time + turn + (block * model->block + i) * pair_seconds(device));
        }
        device->delay = model->jitter * random_below(&device->random, 1000) / 1000;
    }
}

void device_send_frame(Device *device, double due, double now) {
    play_until(device, now);
    int16_t samples[2 * MOST_PAIRS];
    if (device->frames % STEP_FRAMES == 0)
        device->step_time = due;
    bool high = device->frames++ % STEP_FRAMES < 2;
    size_t pairs =
        device->frames * GBA_FRAME_CYCLES / (GBA_CYCLES_PER_SECOND / GBA_SAMPLE_RATE) - device->pairs_sent;
    for (size_t i = 0; i < pairs; i++, device->pairs_sent++) {
        samples[2 * i] =
            (int16_t)(LEVEL + TONE_LEVEL * sin(2 * M_PI * TONE_HERTZ * device->pairs_sent / GBA_SAMPLE_RATE));
        samples[2 * i + 1] = high ? LEVEL : 0;
    }
    sound_link_push(device->link, samples, pairs, due, now);
}

double device_mean_latency(const Device *device) {
    return device->latency_sum / device->latency_count;
}
