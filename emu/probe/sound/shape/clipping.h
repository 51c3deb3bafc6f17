// audio_clip in the samples that a FIFO is given. They are judged a window at a time, by their shape.
#pragma once

#include "emu/probe/sound/stream.h"

typedef struct Clipping {
    uint64_t place;  // of the next window
    uint8_t clipped; // a bit for each of the last windows, the latest lowest
    uint8_t wrapped; // the same
    bool extreme;    // the next window may hold samples at or near the limits
    bool explained;  // another finding covers some of the next window
} Clipping;

// `explained`: the samples since the last call may be wrong for a reason that has a finding of its own.
void clipping_frame_end(Clipping *clipping, const Stream *stream, bool explained);
