// audio_click in the samples that a FIFO plays: a file header, a lone spike in quiet sound, or a level far
// from zero that a stopped FIFO holds. speaker.h and notes.h have the clicks that register writes make.
#pragma once

#include "emu/probe/sound/stream.h"

typedef struct Click {
    uint64_t place; // of the next sample to look at
    // A burst of large steps, which is a spike if it is short and all around it is quiet.
    uint64_t first, last;    // places
    uint64_t began, last_at; // 0 if there has been none
    int step, turns;
    bool rising;
    bool lone; // so far
    Blame blame;
    // A steady level.
    uint64_t held_since;
    uint32_t held_frames;
} Click;

// `explained`: the samples since the last call may be wrong for a reason that has a finding of its own.
void click_frame_end(Click *click, const Stream *stream, bool explained, uint64_t time);
