// The level of the output: its margins, and audio_clip for a sum that leaves the DAC's range.
//
// To measure the sum, the console has to mix the sound, which a run without sound output otherwise spares
// itself. Most games give each side one FIFO and nothing else. Then the sum is that FIFO's samples, which are
// on its tape already, so the console's meter runs only while there is something to add up.
#pragma once

#include "apu/meter.h"
#include "emu/probe/sound/stream.h"

typedef struct Levels {
    Reporter *reporter;
    Stream *streams[SOUND_FIFOS];
    Blame volume_setter;
    bool metering;
    uint64_t since;          // what came before is in `frame`
    Meter frame;             // the frame so far
    uint16_t clipped_frames; // a bit for each of the last frames, the latest lowest
    int64_t sums[2];         // of the frames with sound, left and right
    uint64_t samples;
} Levels;

void levels_init(Levels *levels, Stream *a, Stream *b);
// A write to a register from SOUND1CNT_L to SOUNDBIAS, before it takes effect.
void levels_write(Levels *levels, const GbaAccess *access);
void levels_frame_end(Levels *levels, uint64_t time);
void levels_finish(Levels *levels);
