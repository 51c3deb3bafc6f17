// How near each stream came to a fault.
#pragma once

#include "emu/probe/sound/stream.h"

typedef struct Margins {
    SoundStream *stream;  // never null
    SoundStream unlisted; // stands in for what the result leaves out
    uint32_t last_store;  // the mixer's, in the stream's buffer
} Margins;

// The FIFO is being refilled from `feed` when it holds `level` samples. `in_time`: it was playing.
void margins_note_refill(Margins *margins, const Stream *stream, SoundFeed feed, unsigned level, bool in_time,
                         uint64_t time);
// The program turns the stream's DMA off.
void margins_note_restart(Margins *margins, const Stream *stream, uint64_t time);
// The pass that has just ended is followed by another.
void margins_note_pass(Margins *margins, const Stream *stream);

// DMA fetches a word that the mixer stored `lead` cycles ago.
static inline void margins_note_lead(Margins *margins, uint64_t lead, uint64_t time) {
    if (lead < (uint64_t)margins->stream->least_lead) {
        margins->stream->least_lead = (int32_t)lead;
        margins->stream->least_lead_at = gba_moment(time);
    }
}
