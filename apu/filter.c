#include "apu/filter.h"

#include <math.h>
#include <string.h>

enum {
    POINTS = FILTER_TAPS * FILTER_PHASES,
    RESIDUAL_BITS = 18,
    // The console's levels have at most 10 bits, at the top of our 16. Dropping the rest keeps sums in range.
    UNUSED_BITS = 6,
    BESSEL_TERMS = 24,
};

// The middle of the transition band, as a share of the output rate, and the Kaiser window's shape.
static const double CUTOFF = 15150.0 / 32768, KAISER_BETA = 8, PI = 3.14159265358979323846;

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; k < BESSEL_TERMS; k++) {
        term *= x * x / (4 * k * k);
        sum += term;
    }
    return sum;
}

// A windowed sinc, not yet scaled. No point falls on its centre.
static double impulse(int point) {
    double offset = point + 0.5 - POINTS / 2.0, edge = offset / (POINTS / 2.0);
    return sin(2 * PI * CUTOFF * offset / FILTER_PHASES) / offset *
           bessel_i0(KAISER_BETA * sqrt(1 - edge * edge));
}

static void design(Filter *filter) {
    double step[POINTS], sum = 0;
    for (int point = 0; point < POINTS; point++)
        step[point] = sum += impulse(point);
    for (int point = 0; point < POINTS; point++)
        filter->residuals[FILTER_PHASES - 1 - point % FILTER_PHASES][point / FILTER_PHASES] =
            (int32_t)lround((step[point] / sum - 1) * (1 << RESIDUAL_BITS));
    filter->designed = true;
}

void filter_clear(Filter *filter) {
    memset(filter->sides, 0, sizeof filter->sides);
    filter->at = filter->ringing = 0;
}

static void add_step(int32_t *restrict pending, const int32_t *restrict residual, int32_t height) {
    for (unsigned tap = 0; tap < FILTER_TAPS; tap++)
        pending[tap] += residual[tap] * height;
}

void filter_step(Filter *filter, unsigned phase, const int16_t pair[2]) {
    if (!filter->designed)
        design(filter);
    for (unsigned index = 0; index < 2; index++) {
        FilterSide *side = &filter->sides[index];
        if (pair[index] == side->level)
            continue;
        add_step(side->pending + filter->at, filter->residuals[phase],
                 (pair[index] - side->level) >> UNUSED_BITS);
        side->level = pair[index];
        filter->ringing = FILTER_TAPS;
    }
}

static void rewind_pending(Filter *filter) {
    for (FilterSide *side = filter->sides; side < filter->sides + 2; side++) {
        memcpy(side->pending, side->pending + FILTER_SPAN, FILTER_TAPS * sizeof *side->pending);
        memset(side->pending + FILTER_TAPS, 0, FILTER_SPAN * sizeof *side->pending);
    }
    filter->at = 0;
}

void filter_output(Filter *filter, int16_t pair[2]) {
    enum { SHIFT = RESIDUAL_BITS - UNUSED_BITS };
    for (unsigned index = 0; index < 2; index++) {
        FilterSide *side = &filter->sides[index];
        int32_t sample = pair[index] + ((side->pending[filter->at] + (1 << (SHIFT - 1))) >> SHIFT);
        side->level = pair[index];
        pair[index] = (int16_t)(sample < INT16_MIN ? INT16_MIN : sample > INT16_MAX ? INT16_MAX : sample);
    }
    filter->ringing -= filter->ringing > 0;
    if (++filter->at == FILTER_SPAN)
        rewind_pending(filter);
}
