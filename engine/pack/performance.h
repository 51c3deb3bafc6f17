// Plays MIDI channel messages on sampled instruments, in advance, and notes what the engine will have to do.
#pragma once

#include "engine/pack/smf.h"

enum { PERFORMANCE_CHANNELS = 16, PERFORMANCE_MAX_NOTES = 1000000 };

typedef struct PerformanceChannel {
    uint8_t program, volume, expression, pan;
    bool pedal;
    uint16_t parameter; // the registered one that data entry sets
    double bend;        // -1 to 1
    double bend_range;  // semitones
} PerformanceChannel;

typedef struct PerformanceSlot {
    const Instrument *instrument; // null if it has never sounded
    CueNote last;
    uint32_t started;
    double silent; // the position by which it has died away
    uint8_t channel, key, velocity;
    bool held; // by its key
    bool released;
} PerformanceSlot;

typedef struct Performance {
    const Orchestra *orchestra;
    PerformanceChannel channels[PERFORMANCE_CHANNELS];
    PerformanceSlot slots[CUE_MAX_NOTES];
    uint32_t position;
    CueNote *notes; // the caller frees them
    size_t count;
} Performance;

void performance_begin(Performance *performance, const Orchestra *orchestra);
// At `position`. The error needs a prefix.
bool performance_play(Performance *performance, const SmfEvent *event, Error *error);
// Lets go of every key and pedal.
void performance_end(Performance *performance);
