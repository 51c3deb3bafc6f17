// A bar on standard error for runs that take a while. It shows only on a terminal, and leaves no trace.
#pragma once

#include "base/system/thread.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Progress {
    bool wanted;
    uint64_t total;
    _Atomic uint64_t done;
    Lock *drawing; // guards the rest
    double began, next_draw;
    bool shown;
} Progress;

void progress_begin(Progress *progress, uint64_t total_frames);
// From any thread. Accepts null.
void progress_advance(Progress *progress, uint32_t frames);
void progress_end(Progress *progress);
