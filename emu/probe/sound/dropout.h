// audio_dropout: silence that the mixer did not make, between stretches of sound that it did, because it was
// late. A rest in the music is made by the mixer, and a pause is not late, so neither counts. A stream that
// is ready to play and whose timer never runs is a dropout too.
#pragma once

#include "emu/probe/sound/stream.h"

typedef struct Dropout {
    FunctionId mixer; // of the last word of mixed sound, or FUNCTION_NONE
    // The silence since that word.
    uint64_t began, ended; // 0 until it has
    uint64_t place, samples;
    bool cleared;   // other code wrote it
    bool elsewhere; // DMA was pointed at memory that the mixer does not write
    bool lags_at_end;
    int level;
    int amplitude; // of the sound before it
    Cause cause;

    uint64_t ready_at; // since when the FIFO has had all but its timer, or 0
    uint32_t mixes;    // frames since then in which the start of its buffer had lately been written
    bool played;
} Dropout;

void dropout_note_word(Dropout *dropout, Stream *stream, const RamWord *word, bool loud, uint64_t time);

// DMA has put a word on the tape. `word` is null unless it has been stored since it was last fetched.
static inline void dropout_fetch(Dropout *dropout, Stream *stream, const RamWord *word, bool loud,
                                 uint64_t time) {
    bool stays_silent = !loud && dropout->mixer == FUNCTION_NONE;
    if (dropout->began || (!stays_silent && (word ? word->writer : FUNCTION_NONE) != dropout->mixer))
        dropout_note_word(dropout, stream, word, loud, time);
}

void dropout_frame_end(Dropout *dropout, Stream *stream, uint64_t time);
void dropout_finish(Dropout *dropout, Stream *stream, uint64_t time);
