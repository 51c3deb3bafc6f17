#include "emu/probe/sound/shape/clipping.h"

#include "emu/probe/sound/shape/source.h"

#include <stdlib.h>

enum {
    WINDOW = 2048,
    LEVELS = 256,
    // A fault lasts for more than a moment if it is in this window and in two of the six before.
    EARLIER_WINDOWS = 0x7E,
    EARLIER_FAULTS = 2,

    // A wave that only peaks at the limit spends about as long on the levels next to it. Where it is cut
    // off, samples pile up at the limit.
    LEAST_CLIPPED = WINDOW / 100,
    NEXT_LEVELS = 3,
    PILE_UP = 4,
    // A longer stay on one level is a rest, even at a limit.
    LONGEST_TOP = 256,
    // A square wave or a one-bit sample is at its limits by design. It has few levels, and little between.
    LEAST_LEVELS = 8,
    LEAST_BETWEEN = WINDOW / 16,

    // A wave that wraps goes on with its slope from the other limit, and later comes back the same way. A
    // sawtooth jumps one way only, and loud noise has as many jumps that are only half as far.
    STEEPEST_SLOPE = 48,
    LEAST_WRAPS = 2,
    HALF_JUMP_LOW = 96,
    HALF_JUMP_HIGH = 160,
};

// What a window holds.
typedef struct Survey {
    uint32_t counts[LEVELS];
    uint32_t between; // samples that move, with neither they nor the one before at a limit
    uint32_t wraps[2], half_jumps;
    uint32_t beyond; // samples between a wrap and its return
    uint64_t first_at_limit, first_wrap;
} Survey;

static bool is_at_limit(int sample) {
    return abs(sample) >= INT8_MAX;
}

// Whether the step to `place` is a wrap in the middle of a slope.
static bool wraps_at(const Tape *tape, uint64_t place, int step) {
    int direction = step < 0 ? 1 : -1;
    int before = direction * (tape_sample(tape, place - 1) - tape_sample(tape, place - 2));
    int after = direction * (tape_sample(tape, place + 1) - tape_sample(tape, place));
    return abs(step) >= LEVELS - STEEPEST_SLOPE && before >= 0 && after >= 0 && before + after > 0 &&
           MAX(before, after) <= STEEPEST_SLOPE;
}

// Most loud windows only touch a limit. This finds that out many samples at a time, and spares their survey.
static bool may_clip_or_wrap(const Tape *tape, uint64_t from) {
    int8_t samples[1 + WINDOW];
    tape_read(tape, from - 1, samples, sizeof samples);
    uint16_t at_limit = 0, long_steps = 0;
    for (unsigned i = 1; i <= WINDOW; i++) {
        at_limit += is_at_limit(samples[i]);
        long_steps += abs(samples[i] - samples[i - 1]) >= LEVELS - STEEPEST_SLOPE;
    }
    return at_limit >= LEAST_CLIPPED || long_steps >= 2 * LEAST_WRAPS;
}

static void survey_window(Survey *survey, const Tape *tape, uint64_t from) {
    uint64_t wrapped_at = 0;
    unsigned stay = 0;
    for (uint64_t place = from; place < from + WINDOW; place++) {
        int sample = tape_sample(tape, place), last = tape_sample(tape, place - 1), step = sample - last;
        stay = step ? 1 : stay + 1;
        survey->counts[sample - INT8_MIN] += stay <= LONGEST_TOP       ? 1
                                             : stay == LONGEST_TOP + 1 ? -LONGEST_TOP
                                                                       : 0;
        survey->between += step && !is_at_limit(sample) && !is_at_limit(last);
        survey->half_jumps += abs(step) >= HALF_JUMP_LOW && abs(step) <= HALF_JUMP_HIGH;
        if (is_at_limit(sample) && !survey->first_at_limit)
            survey->first_at_limit = place;
        if (abs(step) <= HALF_JUMP_HIGH || !wraps_at(tape, place, step))
            continue;
        survey->wraps[step < 0]++;
        survey->first_wrap = survey->first_wrap ? survey->first_wrap : place;
        survey->beyond += wrapped_at ? place - wrapped_at : 0;
        wrapped_at = wrapped_at ? 0 : place;
    }
}

// The samples that have piled up at the limit `level`, from which the other levels lie in `direction`.
static uint32_t count_pile(const Survey *survey, int level, int direction) {
    if (level == 0 && !survey->counts[0]) // a mixer may clamp at -127
        level++;
    uint32_t next = 0;
    for (int at = level + direction, seen = 0; at >= 0 && at < LEVELS && seen < NEXT_LEVELS;
         at += direction) {
        seen += survey->counts[at] != 0;
        next = MAX(next, survey->counts[at]);
    }
    return survey->counts[level] > PILE_UP * next ? survey->counts[level] : 0;
}

static uint32_t count_clipped(const Survey *survey) {
    unsigned levels = 0;
    for (unsigned level = 0; level < LEVELS; level++)
        levels += survey->counts[level] != 0;
    if (levels < LEAST_LEVELS || survey->between < LEAST_BETWEEN)
        return 0;
    return count_pile(survey, 0, 1) + count_pile(survey, LEVELS - 1, -1);
}

static bool lasts(uint8_t windows) {
    return windows & 1 && __builtin_popcount(windows & EARLIER_WINDOWS) >= EARLIER_FAULTS;
}

// A sample in ROM that was clipped when it was recorded is as its author wants it, but one that wraps has
// been converted wrongly. What was cut off is lost, so a clipped wave's error is taken from its slope.
static void judge_window(Clipping *clipping, const Stream *stream) {
    const Tape *tape = &stream->tape;
    uint64_t end = clipping->place + WINDOW;
    Survey survey = {0};
    if (clipping->extreme && stream->routed && !clipping->explained &&
        may_clip_or_wrap(tape, clipping->place))
        survey_window(&survey, tape, clipping->place);
    uint32_t wraps = survey.wraps[0] + survey.wraps[1];
    uint32_t clipped = stream->pass.start < GBA_ROM ? count_clipped(&survey) : 0;
    clipping->clipped = clipping->clipped << 1 | (clipped >= LEAST_CLIPPED);
    clipping->wrapped = clipping->wrapped << 1 |
                        (MIN(survey.wraps[0], survey.wraps[1]) >= LEAST_WRAPS && wraps > survey.half_jumps);
    bool wrapped = lasts(clipping->wrapped);
    if (!wrapped && !lasts(clipping->clipped))
        return;
    Blame blame;
    uint64_t first = wrapped ? survey.first_wrap : survey.first_at_limit;
    blame_source(stream, stream->pass.place, &blame);
    Occurrence fault = stream_fault(stream, FINDING_AUDIO_CLIP, tape_time(tape, first), end - first,
                                    wrapped ? LEVELS : tape_steepest(tape, first - 2, 3), &blame);
    fault.last_time = MIN(tape_time(tape, end - 1), gba_time(stream->reporter->gba) - 1);
    const char *name = blame_name(stream->reporter, &blame);
    fault.damage.samples = wrapped ? MAX(MIN(survey.beyond, WINDOW - survey.beyond), wraps) : clipped;
    if (wrapped) {
        fault.severity = FINDING_ERROR;
        fault.fix = "Clamp the mix to -128..127 before you store it, and convert unsigned samples to signed.";
        reporter_add(stream->reporter, fault,
                     "the samples that %s gave FIFO %c wrap from one limit to the other, %u times in %u",
                     name, stream_letter(stream), wraps, WINDOW);
    } else {
        reporter_add(stream->reporter, fault,
                     "%.0f%% of the samples that %s gave FIFO %c are cut off at its limits",
                     100.0 * clipped / WINDOW, name, stream_letter(stream));
    }
}

void clipping_frame_end(Clipping *clipping, const Stream *stream, bool explained) {
    clipping->explained |= explained;
    // Only a wave that reaches a limit, or spans nearly the whole range, can clip or wrap.
    SampleRange range = stream->tape.totals.range;
    bool extreme = is_at_limit(range.low) || is_at_limit(range.high) ||
                   range.high - range.low >= LEVELS - STEEPEST_SLOPE;
    clipping->extreme |= extreme;
    uint64_t count = stream->tape.count;
    clipping->place = MAX(clipping->place, count - MIN(count, TAPE_SAMPLES / 2));
    for (; clipping->place + WINDOW + FIFO_BYTES < count; clipping->place += WINDOW) {
        judge_window(clipping, stream);
        clipping->explained = explained;
        clipping->extreme = extreme;
    }
}
