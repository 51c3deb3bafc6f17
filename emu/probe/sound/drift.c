// DMA fetches 16 bytes at a time, so restarts are seamless only if their interval is a whole number of
// bursts. Otherwise the error adds up, which tells drift from jitter, and now and then a pass slips. Where
// each restart resets the FIFO, a whole number of samples is enough.
#include "emu/probe/sound/stream.h"

enum {
    MIN_INTERVALS = 3,
    // A sound that is only triggered several times in a row is not a loop.
    MIN_STATIC_INTERVALS = 8,
    MAX_STATIC_INTERVAL = 2 * GBA_FRAME_CYCLES + GBA_LINE_CYCLES,
    NOISE_CYCLES = 64,
};

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

static uint64_t nearest_multiple(uint64_t value, uint64_t unit) {
    return (value + unit / 2) / unit * unit;
}

static uint64_t mean_interval(const Cadence *cadence) {
    return (cadence->last - cadence->first) / cadence->intervals;
}

static uint32_t step_bytes(const Pass *pass) {
    return pass->dropped ? 1 : BURST_BYTES;
}

static uint64_t step_cycles(const Stream *stream) {
    return (uint64_t)step_bytes(&stream->pass) * stream->pass.period;
}

static void add_restart(Cadence *cadence, uint64_t time, uint64_t tolerance) {
    uint64_t interval = time - cadence->last;
    if (!cadence->last || (cadence->intervals && distance(interval, mean_interval(cadence)) > tolerance)) {
        *cadence = (Cadence){.first = time, .last = time, .shortest = UINT64_MAX};
        return;
    }
    cadence->last = time;
    cadence->intervals++;
    cadence->shortest = interval < cadence->shortest ? interval : cadence->shortest;
    cadence->longest = interval > cadence->longest ? interval : cadence->longest;
}

bool drift_is_present(const Stream *stream) {
    const Cadence *cadence = &stream->cadence;
    if (cadence->intervals < MIN_INTERVALS)
        return false;
    uint64_t mean = mean_interval(cadence);
    uint64_t frames = nearest_multiple(mean, GBA_FRAME_CYCLES);
    uint64_t jitter = cadence->longest - cadence->shortest + NOISE_CYCLES;
    if (distance(mean, frames) <= jitter / cadence->intervals + 1)
        return frames % step_cycles(stream) != 0;
    if (stream->control.irq_source == IRQ_VBLANK) // it is not on time, then
        return false;
    uint64_t fitting = nearest_multiple(mean, step_cycles(stream)) * cadence->intervals;
    return distance(cadence->last - cadence->first, fitting) > 2 * jitter;
}

static bool is_continuous_sound(Stream *stream) {
    const Cadence *cadence = &stream->cadence;
    const RamWord *first = ledger_word(stream->ledger, stream->pass.start);
    return (first && first->trust[stream->fifo]) ||
           (cadence->intervals >= MIN_STATIC_INTERVALS && mean_interval(cadence) <= MAX_STATIC_INTERVAL);
}

void drift_end_pass(Stream *stream, uint32_t next) {
    const Pass *pass = &stream->pass;
    uint64_t time = stream->control.started_at;
    add_restart(&stream->cadence, time, (uint64_t)BURST_BYTES / 2 * pass->period);
    if (next == pass->end || pass->first || !stream_was_audible(stream, time) || !drift_is_present(stream) ||
        !is_continuous_sound(stream))
        return;
    uint64_t mean = mean_interval(&stream->cadence);
    uint64_t usual = nearest_multiple(mean, step_cycles(stream)) / pass->period;
    uint32_t length = pass->end - pass->start - pass->dropped;
    if (next > pass->start && next < pass->end && !pass->dropped) // it ran into the buffer that plays next
        usual = next - pass->start;
    else if (pass->dropped)
        usual = stream->previous_length;
    if (length == usual)
        return;
    reporter_add(
        stream->reporter,
        (Occurrence){.kind = FINDING_AUDIO_DRIFT, FINDING_WARNING, time, 0, 1, &stream->control.starter},
        "FIFO %c plays %.2f samples (%u cycles each) between the restarts in %s, so this pass had "
        "%u instead of %llu; choose a timer period that gives a multiple of 16",
        stream_letter(stream), (double)mean / pass->period, pass->period,
        blame_name(stream->reporter, &stream->control.starter), length, (unsigned long long)usual);
}
