#include "emu/probe/sound/dropout.h"

#include "emu/probe/sound/cause.h"

enum {
    // A silence no longer than this is lost in the wave itself.
    LEAST_SAMPLES = 2 * BURST_BYTES,
    // A sound that is quieter than this on either side of the silence has ended or begun by itself.
    LEAST_AMPLITUDE = 3,
    // A program has this long to start a stream that is ready, and must mix for it in so many frames.
    START_CYCLES = 30 * GBA_FRAME_CYCLES,
    MIXES = 16,
};

// How far a stretch of sound goes from the level of the silence.
static int amplitude_of(SampleRange range, int silence) {
    return MAX(range.high - silence, silence - range.low);
}

// An engine may make its rests by clearing its buffer in other code, or by playing a block of zeros. Such
// silence is a dropout only if it stands in for whole frames, and cleared ones only if those lagged. A long
// silence is a pause, unless the game lagged for all of it.
static bool was_late(const Dropout *dropout, const Stream *stream) {
    uint64_t cycles = dropout->ended - dropout->began, slack = (uint64_t)BURST_BYTES * stream->pass.period;
    bool whole_frames = (cycles + slack) % GBA_FRAME_CYCLES <= 2 * slack;
    bool is_long = cycles > AFTERMATH_CYCLES + slack;
    if (((dropout->cleared || dropout->elsewhere) && !whole_frames) || (dropout->cleared && is_long))
        return false;
    if (dropout->cleared || is_long)
        return dropout->lags_at_end && dropout->cause.kind >= CAUSE_GREW;
    return dropout->cause.kind != CAUSE_UNKNOWN;
}

static void judge_silence(Dropout *dropout, const Stream *stream) {
    const Tape *tape = &stream->tape;
    int after =
        amplitude_of(tape_range(tape, dropout->place + dropout->samples, NEIGHBOUR_SAMPLES), dropout->level);
    if (dropout->samples > LEAST_SAMPLES && after >= LEAST_AMPLITUDE && was_late(dropout, stream) &&
        range_is_flat(tape_range(tape, dropout->place, dropout->samples))) {
        Occurrence fault = stream_fault(stream, FINDING_AUDIO_DROPOUT, dropout->began, dropout->samples,
                                        MAX(dropout->amplitude, after), NULL);
        cause_report(stream, &dropout->cause, fault, "fell silent for %.0f ms and then went on",
                     1e3 * fault.damage.cycles / GBA_CYCLES_PER_SECOND);
    }
    dropout->began = dropout->ended = 0;
}

static void begin_silence(Dropout *dropout, Stream *stream, uint64_t time) {
    const Tape *tape = &stream->tape;
    dropout->place = tape->count - FIFO_WORD;
    dropout->level = tape_sample(tape, dropout->place);
    dropout->amplitude =
        amplitude_of(tape_range(tape, dropout->place - NEIGHBOUR_SAMPLES, NEIGHBOUR_SAMPLES), dropout->level);
    if (dropout->amplitude < LEAST_AMPLITUDE || !stream->routed)
        return;
    dropout->began = tape_time(tape, dropout->place);
    dropout->cleared = false;
    dropout->elsewhere = stream->passing && !stream_is_mixed_at(stream, stream->pass.start);
    dropout->cause = cause_of_late_mix(stream, dropout->mixer, time);
}

void dropout_note_word(Dropout *dropout, Stream *stream, const RamWord *word, bool loud, uint64_t time) {
    const Tape *tape = &stream->tape;
    if (dropout->ended && tape->count >= dropout->place + dropout->samples + NEIGHBOUR_SAMPLES)
        judge_silence(dropout, stream);
    if (dropout->ended)
        return;
    if (dropout->began && word && (word->writer == dropout->mixer || (loud && stream_trusts(stream, word)))) {
        dropout->samples = tape->count - FIFO_WORD - dropout->place;
        dropout->ended = tape_time(tape, tape->count - FIFO_WORD);
        dropout->lags_at_end = stream_lags(stream, time);
    } else if (dropout->began) {
        dropout->cleared |= word != NULL;
        dropout->began = loud ? 0 : dropout->began;
    } else {
        if (dropout->mixer != FUNCTION_NONE &&
            range_is_flat(tape_range(tape, tape->count - FIFO_WORD, FIFO_WORD)))
            begin_silence(dropout, stream, time);
        if (!dropout->began)
            dropout->mixer = loud && stream_trusts(stream, word) ? word->writer : FUNCTION_NONE;
    }
}

void dropout_frame_end(Dropout *dropout, Stream *stream, uint64_t time) {
    if (dropout->played)
        return;
    stream_read_registers(stream);
    Gba *gba = stream->reporter->gba;
    GbaDmaInfo dma = gba_dma_info(gba, stream->channel);
    const RamWord *word = ledger_word(stream->ledger, dma.source);
    dropout->played = stream->burst_at || stream->period;
    if (dropout->played || !stream->routed || !word || !(dma.control & DMACNT_ENABLE) ||
        dma.destination != (uint32_t)(IO_FIFO_A + stream->fifo * FIFO_WORD)) {
        dropout->ready_at = 0;
        return;
    }
    ledger_watch(stream->ledger, dma.source);
    dropout->mixes =
        dropout->ready_at ? dropout->mixes + (word->stored && word->stored + AFTERMATH_CYCLES > time) : 0;
    dropout->ready_at = dropout->ready_at ? dropout->ready_at : time;
}

// An engine that has primed the FIFO and parked DMA on a word of silence is only waiting for its timer, too.
void dropout_finish(Dropout *dropout, Stream *stream, uint64_t time) {
    if (dropout->ended)
        judge_silence(dropout, stream);
    if (!dropout->ready_at || time < dropout->ready_at + START_CYCLES)
        return;
    Gba *gba = stream->reporter->gba;
    GbaDmaInfo dma = gba_dma_info(gba, stream->channel);
    SampleRange range = {INT8_MAX, INT8_MIN};
    for (uint32_t offset = 0; offset < NEIGHBOUR_SAMPLES; offset++)
        range = range_with(range, (int8_t)gba_peek(gba, dma.source + offset, 1));
    bool parked = dma.control & DMACNT_SOURCE_FIXED && gba_fifo_level(gba, stream->fifo);
    if (!parked && (dropout->mixes < MIXES || range_is_flat(range)))
        return;
    uint64_t cycles = time - dropout->ready_at;
    Occurrence fault = stream_fault(stream, FINDING_AUDIO_DROPOUT, dropout->ready_at, cycles / PAIR_CYCLES,
                                    parked ? 1 : amplitude_of(range, 0), &stream->control.starter);
    fault.last_time = time - 1;
    fault.damage.cycles = MIN(cycles, UINT32_MAX);
    fault.fix = "Start the timer that SOUNDCNT_H chooses for this FIFO.";
    reporter_add(stream->reporter, fault,
                 "FIFO %c never played: %s started its DMA and it had samples ready, but timer %u never ran",
                 stream_letter(stream), blame_name(stream->reporter, fault.blame), stream->timer);
}
