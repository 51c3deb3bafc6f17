#include "engine/mix/ramps.h"

#include "engine/mix/mix.h"

SndJump *snd_ramps_jump_at(SndRamps *ramps, unsigned time) {
    SndJump *end = ramps->jumps + ramps->count, *place = end;
    while (place != ramps->jumps && place[-1].time > time)
        place--;
    if (place != ramps->jumps && place[-1].time == time)
        return place - 1;
    if (ramps->off || ramps->count == SND_MAX_JUMPS) {
        place = &ramps->ignored;
    } else {
        for (; end != place; end--)
            *end = end[-1];
        ramps->count++;
    }
    place->time = time;
    place->fall[0] = place->fall[1] = place->attack[0] = place->attack[1] = 0;
    return place;
}

// In output levels: the fall, less as much of it as the attack makes up for.
static int unwanted_fall(int32_t fall, int32_t attack) {
    if ((fall ^ attack) < 0)
        return fall / 256;
    return ((fall - attack) ^ fall) < 0 ? 0 : (fall - attack) / 256;
}

// Returns what is left of the offset.
static inline int ramp(int8_t *samples, unsigned room, int offset) {
    if (!offset || !room)
        return offset;
    int slope = offset < 0 ? 1 : -1;
    unsigned size = offset * -slope, count = size < room ? size : room;
    snd_mix_slope(samples, count, offset, slope);
    return offset + (int)count * slope;
}

void snd_ramps_apply(SndRamps *ramps, int8_t *out, unsigned length) {
    const SndJump *end = ramps->jumps + ramps->count;
    for (unsigned side = 0; side < 2; side++, out += SND_SIDE_STRIDE) {
        int offset = ramps->remaining[side];
        unsigned time = 0;
        for (const SndJump *jump = ramps->jumps; jump != end; time = jump++->time)
            offset = ramp(out + time, jump->time - time, offset) +
                     unwanted_fall(jump->fall[side], jump->attack[side]);
        ramps->remaining[side] = ramp(out + time, length - time, offset);
    }
    ramps->count = 0;
}
