#include "emu/probe/sound/overread.h"

#include "emu/probe/sound/cause.h"

#include <string.h>

enum { NEAR_BYTES = 4 * BURST_BYTES, HINDSIGHT_BATCHES = 3, HINDSIGHT_CYCLES = 24 * GBA_FRAME_CYCLES };

static const uint32_t NO_END = UINT32_MAX;

// The usual length may be a burst or two out, so an interrupt that waits anywhere near it is noted.
void overread_burst(Stream *stream, uint64_t time) {
    Pass *pass = &stream->pass;
    uint32_t usual = stream->lengths.usual, length = pass->end - pass->start;
    if (usual && !pass->cause.time && length >= usual + (pass->drifts ? BURST_BYTES : 0)) {
        Cause cause = cause_of_late_supply(stream, time);
        pass->cause = cause.kind ? cause : pass->cause;
        pass->cause.time = time;
    } else if (pass->cause.kind == CAUSE_LEFT_OUT && length < usual + NEAR_BYTES) {
        // Work that holds the restart up may only just have begun when the first extra burst came.
        Cause cause = cause_of_late_supply(stream, time);
        pass->cause = cause.kind == CAUSE_GREW ? cause : pass->cause;
    } else if ((pass->cause.time || !pass->usual) && length - usual + NEAR_BYTES < 2 * NEAR_BYTES) {
        cause_note_wait(stream, false, time);
    }
}

// Where a buffer ends. Each of these gives NO_END if it cannot tell.

static uint32_t declared_end(const Stream *stream, const Pass *pass) {
    const SoundBuffers *buffers = &stream->reporter->config.buffers;
    for (const SoundBuffer *buffer = buffers->list; buffer < buffers->list + buffers->count; buffer++)
        if (pass->start - buffer->address < buffer->size)
            return buffer->address + buffer->size;
    return NO_END;
}

// Where the mixer stops writing. A word that is stored straight after the one before it is the mixer's too,
// whatever function does it. The mixer's own scratch memory may come right after its ring, but is not usually
// played. A lone variable that keeps changing is no buffer.
static uint32_t mixed_end(const Stream *stream, const Pass *pass) {
    uint32_t end = pass->start, usual = pass->start + pass->usual;
    for (const RamWord *word, *last = NULL; end < pass->end && (word = ledger_word(stream->ledger, end));
         end += FIFO_WORD, last = word) {
        bool follows = last && word->stored && word->stored - last->stored < GBA_LINE_CYCLES &&
                       !word->trust[!stream->fifo];
        if (!follows && !stream_trusts(stream, word) && !stream_mixer_wrote(stream, word))
            break;
    }
    bool ran_on = pass->usual && pass->end > usual + BURST_BYTES;
    while (usual < end && stream_is_mixed_at(stream, usual))
        usual += FIFO_WORD;
    end = ran_on ? MIN(end, usual) : end;
    bool skipped = stream_skips_slots(stream, pass, pass->end - end);
    return end - pass->start < BURST_BYTES || skipped ? NO_END : end;
}

// Sound that nothing rewrites ends with its symbol, where its loop usually does, or at the latest with the
// memory that it is in. A sound in ROM that is triggered again and again looks like a loop, and may play on
// when that stops. A loop that drifts may have room for its longer passes.
static uint32_t static_end(const Stream *stream, const Pass *pass) {
    const Reporter *reporter = stream->reporter;
    const Symbol *symbol = symbols_at(reporter->stack->functions->symbols, reporter->gba, pass->start);
    bool held_up = pass->cause.kind >= CAUSE_MASKED;
    size_t size;
    if (symbol && symbol->kind == SYMBOL_DATA && symbol->size >= FIFO_BYTES)
        return symbol->address + symbol->size;
    if (pass->usual && (held_up || pass->end - pass->start > pass->usual + BURST_BYTES) &&
        (ledger_covers(pass->start) || (pass->next == pass->start && held_up)))
        return pass->start + pass->usual;
    return gba_memory(reporter->gba, pass->start, &size) ? pass->start + size : NO_END;
}

// Reports what a pass played beyond `end`, if that could be heard: in a stream that goes on, silence is
// a gap, but after a sound that plays once it is only the sound's end. A first pass may run a FIFO's length
// ahead, and a reset comes a sample or two sooner or later with the latency of its interrupt.
static bool report_beyond(const Stream *stream, const Pass *pass, uint32_t end) {
    uint32_t allowance = pass->first ? FIFO_BYTES : pass->dropped ? FIFO_WORD : 0;
    uint32_t played_end = pass->end - pass->dropped, size = end - pass->start;
    bool goes_on = pass->usual || ledger_covers(pass->start);
    if (end == NO_END || played_end <= end + allowance ||
        pass->loud_end + (goes_on ? FIFO_BYTES : 0) <= end + (goes_on ? 0 : FIFO_WORD))
        return false;
    const Tape *tape = &stream->tape;
    uint64_t place = pass->place + size, time = pass->began + (uint64_t)size * pass->period;
    uint32_t played = played_end - end;
    time = tape->count - place < TAPE_SAMPLES ? tape_time(tape, place) : time;
    cause_report(
        stream, &pass->cause,
        stream_fault(stream, FINDING_AUDIO_OVERREAD, time, played, tape_error(tape, place, played), NULL),
        "was given %s%u bytes past the %u at 0x%08X by its DMA, and %u of them were played",
        pass->ended ? "" : "more than ", pass->end - end, size, pass->start, played);
    return true;
}

static bool has_hindsight(const Stream *stream, const Pass *pass) {
    const RamWord *first = ledger_word(stream->ledger, pass->start);
    return first && (uint8_t)(first->batches - pass->batches) >= HINDSIGHT_BATCHES;
}

// The start of the next pass, if a pass through a mixer's buffer ran into it.
static uint32_t overlap_start(const Stream *stream, const Pass *pass) {
    return pass->next > pass->start && pass->next < pass->end && stream_is_mixed_at(stream, pass->start)
               ? pass->next
               : NO_END;
}

static bool judge(Stream *stream, const Pass *pass) {
    const RamWord *first = ledger_word(stream->ledger, pass->start);
    uint32_t end = declared_end(stream, pass);
    if (end == NO_END && (has_hindsight(stream, pass) || stream_trusts(stream, first))) {
        stream_add_writer(stream, first->writer);
        end = mixed_end(stream, pass);
        if (end != pass->end) // the search has not had the whole passes that it looks for
            mixer_search_suspect(stream->search, first->writer, GBA_NEVER);
    } else if (end == NO_END &&
               (!first || (first->batches == pass->batches && !first->trust[stream->fifo]))) {
        end = static_end(stream, pass);
    }
    if (!pass->drifts || pass->end - pass->next > BURST_BYTES)
        end = MIN(end, overlap_start(stream, pass));
    return (pass->ended || end < pass->end - 2 * FIFO_BYTES) && report_beyond(stream, pass, end);
}

static void judge_oldest(Overread *overread, Stream *stream) {
    judge(stream, overread->waiting);
    memmove(overread->waiting, overread->waiting + 1, --overread->waiting_count * sizeof *overread->waiting);
}

// Passes that are all too long show no excess over each other. A wait or a lagging restart explains them.
static void complete_cause(Stream *stream, uint64_t time) {
    Cause *cause = &stream->pass.cause;
    if (cause->kind < CAUSE_MASKED && stream->hold_up.time > stream->pass.began)
        *cause = stream->hold_up;
    else if (cause->kind == CAUSE_NOT_ENDED && stream_lags(stream, time))
        *cause = cause_of_late_supply(stream, time);
}

void overread_judge(Overread *overread, Stream *stream, uint64_t time) {
    for (const Pass *pass = overread->waiting; overread->waiting_count; judge_oldest(overread, stream))
        if (ledger_covers(pass->start) && !has_hindsight(stream, pass) &&
            time - pass->ended < HINDSIGHT_CYCLES)
            break;
    if (stream->passing && !stream->pass.runaway && has_hindsight(stream, &stream->pass))
        stream->pass.runaway = judge(stream, &stream->pass);
}

// A pass that ran into the start of the next has had its samples early: they are not stale the second time.
void overread_end_pass(Overread *overread, Stream *stream) {
    const Pass *pass = &stream->pass;
    uint32_t overlap = overlap_start(stream, pass);
    for (uint32_t address = overlap; address < pass->end && ledger_covers(address); address += FIFO_WORD) {
        RamWord *word = ledger_word(stream->ledger, address);
        word->fresh |= (word->stored && !word->replays[stream->fifo]) << stream->fifo;
    }
    if (pass->runaway)
        return;
    complete_cause(stream, pass->ended);
    if (overlap != NO_END ||
        (stream_is_mixed_at(stream, pass->start) && stream_is_mixed_at(stream, pass->end - FIFO_WORD))) {
        judge(stream, pass);
        return;
    }
    if (overread->waiting_count == OVERREAD_WAITING)
        judge_oldest(overread, stream);
    overread->waiting[overread->waiting_count++] = *pass;
}
