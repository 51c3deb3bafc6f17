// A word earns trust each time the mixer has rewritten it between two fetches. Fetching a trusted word
// twice is stale; a static loop never earns any. A word fetched twice before it has trust is judged once it
// has. A mixer that crosses the play cursor tears the buffer
// even though every word is rewritten between fetches.
#include "emu/probe/sound/stream.h"

enum {
    TRUST_FOR_PROMPT_REWRITE = 2,
    // A mixer that always misses a pass or two still earns trust, only more slowly.
    TRUST_FOR_LATE_REWRITE = 1,
    MAX_LATE_PASSES = 2,
    // Before there is trust, a pass may have fetched this much of the next one's samples and lost them.
    START_UP_OVERLAP = 2 * FIFO_BYTES,
    // A word that was played twice has this long to earn trust.
    PROOF_CYCLES = 32 * GBA_FRAME_CYCLES,
    // What takes less of a frame than this did not make the mixer late.
    CULPRIT_CYCLES = GBA_FRAME_CYCLES / 3,
    // A main loop that has missed V-blank waits for the next, so the gap in its mixing plays this much later.
    LAG_AFTERMATH_CYCLES = GBA_FRAME_CYCLES * 5 / 2,
    // A late restart shifts the play cursor until the ring has gone round and been restarted again.
    RESTART_AFTERMATH_CYCLES = 4 * GBA_FRAME_CYCLES,
};

static bool is_lagging(const Stream *stream, uint64_t time) {
    uint64_t lagged_at = stream->reporter->lagged_at;
    return lagged_at && time < lagged_at + LAG_AFTERMATH_CYCLES;
}

// A long gap between rewrites is a loop's, unless the program was lagging.
static void earn_trust(Stream *stream, RamWord *word, uint64_t time) {
    uint8_t *trust = &word->trust[stream->fifo];
    uint8_t replays = word->replays[stream->fifo];
    word->replays[stream->fifo] = 0;
    if (replays > MAX_LATE_PASSES && !is_lagging(stream, time)) {
        *trust = *trust >= TRUST_ESTABLISHED ? TRUST_ESTABLISHED - TRUST_FOR_PROMPT_REWRITE : 0;
    } else if (*trust < TRUST_MAX && stream_is_writer(stream, word->writer) &&
               !stream_is_foreign(stream, word)) {
        *trust += replays ? TRUST_FOR_LATE_REWRITE : TRUST_FOR_PROMPT_REWRITE;
    }
}

static void note_lead(Stream *stream, const RamWord *word, uint64_t time) {
    SoundStream *margins = stream->margins;
    if (time - word->stored < (uint64_t)margins->least_lead) {
        margins->least_lead = (int32_t)(time - word->stored);
        margins->least_lead_at = gba_moment(time);
    }
}

static HoldUp blame_lateness(const Stream *stream, Blame *blame, FunctionId mixer, uint64_t time) {
    const Reporter *reporter = stream->reporter;
    for (unsigned channel = 0; channel < DMA_CHANNEL_COUNT; channel++) {
        if (bus_recent_cycles(&reporter->bus, channel) > GBA_FRAME_CYCLES / 2) {
            blame_channel(reporter, blame, channel);
            return HOLD_UP_DMA;
        }
    }
    if (!reporter->stack->level && blame_mask(reporter, blame, IRQ_VBLANK, time, CULPRIT_CYCLES) &&
        stream->control.irq_source >= 0)
        return HOLD_UP_MASK;
    if (blame_heaviest(reporter, blame) >= CULPRIT_CYCLES) {
        if (call_path_has(&blame->path, mixer))
            blame->function = mixer;
        return HOLD_UP_WORK;
    }
    if (is_lagging(stream, time)) {
        *blame = reporter->lag_blame;
        return HOLD_UP_LAG;
    }
    if (stream->control.late_at && time < stream->control.late_at + RESTART_AFTERMATH_CYCLES) {
        *blame = stream->control.delayer;
        return HOLD_UP_RESTART;
    }
    blame_absent(reporter, blame, mixer);
    return HOLD_UP_NONE;
}

__attribute__((noinline)) static void extend_run(Stream *stream, const RamWord *word,
                                                 const GbaAccess *access) {
    StaleRun *run = &stream->stale;
    bool proven = stream_trusts(stream, word);
    if (run->bytes && run->proven != proven) // of a run that is only partly proven, that part counts
        stale_end_run(stream, run->proven ? 0 : run->bytes);
    if (!run->bytes) {
        run->proven = proven;
        run->address = stream->pass.end;
        run->time = access->time;
        run->range = (SampleRange){INT8_MAX, INT8_MIN};
        run->writer = proven ? word->writer : stream->writers[0];
        run->busy = !gba_halted(stream->reporter->gba);
        run->hold_up = blame_lateness(stream, &run->blame, run->writer, access->time);
    }
    run->bytes += FIFO_WORD;
    run->range = sample_range_with(run->range, access->value);
}

// An untrusted word's first replay, if the stream's mixer has begun. A first pass is out of step with the
// mixer, and may have had samples that were meant for the next.
static bool may_be_stale(const Stream *stream, const RamWord *word) {
    if (word->replays[stream->fifo] != 1 || stream->writers[0] == FUNCTION_NONE)
        return false;
    const Opening *opening = &stream->opening;
    uint32_t offset = stream->pass.end - opening->start;
    return offset >= opening->length ||
           word->stored > opening->began + (uint64_t)offset * stream->pass.period;
}

// Gives whether the word is, or may turn out to be, stale.
static bool count_replay(const Stream *stream, RamWord *word) {
    if (word->fetched >> stream->fifo & 1 && word->replays[stream->fifo] < UINT8_MAX)
        word->replays[stream->fifo]++;
    return stream_trusts(stream, word) || may_be_stale(stream, word);
}

void stale_fetch(Stream *stream, RamWord *word, const GbaAccess *access) {
    unsigned bit = 1u << stream->fifo;
    bool fresh = word->fresh & bit, stale = !fresh && count_replay(stream, word);
    word->fresh &= ~bit;
    word->fetched |= bit;
    if (stale) {
        extend_run(stream, word, access);
        return;
    }
    if (fresh) {
        if (stream_trusts(stream, word))
            note_lead(stream, word, access->time);
        earn_trust(stream, word, access->time);
    }
    if (stream->stale.bytes)
        stale_end_run(stream, 0);
}

static const char *describe_hold_up(HoldUp hold_up, bool is_mixer) {
    static const char *const HOW[] = {[HOLD_UP_NONE] = "was not called in time",
                                      [HOLD_UP_MASK] = "ran with IRQs masked",
                                      [HOLD_UP_DMA] = "had the bus",
                                      [HOLD_UP_WORK] = "took most of the time before",
                                      [HOLD_UP_LAG] = "made the main loop miss V-blank",
                                      [HOLD_UP_RESTART] = "held up the restart of its DMA"};
    return is_mixer && hold_up == HOLD_UP_WORK ? "is too slow or began too late" : HOW[hold_up];
}

static bool is_whole_buffer(const Stream *stream, uint32_t bytes) {
    return bytes + BURST_BYTES >= GBA_FRAME_CYCLES / stream->pass.period || bytes >= stream->usual_length;
}

static void report_run(Stream *stream, const StaleRun *run) {
    Reporter *reporter = stream->reporter;
    reporter_add(
        reporter, (Occurrence){.kind = FINDING_AUDIO_STALE, FINDING_ERROR, run->time, 0, 1, &run->blame},
        "FIFO %c played %u old samples from 0x%08X again (%s), since %s had not rewritten them; %s %s",
        stream_letter(stream), run->bytes, run->address,
        is_whole_buffer(stream, run->bytes) ? "a whole buffer" : "a torn buffer",
        reporter_name(reporter, run->writer), blame_name(reporter, &run->blame),
        describe_hold_up(run->hold_up, run->blame.function == run->writer));
}

void stale_end_run(Stream *stream, uint32_t dropped) {
    StaleRun *run = &stream->stale;
    run->bytes = run->bytes > dropped ? run->bytes - dropped : 0;
    if (run->bytes && !sample_range_is_flat(run->range) && stream->routed) {
        // The mixer did come, after other work.
        if (!is_whole_buffer(stream, run->bytes) && run->busy && run->hold_up == HOLD_UP_NONE) {
            blame_heaviest(stream->reporter, &run->blame);
            run->hold_up = HOLD_UP_WORK;
        }
        if (run->proven) {
            stream->torn_at = run->time + (uint64_t)run->bytes * stream->pass.period;
            report_run(stream, run);
        } else if (run->bytes > START_UP_OVERLAP && run->time > stream->torn_at + LEDGER_BATCH_CYCLES &&
                   stream->unproven_count < STREAM_UNPROVEN_RUNS) {
            stream->unproven[stream->unproven_count++] = *run;
        }
    }
    run->bytes = 0;
}

void stale_judge_unproven(Stream *stream) {
    uint32_t kept = 0;
    for (const StaleRun *run = stream->unproven; run < stream->unproven + stream->unproven_count; run++) {
        const RamWord *first = ledger_word(stream->ledger, run->address);
        const RamWord *last = ledger_word(stream->ledger, run->address + run->bytes - 1);
        if (stream_trusts(stream, first) && stream_trusts(stream, last))
            report_run(stream, run);
        else if (first->replays[stream->fifo] <= MAX_LATE_PASSES &&
                 stream->pass.ended < run->time + PROOF_CYCLES)
            stream->unproven[kept++] = *run;
    }
    stream->unproven_count = kept;
}

static void report_unmixed(Stream *stream, uint32_t address, uint32_t mixed, uint64_t time) {
    Reporter *reporter = stream->reporter;
    FunctionId mixer = ledger_word(stream->ledger, mixed)->writer;
    Blame blame;
    HoldUp hold_up = blame_lateness(stream, &blame, mixer, time);
    mixer_search_suspect(stream->search, mixer, GBA_NEVER);
    reporter_add(reporter, (Occurrence){.kind = FINDING_AUDIO_STALE, FINDING_ERROR, time, 0, 1, &blame},
                 "FIFO %c played the buffer at 0x%08X again, since %s runs too seldom to fill them all; "
                 "%s %s",
                 stream_letter(stream), address, reporter_name(reporter, mixer), blame_name(reporter, &blame),
                 describe_hold_up(hold_up, blame.function == mixer));
}

// Within one turn of the ring before `time`, give or take a lag.
static bool was_stored_lately(const Stream *stream, const Pass *pass, const RamWord *word, uint64_t time) {
    uint64_t turn = (uint64_t)stream->usual_length * pass->period + GBA_FRAME_CYCLES / 2;
    return word->stored && word->stored + (turn > LAG_AFTERMATH_CYCLES ? turn : LAG_AFTERMATH_CYCLES) > time;
}

void stale_end_pass(Stream *stream) {
    const Pass *pass = &stream->pass;
    const RamWord *first = ledger_word(stream->ledger, pass->start);
    uint32_t length = pass->end - pass->start;
    if (pass->first)
        stream->opening = (Opening){pass->start, length, pass->began};
    if (!first || stream_trusts(stream, first) || first->replays[stream->fifo] <= MAX_LATE_PASSES ||
        length != stream->usual_length || !is_lagging(stream, pass->began) ||
        !stream_was_audible(stream, pass->began))
        return;
    uint32_t other = pass->looped ? pass->end - FIFO_WORD : stream->previous_start;
    const RamWord *mixed = ledger_word(stream->ledger, other);
    if (mixed && mixed->batches > MAX_LATE_PASSES && was_stored_lately(stream, pass, mixed, pass->ended) &&
        !mixed->replays[stream->fifo])
        report_unmixed(stream, pass->start, other, pass->began);
}

static bool is_being_mixed(const Stream *stream, const Pass *pass, uint32_t address) {
    const RamWord *word = ledger_word(stream->ledger, address);
    return stream_trusts(stream, word) ||
           (word && was_stored_lately(stream, pass, word, gba_time(stream->reporter->gba)));
}

// A mixer that is short of time leaves out whole slots: half of a ring, or a frame's samples or more. One
// that has too small a buffer leaves out less.
bool stale_is_unmixed_slot(Stream *stream, const Pass *pass) {
    // Passes that run on, one after another, have a usual length too.
    uint32_t ring = stream->shortest_habit ? stream->shortest_habit : stream->usual_length;
    uint32_t length = pass->end - pass->start, mixed = 0;
    bool loops = pass->looped || !pass->ended || stream->like_passes;
    if (!is_lagging(stream, pass->began) || stream_restart_lags(stream) || !loops ||
        pass->hold_up == HOLD_UP_MASK || length > ring + BURST_BYTES)
        return false;
    while (mixed < length && is_being_mixed(stream, pass, pass->start + mixed))
        mixed += FIFO_WORD;
    uint32_t frame_samples = GBA_FRAME_CYCLES / pass->period;
    uint32_t slot = frame_samples < ring / 2 ? frame_samples : ring / 2;
    if (mixed < 2 * BURST_BYTES || mixed >= length || mixed + slot > ring + BURST_BYTES)
        return false;
    if (pass->loud_end && (pass->lagged || !pass->ended))
        report_unmixed(stream, pass->start + mixed, pass->start,
                       pass->began + (uint64_t)mixed * pass->period);
    return true;
}

void stale_store_at_cursor(Stream *stream, const RamWord *word, const GbaAccess *access) {
    const Pass *pass = &stream->pass;
    const RamWord *behind = ledger_word(stream->ledger, pass->end - FIFO_WORD);
    Reporter *reporter = stream->reporter;
    if (!stream_is_fetching(stream, access->time) || !stream->routed || stream->stale.bytes ||
        !stream_trusts(stream, word) || !stream_trusts(stream, behind) ||
        !(behind->fresh >> stream->fifo & 1) || access->time - behind->stored > LEDGER_BATCH_CYCLES ||
        stream->torn_at + LEDGER_BATCH_CYCLES > access->time || reporter_running(reporter) != word->writer ||
        !access_changes(reporter->gba, access))
        return;
    Blame blame;
    HoldUp hold_up = blame_lateness(stream, &blame, word->writer, access->time);
    stream->torn_at = access->time;
    reporter_add(
        reporter, (Occurrence){.kind = FINDING_AUDIO_STALE, FINDING_ERROR, access->time, 0, 1, &blame},
        "FIFO %c played a torn buffer: %s wrote across 0x%08X, where DMA was reading; %s %s",
        stream_letter(stream), reporter_name(reporter, word->writer), pass->end, blame_name(reporter, &blame),
        hold_up == HOLD_UP_NONE ? "must keep to samples that are not playing"
                                : describe_hold_up(hold_up, blame.function == word->writer));
}
