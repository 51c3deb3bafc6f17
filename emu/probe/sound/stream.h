// What one FIFO is playing: its registers, its samples, and the passes of the DMA that feeds it. A pass is
// what DMA fetches from one restart to the next. These are the facts that the rules in this folder read;
// each rule keeps its own state, and audio.c hands out the events.
#pragma once

#include "emu/probe/sound/dac.h"
#include "emu/probe/sound/mixer_search.h"
#include "emu/probe/sound/tape.h"

enum {
    STREAM_WRITERS = 8,
    // A lag frame or a late restart goes on showing in the sound for this long, as the buffers go round.
    AFTERMATH_CYCLES = 4 * GBA_FRAME_CYCLES,
};

typedef enum CauseKind {
    CAUSE_UNKNOWN,
    CAUSE_NOT_ENDED,
    // The sound's work was late. From CAUSE_MASKED on, its interrupt or its DMA was kept waiting.
    CAUSE_LEFT_OUT,
    CAUSE_GREW,
    CAUSE_LAGGED,
    CAUSE_MASKED,
    CAUSE_IN_INTERRUPT,
    CAUSE_HAD_BUS,
    // The program itself upset the supply.
    CAUSE_NO_REPEAT,
    CAUSE_DMA_OFF,
    CAUSE_RESET,
    CAUSE_OVERFILLED,
} CauseKind;

// Who is to blame for a fault, and for what. cause.h finds and reports them.
typedef struct Cause {
    CauseKind kind;
    uint64_t time;
    Blame blame;
} Cause;

typedef struct Pass {
    uint32_t start, end; // of what it fetched
    uint32_t dropped;    // bytes at its end that were never played
    uint32_t loud_end;   // of the last word that was not silence
    uint32_t period;
    uint32_t usual;        // the length of the many like passes just before it; 0 if there were none
    uint64_t place;        // on the tape
    uint64_t began, ended; // `ended` is 0 while it lasts
    uint8_t batches;       // of its first word, when it began
    bool first;            // the FIFO had been empty, so its length depends on the timer's phase
    bool drifts;           // its restarts slip by a burst now and then anyway
    bool runaway;          // it has been reported as an over-read, and is followed no further
    uint32_t next;         // where the next pass began, or 0
    Cause cause;           // of its running on; its time is 0 unless it went past the usual length
} Pass;

// The lengths of the passes so far.
typedef struct Lengths {
    uint32_t usual, previous;
    uint32_t alike; // passes in a row with one start and the usual length
    uint32_t ring;  // the shortest length that many passes in a row have had; 0 if there is none
} Lengths;

// What the program last did to keep the FIFO supplied.
typedef struct Control {
    bool restarted; // since the last burst
    uint64_t started_at, stopped_at;
    int irq_source; // of the interrupt that started DMA or wrote the FIFO, or -1
    Blame starter, stopper;
} Control;

typedef struct Stream {
    Reporter *reporter;
    MixerSearch *search;
    Ledger *ledger;
    uint8_t fifo, channel;

    // Read from the registers when `changed`.
    bool changed, routed;
    uint8_t timer;
    uint8_t gain; // the output's steps for one step of a sample, when it was last routed
    uint32_t period;

    Tape tape;
    uint64_t loud_at;  // when it was last given samples that were not silence
    uint64_t burst_at; // of the last burst of a pass
    bool passing;      // `pass` is open
    bool settled;      // the FIFO has been filled since it was last empty on purpose
    // For the rules in shape/, which leave alone what another rule judges.
    uint64_t spoiled_at; // when its samples were last wrong for such a reason
    bool starved;        // it is empty in a way that is, or may turn out to be, an underrun

    Pass pass;
    Lengths lengths;
    Control control;
    FunctionId writers[STREAM_WRITERS]; // that fill its buffer, the latest first
    Cause hold_up;                      // the last time that its interrupt was kept waiting
} Stream;

static inline char stream_letter(const Stream *stream) {
    return (char)('A' + stream->fifo);
}

static inline bool stream_trusts(const Stream *stream, const RamWord *word) {
    return word && word->trust[stream->fifo] >= TRUST_ESTABLISHED;
}

static inline bool stream_is_mixed_at(const Stream *stream, uint32_t address) {
    return stream_trusts(stream, ledger_word(stream->ledger, address));
}

// Whether the stream's mixer stored a word. The other FIFO's buffer, which the same mixer fills, may come
// right after this one's.
static inline bool stream_mixer_wrote(const Stream *stream, const RamWord *word) {
    for (unsigned i = 0; i < STREAM_WRITERS; i++)
        if (stream->writers[i] == word->writer || stream->writers[i] == word->first_writer)
            return word->stored &&
                   word->trust[!stream->fifo] <= word->trust[stream->fifo] + TRUST_ESTABLISHED;
    return false;
}

static inline bool stream_was_audible(const Stream *stream, uint64_t time) {
    return stream->loud_at && stream->loud_at + GBA_FRAME_CYCLES > time;
}

// Whether the game has missed a V-blank shortly before `time`, or since. A main loop that misses one waits
// for the next, so the gap in its mixing plays up to two and a half frames later.
static inline bool stream_lags(const Stream *stream, uint64_t time) {
    uint64_t lagged_at = stream->reporter->lagged_at;
    return lagged_at && time < lagged_at + GBA_FRAME_CYCLES * 5 / 2;
}

// `stream` is zeroed.
void stream_init(Stream *stream, unsigned fifo, MixerSearch *search);
// Brings `routed`, `timer`, `gain` and `period` up to date.
void stream_read_registers(Stream *stream);
void stream_add_writer(Stream *stream, FunctionId function);
// The code that is running starts DMA, or writes the FIFO itself.
void stream_note_starter(Stream *stream, uint64_t time);
void stream_begin_pass(Stream *stream, const GbaDmaBurst *burst);
// Learns the usual length from the pass that has just ended.
void stream_learn_length(Stream *stream);
// The sound is over, and the next has to show again where its buffer is.
void stream_forget(Stream *stream);
// Whether `bytes` that the mixer never fills are whole slots of its ring, which it leaves out because the
// game lags. A buffer that is only too small lacks less.
bool stream_skips_slots(const Stream *stream, const Pass *pass, uint32_t bytes);
// If one of the first `channels` DMA channels has kept the bus for a sample or more at `time`, blames it.
bool stream_blame_bus(const Stream *stream, Blame *blame, int channels, uint64_t time);
// How far the wave jumps from the pass that has ended to the next, and the steepest of its last few steps.
int stream_seam_jump(const Stream *stream, int *steepest);
// One occurrence of `samples` bad samples from `time` on, which are up to `error` steps of a sample out.
Occurrence stream_fault(const Stream *stream, FindingKind kind, uint64_t time, uint64_t samples, int error,
                        const Blame *blame);
