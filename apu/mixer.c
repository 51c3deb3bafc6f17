#include "apu/mixer.h"

enum { LEFT, RIGHT, SIDES };

enum {
    LANES = MIXER_SLACK,
    SPAN = MIXER_BLOCK_SAMPLES, // samples that are worked on at a time
    LEVEL_MAX = 0x3FF,
    LEVEL_MIDDLE = 0x200,
    OUTPUT_GAIN = 64, // 10 bits to 16
};

// What one side of the output stage does with its inputs.
typedef struct Side {
    int16_t fifo_gains[2];
    int16_t psg_gain; // in quarters
    int16_t bias;
    int16_t resolution; // the bits that survive
} Side;

static Side decode_side(const MixerControls *controls, unsigned side) {
    static const uint8_t psg_ratios[4] = {1, 2, 4, 4};
    unsigned left = side == LEFT;
    Side decoded = {
        .psg_gain = ((controls->soundcnt_l >> 4 * left & 7) + 1) * psg_ratios[controls->soundcnt_h & 3],
        .bias = controls->soundbias & LEVEL_MAX,
        .resolution = LEVEL_MAX & -(2 << (controls->soundbias >> 14)),
    };
    for (unsigned fifo = 0; fifo < 2; fifo++)
        if (controls->soundcnt_h >> (8 + 4 * fifo + left) & 1)
            decoded.fifo_gains[fifo] = 2 << (controls->soundcnt_h >> (2 + fifo) & 1);
    return decoded;
}

static int16_t clamp(int16_t value, int16_t low, int16_t high) {
    int16_t raised = value < low ? low : value;
    return raised > high ? high : raised;
}

static int32_t greatest(int32_t a, int32_t b, int32_t c) {
    int32_t greater = a > b ? a : b;
    return greater > c ? greater : c;
}

// Of a fixed length, like the next, so that it vectorises.
static inline void add_lanes(int16_t *restrict sums, Side side, const int8_t *restrict fifo_a,
                             const int8_t *restrict fifo_b, const int8_t *restrict psg) {
    for (size_t lane = 0; lane < LANES; lane++)
        sums[lane] = (int16_t)(fifo_a[lane] * side.fifo_gains[0] + fifo_b[lane] * side.fifo_gains[1] +
                               ((int16_t)(psg[lane] * side.psg_gain) >> 2));
}

// The bias is taken off again, as the console's coupling capacitor does, so silence is 0 at any bias.
static inline int16_t output_level(Side side, int16_t sum) {
    int16_t level = (clamp(sum + side.bias, 0, LEVEL_MAX) & side.resolution) - (side.bias & side.resolution);
    return clamp(level, -LEVEL_MIDDLE, LEVEL_MIDDLE - 1) * OUTPUT_GAIN;
}

static inline void output_lanes(int16_t *restrict output, Side side, const int16_t *restrict left,
                                const int16_t *restrict right) {
    for (size_t lane = 0; lane < LANES; lane++) {
        output[2 * lane] = output_level(side, left[lane]);
        output[2 * lane + 1] = output_level(side, right[lane]);
    }
}

// Adds up the PSG channels that are routed to each side. False if none of them makes a sound.
static bool sum_psg(const Mixer *mixer, uint16_t soundcnt_l, const Psg *psg, PsgSampling sampling,
                    int8_t sums[SIDES][SPAN]) {
    bool audible = false;
    for (unsigned index = 0; index < PSG_CHANNELS; index++) {
        const bool routed[SIDES] = {soundcnt_l >> (12 + index) & 1, soundcnt_l >> (8 + index) & 1};
        if (!routed[LEFT] && !routed[RIGHT])
            continue;
        int8_t levels[SPAN] = {0};
        if (!psg_render(psg, &mixer->noise, index, sampling, levels))
            continue;
        audible = true;
        for (unsigned side = 0; side < SIDES; side++)
            if (routed[side])
                for (unsigned sample = 0; sample < SPAN; sample++)
                    sums[side][sample] += levels[sample];
    }
    return audible;
}

// Fills `sums`, which is zeroed, with what reaches each side's adder. False if nothing does.
static bool add_inputs(const Mixer *mixer, const MixerControls *controls, const Psg *psg,
                       PsgSampling sampling, int16_t sums[SIDES][SPAN]) {
    enum { FIFO_ROUTES = 0x3300 };
    int8_t psg_sums[SIDES][SPAN] = {0};
    if (!controls->soundcnt_x || !(sum_psg(mixer, controls->soundcnt_l, psg, sampling, psg_sums) ||
                                   controls->soundcnt_h & FIFO_ROUTES))
        return false;
    const int8_t *fifo_a = &mixer->tracks[0].samples[mixer->mixed];
    const int8_t *fifo_b = &mixer->tracks[1].samples[mixer->mixed];
    for (unsigned index = 0; index < SIDES; index++) {
        Side side = decode_side(controls, index);
        for (size_t at = 0; at < sampling.count; at += LANES)
            add_lanes(sums[index] + at, side, fifo_a + at, fifo_b + at, psg_sums[index] + at);
    }
    return true;
}

// Whether the block's sample number `sample` is the last that falls within one of our output samples.
static bool ends_output_sample(const Mixer *mixer, unsigned sample) {
    return !((sample + 1) & ((1u << mixer->speed) - 1));
}

// `sums` holds zeros beyond the samples to be measured.
static void measure(Meter *meter, int bias, int16_t sums[SIDES][SPAN]) {
    int16_t low = 0, high = 0;
    for (unsigned side = 0; side < SIDES; side++) {
        int32_t total = 0;
        for (unsigned at = 0; at < SPAN; at++) {
            low = sums[side][at] < low ? sums[side][at] : low;
            high = sums[side][at] > high ? sums[side][at] : high;
            total += sums[side][at];
        }
        meter->sums[side] += total;
    }
    if (!low && !high)
        return;
    meter->peak = greatest(meter->peak, -low, high);
    meter->reach = greatest(meter->reach, LEVEL_MIDDLE - bias - low, high + bias - LEVEL_MIDDLE);
    if (low + bias < 0 || high + bias > LEVEL_MAX)
        for (unsigned at = 0; at < SPAN; at++)
            meter->clipped += (unsigned)(sums[LEFT][at] + bias) > LEVEL_MAX ||
                              (unsigned)(sums[RIGHT][at] + bias) > LEVEL_MAX;
}

// The meter reads the same whether the output is on or not, so it sees only the default rate's samples.
static void keep_metered(const Mixer *mixer, int16_t sums[SIDES][SPAN], unsigned count) {
    for (unsigned at = mixer->speed ? 0 : count; at < SPAN; at++)
        if (at >= count || !ends_output_sample(mixer, mixer->mixed + at))
            sums[LEFT][at] = sums[RIGHT][at] = 0;
}

// Most samples at a fast rate repeat the one before, and while nothing rings the filter changes none.
static void output_filtered(Mixer *mixer, const int16_t *samples, unsigned count) {
    Filter *filter = &mixer->filter;
    unsigned speed = mixer->speed, end = mixer->mixed + count;
    bool steady = samples[LEFT] == filter->sides[LEFT].level &&
                  samples[RIGHT] == filter->sides[RIGHT].level &&
                  !memcmp(samples, samples + SIDES, (size_t)(count - 1) * SIDES * sizeof *samples);
    if (steady && !filter->ringing) {
        for (unsigned pair = mixer->mixed >> speed; pair < end >> speed; pair++)
            memcpy(&mixer->output[SIDES * mixer->pairs++], samples, SIDES * sizeof *samples);
        return;
    }
    for (unsigned sample = mixer->mixed; sample < end; sample++, samples += SIDES) {
        if (speed &&
            (samples[LEFT] != filter->sides[LEFT].level || samples[RIGHT] != filter->sides[RIGHT].level))
            filter_step(filter, (sample * FILTER_PHASES >> speed) % FILTER_PHASES, samples);
        if (ends_output_sample(mixer, sample))
            filter_output(filter,
                          memcpy(&mixer->output[SIDES * mixer->pairs++], samples, SIDES * sizeof *samples));
    }
}

static void output(Mixer *mixer, Side side, int16_t sums[SIDES][SPAN], unsigned count) {
    if (mixer->pairs + count > MIXER_CAPACITY)
        mixer->pairs = 0;
    bool filtered = mixer->speed || mixer->filter.ringing;
    int16_t unfiltered[SIDES * SPAN], *samples = filtered ? unfiltered : &mixer->output[SIDES * mixer->pairs];
    for (size_t at = 0; at < count; at += LANES)
        output_lanes(samples + SIDES * at, side, sums[LEFT] + at, sums[RIGHT] + at);
    if (filtered) {
        output_filtered(mixer, samples, count);
        return;
    }
    mixer->pairs += count;
    for (unsigned index = 0; index < SIDES; index++)
        mixer->filter.sides[index].level = samples[SIDES * (count - 1) + index];
}

void mixer_seek(Mixer *mixer, const MixerControls *controls, unsigned cycles) {
    mixer->speed = mixer->output_on ? controls->soundbias >> 14 : 0;
    mixer->mixed = mixer->tracks[0].filled = mixer->tracks[1].filled = mixer_samples_in(mixer, cycles);
}

void mixer_mix(Mixer *mixer, const MixerControls *controls, const Psg *psg, uint64_t block_time,
               unsigned until) {
    uint32_t stride = PSG_SAMPLE_CYCLES >> mixer->speed;
    while (mixer->mixed < until) {
        unsigned count = until - mixer->mixed < SPAN ? until - mixer->mixed : SPAN;
        PsgSampling sampling = {block_time + (uint64_t)(mixer->mixed + 1) * stride - 1, stride, count};
        int16_t sums[SIDES][SPAN] = {0};
        bool audible = add_inputs(mixer, controls, psg, sampling, sums);
        if (mixer->output_on)
            output(mixer, decode_side(controls, LEFT), sums, count);
        if (mixer->meter_on && controls->soundcnt_x)
            mixer->meter.samples += ((mixer->mixed + count) >> mixer->speed) - (mixer->mixed >> mixer->speed);
        if (mixer->meter_on && audible) {
            keep_metered(mixer, sums, count);
            measure(&mixer->meter, controls->soundbias & LEVEL_MAX, sums);
        }
        mixer->mixed += count;
    }
}
