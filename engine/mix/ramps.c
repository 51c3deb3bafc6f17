#include "engine/mix/ramps.h"

#include "engine/mix/mix.h"

#include <stddef.h>

// Null if it is not to be ramped.
static SndJump *jump_at(SndRamps *ramps, unsigned time) {
    SndJump *end = ramps->jumps + ramps->count, *place = end;
    while (place != ramps->jumps && place[-1].time > time)
        place--;
    if (place != ramps->jumps && place[-1].time == time)
        return place - 1;
    if (ramps->off || ramps->count == SND_MAX_JUMPS)
        return NULL;
    for (; end != place; end--)
        *end = end[-1];
    ramps->count++;
    place->time = time;
    place->fall[0] = place->fall[1] = place->attack[0] = place->attack[1] = 0;
    return place;
}

void snd_ramps_add_change(SndRamps *ramps, unsigned time, int value, uint32_t gains, uint32_t new_gains) {
    SndJump *jump = jump_at(ramps, time);
    if (!jump)
        return;
    jump->fall[0] += value * ((uint16_t)gains - (uint16_t)new_gains);
    jump->fall[1] += value * (int32_t)((gains >> 16) - (new_gains >> 16));
}

void snd_ramps_add_attack(SndRamps *ramps, unsigned time, int value, uint32_t gains) {
    SndJump *jump = value && gains ? jump_at(ramps, time) : NULL;
    if (!jump)
        return;
    jump->attack[0] += value * (uint16_t)gains;
    jump->attack[1] += value * (int32_t)(gains >> 16);
}

// In output levels: the fall, less as much of it as the attack makes up for.
static int unwanted_fall(int32_t fall, int32_t attack) {
    if ((fall ^ attack) < 0)
        return fall / 256;
    return ((fall - attack) ^ fall) < 0 ? 0 : (fall - attack) / 256;
}

// Returns what is left of the offset.
static int ramp(int8_t *sample, const int8_t *end, int offset) {
    int slope = offset < 0 ? 1 : -1;
    for (; offset && sample != end; sample++) {
        offset += slope;
        int level = *sample + offset;
        if (level != (int8_t)level)
            level = level < 0 ? INT8_MIN : INT8_MAX;
        *sample = (int8_t)level;
    }
    return offset;
}

void snd_ramps_apply(SndRamps *ramps, int8_t *out, unsigned length) {
    const SndJump *end = ramps->jumps + ramps->count;
    for (unsigned side = 0; side < 2; side++, out += SND_SIDE_STRIDE) {
        int offset = ramps->remaining[side];
        unsigned time = 0;
        for (const SndJump *jump = ramps->jumps; jump != end; time = jump++->time)
            offset = ramp(out + time, out + jump->time, offset) +
                     unwanted_fall(jump->fall[side], jump->attack[side]);
        ramps->remaining[side] = ramp(out + time, out + length, offset);
    }
    ramps->count = 0;
}
