// Every few frames it estimates what the block path saves on the wide one, or loses. It changes over once the
// cycles forgone by not doing so are four times those of loading the other code and then this again.
#include "engine/mix/choice.h"

enum { WEIGHING_FRAMES = 8, CHANGE_CYCLES = 48000 };

// Costs in eighths of a cycle, counted from the assembly.
enum {
    COST_BITS = 3,
    // For each output sample.
    CHEAP = 56 << COST_BITS, // up to this the wide path is kept, for its finer timing
    WIDE_FINISH = 80,
    BLOCK_FINISH = 47,
    BLOCK_SIDE = 10, // less for a voice that is heard on one side only
    // For each run, for each end of one within the frame, and for each voice at each block that has such
    // ends.
    WIDE_RUN = 130 << COST_BITS,
    BLOCK_RUN = 80 << COST_BITS,
    BLOCK_EDGE = 170 << COST_BITS,
    BLOCK_CUT = 200 << COST_BITS,
};

// By pace, and last for any above the most: the wide path's cost for each source sample that it takes, and
// the block path's for each output sample.
static const struct {
    uint8_t wide, block;
} costs[SND_MOST_PACE + 2] = {
    {94, 43}, {94, 45}, {94, 47}, {94, 49}, {94, 51}, {94, 53}, {94, 55},  {94, 38},  {94, 38},  {94, 53},
    {94, 52}, {94, 52}, {94, 51}, {81, 52}, {81, 52}, {81, 53}, {100, 53}, {118, 53}, {118, 54}, {118, 160},
};

// Cycles in this frame.
static int block_saving(const SndMix *mix) {
    int wide = mix->length * WIDE_FINISH, block = mix->length * BLOCK_FINISH, voices = 0;
    uint32_t cut_blocks = 0;
    for (const SndRun *run = mix->runs; run < mix->end; run++) {
        unsigned pace = snd_run_step(run) >> SND_PACE_SHIFT, span = run->to - run->from;
        pace = pace > SND_MOST_PACE ? SND_MOST_PACE + 1 : pace;
        wide += WIDE_RUN + run->steps * costs[pace].wide;
        bool one_side = pace >= SND_LEAST_FULL_PACE && !(run->gains >> 16 && run->gains << 16);
        block += BLOCK_RUN + span * (costs[pace].block - one_side * BLOCK_SIDE);
        voices += run->to == mix->length;
        if (span == mix->length)
            continue;
        block += BLOCK_EDGE;
        cut_blocks |= 1u << (run->from ? run->from : run->to) / SND_BLOCK % 32;
    }
    for (; cut_blocks; cut_blocks &= cut_blocks - 1)
        block += voices * BLOCK_CUT;
    int least = mix->length * CHEAP;
    return (wide - (block > least ? block : least)) >> COST_BITS;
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
