// The rules that judge sound by its shape alone, whatever supplied it: audio_clip and audio_click, the
// PSG's notes, and the level of the output.
#pragma once

#include "emu/probe/sound/shape/click.h"
#include "emu/probe/sound/shape/clipping.h"
#include "emu/probe/sound/shape/levels.h"
#include "emu/probe/sound/shape/notes.h"
#include "emu/probe/sound/shape/speaker.h"

typedef struct Shape {
    Clipping clippings[SOUND_FIFOS];
    Click clicks[SOUND_FIFOS];
    Note notes[PSG_VOICES];
    Speaker speaker;
    Levels levels;
} Shape;

// `shape` is zeroed.
void shape_init(Shape *shape, Stream *a, Stream *b);
// A write to a register from SOUND1CNT_L to SOUNDBIAS, before it takes effect.
void shape_write(Shape *shape, const GbaAccess *access);
void shape_frame_end(Shape *shape, uint64_t time);
void shape_finish(Shape *shape);
