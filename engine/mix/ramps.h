// Ramps. A voice that stops, pauses or changes its volume would make the output jump, which is heard as a
// click. So each such jump is noted, and once the frame is mixed its opposite is added to the output and then
// dies away by one level a sample. That costs the mixer's loops nothing, and a small jump very little.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SND_MAX_JUMPS = 12 }; // in a frame; all that happens on one sample is one jump

// Levels are for the left and the right, in 256ths of an output level.
typedef struct SndJump {
    uint32_t time;
    int32_t fall[2];
    // The first samples of the sounds that begin there. They are played as they were recorded, but make up
    // for a fall, so that one sound can run on into another.
    int32_t attack[2];
} SndJump;

typedef struct SndRamps {
    uint32_t count;
    int32_t remaining[2]; // from the last frame
    bool off;
    SndJump jumps[SND_MAX_JUMPS]; // in order of time
    SndJump ignored;
} SndRamps;

// Finds or adds it. It is good until the next call.
SndJump *snd_ramps_jump_at(SndRamps *ramps, unsigned time);

// Adds a signed sample to a fall or an attack. `gains` has the left in its low half, and may be the
// difference of two such words.
static inline void snd_ramps_add(int32_t sides[2], int sample, uint32_t gains) {
    int left = (int16_t)gains;
    sides[0] += sample * left;
    sides[1] += sample * ((int32_t)(gains - left) >> 16);
}

static inline bool snd_ramps_pending(const SndRamps *ramps) {
    return ramps->count | ramps->remaining[0] | ramps->remaining[1];
}

// Smooths a frame whose sides are SND_SIDE_STRIDE apart, and starts the next.
void snd_ramps_apply(SndRamps *ramps, int8_t *out, unsigned length);
