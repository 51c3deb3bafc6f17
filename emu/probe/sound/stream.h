// What one FIFO is playing. A pass is what DMA fetches from one restart to the next.
//   stream.c   follows the registers, bursts and samples
//   margins.c  how near the stream came to a fault
//   supply.c   fifo_underrun and fifo_overflow
//   stale.c    audio_stale
//   overread.c audio_overread
//   drift.c    audio_drift
#pragma once

#include "emu/probe/sound/mixer_search.h"

enum {
    BURST_BYTES = 16,
    FIFO_BYTES = 32,
    STREAM_WRITERS = 8,
    STREAM_WAITING_PASSES = 32,
    STREAM_UNPROVEN_RUNS = 4,
    // Samples that stay this close together are silence.
    SILENCE_RANGE = 1,
};

typedef struct SampleRange {
    int low, high;
} SampleRange;

// Widened to hold the four samples of a word.
static inline SampleRange sample_range_with(SampleRange range, uint32_t samples) {
#pragma GCC unroll 4
    for (unsigned shift = 0; shift < 32; shift += 8) {
        int sample = (int)(samples << shift) >> 24;
        range.low = sample < range.low ? sample : range.low;
        range.high = sample > range.high ? sample : range.high;
    }
    return range;
}

static inline bool sample_range_is_flat(SampleRange range) {
    return range.high - range.low <= SILENCE_RANGE;
}

typedef enum HoldUp {
    HOLD_UP_NONE,
    HOLD_UP_MASK,
    HOLD_UP_INTERRUPT,
    HOLD_UP_DMA,
    HOLD_UP_WORK,
    HOLD_UP_LAG,
    HOLD_UP_RESTART,
} HoldUp;

typedef struct Pass {
    uint32_t start;
    uint32_t end;      // of what it fetched
    uint32_t dropped;  // bytes at its end that were never played
    uint32_t loud_end; // of the last word that was not silence
    uint32_t mixed;    // bytes from its start that are known to be the mixer's
    uint32_t period;
    uint32_t habit;    // the length of the many like passes just before it; 0 if there were none
    uint64_t began;    // its first burst
    uint64_t ended;    // 0 while it lasts
    uint8_t batches;   // of its first word, when it began
    bool first;        // the FIFO had been empty, so its length depends on the timer's phase
    bool judged;       // it has been found to run on through memory, and is followed no further
    bool lagged;       // a V-blank was missed while it lasted
    bool looped;       // the next pass began where it had
    bool lost_request; // the interrupt that restarts it came again before it had been served
    HoldUp lost_by;    // why, if `blame` is for that
    HoldUp hold_up;    // why its restart was late
    Blame blame;       // whoever held the restart up, or else whoever began the pass
} Pass;

typedef enum Starvation {
    STARVED_BY_BUS,
    STARVED_BY_DMA_OFF,
    STARVED_BY_NO_REPEAT,
    STARVED_BY_RESET,
    STARVED_BY_FEEDER,
} Starvation;

// A gap after a reset, or a zero that overflowed: either is harmless if the program is starting sound anew.
typedef struct Doubt {
    uint64_t time; // 0 if there is none
    FindingKind kind;
    uint64_t missing;
    Blame blame;
} Doubt;

typedef struct Supply {
    bool fed; // since the stream was last stopped
    int8_t feeder;
    FunctionId feeding_function;
    int feeding_source;  // of the interrupt that wrote the FIFO, or -1
    uint64_t masked_at;  // when that source last found itself masked
    uint64_t masked_for; // the longest that it has found so since the last feed, by `masker`
    Blame masker;
    uint64_t fed_at;
    uint64_t overflowed_at, reset_at, channel_written_at;
    Blame resetter;

    uint64_t starved_at;     // 0 unless the FIFO is empty now
    uint64_t missing;        // samples
    uint32_t reported_frame; // the last that a finding has counted, plus one
    Starvation cause;
    bool one_shot; // what was cut off was neither mixed nor looped
    bool cuts_by_design;
    Blame blame;
    Doubt doubt;
} Supply;

// Consecutive words that were fetched again with no store in between.
typedef struct StaleRun {
    uint32_t bytes;
    uint32_t address;
    uint64_t time;
    SampleRange range;
    bool proven; // its words were known to be a mixer's
    bool busy;   // the CPU was not halted when it began
    FunctionId writer;
    HoldUp hold_up;
    Blame blame;
} StaleRun;

// What a stream's first pass fetched.
typedef struct Opening {
    uint32_t start, length;
    uint64_t began;
} Opening;

// Restarts that have come at a regular interval.
typedef struct Cadence {
    uint64_t first, last;
    uint32_t intervals;
    uint64_t shortest, longest;
} Cadence;

// What the program last did to the stream's DMA channel.
typedef struct Control {
    bool restarted; // since the last burst
    uint64_t started_at, stopped_at;
    int irq_source;   // of the interrupt that started it, or -1
    uint64_t late_at; // when a restart was last held up, by `delayer`
    Blame starter, stopper, delayer;
} Control;

typedef struct Stream {
    Reporter *reporter;
    Ledger *ledger;
    MixerSearch *search;
    uint8_t fifo;
    uint8_t channel;

    // Read from the registers when `changed`.
    bool changed;
    bool routed;
    uint8_t timer;
    uint32_t period;

    // The samples that it was last fed.
    int8_t sample;
    bool zero_word;
    uint64_t words;                   // since it was last stopped
    uint64_t flat_words, quiet_words; // in a row that did not move, and that stayed near zero
    uint64_t loud_at;

    bool passing;         // `pass` is open
    bool resting;         // DMA has left the buffer for a fixed source, and may be back
    bool followed;        // this burst's words belong to it
    bool settled;         // the FIFO has been filled since it was last empty on purpose
    uint32_t like_passes; // in a row with one start and length
    uint32_t usual_length;
    uint32_t shortest_habit;                  // of the stream's loops; 0 if it has had none
    uint32_t previous_start, previous_length; // of the pass before the open one
    uint64_t burst_at;
    uint32_t last_store;
    uint64_t torn_at;
    FunctionId writers[STREAM_WRITERS]; // that fill its buffer, the latest first
    Pass pass;
    Pass waiting[STREAM_WAITING_PASSES]; // for the mixer to show where its buffer ends
    uint32_t waiting_count;

    Control control;
    Supply supply;
    StaleRun stale;
    StaleRun unproven[STREAM_UNPROVEN_RUNS]; // played, and stale if their words turn out to be a mixer's
    uint32_t unproven_count;
    Opening opening;
    Cadence cadence;
    SoundStream *margins; // never null
    SoundStream unlisted; // stands in for the margins of what the result leaves out
} Stream;

static inline bool lengths_are_near(uint32_t length, uint32_t other) {
    return length - other + BURST_BYTES <= 2 * BURST_BYTES;
}

static inline char stream_letter(const Stream *stream) {
    return (char)('A' + stream->fifo);
}

static inline bool stream_is_writer(const Stream *stream, FunctionId function) {
    for (unsigned i = 0; i < STREAM_WRITERS; i++)
        if (stream->writers[i] == function)
            return true;
    return false;
}

static inline bool stream_trusts(const Stream *stream, const RamWord *word) {
    return word && word->trust[stream->fifo] >= TRUST_ESTABLISHED;
}

// The other FIFO's buffer, which the same mixer fills, may come right after this one's.
static inline bool stream_is_foreign(const Stream *stream, const RamWord *word) {
    return word->trust[!stream->fifo] > word->trust[stream->fifo] + TRUST_ESTABLISHED;
}

static inline bool stream_is_fetching(const Stream *stream, uint64_t time) {
    return stream->passing && stream->control.stopped_at < stream->burst_at &&
           time - stream->burst_at <= (uint64_t)FIFO_BYTES * stream->pass.period;
}

// Whether the code that last missed V-blank, the main loop or the V-blank handler, is what restarts DMA.
static inline bool stream_restart_lags(const Stream *stream) {
    return stream->control.irq_source == (stream->reporter->lagged_in_handler ? IRQ_VBLANK : -1);
}

static inline bool stream_was_audible(const Stream *stream, uint64_t time) {
    return stream->loud_at && stream->loud_at + GBA_FRAME_CYCLES > time;
}

void stream_init(Stream *stream, unsigned fifo, Reporter *reporter, Ledger *ledger, MixerSearch *search);
// Brings `routed`, `timer` and `period` up to date.
void stream_read_registers(Stream *stream);
void stream_add_writer(Stream *stream, FunctionId function);
void stream_dma_control(Stream *stream, uint64_t time, bool enable);
void stream_reset(Stream *stream, uint64_t time);
void stream_burst(Stream *stream, const GbaDmaBurst *burst);
void stream_feed(Stream *stream, const GbaAccess *access);
void stream_frame_end(Stream *stream, uint64_t time);
void stream_finish(Stream *stream);

// The margins to fill from now on.
void margins_select(Stream *stream, SoundFeed feed, uint64_t time);
void margins_note_refill(Stream *stream, uint64_t time);
void margins_note_restart(Stream *stream, uint64_t time);
// The open pass is over, and the next begins at `next`.
void margins_note_pass(Stream *stream, uint32_t next);

// `continues`: these samples go on with the sound that was playing.
void supply_resume(Stream *stream, uint64_t time, bool continues);
// The program writes one of the DMA channel's registers.
void supply_channel_written(Stream *stream, uint64_t time);
void supply_stop(Stream *stream);
// The source whose handler feeds the FIFO asks for an interrupt.
void supply_irq_raise(Stream *stream, uint64_t time, unsigned source);
void supply_empty(Stream *stream, uint64_t time, uint32_t count);
void supply_overflow(Stream *stream, uint64_t time);
void supply_reset(Stream *stream, uint64_t time);
void supply_frame_end(Stream *stream, uint64_t time);
void supply_finish(Stream *stream, uint64_t time);

void stale_fetch(Stream *stream, RamWord *word, const GbaAccess *access);
// The last `dropped` bytes that were fetched will not be played.
void stale_end_run(Stream *stream, uint32_t dropped);
// Reports the unproven runs whose words have earned trust since, and drops those that were a loop's.
void stale_judge_unproven(Stream *stream);
// A mixer that runs every second frame may always fill the same slots. These report the others: the start of
// the open pass as it ends, or a later part of `pass`, if it has such a slot.
void stale_end_pass(Stream *stream);
bool stale_is_unmixed_slot(Stream *stream, const Pass *pass);
// A store is about to begin a new batch at the word that DMA fetches next.
void stale_store_at_cursor(Stream *stream, const RamWord *word, const GbaAccess *access);

// The open pass is fetching more than the one before it did.
void overread_note_excess(Stream *stream, uint64_t time);
// The source whose handler restarts DMA asks for an interrupt. `merged`: its last request is still waiting.
void overread_irq_raise(Stream *stream, uint64_t time, bool merged);
// The open pass is over, and the next begins at `next`, which is 0 if there is none.
void overread_end_pass(Stream *stream, uint32_t next);
// Judges the passes that can be judged by now, or all of them if `time` is GBA_NEVER.
void overread_judge(Stream *stream, uint64_t time);

// The open pass is over, and the next begins at `next`.
void drift_end_pass(Stream *stream, uint32_t next);
// Whether restarts come regularly, at an interval that is not a whole number of bursts.
bool drift_is_present(const Stream *stream);
