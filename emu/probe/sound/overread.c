// Where a buffer ends is learnt with hindsight. A mixer's buffer ends where the mixer stops writing, so a
// pass waits until the mixer has been round again. Static sound ends with its symbol or, in a loop, where
// the passes before ended.
#include "emu/probe/sound/stream.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_PASS_ALLOWANCE = 32,
    // A reset comes a sample or two sooner or later with the latency of its interrupt.
    RESET_ALLOWANCE = FIFO_WORD,
    HINDSIGHT_BATCHES = 3,
    HINDSIGHT_CYCLES = 24 * GBA_FRAME_CYCLES,
    // Work in the main program that took this long is why its restart was late.
    CULPRIT_CYCLES = GBA_FRAME_CYCLES / 3,
    // The other FIFO's burst may come between this one's and the transfer that both interrupted.
    OTHER_BURST_CYCLES = 64,
};

static uint32_t played_end(const Pass *pass) {
    return pass->end - pass->dropped;
}

static HoldUp blame_late_restart(const Stream *stream, Blame *blame, uint64_t time) {
    const Reporter *reporter = stream->reporter;
    int source = stream->control.irq_source;
    const BusHold *lowest = &reporter->bus.holds[DMA_CHANNEL_COUNT - 1];
    if (time - lowest->until < OTHER_BURST_CYCLES && time - lowest->from > stream->period) {
        blame_channel(reporter, blame, DMA_CHANNEL_COUNT - 1);
        return HOLD_UP_DMA;
    }
    const CallStack *stack = reporter->stack;
    if (source >= 0 && stack->level && time - stack->levels[stack->level].began > stream->period) {
        blame_worker(reporter, blame, time);
        if (call_path_has(&blame->path, stream->writers[0]))
            blame->function = stream->writers[0];
        return HOLD_UP_INTERRUPT;
    }
    if (source >= 0)
        return !stack->level && blame_mask(reporter, blame, source, time, 0) ? HOLD_UP_MASK : HOLD_UP_NONE;
    return blame_heaviest(reporter, blame) >= CULPRIT_CYCLES ? HOLD_UP_WORK : HOLD_UP_NONE;
}

void overread_note_excess(Stream *stream, uint64_t time) {
    Pass *pass = &stream->pass;
    Blame blame;
    bool by_drift = pass->end - pass->start < stream->usual_length + BURST_BYTES && drift_is_present(stream);
    pass->hold_up = by_drift ? HOLD_UP_NONE : blame_late_restart(stream, &blame, time);
    if (pass->hold_up == HOLD_UP_NONE)
        return;
    pass->blame = stream->control.delayer = blame;
    stream->control.late_at = time;
}

// This names a culprit even if the passes before were too irregular to show when the restart was due.
static void note_lost_request(Stream *stream, uint64_t time) {
    Pass *pass = &stream->pass;
    Blame blame;
    pass->lost_request = true;
    if (pass->hold_up != HOLD_UP_NONE || pass->lost_by != HOLD_UP_NONE ||
        !stream_trusts(stream, ledger_word(stream->ledger, pass->start)))
        return;
    pass->lost_by = blame_late_restart(stream, &blame, time);
    if (pass->lost_by != HOLD_UP_NONE)
        pass->blame = blame;
}

// If the handler has served every request and returned without a restart, a hold-up that is over was not why.
static void review_hold_up(Stream *stream, uint64_t time) {
    Pass *pass = &stream->pass;
    Blame blame;
    if (stream->reporter->stack->level || blame_late_restart(stream, &blame, time) == pass->hold_up)
        return;
    pass->hold_up = HOLD_UP_NONE;
    pass->blame = stream->control.starter;
    stream->control.late_at = 0;
}

void overread_irq_raise(Stream *stream, uint64_t time, bool merged) {
    if (!stream->passing || stream->control.restarted)
        return;
    if (merged)
        note_lost_request(stream, time);
    else if (stream->pass.hold_up != HOLD_UP_NONE && !stream->pass.lost_request)
        review_hold_up(stream, time);
}

static void describe_cause(const Stream *stream, const Pass *pass, char *text, size_t size) {
    static const char *const HOW[] = {[HOLD_UP_MASK] = "ran with IRQs masked",
                                      [HOLD_UP_INTERRUPT] = "was still running in an interrupt",
                                      [HOLD_UP_DMA] = "had the bus",
                                      [HOLD_UP_WORK] = "was still working"};
    const char *culprit = blame_name(stream->reporter, &pass->blame);
    HoldUp hold_up = pass->hold_up != HOLD_UP_NONE ? pass->hold_up : pass->lost_by;
    if (hold_up == HOLD_UP_NONE)
        snprintf(text, size, "%s started it, and it must be restarted before it has fetched them all",
                 culprit);
    else
        snprintf(text, size, "its restart was late because %s %s", culprit, HOW[hold_up]);
}

static uint64_t time_of_fetch(const Stream *stream, const Pass *pass, uint32_t offset) {
    uint64_t time = pass->began + (uint64_t)(offset - offset % BURST_BYTES) * pass->period;
    uint64_t latest = pass->ended ? pass->ended : gba_time(stream->reporter->gba);
    return time < latest ? time : latest;
}

// Reports what a pass played beyond `limit`, if that could be heard.
static void report_beyond(Stream *stream, const Pass *pass, uint32_t limit) {
    uint32_t allowance = pass->first ? FIRST_PASS_ALLOWANCE : pass->dropped ? RESET_ALLOWANCE : 0;
    if (played_end(pass) <= limit + allowance || pass->loud_end + FIFO_BYTES <= limit)
        return;
    char cause[CLAUSE_SIZE];
    describe_cause(stream, pass, cause, sizeof cause);
    uint32_t size = limit - pass->start;
    reporter_add(stream->reporter,
                 (Occurrence){.kind = FINDING_AUDIO_OVERREAD,
                              FINDING_ERROR,
                              time_of_fetch(stream, pass, size),
                              0,
                              1,
                              &pass->blame},
                 "FIFO %c's DMA fetched %s%u bytes past the %u at 0x%08X, and %u of them were played; %s",
                 stream_letter(stream), pass->ended ? "" : "more than ", pass->end - limit, size, pass->start,
                 played_end(pass) - limit, cause);
}

// Mixers' buffers

static bool is_mixed(const Stream *stream, uint32_t address) {
    const RamWord *word = ledger_word(stream->ledger, address);
    return stream_trusts(stream, word) || (word && word->stored && stream_is_writer(stream, word->writer) &&
                                           !stream_is_foreign(stream, word));
}

static uint32_t mixed_end(const Stream *stream, uint32_t from, uint32_t end) {
    while (from < end && is_mixed(stream, from))
        from += FIFO_WORD;
    return from;
}

// The mixer's own scratch memory may come right after its ring, and is not played again and again.
static uint32_t buffer_end(const Stream *stream, const Pass *pass) {
    uint32_t end = mixed_end(stream, pass->start + pass->mixed, pass->end), usual = pass->start + pass->habit;
    bool ran_on = pass->habit && pass->end > usual + BURST_BYTES &&
                  !stream_trusts(stream, ledger_word(stream->ledger, usual + BURST_BYTES));
    return ran_on && usual < end ? usual : end;
}

static bool has_hindsight(const Stream *stream, const Pass *pass) {
    const RamWord *first = ledger_word(stream->ledger, pass->start);
    return first && (uint8_t)(first->batches - pass->batches) >= HINDSIGHT_BATCHES;
}

// Gives whether it ran out of the buffer.
static bool judge_mixed(Stream *stream, Pass *pass) {
    FunctionId writer = ledger_word(stream->ledger, pass->start)->writer;
    stream_add_writer(stream, writer);
    if (stale_is_unmixed_slot(stream, pass))
        return true;
    uint32_t limit = buffer_end(stream, pass);
    pass->mixed = limit - pass->start;
    // A lone variable that keeps changing is not a buffer.
    if (pass->mixed < BURST_BYTES || limit + (pass->ended ? 0 : 2 * FIRST_PASS_ALLOWANCE) >= pass->end)
        return false;
    mixer_search_suspect(stream->search, writer, GBA_NEVER);
    report_beyond(stream, pass, limit);
    return true;
}

// Static sound

// A sound in ROM that is triggered again and again looks like a loop, and may play on when that stops. A
// loop that drifts may have room for its longer passes.
static bool broke_loop(const Pass *pass) {
    if (!pass->habit ||
        (pass->hold_up == HOLD_UP_NONE && pass->end - pass->start <= pass->habit + BURST_BYTES))
        return false;
    return ledger_covers(pass->start) ||
           (pass->looped && (pass->hold_up == HOLD_UP_MASK || pass->hold_up == HOLD_UP_DMA));
}

// Wherever a sound ends, it is not beyond the cartridge or the RAM that it began in.
static void judge_runaway(Stream *stream, const Pass *pass) {
    size_t size;
    if (!gba_memory(stream->reporter->gba, pass->start, &size) || pass->loud_end <= pass->start + size ||
        played_end(pass) <= pass->start + size + FIRST_PASS_ALLOWANCE)
        return;
    const char *starter = blame_name(stream->reporter, &pass->blame);
    reporter_add(
        stream->reporter,
        (Occurrence){.kind = FINDING_AUDIO_OVERREAD,
                     FINDING_ERROR,
                     time_of_fetch(stream, pass, size),
                     0,
                     1,
                     &pass->blame},
        "FIFO %c's DMA played all that follows 0x%08X, and ran off the end of %s; %s started it, and it "
        "must be stopped or restarted when the sound ends",
        stream_letter(stream), pass->start, ledger_covers(pass->start) ? "RAM" : "the cartridge", starter);
}

static void judge_static(Stream *stream, const Pass *pass) {
    const Reporter *reporter = stream->reporter;
    const Symbol *symbol = symbols_at(reporter->stack->functions->symbols, reporter->gba, pass->start);
    if (symbol && symbol->kind == SYMBOL_DATA && symbol->size >= FIFO_BYTES) {
        uint32_t limit = symbol->address + symbol->size;
        // Zeros after a sound that plays once are only its end.
        if (pass->habit || pass->loud_end > limit + FIFO_WORD)
            report_beyond(stream, pass, limit);
    } else if (broke_loop(pass)) {
        report_beyond(stream, pass, pass->start + pass->habit);
    } else {
        judge_runaway(stream, pass);
    }
}

// Gives false if it has to wait.
static bool judge(Stream *stream, Pass *pass, uint64_t time) {
    const RamWord *first = ledger_word(stream->ledger, pass->start);
    bool hindsight = has_hindsight(stream, pass);
    if (first && !hindsight && time - pass->ended < HINDSIGHT_CYCLES)
        return false;
    if (hindsight || stream_trusts(stream, first))
        judge_mixed(stream, pass);
    else if (!first || (first->batches == pass->batches && !first->trust[stream->fifo]))
        judge_static(stream, pass);
    return true;
}

void overread_judge(Stream *stream, uint64_t time) {
    uint32_t done = 0;
    while (done < stream->waiting_count && judge(stream, &stream->waiting[done], time))
        done++;
    stream->waiting_count -= done;
    if (done)
        memmove(stream->waiting, stream->waiting + done, stream->waiting_count * sizeof *stream->waiting);
    Pass *pass = &stream->pass;
    if (stream->passing && !pass->judged && has_hindsight(stream, pass))
        pass->judged = judge_mixed(stream, pass);
}

// A pass that ran into the start of the next has had its samples early: they are not stale the second time.
static void judge_overlap(Stream *stream, uint32_t next) {
    const Pass *pass = &stream->pass;
    for (uint32_t address = next; address < pass->end && ledger_covers(address); address += FIFO_WORD) {
        RamWord *word = ledger_word(stream->ledger, address);
        if (word->stored && !word->replays[stream->fifo])
            word->fresh |= 1u << stream->fifo;
    }
    if (drift_is_present(stream) && pass->end - next <= BURST_BYTES)
        return;
    uint32_t limit = buffer_end(stream, pass); // the program may have moved its buffer further on
    report_beyond(stream, pass, pass->habit && limit < next ? limit : next);
}

// Passes that are all too long show no excess over each other. They are so if the code that restarts them,
// the main loop or the V-blank handler, keeps running into the next V-blank.
static void blame_steady_lateness(Stream *stream) {
    Pass *pass = &stream->pass;
    const Reporter *reporter = stream->reporter;
    if (pass->hold_up != HOLD_UP_NONE || !pass->lagged || !stream_restart_lags(stream))
        return;
    pass->hold_up = reporter->lagged_in_handler ? HOLD_UP_INTERRUPT : HOLD_UP_WORK;
    pass->blame = reporter->lag_blame;
}

void overread_end_pass(Stream *stream, uint32_t next) {
    const Pass *pass = &stream->pass;
    blame_steady_lateness(stream);
    bool trusted = stream_trusts(stream, ledger_word(stream->ledger, pass->start));
    if (pass->judged)
        return;
    if (trusted && next > pass->start && next < pass->end) {
        judge_overlap(stream, next);
        return;
    }
    if (trusted && stream_trusts(stream, ledger_word(stream->ledger, pass->end - FIFO_WORD)) &&
        pass->end - pass->start <= stream->usual_length)
        return;
    if (stream->waiting_count == STREAM_WAITING_PASSES) {
        judge(stream, stream->waiting, GBA_NEVER);
        memmove(stream->waiting, stream->waiting + 1, --stream->waiting_count * sizeof *stream->waiting);
    }
    stream->waiting[stream->waiting_count++] = *pass;
}
