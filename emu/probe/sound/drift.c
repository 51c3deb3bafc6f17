#include "emu/probe/sound/drift.h"

#include <stdlib.h>

enum {
    MIN_INTERVALS = 3,
    // A sound that is only triggered several times in a row is not a loop.
    MIN_STATIC_INTERVALS = 8,
    MAX_STATIC_INTERVAL = 2 * GBA_FRAME_CYCLES + GBA_LINE_CYCLES,
    NOISE_CYCLES = 64,
};

static uint64_t distance(uint64_t a, uint64_t b) {
    return llabs((int64_t)(a - b));
}

static uint64_t nearest_multiple(uint64_t value, uint64_t unit) {
    return (value + unit / 2) / unit * unit;
}

static uint64_t mean_interval(const Drift *drift) {
    return (drift->last - drift->first) / drift->intervals;
}

static void add_restart(Drift *drift, uint64_t time, uint64_t tolerance) {
    uint64_t interval = time - drift->last;
    if (!drift->last || (drift->intervals && distance(interval, mean_interval(drift)) > tolerance))
        *drift = (Drift){.first = time, .last = time, .shortest = UINT64_MAX};
    else
        *drift = (Drift){drift->first, time, MIN(drift->shortest, interval), MAX(drift->longest, interval),
                         .intervals = drift->intervals + 1};
}

// Restarts from the V-blank interrupt that are not whole frames apart are late, rather than drifting.
static bool misfits(const Drift *drift, const Stream *stream, uint64_t step) {
    uint64_t mean = mean_interval(drift), frames = nearest_multiple(mean, GBA_FRAME_CYCLES);
    uint64_t jitter = drift->longest - drift->shortest + NOISE_CYCLES;
    if (distance(mean, frames) <= jitter / drift->intervals + 1)
        return frames % step != 0;
    return stream->control.irq_source != IRQ_VBLANK &&
           distance(drift->last - drift->first, nearest_multiple(mean, step) * drift->intervals) > 2 * jitter;
}

void drift_end_pass(Drift *drift, Stream *stream) {
    Pass *pass = &stream->pass;
    uint32_t next = pass->next;
    uint64_t time = stream->control.started_at,
             step = (uint64_t)(pass->dropped ? 1 : BURST_BYTES) * pass->period;
    add_restart(drift, time, (uint64_t)BURST_BYTES / 2 * pass->period);
    pass->drifts = drift->intervals >= MIN_INTERVALS && misfits(drift, stream, step);
    if (!pass->drifts || next == pass->end || pass->first)
        return;
    const RamWord *first = ledger_word(stream->ledger, pass->start);
    uint64_t mean = mean_interval(drift), usual = nearest_multiple(mean, step) / pass->period;
    uint32_t length = pass->end - pass->start - pass->dropped;
    if (pass->dropped)
        usual = stream->lengths.previous;
    else if (next > pass->start && next < pass->end) // it ran into the buffer that plays next
        usual = next - pass->start;
    bool continuous = (first && first->trust[stream->fifo]) ||
                      (drift->intervals >= MIN_STATIC_INTERVALS && mean <= MAX_STATIC_INTERVAL);
    uint64_t slip = distance(length, usual), place = stream->tape.count - 1;
    int steepest, error = stream_seam_jump(stream, &steepest) - steepest;
    if (slip && slip <= BURST_BYTES && continuous && error > 0 && stream->routed)
        reporter_add(
            stream->reporter,
            stream_fault(stream, FINDING_AUDIO_DRIFT, tape_time(&stream->tape, place), slip, error,
                         &stream->control.starter),
            "FIFO %c plays %.2f samples (%u cycles each) between the restarts in %s, so this pass had "
            "%u instead of %llu",
            stream_letter(stream), (double)mean / pass->period, pass->period,
            blame_name(stream->reporter, &stream->control.starter), length, (unsigned long long)usual);
}
