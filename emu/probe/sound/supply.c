// An empty FIFO is an underrun if the bus or the feeder was late, and also if the program took the supply
// away and left the sound on. The second is how some programs end a sound, so it counts only if the same
// sound then goes on, or if it was cut off while loud and stays so. A sound that plays once may be cut off
// by design: that counts only if the program never shows, by playing another, that it works that way.
#include "emu/probe/sound/stream.h"

enum {
    // Time to finish stopping a stream, or to begin the next.
    GRACE_CYCLES = GBA_FRAME_CYCLES,
    // The writes that start a sound are this close together.
    START_CYCLES = 2 * GBA_LINE_CYCLES,
    QUIET_ENDING_WORDS = 2,
    FLAT_ENDING_WORDS = 64,
    FIFO_WORDS = FIFO_BYTES / FIFO_WORD,
};

// A steady level is silence too if the sound has settled on it, or if it only primed the FIFO.
static bool ended_in_silence(const Stream *stream) {
    bool always_flat = stream->flat_words == stream->words;
    return stream->quiet_words >= QUIET_ENDING_WORDS ||
           (always_flat ? stream->words <= FIFO_WORDS : stream->flat_words >= FLAT_ENDING_WORDS);
}

// The channel that had the bus at `time` and comes before the stream's, or -1.
static int channel_in_the_way(const Stream *stream, uint64_t time) {
    for (int channel = 0; channel < stream->supply.feeder; channel++) {
        const BusHold *hold = &stream->reporter->bus.holds[channel];
        if (hold->from < time && hold->until >= time && hold->until - hold->from > BURST_BYTES * 4)
            return channel;
    }
    return -1;
}

static void blame_feeder(Stream *stream, uint64_t time) {
    const Reporter *reporter = stream->reporter;
    Supply *supply = &stream->supply;
    for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++) {
        const BusHold *hold = &reporter->bus.holds[channel];
        if (hold->from + stream->period < time && hold->until >= time) {
            blame_channel(reporter, &supply->blame, channel);
            return;
        }
    }
    if (supply->masked_at > supply->fed_at)
        supply->blame = supply->masker;
    else if (supply->feeding_source >= 0 ||
             blame_heaviest(reporter, &supply->blame) < (uint64_t)BURST_BYTES * stream->period)
        blame_absent(reporter, &supply->blame, supply->feeding_function);
}

// A feeder that counts interrupts runs dry some time after it lost one, and brief masks come in between.
void supply_irq_raise(Stream *stream, uint64_t time, unsigned source) {
    Supply *supply = &stream->supply;
    const Reporter *reporter = stream->reporter;
    uint64_t longest = supply->masked_at > supply->fed_at ? supply->masked_for : 0;
    if (supply->feeder != GBA_MASTER_CPU || !blame_mask(reporter, &supply->masker, source, time, longest))
        return;
    supply->masked_at = time;
    supply->masked_for = time - interrupts_masked(reporter->config.interrupts, source).start;
}

static Starvation find_cause(Stream *stream, uint64_t time) {
    Supply *supply = &stream->supply;
    const Control *control = &stream->control;
    if (supply->reset_at > supply->fed_at) {
        supply->blame = supply->resetter;
        return STARVED_BY_RESET;
    }
    if (supply->feeder == GBA_MASTER_CPU) {
        blame_feeder(stream, time);
        return STARVED_BY_FEEDER;
    }
    int channel = channel_in_the_way(stream, time);
    if (channel >= 0) {
        blame_channel(stream->reporter, &supply->blame, channel);
        return STARVED_BY_BUS;
    }
    bool turned_off = control->stopped_at > supply->fed_at;
    supply->blame = turned_off ? control->stopper : control->starter;
    return turned_off ? STARVED_BY_DMA_OFF : STARVED_BY_NO_REPEAT;
}

static bool is_one_shot(Stream *stream) {
    const Supply *supply = &stream->supply;
    if (supply->cause == STARVED_BY_FEEDER)
        return supply->feeding_source >= 0 && supply->masked_at < supply->fed_at;
    return supply->cause == STARVED_BY_DMA_OFF && !stream->pass.habit &&
           !stream_trusts(stream, ledger_word(stream->ledger, stream->pass.start));
}

void supply_empty(Stream *stream, uint64_t time, uint32_t count) {
    Supply *supply = &stream->supply;
    // An overflow empties the FIFO, and has a verdict of its own.
    if (!supply->fed || time < supply->fed_at || supply->overflowed_at >= supply->fed_at)
        return;
    stream_read_registers(stream);
    if (!stream->routed) {
        supply->fed = false;
        return;
    }
    if (!supply->starved_at) {
        supply->starved_at = time;
        supply->missing = supply->reported_frame = 0;
        supply->cause = find_cause(stream, time);
        supply->one_shot = is_one_shot(stream);
    }
    supply->missing += count;
}

static const char *describe_cause(const Stream *stream, Starvation cause, const Blame *blame) {
    static const char *const HOW[] = {
        [STARVED_BY_BUS] = "kept the bus from its DMA; split that transfer or give it to DMA3",
        [STARVED_BY_DMA_OFF] = "turned its DMA off and left its timer running",
        [STARVED_BY_NO_REPEAT] = "started a DMA that does not go on feeding it; set the repeat bit",
        [STARVED_BY_RESET] = "reset it while it was playing",
        [STARVED_BY_FEEDER] = "kept the next samples from being written in time",
    };
    bool is_feeder = blame->master == GBA_MASTER_CPU && blame->function == stream->supply.feeding_function;
    return cause == STARVED_BY_FEEDER && is_feeder ? "did not write the next samples in time" : HOW[cause];
}

static void report_gap(Stream *stream, Occurrence occurrence, Starvation cause, uint64_t missing, bool over) {
    reporter_add(
        stream->reporter, occurrence, "FIFO %c had nothing to play for %s%llu sample%s because %s %s",
        stream_letter(stream), over ? "" : "more than ", (unsigned long long)missing, plural(missing),
        blame_name(stream->reporter, occurrence.blame), describe_cause(stream, cause, occurrence.blame));
}

static void report_overflow(Stream *stream, uint64_t time, const Blame *blame) {
    reporter_add(stream->reporter,
                 (Occurrence){.kind = FINDING_FIFO_OVERFLOW, FINDING_ERROR, time, 0, 1, blame},
                 "%s wrote to FIFO %c when it was full, which dropped the 28 samples in its queue; write one "
                 "word for every four samples played",
                 blame_name(stream->reporter, blame), stream_letter(stream));
}

static void confirm_doubt(Stream *stream) {
    Doubt *doubt = &stream->supply.doubt;
    if (doubt->time && doubt->kind == FINDING_FIFO_OVERFLOW)
        report_overflow(stream, doubt->time, &doubt->blame);
    else if (doubt->time)
        report_gap(stream, (Occurrence){.kind = doubt->kind, FINDING_ERROR, doubt->time, 0, 1, &doubt->blame},
                   STARVED_BY_RESET, doubt->missing, true);
    doubt->time = 0;
}

static void raise_doubt(Stream *stream, Doubt doubt) {
    if (stream->supply.doubt.time && doubt.time < stream->supply.doubt.time + START_CYCLES)
        return;
    confirm_doubt(stream);
    stream->supply.doubt = doubt;
}

void supply_channel_written(Stream *stream, uint64_t time) {
    Supply *supply = &stream->supply;
    supply->channel_written_at = time;
    if (time < supply->doubt.time + START_CYCLES)
        supply->doubt.time = 0;
}

// Counts each frame of the starvation once. `time` is within its last.
static void report_underrun(Stream *stream, uint64_t time, bool over) {
    Supply *supply = &stream->supply;
    uint32_t first = supply->reported_frame ? supply->reported_frame : gba_moment(supply->starved_at).frame;
    uint32_t last = gba_moment(time).frame;
    if (last < first || (over && supply->reported_frame))
        return;
    if (first < stream->reporter->config.skip)
        first = stream->reporter->config.skip;
    uint64_t since = supply->reported_frame ? gba_frame_end(supply->reported_frame - 1) : supply->starved_at;
    supply->reported_frame = last + 1;
    report_gap(stream,
               (Occurrence){.kind = FINDING_FIFO_UNDERRUN,
                            FINDING_ERROR,
                            since,
                            time,
                            over ? 1 : last + 1 - first,
                            &supply->blame},
               supply->cause, supply->missing, over);
}

static bool is_never_meant(Starvation cause) {
    return cause == STARVED_BY_BUS || cause == STARVED_BY_NO_REPEAT;
}

void supply_resume(Stream *stream, uint64_t time, bool continues) {
    Supply *supply = &stream->supply;
    bool heard = !ended_in_silence(stream) ||
                 (supply->cause != STARVED_BY_FEEDER && stream_was_audible(stream, supply->starved_at));
    bool new_sound = supply->one_shot && (!continues || time > supply->starved_at + GRACE_CYCLES);
    supply->cuts_by_design |= new_sound;
    bool restarted =
        supply->cause == STARVED_BY_RESET && supply->channel_written_at + START_CYCLES > supply->reset_at;
    if (!is_never_meant(supply->cause) && (!continues || !heard || new_sound || restarted))
        stream->settled = false;
    else if (supply->cause == STARVED_BY_RESET)
        raise_doubt(stream,
                    (Doubt){supply->starved_at, FINDING_FIFO_UNDERRUN, supply->missing, supply->blame});
    else
        report_underrun(stream, time, true);
    supply->starved_at = 0;
}

void supply_stop(Stream *stream) {
    Supply *supply = &stream->supply;
    if (supply->starved_at && is_never_meant(supply->cause))
        report_underrun(stream, gba_time(stream->reporter->gba), true);
    supply->cuts_by_design |= supply->starved_at && supply->one_shot;
    supply->fed = false;
    supply->starved_at = 0;
}

void supply_reset(Stream *stream, uint64_t time) {
    Supply *supply = &stream->supply;
    supply->reset_at = time;
    blame_running(stream->reporter, &supply->resetter);
    if (supply->starved_at && supply->one_shot)
        supply_stop(stream);
}

static void judge_lasting(Stream *stream, uint64_t time) {
    const Supply *supply = &stream->supply;
    if (!supply->starved_at || time < supply->starved_at + GRACE_CYCLES)
        return;
    if (is_never_meant(supply->cause) || (supply->cause != STARVED_BY_RESET && !ended_in_silence(stream)))
        report_underrun(stream, time, false);
    else
        supply_stop(stream);
}

void supply_frame_end(Stream *stream, uint64_t time) {
    if (time >= stream->supply.doubt.time + START_CYCLES)
        confirm_doubt(stream);
    if (!stream->supply.one_shot)
        judge_lasting(stream, time - 1);
}

void supply_finish(Stream *stream, uint64_t time) {
    uint32_t frame = gba_moment(time).frame;
    confirm_doubt(stream);
    if (stream->supply.one_shot && !stream->supply.cuts_by_design && frame)
        judge_lasting(stream, gba_frame_end(frame - 1) - 1);
}

void supply_overflow(Stream *stream, uint64_t time) {
    Reporter *reporter = stream->reporter;
    stream->supply.overflowed_at = time;
    // Programs clear a FIFO by writing more zeros than it has room for.
    if (stream->quiet_words == stream->words || stream->quiet_words >= FIFO_WORDS)
        return;
    Blame blame;
    if (reporter->bus.master == GBA_MASTER_CPU)
        blame_running(reporter, &blame);
    else
        blame_channel(reporter, &blame, reporter->bus.master);
    if (!stream->zero_word)
        report_overflow(stream, time, &blame);
    else
        raise_doubt(stream, (Doubt){time, FINDING_FIFO_OVERFLOW, 0, blame});
}
