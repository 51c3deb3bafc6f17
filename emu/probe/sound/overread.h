// audio_overread: a pass played memory beyond the end of its buffer. Where a mixer's buffer ends is learnt
// with hindsight, so a doubtful pass waits until the mixer has been round again.
#pragma once

#include "emu/probe/sound/mixer_search.h"
#include "emu/probe/sound/stream.h"

enum { OVERREAD_WAITING = 32 };

typedef struct DoubtfulPass {
    Pass pass;
    Cause cause; // its time is 0 unless the restart that ended the pass was seen to be late
} DoubtfulPass;

typedef struct Overread {
    MixerSearch *search;
    Cause cause;  // of the open pass
    bool runaway; // the open pass has been reported, and is followed no further
    DoubtfulPass waiting[OVERREAD_WAITING];
    uint32_t waiting_count;
} Overread;

// DMA goes on with the open pass. `drifts`: its restarts slip by a burst now and then anyway.
void overread_burst(Overread *overread, Stream *stream, bool drifts, uint64_t time);
// The next pass begins at `next`, which is 0 if there is none.
void overread_end_pass(Overread *overread, Stream *stream, bool drifts, uint32_t next);
// Judges the passes that can be judged by now, or all of them if `time` is GBA_NEVER.
void overread_judge(Overread *overread, Stream *stream, uint64_t time);
