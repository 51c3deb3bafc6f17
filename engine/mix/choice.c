// Every few frames it estimates what the block path saves on the wide one, or loses. It changes over once the
// cycles forgone by not doing so are four times those of loading the other code and then this again.
#include "engine/mix/choice.h"

enum { WEIGHING_FRAMES = 8, CHANGE_CYCLES = 48000 };

// Costs in eighths of a cycle, counted from the assembly.
enum {
    COST_BITS = 3,
    // For each source sample.
    WIDE_STEP = 94,
    WIDE_CLOSE_STEP = 81,
    // For each output sample.
    CHEAP = 56 << COST_BITS, // up to this the wide path is kept, for its finer timing
    WIDE_GATHER = 118,
    WIDE_FINISH = 80,
    BLOCK_FINISH = 47,
    BLOCK_SIDE = 10, // less for a voice that is heard on one side only
    // For each run, for each that is shorter than the frame, and for each voice at each block that such cut.
    WIDE_RUN = 130 << COST_BITS,
    BLOCK_RUN = 80 << COST_BITS,
    BLOCK_EDGE = 170 << COST_BITS,
    BLOCK_CUT = 200 << COST_BITS,
};

static int wide_cost(const SndMix *mix) {
    int cost = mix->length * WIDE_FINISH;
    for (const SndRun *run = mix->runs; run < mix->end; run++) {
        int each = run->stride < SND_CLOSE_STRIDE ? WIDE_CLOSE_STEP : WIDE_STEP;
        cost += WIDE_RUN + run->steps * (run->gathers ? WIDE_GATHER : each);
    }
    return cost;
}

static int block_cost(const SndMix *mix) {
    // For each output sample, by pace, and last for any above the most.
    static const uint8_t costs[SND_MOST_PACE + 2] = {43, 45, 47, 49, 51, 53, 55, 38, 38, 53,
                                                     52, 52, 51, 52, 52, 53, 53, 53, 54, 160};
    int cost = mix->length * BLOCK_FINISH, voices = 0;
    uint32_t cut_blocks = 0;
    for (const SndRun *run = mix->runs; run < mix->end; run++) {
        unsigned pace = snd_run_step(run) >> SND_PACE_SHIFT, span = run->to - run->from;
        unsigned each = costs[pace > SND_MOST_PACE ? SND_MOST_PACE + 1 : pace];
        if (pace >= SND_LEAST_FULL_PACE && !(run->gains >> 16 && run->gains << 16))
            each -= BLOCK_SIDE;
        cost += BLOCK_RUN + span * each;
        voices += run->to == mix->length;
        if (span != mix->length) {
            cost += BLOCK_EDGE;
            cut_blocks |= 1u << (run->from ? run->from : run->to) / SND_BLOCK % 32;
        }
    }
    for (; cut_blocks; cut_blocks &= cut_blocks - 1)
        cost += voices * BLOCK_CUT;
    return cost;
}

// Cycles in this frame.
static int block_saving(const SndMix *mix) {
    int wide = wide_cost(mix), cheap = mix->length * CHEAP, block = wide > cheap ? block_cost(mix) : 0;
    return (wide - (block > cheap ? block : cheap)) >> COST_BITS;
}

void snd_leave_blocks(SndMixer *mixer) {
    if (mixer->in_blocks)
        snd_mix_load(&mixer->mix, false);
    mixer->in_blocks = false;
    mixer->forgone = 0;
}

void snd_reweigh_blocks(SndMixer *mixer) {
    int saving = WEIGHING_FRAMES * block_saving(&mixer->mix);
    int forgone = mixer->forgone + (mixer->in_blocks ? -saving : saving);
    mixer->frames_to_weighing = WEIGHING_FRAMES - 1;
    mixer->forgone = forgone < 0 || forgone >= CHANGE_CYCLES ? 0 : forgone;
    if (forgone >= CHANGE_CYCLES && snd_mix_load(&mixer->mix, !mixer->in_blocks))
        mixer->in_blocks = !mixer->in_blocks;
}
