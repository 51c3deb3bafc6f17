#include "frontend/check/recorder.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/system/thread.h"
#include "frontend/load/picture.h"

#include <jansson.h>
#include <stdlib.h>

struct Recorder {
    Lock *lock;
    json_t *authors; // for the real path of each file written, its scenario's place in the budget
};

Recorder *recorder_create(void) {
    Recorder *recorder = memory_allocate(1, sizeof *recorder);
    recorder->lock = lock_create();
    recorder->authors = memory_check(json_object());
    return recorder;
}

void recorder_destroy(Recorder *recorder) {
    if (!recorder)
        return;
    lock_destroy(recorder->lock);
    json_decref(recorder->authors);
    free(recorder);
}

// Returns whether the file is this scenario's to write. Every turn must be ended.
static bool begin_turn(Recorder *recorder, size_t place, const char *path) {
    lock_take(recorder->lock);
    char *real = path_real(path);
    json_int_t author = real ? json_integer_value(json_object_get(recorder->authors, real)) : 0;
    free(real);
    return author <= (json_int_t)place;
}

static void end_turn(Recorder *recorder, size_t place, const char *path, bool written) {
    char *real = written ? path_real(path) : NULL;
    if (real)
        json_object_set_new_nocheck(recorder->authors, real, json_integer((json_int_t)place));
    free(real);
    lock_release(recorder->lock);
}

bool recorder_save_picture(Recorder *recorder, size_t place, const char *path, const uint16_t *pixels,
                           Error *error) {
    Bytes png = picture_encode(pixels);
    bool is_due = begin_turn(recorder, place, path);
    bool written = is_due && output_write(path, OUTPUT_PNG, png.data, png.size, error);
    end_turn(recorder, place, path, written);
    bytes_free(&png);
    return written || !is_due;
}

bool recorder_save_sound(Recorder *recorder, size_t place, const char *path, WavWriter *sound, Error *error) {
    bool is_due = begin_turn(recorder, place, path);
    bool written = is_due && wav_commit(sound, error);
    end_turn(recorder, place, path, written);
    if (!is_due)
        wav_discard(sound);
    return written || !is_due;
}
