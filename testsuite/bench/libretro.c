// Runs a ROM on a libretro core, for the benchmark to time as it times gbascope. The core keeps its default
// options, and draws and mixes every frame. It is offered no folder, so it must bring its own BIOS.
#include "base/system/library.h"
#include "frontend/load/keys.h"
#include "testsuite/outside/list.h"

#include <libretro-common/libretro.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_FILE = 256 << 20 };

// libretro's callbacks carry no context.
static uint16_t held_keys;

static void ignore_log(enum retro_log_level level, const char *format, ...) {
    (void)level, (void)format;
}

static bool answer_request(unsigned request, void *data) {
    if (request == RETRO_ENVIRONMENT_GET_LOG_INTERFACE)
        ((struct retro_log_callback *)data)->log = ignore_log;
    return request == RETRO_ENVIRONMENT_GET_LOG_INTERFACE || request == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT;
}

static void take_picture(const void *pixels, unsigned width, unsigned height, size_t pitch) {
    (void)pixels, (void)width, (void)height, (void)pitch;
}

static void take_sample(int16_t left, int16_t right) {
    (void)left, (void)right;
}

static size_t take_samples(const int16_t *samples, size_t pairs) {
    (void)samples;
    return pairs;
}

static void poll_keys(void) {
}

static int16_t read_key(unsigned port, unsigned device, unsigned index, unsigned id) {
    static const uint16_t keys[] = {
        [RETRO_DEVICE_ID_JOYPAD_A] = KEYS_A,           [RETRO_DEVICE_ID_JOYPAD_B] = KEYS_B,
        [RETRO_DEVICE_ID_JOYPAD_SELECT] = KEYS_SELECT, [RETRO_DEVICE_ID_JOYPAD_START] = KEYS_START,
        [RETRO_DEVICE_ID_JOYPAD_RIGHT] = KEYS_RIGHT,   [RETRO_DEVICE_ID_JOYPAD_LEFT] = KEYS_LEFT,
        [RETRO_DEVICE_ID_JOYPAD_UP] = KEYS_UP,         [RETRO_DEVICE_ID_JOYPAD_DOWN] = KEYS_DOWN,
        [RETRO_DEVICE_ID_JOYPAD_R] = KEYS_R,           [RETRO_DEVICE_ID_JOYPAD_L] = KEYS_L};
    return !port && device == RETRO_DEVICE_JOYPAD && !index && id < sizeof keys / sizeof *keys &&
           held_keys & keys[id];
}

static void *find_function(Library *core, const char *name) {
    void *function = library_find(core, name);
    Error error;
    error_format(&error, "the library is no libretro core, as it lacks %s()", name);
    require(function, &error);
    return function;
}

#define FUNCTION(core, name) ((__typeof__(name) *)find_function(core, #name))

static Library *start_core(const char *path) {
    Bytes file;
    Error error;
    require(file_read(path, LARGEST_FILE, &file, &error), &error);
    Library *core = library_load(path, file, &error);
    require(core, &error);
    bytes_free(&file);
    FUNCTION(core, retro_set_environment)(answer_request);
    FUNCTION(core, retro_set_video_refresh)(take_picture);
    FUNCTION(core, retro_set_audio_sample)(take_sample);
    FUNCTION(core, retro_set_audio_sample_batch)(take_samples);
    FUNCTION(core, retro_set_input_poll)(poll_keys);
    FUNCTION(core, retro_set_input_state)(read_key);
    FUNCTION(core, retro_init)();
    return core;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: gbascope-bench-libretro CORE ROM FRAMES KEYS\n", stderr);
        return 2;
    }
    Error error;
    KeyScript keys = {0};
    require(!*argv[4] || keys_parse(argv[2], argv[4], &keys, &error), &error);
    Bytes rom;
    require(file_read(argv[2], LARGEST_FILE, &rom, &error), &error);
    Library *core = start_core(argv[1]);
    error_format(&error, "%s: the core cannot load it", argv[2]);
    require(FUNCTION(core, retro_load_game)(&(struct retro_game_info){argv[2], rom.data, rom.size, NULL}),
            &error);
    void (*run_frame)(void) = FUNCTION(core, retro_run);
    for (uint32_t frame = 0, frames = strtoul(argv[3], NULL, 10); frame < frames; frame++) {
        held_keys = keys_held(&keys, frame);
        run_frame();
    }
    keys_free(&keys);
    bytes_free(&rom);
    return 0;
}
