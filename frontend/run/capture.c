#include "frontend/run/capture.h"

#include "frontend/load/picture.h"

bool capture_begin(Capture *capture, const CaptureOptions *options, Error *error) {
    *capture = (Capture){.screenshot = options->screenshot};
    if (options->wav)
        capture->wav = wav_create(options->wav, GBA_SAMPLE_RATE, error);
    return capture->wav || !options->wav;
}

void capture_sound(Capture *capture, const int16_t *samples, size_t pairs) {
    if (capture->wav)
        wav_write(capture->wav, samples, pairs);
}

bool capture_finish(Capture *capture, Gba *gba, Error *error) {
    return (!capture->wav || wav_commit(capture->wav, error)) &&
           (!capture->screenshot || picture_save(capture->screenshot, gba_picture(gba), error));
}
