#include "testsuite/outside/likeness.h"

#include "base/memory.h"
#include "frontend/load/picture.h"

#include <math.h>
#include <stdlib.h>

enum {
    EXCERPT = GBA_SAMPLE_RATE / 16,
    MAX_LAG = GBA_SAMPLE_RATE / 4,
    SEARCHED = EXCERPT + 2 * MAX_LAG,
    SMOOTHED = 4,  // samples averaged, since the emulators resample differently
    BASELINE = 64, // and those whose mean is taken off, since they differ in how they remove DC
    QUIET = 32,
};

static const double alike_correlation = 0.8;

unsigned pixels_unlike(const uint16_t *ours, const uint16_t *theirs) {
    uint16_t unlike = 0;
    for (unsigned pixel = 0; pixel < PICTURE_PIXELS; pixel++) {
        uint16_t red = (ours[pixel] & 31) - (theirs[pixel] & 31) + 1;
        uint16_t green = (ours[pixel] >> 5 & 31) - (theirs[pixel] >> 5 & 31) + 1;
        uint16_t blue = (ours[pixel] >> 10 & 31) - (theirs[pixel] >> 10 & 31) + 1;
        unlike += (red > 2) | (green > 2) | (blue > 2);
    }
    return unlike;
}

static float mean_around(const int16_t *sample, ptrdiff_t width) {
    int sum = 0;
    for (ptrdiff_t offset = -width / 2; offset < width / 2; offset++)
        sum += sample[2 * offset];
    return (float)sum / width;
}

static void band_pass(const int16_t *samples, float *filtered, size_t count) {
    for (size_t index = 0; index < count; index++)
        filtered[index] =
            mean_around(samples + 2 * index, SMOOTHED) - mean_around(samples + 2 * index, BASELINE);
}

static double dot(const float *a, const float *b) {
    enum { LANES = 16 };
    float lanes[LANES] = {0};
    for (size_t at = 0; at < EXCERPT; at += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            lanes[lane] += a[at + lane] * b[at + lane];
    double sum = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

static double best_correlation(const float *excerpt, const float *searched) {
    double best = 0, energy = dot(excerpt, excerpt), their_energy = dot(searched, searched);
    for (size_t lag = 0; lag < SEARCHED - EXCERPT; lag++) {
        const float *theirs = searched + lag;
        best = fmax(best, dot(excerpt, theirs) / sqrt((energy + 1) * fmax(their_energy, EXCERPT)));
        their_energy += (double)theirs[EXCERPT] * theirs[EXCERPT] - (double)theirs[0] * theirs[0];
    }
    return best;
}

static int compare_reals(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

SoundLikeness sound_likeness(Recording ours, Recording theirs) {
    size_t pairs = ours.pairs < theirs.pairs ? ours.pairs : theirs.pairs;
    double *correlations = memory_allocate(pairs / GBA_SAMPLE_RATE + 1, sizeof *correlations);
    double our_energy = 1, their_energy = 1;
    SoundLikeness likeness = {0};
    for (size_t at = GBA_SAMPLE_RATE; at + SEARCHED < pairs; at += GBA_SAMPLE_RATE) {
        size_t side = at / GBA_SAMPLE_RATE % 2;
        float excerpt[EXCERPT], searched[SEARCHED];
        band_pass(ours.samples + 2 * at + side, excerpt, EXCERPT);
        band_pass(theirs.samples + 2 * (at - MAX_LAG) + side, searched, SEARCHED);
        double energies[2] = {dot(excerpt, excerpt), dot(searched + MAX_LAG, searched + MAX_LAG)};
        if (fmax(energies[0], energies[1]) < EXCERPT * QUIET * QUIET)
            continue;
        our_energy += energies[0];
        their_energy += energies[1];
        correlations[likeness.audible] = best_correlation(excerpt, searched);
        likeness.alike += correlations[likeness.audible++] >= alike_correlation;
    }
    qsort(correlations, likeness.audible, sizeof *correlations, compare_reals);
    likeness.correlation = correlations[likeness.audible / 2];
    likeness.gain = 10 * log10(our_energy / their_energy);
    free(correlations);
    return likeness;
}
