// audio_click for the steps that writes to the sound registers put on the output.
#pragma once

#include "emu/probe/sound/stream.h"

typedef struct Speaker {
    Reporter *reporter;
    const Stream *streams[SOUND_FIFOS];

    // What the latest writes have added to the left and right levels. Another write may take it back before
    // the console takes its next sample.
    int steps[2];
    int own_step; // the steepest that the sound itself had taken before them
    uint64_t stepped_at;
    uint32_t stepped_by; // the register
    Blame stepper;
} Speaker;

// A write to a register from SOUND1CNT_L to SOUNDBIAS, before it takes effect.
void speaker_write(Speaker *speaker, const GbaAccess *access);
// Reports a step that the console has had time to sample by `time`.
void speaker_judge(Speaker *speaker, uint64_t time);
