// The output stage, where the FIFOs and the PSG are added up: its margins, audio_clip for a sum that leaves
// the DAC's range, and audio_click for the steps that writes to its registers make.
#pragma once

#include "emu/probe/sound/psg_click.h"
#include "emu/probe/sound/stream.h"

typedef struct Speaker {
    Reporter *reporter;
    const Stream *streams[SOUND_FIFOS];
    Blame volume_setter;
    uint16_t clipped_frames; // a bit for each of the last frames, the latest lowest
    int64_t sums[2];         // of the measured samples, left and right
    uint64_t samples;

    // What the latest writes have added to the left and right levels. Another write may take it back before
    // the console takes its next sample.
    int steps[2];
    int own_step; // the steepest that the sound itself had taken before them
    uint64_t stepped_at;
    uint32_t stepped_by; // the register
    Blame stepper;

    PsgClick psg;
} Speaker;

// `speaker` is zeroed.
void speaker_init(Speaker *speaker, const Stream *a, const Stream *b);
// A write to a register from SOUND1CNT_L to SOUNDBIAS, before it takes effect.
void speaker_write(Speaker *speaker, const GbaAccess *access);
void speaker_frame_end(Speaker *speaker, uint64_t time);
void speaker_finish(Speaker *speaker);
