// A bar on standard error for runs that take a while. It shows only on a terminal, and leaves no trace.
#pragma once

#include "base/system/thread.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Progress {
    bool wanted;
    _Atomic uint64_t total;
    _Atomic uint64_t done;
    Lock *drawing; // guards the rest
    double began, next_draw;
    bool shown;
} Progress;

void progress_begin(Progress *progress, uint64_t total_frames);
// From any thread. Accepts null.
void progress_advance(Progress *progress, uint32_t frames);
// A part of the work has turned out to take another number of frames than was expected. From any thread.
void progress_revise(Progress *progress, uint32_t expected, uint32_t frames);
void progress_end(Progress *progress);
