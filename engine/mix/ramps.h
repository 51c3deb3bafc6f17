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
    int32_t attack[2]; // the first samples of the sounds that begin there
} SndJump;

typedef struct SndRamps {
    uint32_t count;
    int32_t remaining[2]; // from the last frame
    bool off;
    SndJump jumps[SND_MAX_JUMPS]; // in order of time
} SndRamps;

// Notes that a voice's gains change while it gives a signed sample. Gains have the left in their low half.
void snd_ramps_add_change(SndRamps *ramps, unsigned time, int value, uint32_t gains, uint32_t new_gains);

static inline void snd_ramps_add_fall(SndRamps *ramps, unsigned time, int value, uint32_t gains) {
    if (value && gains)
        snd_ramps_add_change(ramps, time, value, gains, 0);
}

// Notes a rise that is a sound's own beginning. That is played as it was recorded, but it makes up for a
// fall at the same time, so that one sound can run on into another.
void snd_ramps_add_attack(SndRamps *ramps, unsigned time, int value, uint32_t gains);

static inline bool snd_ramps_pending(const SndRamps *ramps) {
    return ramps->count | ramps->remaining[0] | ramps->remaining[1];
}

// Smooths a frame whose sides are SND_SIDE_STRIDE apart, and starts the next.
void snd_ramps_apply(SndRamps *ramps, int8_t *out, unsigned length);
