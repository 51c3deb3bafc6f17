#include "frontend/run/progress.h"

#include "base/system/clock.h"
#include "base/system/terminal.h"

#include <inttypes.h>
#include <stdio.h>

enum { BAR_WIDTH = 30 };

static const double quiet_seconds = 0.5, redraw_seconds = 0.1;

void progress_begin(Progress *progress, uint64_t total_frames) {
    double now = host_time();
    *progress = (Progress){.wanted = terminal_takes_escapes(stderr),
                           .total = total_frames,
                           .drawing = lock_create(),
                           .began = now,
                           .next_draw = now + quiet_seconds};
}

static void draw(Progress *progress, uint64_t done, double now) {
    char bar[BAR_WIDTH + 1] = "";
    for (uint64_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / progress->total ? '#' : '-';
    double seconds_left = (now - progress->began) * (double)(progress->total - done) / (double)done;
    fprintf(stderr, "\r[%s] frame %" PRIu64 " of %" PRIu64 ", %.0f s left\033[K", bar, done, progress->total,
            seconds_left);
    progress->shown = true;
    progress->next_draw = now + redraw_seconds;
}

void progress_advance(Progress *progress, uint32_t frames) {
    if (!progress || !progress->wanted)
        return;
    uint64_t done = atomic_fetch_add(&progress->done, frames) + frames;
    if (!done || done > progress->total || !lock_try(progress->drawing))
        return;
    double now = host_time();
    if (now >= progress->next_draw)
        draw(progress, done, now);
    lock_release(progress->drawing);
}

void progress_revise(Progress *progress, uint32_t expected, uint32_t frames) {
    progress->total += (uint64_t)frames - expected;
}

void progress_end(Progress *progress) {
    if (progress->shown)
        fputs("\r\033[K", stderr);
    lock_destroy(progress->drawing);
}
