#include "emu/probe/sound/stream.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOP_PASSES = 4, // so many passes alike make a loop
    SEAM_STEPS = 8,
};

void stream_init(Stream *stream, unsigned fifo, MixerSearch *search) {
    stream->reporter = search->reporter;
    stream->search = search;
    stream->ledger = search->ledger;
    stream->fifo = fifo;
    stream->channel = fifo + 1;
    stream->changed = true;
    stream->control.irq_source = -1;
    blame_channel(stream->reporter, &stream->control.starter, stream->channel);
    stream->control.stopper = stream->control.starter;
    stream_forget(stream);
}

void stream_read_registers(Stream *stream) {
    if (!stream->changed)
        return;
    Gba *gba = stream->reporter->gba;
    uint32_t both = gba_peek(gba, IO_SOUNDCNT_H, 2), control = both >> stream->fifo * SOUNDCNT_H_STRIDE;
    stream->routed = control & SOUNDCNT_H_OUTPUTS && gba_peek(gba, IO_SOUNDCNT_X, 1) & SOUNDCNT_X_MASTER;
    stream->gain = stream->routed ? fifo_gain(both, stream->fifo) : stream->gain;
    stream->timer = (control & SOUNDCNT_H_TIMER) != 0;
    stream->period = MIN(gba_timer_info(gba, stream->timer).period, UINT32_MAX);
    stream->changed = false;
}

void stream_add_writer(Stream *stream, FunctionId function) {
    for (unsigned i = 0; i < STREAM_WRITERS; i++)
        if (stream->writers[i] == function)
            return;
    memmove(stream->writers + 1, stream->writers, sizeof stream->writers - sizeof *stream->writers);
    stream->writers[0] = function;
}

void stream_note_starter(Stream *stream, uint64_t time) {
    const CallStack *stack = stream->reporter->stack;
    uint16_t sources = stack->level ? call_level_sources(&stack->levels[stack->level]) : 0;
    stream->control.started_at = time;
    stream->control.irq_source = sources ? __builtin_ctz(sources) : -1;
    blame_running(stream->reporter, &stream->control.starter);
}

void stream_begin_pass(Stream *stream, const GbaDmaBurst *burst) {
    const RamWord *word = ledger_word(stream->ledger, burst->source);
    bool loops = stream->lengths.alike >= LOOP_PASSES;
    // Some programs reset the FIFO at every restart.
    bool goes_on =
        stream->pass.dropped && stream->pass.ended == burst->time && (loops || stream_trusts(stream, word));
    stream->pass = (Pass){.start = burst->source,
                          .end = burst->source,
                          .period = stream->period,
                          .usual = loops ? stream->lengths.usual : 0,
                          .place = stream->tape.count,
                          .began = burst->time,
                          .batches = word ? word->batches : 0,
                          .first = !stream->settled && !goes_on,
                          .drifts = stream->pass.drifts && stream->burst_at,
                          .cause = {.kind = CAUSE_NOT_ENDED, .blame = stream->control.starter}};
    stream->passing = true;
    bool fresh = word && word->fresh >> stream->fifo & 1;
    if (fresh) {
        stream_add_writer(stream, word->writer);
        ledger_post_sentinel(stream->ledger, burst->source); // for the passes that come before the last
    }
    if (fresh || (stream->writers[0] != FUNCTION_NONE && stream_lags(stream, burst->time)))
        mixer_search_suspect(stream->search, fresh ? word->writer : stream->writers[0], burst->time);
}

static bool lengths_are_near(uint32_t length, uint32_t other) {
    return length - other + BURST_BYTES <= 2 * BURST_BYTES;
}

// A loop's length survives the long and the short pass of a late restart, but not two alike.
void stream_learn_length(Stream *stream) {
    const Pass *pass = &stream->pass;
    Lengths *lengths = &stream->lengths;
    uint32_t length = pass->end - pass->start - pass->dropped;
    bool near = lengths_are_near(length, lengths->usual);
    if (pass->next != pass->start || (!near && (!pass->usual || lengths_are_near(length, lengths->previous))))
        lengths->alike = 0;
    else if (length == lengths->usual)
        lengths->alike++;
    if (lengths->alike < LOOP_PASSES || (near && length < lengths->usual))
        lengths->usual = length;
    if (lengths->alike == LOOP_PASSES && (!lengths->ring || lengths->usual < lengths->ring))
        lengths->ring = lengths->usual;
    lengths->previous = length;
}

void stream_forget(Stream *stream) {
    ledger_forget(stream->ledger, stream->fifo);
    for (unsigned i = 0; i < STREAM_WRITERS; i++)
        stream->writers[i] = FUNCTION_NONE;
    stream->lengths = (Lengths){0};
    stream->burst_at = stream->pass.end = 0;
    stream->settled = false;
}

// If the code that lags is what restarts DMA, then the passes are too long instead.
bool stream_skips_slots(const Stream *stream, const Pass *pass, uint32_t bytes) {
    uint32_t ring = stream->lengths.ring ? stream->lengths.ring : stream->lengths.usual;
    bool restart_lags = stream->control.irq_source == (stream->reporter->lagged_in_handler ? IRQ_VBLANK : -1);
    return stream_lags(stream, pass->began) && !restart_lags &&
           pass->end - pass->start <= ring + BURST_BYTES &&
           bytes + BURST_BYTES >= MIN(GBA_FRAME_CYCLES / pass->period, ring / 2);
}

bool stream_blame_bus(const Stream *stream, Blame *blame, int channels, uint64_t time) {
    for (int channel = 0; channel < channels; channel++) {
        const BusHold *hold = &stream->reporter->bus.holds[channel];
        if (hold->from + stream->period < MIN(time, hold->until) && hold->until > time - stream->period) {
            blame_channel(stream->reporter, blame, channel);
            return true;
        }
    }
    return false;
}

int stream_seam_jump(const Stream *stream, int *steepest) {
    const Tape *tape = &stream->tape;
    *steepest = tape_steepest(tape, tape->count - SEAM_STEPS - 1, SEAM_STEPS + 1);
    return abs((int8_t)gba_peek(stream->reporter->gba, stream->pass.next, 1) -
               tape_sample(tape, tape->count - 1));
}

Occurrence stream_fault(const Stream *stream, FindingKind kind, uint64_t time, uint64_t samples, int error,
                        const Blame *blame) {
    Occurrence fault =
        output_fault(kind, MIN(time, gba_time(stream->reporter->gba)), samples, error * stream->gain, blame);
    uint32_t period = stream->period ? stream->period : stream->pass.period;
    fault.damage.cycles = period ? MIN(samples * period, UINT32_MAX) : fault.damage.cycles;
    return fault;
}
