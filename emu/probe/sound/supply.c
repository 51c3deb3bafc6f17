#include "emu/probe/sound/supply.h"

#include "emu/probe/sound/cause.h"
#include "emu/sound.h"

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

static SampleRange last_fed(const Supply *supply, const Tape *tape, uint64_t samples) {
    samples = MIN(samples, tape->count - supply->fed_from);
    return tape_range(tape, tape->count - samples, samples);
}

static bool ends_quietly(const Supply *supply, const Tape *tape, uint64_t samples) {
    SampleRange range = last_fed(supply, tape, samples);
    return range.low >= -QUIET_LEVEL && range.high <= QUIET_LEVEL;
}

// A level that is steady from the start is silence only if it did no more than prime the FIFO.
static bool ended_in_silence(const Supply *supply, const Tape *tape) {
    uint64_t fed = tape->count - supply->fed_from;
    bool steady = range_is_flat(last_fed(supply, tape, STEADY_SAMPLES));
    return ends_quietly(supply, tape, QUIET_SAMPLES) ||
           (steady && (fed <= FIFO_BYTES || fed > STEADY_SAMPLES));
}

// A DMA channel keeps the bus from the CPU and from the channels after it.
static Cause find_starvation(const Supply *supply, Stream *stream, uint64_t time) {
    const Control *control = &stream->control;
    bool by_cpu = supply->feeder == GBA_MASTER_CPU;
    Cause cause = {CAUSE_HAD_BUS, time, control->stopper};
    if (supply->reset_at > supply->fed_at)
        return (Cause){CAUSE_RESET, time, control->stopper};
    if (stream_blame_bus(stream, &cause.blame, by_cpu ? DMA_CHANNEL_COUNT : supply->feeder, time))
        return cause;
    if (by_cpu)
        return cause_of_late_supply(stream, time);
    return control->stopped_at > supply->fed_at ? (Cause){CAUSE_DMA_OFF, time, control->stopper}
                                                : (Cause){CAUSE_NO_REPEAT, time, control->starter};
}

static bool is_never_meant(const Supply *supply) {
    CauseKind kind = supply->gap.cause.kind;
    return kind == CAUSE_NO_REPEAT || (kind == CAUSE_HAD_BUS && supply->feeder != GBA_MASTER_CPU);
}

// An overflow empties the FIFO too, but has a verdict of its own. A wave that stalls falls behind no faster
// than it was moving.
void supply_empty(Supply *supply, Stream *stream, uint64_t time, uint32_t count) {
    Gap *gap = &supply->gap;
    const Tape *tape = &stream->tape;
    stream_read_registers(stream);
    supply->fed_at = stream->routed ? supply->fed_at : 0;
    if (!supply->fed_at || time < supply->fed_at || supply->overflowed_at >= supply->fed_at)
        return;
    if (!gap->time) {
        *gap = (Gap){.time = time, .cause = find_starvation(supply, stream, time)};
        gap->one_shot = supply->feeder == GBA_MASTER_CPU
                            ? stream->control.irq_source >= 0 &&
                                  (gap->cause.kind < CAUSE_MASKED || gap->cause.time < supply->fed_at)
                            : gap->cause.kind == CAUSE_DMA_OFF && !stream->pass.usual &&
                                  !stream_is_mixed_at(stream, stream->pass.start);
    }
    gap->samples += count;
    uint64_t behind =
        gap->samples * tape_steepest(tape, tape->count - MIN(tape->count, FIFO_BYTES), FIFO_BYTES);
    gap->error = (int)MIN((uint64_t)tape_error(tape, tape->count - 1, 1), behind);
}

// Reports a gap up to `until`. One that is over counts once, and one that lasts counts once a frame.
static void report_gap(Gap *gap, const Stream *stream, uint64_t until, bool over) {
    bool lost = gap->cause.kind == CAUSE_OVERFILLED;
    uint32_t first = MAX(gba_moment(gap->time).frame, stream->reporter->config.skip);
    Occurrence fault = stream_fault(stream, lost ? FINDING_FIFO_OVERFLOW : FINDING_FIFO_UNDERRUN, gap->time,
                                    gap->samples, gap->error, NULL);
    fault.last_time = until;
    fault.count = over ? 1 : gba_moment(until).frame + 1 - first;
    if (!(over && gap->lasts) && until >= gap->time)
        cause_report(stream, &gap->cause, fault, "%s %s%llu sample%s",
                     lost ? "dropped its queue of" : "had nothing to play for", over ? "" : "more than ",
                     (unsigned long long)gap->samples, plural(gap->samples));
    gap->time = over ? 0 : until + 1;
    gap->samples = 0;
    gap->lasts = true;
}

// Reports what has been in doubt for so long by `time` that it was no part of a new start.
static void settle_doubt(Supply *supply, const Stream *stream, uint64_t time) {
    if (supply->doubt.time && time - supply->doubt.time >= START_CYCLES)
        report_gap(&supply->doubt, stream, supply->doubt.time, true);
}

static void report_or_doubt(Supply *supply, Gap *gap, const Stream *stream, bool doubtful, uint64_t time) {
    settle_doubt(supply, stream, time);
    if (!doubtful)
        report_gap(gap, stream, time, true);
    else if (!supply->doubt.time)
        supply->doubt = *gap;
}

void supply_channel_written(Supply *supply, uint64_t time) {
    supply->channel_written_at = time;
    if (time < supply->doubt.time + START_CYCLES)
        supply->doubt.time = 0;
}

void supply_resume(Supply *supply, Stream *stream, uint64_t time, bool continues) {
    Gap *gap = &supply->gap;
    bool heard = !ended_in_silence(supply, &stream->tape) ||
                 (supply->feeder != GBA_MASTER_CPU && stream_was_audible(stream, gap->time));
    bool new_sound = gap->one_shot && (!continues || time > gap->time + GRACE_CYCLES);
    bool reset = gap->cause.kind == CAUSE_RESET;
    supply->cuts_by_design |= new_sound;
    if (is_never_meant(supply) || (continues && heard && !new_sound &&
                                   !(reset && supply->channel_written_at + START_CYCLES > supply->reset_at)))
        report_or_doubt(supply, gap, stream, reset, time);
    else
        stream->settled = false;
    gap->time = 0;
}

void supply_stop(Supply *supply, const Stream *stream) {
    Gap *gap = &supply->gap;
    supply->cuts_by_design |= gap->time && gap->one_shot;
    if (gap->time && is_never_meant(supply))
        report_gap(gap, stream, gba_time(stream->reporter->gba), true);
    supply->fed_at = gap->time = 0;
}

// What was queued will never be played.
void supply_reset(Supply *supply, Stream *stream, uint64_t time) {
    unsigned level = gba_fifo_level(stream->reporter->gba, stream->fifo);
    stream->pass.dropped += level;
    tape_drop(&stream->tape, level, gba_fifo_sample(stream->reporter->gba, stream->fifo));
    stream->settled = false;
    supply->reset_at = time;
    blame_running(stream->reporter, &stream->control.stopper);
    if (supply->gap.time && supply->gap.one_shot)
        supply_stop(supply, stream);
}

static void judge_lasting(Supply *supply, const Stream *stream, uint64_t time) {
    Gap *gap = &supply->gap;
    if (!gap->time || (!gap->lasts && time < gap->time + GRACE_CYCLES))
        return;
    if (is_never_meant(supply) ||
        (gap->cause.kind != CAUSE_RESET && !ended_in_silence(supply, &stream->tape)))
        report_gap(gap, stream, time, false);
    else
        supply_stop(supply, stream);
}

void supply_frame_end(Supply *supply, Stream *stream, uint64_t time) {
    settle_doubt(supply, stream, time);
    if (!supply->gap.one_shot)
        judge_lasting(supply, stream, time - 1);
    stream->starved = supply->gap.time && !(supply->gap.one_shot && supply->cuts_by_design);
}

void supply_finish(Supply *supply, const Stream *stream, uint64_t time) {
    uint32_t frame = gba_moment(time).frame;
    settle_doubt(supply, stream, GBA_NEVER);
    if (supply->gap.one_shot && !supply->cuts_by_design && frame)
        judge_lasting(supply, stream, gba_frame_end(frame - 1) - 1);
}

// Programs clear a FIFO by writing more zeros than it has room for.
void supply_overflow(Supply *supply, Stream *stream, uint64_t time) {
    Tape *tape = &stream->tape;
    uint64_t dropped = MIN(tape->count - supply->fed_from, FIFO_BYTES);
    SampleRange word = tape_range(tape, tape->count - FIFO_WORD, FIFO_WORD);
    Gap gap = {time, OVERFLOW_SAMPLES, tape_error(tape, tape->count - dropped, dropped),
               .cause.kind = CAUSE_OVERFILLED};
    blame_running(stream->reporter, &gap.cause.blame);
    gap.cause.blame.master = stream->reporter->bus.master;
    if (!ends_quietly(supply, tape, FIFO_BYTES))
        report_or_doubt(supply, &gap, stream, !word.low && !word.high, time);
    stream->spoiled_at = supply->overflowed_at = time;
    tape->count -= dropped;
}
