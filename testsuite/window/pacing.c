// gbascope-bench-pacing [ROM] [--seconds N] [--ideal-clock] [--overlays]
//
// Plays a ROM as the window does, under the probes and with rewind, against simulated sound devices. Then it
// times a --watch replay of the first minute. With --ideal-clock nothing sleeps: a frame takes the processor
// time that it really took, and wakes up to a millisecond late, so other programs' load plays no part.
#include "base/memory.h"
#include "frontend/cli/options.h"
#include "frontend/window/host/pacer.h"
#include "frontend/window/play/playback.h"
#include "frontend/window/view/panels.h"
#include "testsuite/support/random.h"
#include "testsuite/window/device.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { DEFAULT_SECONDS = 300, MINUTE_FRAMES = 3584, CANVAS_WIDTH = 1200, CANVAS_HEIGHT = 710 };

typedef struct Settings {
    uint32_t seconds;
    bool ideal_clock, overlays;
} Settings;

typedef struct Bench {
    Settings settings;
    Playback *playback;
    Device *devices;
    Canvas canvas;
    Pacer pacer;
    double now;
    double busy;   // processor time, without the simulated devices'
    double latest; // that a frame's sound has been
    uint64_t random;
} Bench;

static double processor_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void charge(Bench *bench, double since) {
    double spent = processor_time() - since;
    bench->busy += spent;
    bench->now = bench->settings.ideal_clock ? bench->now + spent : host_time();
}

static void wait_for_frame(Bench *bench) {
    pacer_advance(&bench->pacer, bench->now);
    double due = pacer_due(&bench->pacer);
    if (!bench->settings.ideal_clock)
        host_sleep_until(due);
    else if (bench->now < due)
        bench->now = due + random_below(&bench->random, 1000) / 1e6;
}

static void run_frame(Bench *bench) {
    double since = processor_time();
    size_t pairs;
    playback_advance(bench->playback, &pairs);
    charge(bench, since);
    bench->latest = fmax(bench->latest, bench->now - pacer_due(&bench->pacer));
    for (size_t i = 0; i < device_model_count; i++)
        device_send_frame(&bench->devices[i], pacer_due(&bench->pacer), bench->now);
    since = processor_time();
    canvas_begin(&bench->canvas, CANVAS_WIDTH, CANVAS_HEIGHT, 1);
    draw_panels(&bench->canvas, bench->settings.overlays ? ALL_PANELS : 0,
                &(Readings){&bench->playback->monitor, gba_time(bench->playback->gba), bench->devices[1].link,
                            false});
    charge(bench, since);
    wait_for_frame(bench);
}

static void print_devices(const Bench *bench) {
    printf("\n%-26s %7s %7s %7s %9s %13s %8s\n", "Device", "Hz", "Buffer", "Skew", "Dropouts", "Mean latency",
           "Worst");
    for (const Device *device = bench->devices; device < bench->devices + device_model_count; device++) {
        const DeviceModel *model = &device->model;
        printf("%-26s %7u %7u %+6.2f%% %9u %10.1f ms %5.1f ms\n", model->name, model->rate,
               model->block * model->blocks, 100 * model->skew, device->dropouts,
               1e3 * device_mean_latency(device), 1e3 * device->worst_latency);
    }
}

static void play(Bench *bench) {
    canvas_begin(&bench->canvas, CANVAS_WIDTH, CANVAS_HEIGHT, 1);
    double began = bench->now = host_time();
    bench->devices = memory_allocate(device_model_count, sizeof(Device));
    for (size_t i = 0; i < device_model_count; i++)
        device_start(&bench->devices[i], &device_models[i], began);
    pacer_start(&bench->pacer, began);
    uint32_t frames = (uint32_t)(bench->settings.seconds / PACER_PERIOD);
    for (uint32_t frame = 0; frame < frames; frame++)
        run_frame(bench);
    charge(bench, processor_time());
    double elapsed = bench->now - began;
    printf("%u frames at %.4f a second (%+.4f%%), using %.1f%% of a core\n", frames, frames / elapsed,
           100 * (frames * PACER_PERIOD / elapsed - 1), 100 * bench->busy / elapsed);
    printf("The latest frame was %.1f ms late\n", 1e3 * bench->latest);
    print_devices(bench);
    for (size_t i = 0; i < device_model_count; i++)
        device_stop(&bench->devices[i]);
    free(bench->devices);
    canvas_free(&bench->canvas);
}

// The ROM that is in memory is marked, so that the one on disk counts as rebuilt.
static bool time_replay(Playback *playback, Error *error) {
    playback->target = gba_frame_end(MINUTE_FRAMES - 1);
    playback->game.rom.image.data[0] ^= 1;
    double began = host_time(), processor_began = processor_time();
    if (playback_reload(playback, false, error) != RELOAD_DONE)
        return false;
    for (size_t pairs; playback_is_replaying(playback);)
        playback_advance(playback, &pairs);
    printf("\nReloaded and back at frame %u in %.2f s (%.2f s of processor time)\n", gba_frame(playback->gba),
           host_time() - began, processor_time() - processor_began);
    return true;
}

static uint16_t no_keys(void *context) {
    (void)context;
    return 0;
}

int main(int argc, char **argv) {
    (void)argc;
    static const Option options[] = {
        OPTION("seconds", "N", OPTION_NUMBER, Settings, seconds, "", .min = 3, .max = 100000),
        OPTION("ideal-clock", NULL, OPTION_FLAG, Settings, ideal_clock, ""),
        OPTION("overlays", NULL, OPTION_FLAG, Settings, overlays, ""),
        {0}};
    const OptionGroup groups[] = {{"", options, 0}, {0}};
    Bench bench = {.settings.seconds = DEFAULT_SECONDS};
    Arguments arguments;
    Error error = {""};
    if (options_parse(groups, argv, &bench.settings, &arguments, &error)) {
        const char *rom = arguments.operands.count ? arguments.operands.items[0] : NULL;
        bench.playback = playback_open(&(PlaybackOptions){.game.rom = rom, .keys = no_keys}, &error);
    }
    if (bench.playback) {
        play(&bench);
        time_replay(bench.playback, &error);
        playback_close(bench.playback, &error);
    }
    options_free(groups, &bench.settings, &arguments);
    if (*error.message)
        error_print("%s", error.message);
    return *error.message ? EXIT_FAILURE : EXIT_SUCCESS;
}
