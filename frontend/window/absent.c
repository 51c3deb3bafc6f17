// The windowed commands of a build without SDL2.
#include "frontend/window/window.h"

static ExitStatus refuse(const char *advice, Error *error) {
    error_format(error, "this build has no window (it was configured with GBASCOPE_WINDOW=OFF); %s", advice);
    return STATUS_BAD_INPUT;
}

ExitStatus window_play(const GameOptions *game, const CaptureOptions *capture, const WindowOptions *options,
                       uint64_t *hash, Error *error) {
    (void)game, (void)capture, (void)options, (void)hash;
    return refuse("add --headless", error);
}

ExitStatus window_run_native(const char *library, const CaptureOptions *capture, const char *controls,
                             Error *error) {
    (void)library, (void)capture, (void)controls;
    return refuse("--native needs one", error);
}
