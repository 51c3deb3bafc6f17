#include "emu/probe/sound/supply.h"

#include "emu/probe/sound/cause.h"

#include <stdio.h>

enum {
    // Time to finish stopping a stream, or to begin the next.
    GRACE_CYCLES = GBA_FRAME_CYCLES,
    // The writes that start a sound are this close together.
    START_CYCLES = 2 * GBA_LINE_CYCLES,
    // A sound has ended by itself if its last few samples are this near zero, or its last many are steady.
    QUIET_LEVEL = 4,
    QUIET_SAMPLES = 8,
    STEADY_SAMPLES = 256,
    OVERFLOW_SAMPLES = 28, // what an overflow drops
};

static bool ends_quietly(const Supply *supply, const Tape *tape, uint64_t samples) {
    SampleRange range = tape_range_before(tape, tape->count, MIN(samples, tape->count - supply->fed_from));
    return range.low >= -QUIET_LEVEL && range.high <= QUIET_LEVEL;
}

// A level that is steady from the start is silence only if it did no more than prime the FIFO.
static bool ended_in_silence(const Supply *supply, const Tape *tape) {
    uint64_t fed = tape->count - supply->fed_from;
    bool steady = range_is_flat(tape_range_before(tape, tape->count, MIN(fed, STEADY_SAMPLES)));
    return ends_quietly(supply, tape, QUIET_SAMPLES) ||
           (steady && (fed <= FIFO_BYTES || fed > STEADY_SAMPLES));
}

static Starvation explain(Gap *gap, const Stream *stream, Starvation how, const Blame *blame) {
    static const char *const WORDS[][2] = {
        [STARVED_BY_BUS] = {"kept the bus from its DMA", "Split that transfer, or give it to DMA3."},
        [STARVED_BY_NO_REPEAT] = {"started its DMA without the repeat bit", "Set the DMA's repeat bit."},
        [STARVED_BY_DMA_OFF] = {"turned its DMA off and left its timer running", "Stop the timer as well."},
        [STARVED_BY_RESET] = {"reset it while it was playing", "Reset a FIFO only as you start its DMA."}};
    gap->cause = (Cause){.blame = *blame, .fix = WORDS[how][1]};
    snprintf(gap->cause.clause, CLAUSE_SIZE, "%.128s %s", blame_name(stream->reporter, blame), WORDS[how][0]);
    return how;
}

// A DMA channel keeps the bus from the CPU and from the channels after it.
static Starvation find_starvation(Supply *supply, Stream *stream, uint64_t time) {
    const Control *control = &stream->control;
    bool by_cpu = supply->feeder == GBA_MASTER_CPU;
    if (supply->reset_at > supply->fed_at)
        return explain(&supply->gap, stream, STARVED_BY_RESET, &supply->resetter);
    for (int channel = 0; channel < (by_cpu ? DMA_CHANNEL_COUNT : supply->feeder); channel++) {
        const BusHold *hold = &stream->reporter->bus.holds[channel];
        if (hold->from + stream->period >= time || hold->until < time)
            continue;
        Blame hog;
        blame_channel(stream->reporter, &hog, channel);
        explain(&supply->gap, stream, STARVED_BY_BUS, &hog);
        return by_cpu ? STARVED_BY_FEEDER : STARVED_BY_BUS;
    }
    if (by_cpu) {
        cause_of_late_supply(stream, &supply->gap.cause, time);
        return STARVED_BY_FEEDER;
    }
    return control->stopped_at > supply->fed_at
               ? explain(&supply->gap, stream, STARVED_BY_DMA_OFF, &control->stopper)
               : explain(&supply->gap, stream, STARVED_BY_NO_REPEAT, &control->starter);
}

// An overflow empties the FIFO too, but has a verdict of its own.
void supply_empty(Supply *supply, Stream *stream, uint64_t time, uint32_t count) {
    Gap *gap = &supply->gap;
    if (!supply->fed_at || time < supply->fed_at || supply->overflowed_at >= supply->fed_at)
        return;
    stream_read_registers(stream);
    if (!stream->routed) {
        supply->fed_at = 0;
        return;
    }
    if (!gap->time) {
        *gap = (Gap){.time = time};
        gap->how = find_starvation(supply, stream, time);
        gap->one_shot = gap->how == STARVED_BY_FEEDER
                            ? stream->control.irq_source >= 0 &&
                                  (gap->cause.kind != CAUSE_HELD_UP || gap->cause.time < supply->fed_at)
                            : gap->how == STARVED_BY_DMA_OFF && !stream->pass.usual &&
                                  !stream_is_mixed_at(stream, stream->pass.start);
    }
    gap->missing += count;
}

// Reports a gap up to `until`. One that is over counts once, and one that lasts counts once a frame.
static void report_gap(Gap *gap, const Stream *stream, uint64_t until, bool over) {
    const Tape *tape = &stream->tape;
    uint32_t first = MAX(gba_moment(gap->time).frame, stream->reporter->config.skip);
    // A wave that stalls falls behind no faster than it was moving.
    uint64_t behind =
        gap->missing * tape_steepest(tape, tape->count - MIN(tape->count, FIFO_BYTES), FIFO_BYTES);
    int error = (int)MIN((uint64_t)tape_error(tape, tape->count - 1, 1), behind);
    Occurrence fault =
        stream_fault(stream, FINDING_FIFO_UNDERRUN, gap->time, gap->missing, error, &gap->cause.blame);
    fault.fix = gap->cause.fix;
    fault.last_time = until;
    fault.count = over ? 1 : gba_moment(until).frame + 1 - first;
    if (!(over && gap->lasts) && until >= gap->time)
        reporter_add(stream->reporter, fault, "FIFO %c had nothing to play for %s%llu sample%s because %s",
                     stream_letter(stream), over ? "" : "more than ", (unsigned long long)gap->missing,
                     plural(gap->missing), gap->cause.clause);
    gap->time = over ? 0 : until + 1;
    gap->missing = 0;
    gap->lasts = true;
}

static void report_overflow(const Supply *supply, const Stream *stream, uint64_t time) {
    reporter_add(stream->reporter,
                 stream_fault(stream, FINDING_FIFO_OVERFLOW, time, OVERFLOW_SAMPLES, supply->overflow_error,
                              &supply->overflower),
                 "%s wrote to FIFO %c when it was full, which dropped the 28 samples in its queue",
                 blame_name(stream->reporter, &supply->overflower), stream_letter(stream));
}

// Reports what has been in doubt for so long by `time` that it was no part of a new start.
static void settle_doubts(Supply *supply, const Stream *stream, uint64_t time) {
    if (supply->doubtful_gap.time && time - supply->doubtful_gap.time >= START_CYCLES)
        report_gap(&supply->doubtful_gap, stream, supply->doubtful_gap.time, true);
    if (supply->doubtful_overflow && time - supply->doubtful_overflow >= START_CYCLES) {
        report_overflow(supply, stream, supply->doubtful_overflow);
        supply->doubtful_overflow = 0;
    }
}

void supply_channel_written(Supply *supply, uint64_t time) {
    supply->channel_written_at = time;
    if (time < supply->doubtful_gap.time + START_CYCLES)
        supply->doubtful_gap.time = 0;
    if (time < supply->doubtful_overflow + START_CYCLES)
        supply->doubtful_overflow = 0;
}

void supply_resume(Supply *supply, Stream *stream, uint64_t time, bool continues) {
    Gap *gap = &supply->gap;
    bool heard = !ended_in_silence(supply, &stream->tape) ||
                 (gap->how != STARVED_BY_FEEDER && stream_was_audible(stream, gap->time));
    bool new_sound = gap->one_shot && (!continues || time > gap->time + GRACE_CYCLES);
    bool restarted =
        gap->how == STARVED_BY_RESET && supply->channel_written_at + START_CYCLES > supply->reset_at;
    supply->cuts_by_design |= new_sound;
    settle_doubts(supply, stream, time);
    if (gap->how >= STARVED_BY_DMA_OFF && (!continues || !heard || new_sound || restarted))
        stream->settled = false;
    else if (gap->how != STARVED_BY_RESET)
        report_gap(gap, stream, time, true);
    else if (!supply->doubtful_gap.time)
        supply->doubtful_gap = *gap;
    gap->time = 0;
}

void supply_stop(Supply *supply, const Stream *stream) {
    Gap *gap = &supply->gap;
    supply->cuts_by_design |= gap->time && gap->one_shot;
    if (gap->time && gap->how < STARVED_BY_DMA_OFF)
        report_gap(gap, stream, gba_time(stream->reporter->gba), true);
    supply->fed_at = gap->time = 0;
}

void supply_reset(Supply *supply, const Stream *stream, uint64_t time) {
    supply->reset_at = time;
    blame_running(stream->reporter, &supply->resetter);
    if (supply->gap.time && supply->gap.one_shot)
        supply_stop(supply, stream);
}

static void judge_lasting(Supply *supply, const Stream *stream, uint64_t time) {
    Gap *gap = &supply->gap;
    if (!gap->time || (!gap->lasts && time < gap->time + GRACE_CYCLES))
        return;
    if (gap->how < STARVED_BY_DMA_OFF ||
        (gap->how != STARVED_BY_RESET && !ended_in_silence(supply, &stream->tape)))
        report_gap(gap, stream, time, false);
    else
        supply_stop(supply, stream);
}

void supply_frame_end(Supply *supply, const Stream *stream, uint64_t time) {
    settle_doubts(supply, stream, time);
    if (!supply->gap.one_shot)
        judge_lasting(supply, stream, time - 1);
}

void supply_finish(Supply *supply, const Stream *stream, uint64_t time) {
    uint32_t frame = gba_moment(time).frame;
    settle_doubts(supply, stream, GBA_NEVER);
    if (supply->gap.one_shot && !supply->cuts_by_design && frame)
        judge_lasting(supply, stream, gba_frame_end(frame - 1) - 1);
}

// Programs clear a FIFO by writing more zeros than it has room for.
void supply_overflow(Supply *supply, Stream *stream, uint64_t time) {
    const Reporter *reporter = stream->reporter;
    Tape *tape = &stream->tape;
    SampleRange word = tape_range_before(tape, tape->count, FIFO_WORD);
    bool harmless = ends_quietly(supply, tape, FIFO_BYTES);
    settle_doubts(supply, stream, time);
    supply->overflowed_at = time;
    if (!harmless && !supply->doubtful_overflow) {
        supply->overflow_error = tape_error(tape, tape->count - MIN(tape->count, FIFO_BYTES), FIFO_BYTES);
        if (reporter->bus.master == GBA_MASTER_CPU)
            blame_running(reporter, &supply->overflower);
        else
            blame_channel(reporter, &supply->overflower, reporter->bus.master);
    }
    if (!harmless && (word.low || word.high))
        report_overflow(supply, stream, time);
    else if (!harmless && !supply->doubtful_overflow)
        supply->doubtful_overflow = time;
    tape->count -= MIN(tape->count - supply->fed_from, FIFO_BYTES);
}
