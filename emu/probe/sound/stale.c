#include "emu/probe/sound/stale.h"

#include "emu/probe/sound/cause.h"

enum {
    // A word earns this much trust for being rewritten in time, or half as much if a pass or two were missed.
    TRUST_FOR_REWRITE = 2,
    MAX_LATE_PASSES = 2,
    // As a stream starts, one pass may fetch this much of the next one's samples.
    START_UP_OVERLAP = 2 * FIFO_BYTES,
    // A word that was played twice has this long to earn trust.
    PROOF_CYCLES = 32 * GBA_FRAME_CYCLES,
};

// A word that goes unwritten for many passes is a loop's, unless the game was lagging.
static void earn_trust(const Stream *stream, RamWord *word, uint64_t time) {
    uint8_t *trust = &word->trust[stream->fifo], replays = word->replays[stream->fifo];
    word->replays[stream->fifo] = 0;
    if (replays > MAX_LATE_PASSES && !stream_lags(stream, time))
        *trust = *trust >= TRUST_ESTABLISHED ? TRUST_ESTABLISHED - TRUST_FOR_REWRITE : 0;
    else if (*trust < TRUST_MAX && stream_mixer_wrote(stream, word))
        *trust += replays ? TRUST_FOR_REWRITE / 2 : TRUST_FOR_REWRITE;
}

// The last `dropped` bytes that were fetched will not be played.
static void end_run(Stale *stale, Stream *stream, uint32_t dropped) {
    StaleRun *run = &stale->run;
    const Pass *pass = &stream->pass;
    run->bytes -= MIN(run->bytes, dropped);
    run->proven |= run->bytes && stale->mixed_at + AFTERMATH_CYCLES > run->time &&
                   ledger_word(stream->ledger, run->address)->replays[stream->fifo] > MAX_LATE_PASSES &&
                   stream_skips_slots(stream, pass, run->bytes);
    bool may_be_proven = run->bytes > START_UP_OVERLAP && run->time > stale->torn_at + LEDGER_BATCH_CYCLES;
    if (run->bytes && stream->routed && (run->proven || may_be_proven) &&
        stale->waiting_count < STALE_WAITING)
        stale->waiting[stale->waiting_count++] = *run;
    if (run->bytes && run->proven)
        stream->spoiled_at = stale->torn_at = run->time + (uint64_t)run->bytes * pass->period;
    run->bytes = 0;
}

static void begin_run(StaleRun *run, Stream *stream, const RamWord *word, uint64_t time) {
    bool proven = stream_trusts(stream, word);
    *run = (StaleRun){.address = stream->pass.end,
                      .place = stream->tape.count,
                      .time = time,
                      .proven = proven,
                      .writer = proven ? word->writer : stream->writers[0]};
    run->cause = cause_of_late_mix(stream, run->writer, time);
}

// An untrusted word is worth noting when it is first replayed, or while the game lags, if there is a mixer.
__attribute__((noinline)) static bool note_replay(Stale *stale, Stream *stream, RamWord *word,
                                                  uint64_t time) {
    uint8_t *replays = &word->replays[stream->fifo];
    bool trusted = stream_trusts(stream, word);
    *replays += word->fetched >> stream->fifo & 1 && *replays < UINT8_MAX;
    if (!trusted &&
        (stream->writers[0] == FUNCTION_NONE || !*replays || (*replays > 1 && !stream_lags(stream, time))))
        return false;
    if (stale->run.bytes && stale->run.proven != trusted) // of a run that is partly proven, that part counts
        end_run(stale, stream, trusted ? stale->run.bytes : 0);
    if (!stale->run.bytes)
        begin_run(&stale->run, stream, word, time);
    stale->run.bytes += FIFO_WORD;
    return true;
}

// A first pass is out of step with the mixer, and may have samples that were meant for the next.
void stale_fetch(Stale *stale, Stream *stream, RamWord *word, uint64_t time) {
    unsigned bit = 1u << stream->fifo;
    bool fresh = word->fresh & bit, repeated = !fresh && note_replay(stale, stream, word, time);
    word->fresh &= ~bit;
    word->fetched |= stream->pass.first ? 0 : bit;
    if (fresh)
        earn_trust(stream, word, time);
    if (fresh && word->batches > MAX_LATE_PASSES && word->trust[stream->fifo])
        stale->mixed_at = time;
    if (!repeated && stale->run.bytes)
        end_run(stale, stream, 0);
}

// A mixer that lags may never fill the start of its ring, and then it is known by the end.
void stale_end_pass(Stale *stale, Stream *stream) {
    const Pass *pass = &stream->pass;
    const RamWord *last = ledger_word(stream->ledger, pass->end - FIFO_WORD);
    if (stream->writers[0] == FUNCTION_NONE && pass->next == pass->start &&
        stream_lags(stream, pass->began) && last && last->batches > MAX_LATE_PASSES &&
        !last->replays[stream->fifo])
        stream_add_writer(stream, last->writer);
    end_run(stale, stream, pass->dropped);
}

// Every word is rewritten between its fetches here, and yet DMA plays the start of one mix after the end of
// the next. It shows as a store to the next word just after one to the word that DMA has already had.
void stale_store_at_cursor(Stale *stale, Stream *stream, const RamWord *word, const GbaAccess *access) {
    const RamWord *behind = ledger_word(stream->ledger, stream->pass.end - FIFO_WORD);
    bool fetching = stream->passing && stream->control.stopped_at < stream->burst_at &&
                    access->time - stream->burst_at <= (uint64_t)FIFO_BYTES * stream->pass.period;
    if (!fetching || stale->run.bytes || !stream_trusts(stream, word) || !stream_trusts(stream, behind) ||
        !(behind->fresh >> stream->fifo & 1) || access->time - behind->stored > LEDGER_BATCH_CYCLES ||
        stale->torn_at + LEDGER_BATCH_CYCLES > access->time ||
        reporter_running(stream->reporter) != word->writer || !access_changes(stream->reporter->gba, access))
        return;
    begin_run(&stale->run, stream, word, access->time);
    stale->run.bytes = BURST_BYTES;
    stale->run.place -= BURST_BYTES / 2;
    end_run(stale, stream, 0);
}

// Silence that is played again is no stale sound, but may be a dropout.
static void report_run(const Stream *stream, const StaleRun *run) {
    const Tape *tape = &stream->tape;
    if (range_is_flat(tape_range(tape, run->place, run->bytes)))
        return;
    bool whole = run->bytes + BURST_BYTES >= GBA_FRAME_CYCLES / stream->pass.period ||
                 run->bytes >= stream->lengths.usual;
    cause_report(
        stream, &run->cause,
        stream_fault(stream, FINDING_AUDIO_STALE, MAX(run->time, tape_time(tape, run->place)), run->bytes,
                     tape_error(tape, run->place, run->bytes), NULL),
        "played %u old samples from 0x%08X (a %s buffer), since %.128s had not rewritten them in time",
        run->bytes, run->address, whole ? "whole" : "torn", reporter_name(stream->reporter, run->writer));
}

void stale_judge(Stale *stale, Stream *stream, uint64_t time) {
    uint32_t kept = 0;
    for (const StaleRun *run = stale->waiting; run < stale->waiting + stale->waiting_count; run++) {
        const RamWord *first = ledger_word(stream->ledger, run->address);
        bool proven = run->proven || (stream_trusts(stream, first) &&
                                      stream_is_mixed_at(stream, run->address + run->bytes - 1));
        bool complete = stream->tape.count >= run->place + run->bytes + NEIGHBOUR_SAMPLES;
        if (proven && (complete || time == GBA_NEVER))
            report_run(stream, run);
        else if (proven ||
                 (first->replays[stream->fifo] <= MAX_LATE_PASSES && time < run->time + PROOF_CYCLES))
            stale->waiting[kept++] = *run;
    }
    stale->waiting_count = kept;
}
