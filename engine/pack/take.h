// A take: all that a tracker module plays, note by note and tick by tick, as libxmp plays it.
#pragma once

#include "base/file.h"
#include "engine/pack/resample.h"

enum { TAKE_FULL_LEVEL = 128 };

typedef struct TakeTick {
    uint16_t tempo; // a tick lasts 2.5 seconds over this
    uint8_t order;
    uint8_t row;
    bool begins_row;
    // Each tune of the module, which is a set of orders that no other tune reaches, is played twice. The
    // second pass begins with whatever the first left sounding, and it is the one that repeats.
    uint8_t pass; // 0 or 1
    bool begins_pass;
} TakeTick;

typedef struct TakeMoment {
    float hertz;
    uint8_t level;
    uint8_t pan;
} TakeMoment;

typedef struct TakeNote {
    uint32_t start;  // a tick
    uint32_t length; // to the last tick on which it is heard
    TakeMoment *moments;
    uint32_t offset; // in its sample
    uint16_t sample;
    uint8_t channel;
    // For the baker.
    uint8_t voice;
    uint16_t instrument;
} TakeNote;

typedef struct Take {
    TakeTick *ticks;
    size_t tick_count;
    TakeNote *notes; // in order of their starts
    size_t note_count;
    Recording *samples; // with every loop running forwards; their rates mean nothing
    size_t sample_count;
    unsigned order_count;
    uint16_t rows[UINT8_MAX]; // in each order's pattern
    uint16_t *signals;        // for each order and each of SND_BAKED_ROWS rows, bit x if it has effect E8x
} Take;

// Errors begin with `path`. Call take_free() whatever the outcome.
bool take_record(const char *path, Bytes module, Take *take, Error *error);
void take_free(Take *take);
