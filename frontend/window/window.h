// The commands that open a window. docs/window.md describes them.
#pragma once

#include "base/text.h"
#include "frontend/load/game.h"
#include "frontend/run/capture.h"

#define CONTROLS_OPTION_HELP "Remap keys and buttons (default: ~/.config/gbascope/controls.yml, if it exists)"

// Zero or null is each one's default.
typedef struct WindowOptions {
    bool watch;
    bool paused;
    bool pause_on_finding;
    bool log;
    const char *overlays;
    TextList mixers;
    const char *record;
    const char *snapshot;
    const char *gdb;
    const char *controls;
} WindowOptions;

// Gives the hash of the console's last state, unless the input was bad.
ExitStatus window_play(const GameOptions *game, const CaptureOptions *capture, const WindowOptions *options,
                       uint64_t *hash, Error *error);
ExitStatus window_run_native(const char *library, const CaptureOptions *capture, const char *controls,
                             Error *error);
