#include "engine/pack/resample.h"

#include "base/memory.h"

#include <math.h>
#include <samplerate.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    FULL_SCALE = 128,
    FILTER_REACH = 32, // output frames: more than the filter looks to either side
    LANES = 4,
    SEAM_FRAMES = 64, // the frames on each side of a seam that show how rough the sound is there
};

// A rate this near to the mixer's, which is one cent, is played at the mixer's. That is much the cleaner,
// since the mixer then repeats no frame.
static const double UNHEARD_DETUNING = 0.00058;

static const double UNHEARD_SHIFT = 0.001; // of a frame

static const float NEGLIGIBLE_LEVEL = 0.01f;

// How sharply the sound bends at a frame, if it goes round from its end to its start.
static float bend_at(const Recording *recording, int64_t frame) {
    const float *frames = recording->frames;
    int64_t length = recording->length, at = frame + length * SEAM_FRAMES;
    return fabsf(frames[(at - 1) % length] - 2 * frames[at % length] + frames[(at + 1) % length]);
}

static bool is_seamless(const Recording *recording) {
    if (recording->length < 4)
        return false;
    float roughest = 0;
    for (int64_t i = 1; i < SEAM_FRAMES - 1 && i < recording->length - 1; i++)
        roughest = fmaxf(roughest, fmaxf(bend_at(recording, i), bend_at(recording, -1 - i)));
    return fmaxf(bend_at(recording, 0), bend_at(recording, -1)) <= 1.5f * roughest + 1.0f / FULL_SCALE;
}

// The length of what is heard again after the end, if anything may be.
static uint32_t cycle_of(const Recording *recording) {
    return recording->loop_length ? recording->loop_length : is_seamless(recording) ? recording->length : 0;
}

double resample_ratio(const Recording *recording, unsigned hertz) {
    if (recording->rate <= hertz)
        return 1;
    double ratio = (double)hertz / recording->rate, cycle = cycle_of(recording);
    if (cycle == 0)
        return ratio;
    double frames = cycle * ratio;
    bool near = fabs(round(frames) / frames - 1) <= UNHEARD_DETUNING;
    return (near ? round(frames) : fmax(1, floor(frames))) / cycle;
}

// The recording and then `margin` frames of what would be heard after it: silence, or its cycle going round.
static float *add_margin(const Recording *recording, size_t margin) {
    size_t cycle = cycle_of(recording);
    float *padded = memory_allocate(recording->length + margin, sizeof *padded);
    memcpy(padded, recording->frames, recording->length * sizeof *padded);
    for (size_t i = recording->length; cycle && i < recording->length + margin; i++)
        padded[i] = padded[i - cycle];
    return padded;
}

// At least a lane's share of the output, and such that the next lane begins on a whole frame of the input.
static size_t lane_length(uint32_t length, double ratio) {
    size_t frames = length / LANES + 1;
    while (fabs(remainder((double)frames / ratio, 1)) > UNHEARD_SHIFT)
        frames++;
    return frames;
}

// libsamplerate spends most of its time working out the filter's weights, which channels share. So the
// recording is cut into lanes, which go through it side by side, three times as fast. Each runs on into the
// next until that one's filter has filled.
static float *filter_lanes(const Recording *recording, double ratio, uint32_t length) {
    size_t out_step = lane_length(length, ratio), in_step = (size_t)round((double)out_step / ratio);
    size_t out_count = out_step + FILTER_REACH, in_count = in_step + (size_t)(3 * FILTER_REACH / ratio);
    size_t reach = (LANES - 1) * in_step + in_count;
    float *padded = add_margin(recording, reach - MIN(reach, recording->length));
    float *in = memory_allocate(in_count * LANES, sizeof *in),
          *out = memory_allocate(out_count * LANES, sizeof *out);
    for (size_t i = 0; i < in_count * LANES; i++)
        in[i] = padded[i % LANES * in_step + i / LANES];
    free(padded);
    SRC_DATA job = {.data_in = in,
                    .data_out = out,
                    .input_frames = (long)in_count,
                    .output_frames = (long)out_count,
                    .src_ratio = ratio};
    src_simple(&job, SRC_SINC_FASTEST, LANES);
    free(in);
    float *joined = memory_allocate(LANES * out_step + FILTER_REACH, sizeof *joined);
    for (size_t lane = 0; lane < LANES; lane++)
        for (size_t i = lane ? FILTER_REACH : 0; i < out_count; i++)
            joined[lane * out_step + i] = out[i * LANES + lane];
    free(out);
    return joined;
}

static float *filter_down(const Recording *recording, double ratio, uint32_t length) {
    float *filtered = filter_lanes(recording, ratio, length);
    // The filter took silence to come before the first frames. If the whole recording goes round, a later
    // pass has them right.
    if (cycle_of(recording) == recording->length)
        for (size_t i = FILTER_REACH; i--;)
            filtered[i] = filtered[i + length];
    return filtered;
}

static int8_t quantise(float frame) {
    float level = frame * FULL_SCALE + (FULL_SCALE + 0.5f);
    if (level >= UINT8_MAX)
        return INT8_MAX;
    return level >= 0 ? (int8_t)((int)level - FULL_SCALE) : INT8_MIN;
}

Recording resample(const Recording *recording, double ratio, unsigned hertz) {
    double rate = recording->rate * ratio;
    Recording result = {
        .length = (uint32_t)fmax(round(recording->length * ratio), recording->length > 0),
        .loop_length = (uint32_t)round(recording->loop_length * ratio),
        .rate = ratio < 1 && fabs(rate / hertz - 1) <= UNHEARD_DETUNING ? hertz : (uint32_t)round(rate)};
    result.frames =
        ratio < 1 && result.length ? filter_down(recording, ratio, result.length) : add_margin(recording, 1);
    return result;
}

double recording_room(const Recording *recording) {
    float peak = 0;
    bool exact = true;
    for (uint32_t i = 0; i < recording->length; i++) {
        float level = fabsf(recording->frames[i] * FULL_SCALE);
        peak = MAX(level, peak);
        exact = exact && fabsf(level - roundf(level)) < NEGLIGIBLE_LEVEL;
    }
    return exact || peak >= INT8_MAX ? 1 : INT8_MAX / peak;
}

SndSampleSource recording_quantise(const Recording *recording, double gain) {
    int8_t *pcm = memory_allocate(recording->length + 1, 1);
    for (uint32_t i = 0; i < recording->length; i++)
        pcm[i] = quantise(recording->frames[i] * (float)gain);
    uint32_t loop_start = recording->loop_length ? recording->length - recording->loop_length : 0;
    return (SndSampleSource){pcm, recording->length, loop_start, recording->loop_length, recording->rate};
}
