// audio_overread: a pass played memory beyond the end of its buffer. Where a mixer's buffer ends is learnt
// with hindsight, so a doubtful pass waits until the mixer has been round again.
#pragma once

#include "emu/probe/sound/stream.h"

enum { OVERREAD_WAITING = 32 };

typedef struct Overread {
    Pass waiting[OVERREAD_WAITING];
    uint32_t waiting_count;
} Overread;

// DMA goes on with the open pass.
void overread_burst(Stream *stream, uint64_t time);
void overread_end_pass(Overread *overread, Stream *stream);
// Judges the passes that can be judged by now, or all of them if `time` is GBA_NEVER.
void overread_judge(Overread *overread, Stream *stream, uint64_t time);
