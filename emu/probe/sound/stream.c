#include "emu/probe/sound/stream.h"

#include <string.h>

enum {
    // A sound whose last samples are this near zero has ended by itself.
    QUIET_LEVEL = 4,
    // With no burst for this long the stream is over, and the next has to earn its own trust.
    IDLE_CYCLES = 2 * GBA_FRAME_CYCLES,
    // So it is after this long on a fixed source.
    REST_CYCLES = 4 * GBA_FRAME_CYCLES,
    // So many passes alike make a loop.
    HABITUAL_PASSES = 4,
    // Whatever holds a restart up shows itself within this many bytes of when it was due.
    EXCESS_WATCHED = 4 * BURST_BYTES,
};

static void forget_writers(Stream *stream) {
    for (unsigned i = 0; i < STREAM_WRITERS; i++)
        stream->writers[i] = FUNCTION_NONE;
}

void stream_init(Stream *stream, unsigned fifo, Reporter *reporter, Ledger *ledger, MixerSearch *search) {
    stream->reporter = reporter;
    stream->ledger = ledger;
    stream->search = search;
    stream->fifo = fifo;
    stream->channel = fifo + 1;
    stream->changed = true;
    stream->margins = &stream->unlisted;
    stream->control.irq_source = stream->supply.feeding_source = -1;
    blame_channel(reporter, &stream->control.starter, stream->channel);
    stream->control.stopper = stream->control.starter;
    forget_writers(stream);
}

void stream_read_registers(Stream *stream) {
    if (!stream->changed)
        return;
    Gba *gba = stream->reporter->gba;
    uint32_t control = gba_peek(gba, IO_SOUNDCNT_H, 2) >> stream->fifo * SOUNDCNT_H_STRIDE;
    stream->routed = control & SOUNDCNT_H_OUTPUTS && gba_peek(gba, IO_SOUNDCNT_X, 1) & SOUNDCNT_X_MASTER;
    stream->timer = (control & SOUNDCNT_H_TIMER) != 0;
    uint64_t period = gba_timer_info(gba, stream->timer).period;
    stream->period = period < UINT32_MAX ? period : UINT32_MAX;
    stream->changed = false;
}

void stream_add_writer(Stream *stream, FunctionId function) {
    if (stream_is_writer(stream, function))
        return;
    memmove(stream->writers + 1, stream->writers, sizeof stream->writers - sizeof *stream->writers);
    stream->writers[0] = function;
}

// -1 outside interrupts.
static int serving_source(const CallStack *stack) {
    uint16_t sources = stack->level ? call_level_sources(&stack->levels[stack->level]) : 0;
    return sources ? __builtin_ctz(sources) : -1;
}

void stream_dma_control(Stream *stream, uint64_t time, bool enable) {
    Control *control = &stream->control;
    bool enabled = gba_dma_info(stream->reporter->gba, stream->channel).control & DMACNT_ENABLE;
    if (enable == enabled)
        return;
    if (!enable) {
        control->stopped_at = time;
        blame_running(stream->reporter, &control->stopper);
        margins_note_restart(stream, time);
        return;
    }
    control->irq_source = serving_source(stream->reporter->stack);
    control->restarted = true;
    control->started_at = time;
    blame_running(stream->reporter, &control->starter);
}

void stream_reset(Stream *stream, uint64_t time) {
    stream->pass.dropped += gba_fifo_level(stream->reporter->gba, stream->fifo);
    stream->settled = false;
    supply_reset(stream, time);
}

// Passes

// A loop's length survives the long and the short pass of a late restart, but not two alike.
static void learn_length(Stream *stream, uint32_t length) {
    const Pass *pass = &stream->pass;
    bool usual = lengths_are_near(length, stream->usual_length);
    if (!pass->looped || (!usual && (!pass->habit || lengths_are_near(length, stream->previous_length))))
        stream->like_passes = 0;
    else if (length == stream->usual_length)
        stream->like_passes++;
    if (stream->like_passes < HABITUAL_PASSES || (usual && length < stream->usual_length))
        stream->usual_length = length;
    if (stream->like_passes == HABITUAL_PASSES &&
        (!stream->shortest_habit || stream->usual_length < stream->shortest_habit))
        stream->shortest_habit = stream->usual_length;
    stream->previous_length = length;
}

static void end_pass(Stream *stream, uint64_t time, uint32_t next) {
    Pass *pass = &stream->pass;
    uint32_t length = pass->end - pass->start;
    if (pass->dropped > length)
        pass->dropped = length;
    pass->ended = time;
    pass->lagged = stream->reporter->lagged_at >= pass->began;
    pass->looped = next == pass->start;
    stale_end_run(stream, pass->dropped);
    stale_end_pass(stream);
    if (stream->unproven_count)
        stale_judge_unproven(stream);
    stream->previous_start = pass->start;
    if (next) {
        drift_end_pass(stream, next);
        margins_note_pass(stream, next);
    }
    overread_end_pass(stream, next);
    if (next)
        learn_length(stream, length - pass->dropped);
    stream->passing = false;
}

static void end_stream(Stream *stream, uint64_t time) {
    if (stream->passing)
        end_pass(stream, time, 0);
    overread_judge(stream, GBA_NEVER);
    ledger_forget(stream->ledger, stream->fifo);
    forget_writers(stream);
    stream->cadence = (Cadence){0};
    stream->shortest_habit = stream->usual_length = stream->pass.end = stream->like_passes =
        stream->unproven_count = 0;
    stream->settled = stream->resting = false;
}

// An engine may cover a late mix with silence from a fixed source. Its buffers are the same afterwards.
static void rest_or_end_stream(Stream *stream, uint64_t time) {
    if (stream->period != stream->pass.period) {
        end_stream(stream, time);
    } else if (stream->passing) {
        end_pass(stream, time, 0);
        stream->resting = true;
    }
}

static void begin_pass(Stream *stream, const GbaDmaBurst *burst) {
    const RamWord *word = ledger_word(stream->ledger, burst->source);
    // Some programs reset the FIFO at every restart.
    bool goes_on = stream->pass.dropped && stream->pass.ended == burst->time &&
                   (stream_trusts(stream, word) || stream->like_passes >= HABITUAL_PASSES);
    stream->pass = (Pass){.start = burst->source,
                          .end = burst->source,
                          .period = stream->period,
                          .habit = stream->like_passes >= HABITUAL_PASSES ? stream->usual_length : 0,
                          .began = burst->time,
                          .batches = word ? word->batches : 0,
                          .first = !stream->settled && !goes_on,
                          .blame = stream->control.starter};
    stream->passing = true;
    stream->resting = false;
    if (word && word->fresh >> stream->fifo & 1) {
        stream_add_writer(stream, word->writer);
        mixer_search_suspect(stream->search, word->writer, burst->time);
    }
}

// Whether a burst goes on with the sound that was playing: the same pass, loop or mixer's buffer. Static
// sound that starts over after a reset has been triggered anew.
static bool continues_sound(Stream *stream, uint32_t source) {
    return source == stream->pass.end ||
           (source == stream->pass.start && stream->supply.cause != STARVED_BY_RESET) ||
           stream_trusts(stream, ledger_word(stream->ledger, source));
}

static void follow_burst(Stream *stream, const GbaDmaBurst *burst) {
    Pass *pass = &stream->pass;
    if (stream->passing && (stream->control.restarted || burst->source != pass->end))
        end_pass(stream, burst->time, burst->source);
    if (!stream->passing)
        begin_pass(stream, burst);
    else if (pass->hold_up == HOLD_UP_NONE && stream->usual_length &&
             pass->end - pass->start - stream->usual_length < EXCESS_WATCHED)
        overread_note_excess(stream, burst->time);
    if (pass->end != pass->start &&
        (!stream->supply.fed || !stream->settled)) { // sound starts afresh in mid-pass
        pass->dropped = 0;
        pass->first = true;
    }
    if (pass->judged || !ledger_covers(burst->source))
        return;
    uint32_t frame = gba_frame(stream->reporter->gba);
    ledger_watch(stream->ledger, burst->source, frame);
    ledger_watch(stream->ledger, burst->source + LEDGER_PAGE_WORDS * FIFO_WORD, frame);
}

void stream_burst(Stream *stream, const GbaDmaBurst *burst) {
    stream_read_registers(stream);
    stream->channel = burst->channel;
    margins_select(stream, burst->source < GBA_ROM ? SOUND_FEED_BUFFER : SOUND_FEED_ROM, burst->time);
    margins_note_refill(stream, burst->time);
    if (stream->supply.starved_at)
        supply_resume(stream, burst->time, continues_sound(stream, burst->source));
    stream->followed = stream->period && !(burst->control & DMACNT_SOURCE_CONTROL);
    if ((!stream->followed || stream->period != stream->pass.period) && (stream->passing || stream->resting))
        rest_or_end_stream(stream, burst->time);
    if (stream->followed)
        follow_burst(stream, burst);
    stream->control.restarted = false;
    stream->settled = true;
    stream->burst_at = burst->time;
}

// Samples

// The samples of a store of any width, as a word.
static uint32_t samples_of(const GbaAccess *access) {
    return access->size == FIFO_WORD ? access->value
                                     : access_value(access) * (access->size == 1 ? 0x01010101 : 0x00010001);
}

static void listen(Stream *stream, const GbaAccess *access) {
    uint32_t samples = samples_of(access);
    if (!stream->supply.fed) {
        stream->sample = (int8_t)samples;
        stream->flat_words = stream->quiet_words = stream->words = 0;
    }
    stream->words++;
    stream->zero_word = !samples;
    SampleRange range = sample_range_with((SampleRange){stream->sample, stream->sample}, samples);
    stream->sample = (int8_t)(samples >> 24);
    stream->quiet_words =
        range.low >= -QUIET_LEVEL && range.high <= QUIET_LEVEL ? stream->quiet_words + 1 : 0;
    stream->flat_words = sample_range_is_flat(range) ? stream->flat_words + 1 : 0;
    if (!stream->flat_words && stream->routed)
        stream->loud_at = access->time;
}

static void fetch_word(Stream *stream, const GbaAccess *access) {
    Pass *pass = &stream->pass;
    RamWord *word = pass->judged ? NULL : ledger_word(stream->ledger, pass->end);
    if (word)
        stale_fetch(stream, word, access);
    pass->end += FIFO_WORD;
    if (stream->loud_at == access->time)
        pass->loud_end = pass->end;
}

__attribute__((noinline)) static void feed_by_hand(Stream *stream, const GbaAccess *access) {
    stream_read_registers(stream);
    stream->supply.feeding_function = reporter_running(stream->reporter);
    stream->supply.feeding_source = serving_source(stream->reporter->stack);
    if (stream->supply.starved_at)
        supply_resume(stream, access->time, stream->supply.cause == STARVED_BY_FEEDER);
    // Words that only prime the FIFO for DMA are not a stream of their own.
    if (stream->period && !stream->passing && stream->supply.fed &&
        access->time - stream->supply.fed_at > stream->period) {
        margins_select(stream, SOUND_FEED_CPU, access->time);
        margins_note_refill(stream, access->time);
        stream->settled = true;
    }
}

void stream_feed(Stream *stream, const GbaAccess *access) {
    bool requested = access->master != GBA_MASTER_CPU &&
                     stream->reporter->bus.holds[access->master].timing == GBA_DMA_SPECIAL;
    if (!requested)
        feed_by_hand(stream, access);
    listen(stream, access);
    if (requested && stream->followed)
        fetch_word(stream, access);
    stream->margins->samples += FIFO_WORD;
    stream->supply.fed = true;
    stream->supply.fed_at = access->time;
    stream->supply.feeder = requested ? access->master : (int8_t)GBA_MASTER_CPU;
}

static void end_stream_with_fifo_unplayed(Stream *stream, uint64_t time) {
    stream->pass.dropped += gba_fifo_level(stream->reporter->gba, stream->fifo);
    end_stream(stream, time);
}

void stream_frame_end(Stream *stream, uint64_t time) {
    supply_frame_end(stream, time);
    if (stream->resting && time > stream->pass.ended + REST_CYCLES)
        end_stream(stream, time);
    if (!stream->passing)
        return;
    if (time > stream->burst_at + IDLE_CYCLES + (uint64_t)FIFO_BYTES * stream->pass.period)
        end_stream_with_fifo_unplayed(stream, time);
    else
        overread_judge(stream, time);
}

void stream_finish(Stream *stream) {
    uint64_t time = gba_time(stream->reporter->gba);
    supply_finish(stream, time);
    if (stream->passing)
        end_stream_with_fifo_unplayed(stream, time);
    else if (stream->resting)
        end_stream(stream, time);
}
