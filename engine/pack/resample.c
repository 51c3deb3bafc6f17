#include "engine/pack/resample.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// 8-bit sound has its noise at -50 dB, which a short filter reaches.
enum { ZERO_CROSSINGS = 8, PHASES = 256, LANES = 4, FULL_SCALE = 128 };

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float))));

double resample_ratio(const Recording *recording, unsigned hertz) {
    if (recording->rate <= hertz)
        return 1;
    double ratio = (double)hertz / recording->rate;
    return recording->loop_length ? fmax(1, floor(recording->loop_length * ratio)) / recording->loop_length
                                  : ratio;
}

static double hann_sinc(double crossings) {
    double angle = M_PI * crossings;
    if (fabs(crossings) >= ZERO_CROSSINGS)
        return 0;
    return crossings == 0 ? 1 : sin(angle) / angle * (1 + cos(angle / ZERO_CROSSINGS)) / 2;
}

static Filter design_filter(double ratio) {
    const double cutoff = 0.9 * ratio;
    Filter filter = {.ratio = ratio, .taps = ((size_t)(2 * ZERO_CROSSINGS / cutoff) / LANES + 1) * LANES};
    filter.weights = memory_allocate(PHASES * filter.taps, sizeof(float));
    for (size_t phase = 0; phase < PHASES; phase++) {
        float *weights = filter.weights + phase * filter.taps;
        double centre = (double)filter.taps / 2 + (double)phase / PHASES, sum = 0;
        for (size_t tap = 0; tap < filter.taps; tap++)
            sum += weights[tap] = (float)hann_sinc(((double)tap - centre) * cutoff);
        for (size_t tap = 0; tap < filter.taps; tap++)
            weights[tap] /= (float)sum;
    }
    return filter;
}

// `margin` frames on each side hold what would be heard there: silence, or the loop going round.
static float *add_margins(const Recording *recording, size_t margin) {
    float *padded = memory_allocate(recording->length + 2 * margin, sizeof *padded);
    memcpy(padded + margin, recording->frames, recording->length * sizeof *padded);
    size_t loop = recording->loop_length;
    for (size_t i = margin + recording->length; loop && i < recording->length + 2 * margin; i++)
        padded[i] = padded[i - loop];
    for (size_t i = margin; loop == recording->length && i--;)
        padded[i] = padded[i + loop];
    return padded;
}

static float weigh(const float *frames, const float *weights, size_t taps) {
    Lanes sum = {0};
    for (size_t tap = 0; tap < taps; tap += LANES) {
        Lanes frame, weight;
        memcpy(&frame, frames + tap, sizeof frame);
        memcpy(&weight, weights + tap, sizeof weight);
        sum += frame * weight;
    }
    return sum[0] + sum[1] + sum[2] + sum[3];
}

static int8_t quantise(float frame) {
    float level = frame * FULL_SCALE + (FULL_SCALE + 0.5f);
    if (level >= UINT8_MAX)
        return INT8_MAX;
    return level >= 0 ? (int8_t)((int)level - FULL_SCALE) : INT8_MIN;
}

static void filter_down(const Recording *recording, Filter filter, int8_t *pcm, uint32_t length) {
    float *padded = add_margins(recording, filter.taps);
    double stride = PHASES / filter.ratio;
    for (uint32_t i = 0; i < length; i++) {
        int64_t at = (int64_t)(i * stride + 0.5);
        pcm[i] = quantise(weigh(padded + filter.taps / 2 + at / PHASES,
                                filter.weights + at % PHASES * filter.taps, filter.taps));
    }
    free(padded);
}

static Filter filter_for(double ratio, Filter *last) {
    if (last->ratio != ratio) {
        free(last->weights);
        *last = design_filter(ratio);
    }
    return *last;
}

SndSampleSource resample(const Recording *recording, double ratio, Filter *last) {
    SndSampleSource source = {.length =
                                  (uint32_t)fmax(round(recording->length * ratio), recording->length > 0),
                              .loop_length = (uint32_t)round(recording->loop_length * ratio),
                              .rate = (uint32_t)round(recording->rate * ratio)};
    source.loop_start = source.loop_length ? source.length - source.loop_length : 0;
    int8_t *pcm = memory_allocate(source.length + 1, 1);
    if (ratio < 1 && source.length)
        filter_down(recording, filter_for(ratio, last), pcm, source.length);
    else
        for (uint32_t i = 0; i < source.length; i++)
            pcm[i] = quantise(recording->frames[i]);
    source.pcm = pcm;
    return source;
}
