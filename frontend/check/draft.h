// Writing a first budget file from a measured run, with headroom.
#pragma once

#include "frontend/check/gate.h"

// Runs `options->game.rom` and writes `path`, which must not exist. Where the game has scenes, each becomes a
// scenario that is tied to its function. Nothing is written if the run crashes, freezes, logs a fatal message
// or misses a condition. `error` is filled for STATUS_BAD_INPUT; other failures are printed.
ExitStatus draft_budget(const char *path, const GateOptions *options, Error *error);
