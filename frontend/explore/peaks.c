#include "frontend/explore/peaks.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_ROUND_OF_PLAY = 8, // frames
    SCENE_ROUNDS = 9,          // a scene costs as much as the median of this many
    MIXER_FRAMES = 30,         // after a mix, since the probes may find the mixer by its next few
    SPIKE_NEIGHBOURS = 2,      // rounds of play on each side of a spike
};

static void on_keys_read(void *context, uint64_t count) {
    (void)count;
    Pulse *pulse = context;
    bool in_interrupt = pulse->stack && call_stack_interrupted_at(pulse->stack);
    pulse->reading |= in_interrupt ? BEAT_READ_IN_INTERRUPT : BEAT_READ_IN_MAIN;
}

static void on_frame_end(void *context, uint32_t frame, uint64_t time) {
    (void)frame, (void)time;
    Pulse *pulse = context;
    bool changes = pulse->stack && scenery_follow(&pulse->scenery, gba_ppu(pulse->gba));
    *ARRAY_APPEND(pulse->beats, pulse->frames) = pulse->reading | (changes ? BEAT_CHANGE_OF_SCENE : 0);
    pulse->reading = 0;
}

void pulse_attach(Pulse *pulse, Gba *gba, const Session *session) {
    *pulse = (Pulse){
        .gba = gba, .stack = session ? session_call_stack(session) : NULL, .first_frame = gba_frame(gba)};
    gba_attach(gba, &(GbaObserver){.context = pulse, .keys_read = on_keys_read, .frame_end = on_frame_end});
}

void pulse_free(Pulse *pulse) {
    gba_detach(pulse->gba, pulse);
    free(pulse->beats);
}

uint32_t pulse_silence(const Pulse *pulse) {
    uint32_t frames = 0;
    while (frames < pulse->frames && !(pulse->beats[pulse->frames - 1 - frames] & BEAT_READ))
        frames++;
    return frames;
}

// An interrupt reads the keys during a load too, so then a round begins only after the game has been idle.
static bool begins_round(const Pulse *pulse, const Profile *profile, uint32_t index) {
    return pulse->beats[index] & BEAT_READ_IN_MAIN ||
           (pulse->beats[index] & BEAT_READ && index && profile->per_frame[FIGURE_IDLE][index - 1]);
}

// Each round is given as the peak that it would be by itself.
static size_t list_rounds(const Pulse *pulse, const Profile *profile, uint32_t first, uint32_t end,
                          Peak *rounds) {
    size_t count = 0;
    for (uint32_t index = first; index < end; index++) {
        uint32_t frame = pulse->first_frame + index, load = profile->per_frame[FIGURE_LOAD][index];
        if (!count || begins_round(pulse, profile, index))
            rounds[count++] = (Peak){.from = frame, .frame = frame};
        Peak *round = &rounds[count - 1];
        round->score += MIN(load, UINT32_MAX - round->score);
        round->frame = load > round->value ? frame : round->frame;
        round->value = MAX(load, round->value);
        round->until = frame + 1;
    }
    return count;
}

static uint32_t length_of(const Peak *round) {
    return round->until - round->from;
}

static void offer(Peak *best, Peak peak, const Peak *first, const Peak *last) {
    peak.from = first->from;
    peak.until = last->until;
    if (peak.score > best->score)
        *best = peak;
}

static int compare_scores(const void *left, const void *right) {
    const Peak *a = left, *b = right;
    return a->score != b->score ? COMPARE(a->score, b->score) : COMPARE(a->frame, b->frame);
}

static void offer_scene(Peak *best, const Peak *rounds) {
    Peak sorted[SCENE_ROUNDS];
    size_t heavier = 0;
    for (size_t i = 0; i < SCENE_ROUNDS; i++) {
        if (length_of(&rounds[i]) > LONGEST_ROUND_OF_PLAY)
            return;
        heavier += rounds[i].score > best->score;
    }
    if (heavier <= SCENE_ROUNDS / 2)
        return;
    memcpy(sorted, rounds, sizeof sorted);
    array_sort(sorted, SCENE_ROUNDS, sizeof *sorted, compare_scores);
    offer(best, sorted[SCENE_ROUNDS / 2], rounds, rounds + SCENE_ROUNDS - 1);
}

// Only a round that fills a frame counts by its length. Any other is a fade or a wait, and counts by its
// busiest frame, so that a long, light one cannot hide the heaviest frame of all.
static void offer_load(Peak *best, Peak peak, const Peak *first, const Peak *last) {
    peak.score = peak.value < GBA_FRAME_CYCLES ? peak.value : peak.score;
    offer(best, peak, first, last);
}

// A round of play takes at most one frame more than those around it.
static bool keeps_pace(const Peak *round, const Peak *first, const Peak *last) {
    for (const Peak *other = first; other <= last; other++)
        if (length_of(other) > LONGEST_ROUND_OF_PLAY || length_of(round) > length_of(other) + 1)
            return false;
    return true;
}

static bool changes_scene(const Pulse *pulse, const Peak *first, const Peak *last) {
    for (uint32_t frame = first->from; frame < last->until; frame++)
        if (pulse->beats[frame - pulse->first_frame] & BEAT_CHANGE_OF_SCENE)
            return true;
    return false;
}

// Judges a round by its neighbours, as far as they are known. One that is alone, or among the first from
// power-on, has nothing to show that it is play.
static void offer_round(const Pulse *pulse, const Peak *rounds, size_t count, size_t index,
                        Peak peaks[PEAK_KIND_COUNT]) {
    size_t before = MIN(index, (size_t)SPIKE_NEIGHBOURS),
           after = MIN(count - 1 - index, (size_t)SPIKE_NEIGHBOURS);
    const Peak *round = rounds + index, *first = round - before, *last = round + after;
    if (count == 1 || (before < SPIKE_NEIGHBOURS && !rounds->from) || !keeps_pace(round, first, last))
        offer_load(&peaks[PEAK_LOADING], *round, round, round);
    else if (changes_scene(pulse, first, last))
        offer_load(&peaks[PEAK_LOADING], *round, first, last);
    else if (before == SPIKE_NEIGHBOURS && after == SPIKE_NEIGHBOURS)
        offer(&peaks[PEAK_SPIKE], *round, first, last);
}

void peaks_find(const Pulse *pulse, const Profile *profile, uint32_t from, uint32_t until,
                Peak peaks[PEAK_KIND_COUNT]) {
    uint32_t first = MAX(from, pulse->first_frame) - pulse->first_frame;
    uint32_t end = MAX(
        first, MIN(MIN(pulse->frames, profile->frames), MAX(until, pulse->first_frame) - pulse->first_frame));
    memset(peaks, 0, PEAK_KIND_COUNT * sizeof *peaks);
    Peak *rounds = memory_allocate(end - first, sizeof *rounds);
    size_t count = list_rounds(pulse, profile, first, end, rounds);
    for (size_t i = 0; i < count; i++) {
        if (i + SCENE_ROUNDS <= count)
            offer_scene(&peaks[PEAK_SCENE], rounds + i);
        offer_round(pulse, rounds, count, i, peaks);
    }
    free(rounds);
    for (uint32_t index = first; index < end; index++) {
        uint32_t frame = pulse->first_frame + index, cycles = profile->per_frame[FIGURE_MIXER][index];
        if (cycles > peaks[PEAK_MIXER].score)
            peaks[PEAK_MIXER] = (Peak){cycles, cycles, frame, frame, frame + MIXER_FRAMES};
    }
}
