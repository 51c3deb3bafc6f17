#include "emu/probe/verdict/clip.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    CONTEXT_CYCLES = GBA_CYCLES_PER_SECOND / 4, // of good sound on each side, for the ear to compare with
    LONGEST_FAULT = GBA_CYCLES_PER_SECOND,
};

static size_t pair_at(const SoundClip *clip, uint64_t time) {
    size_t pair = time > clip->time ? (time - clip->time) / PAIR_CYCLES : 0;
    return pair < clip->pairs ? pair : clip->pairs;
}

static SoundClip *record(Gba *gba, uint64_t until) {
    uint64_t start = gba_time(gba);
    size_t room = (until > start ? until - start : 0) / PAIR_CYCLES, pairs;
    SoundClip *clip = memory_allocate(1, sizeof *clip + 2 * room * sizeof *clip->samples);
    clip->time = start;
    gba_set_output(gba, false, true);
    gba_take_sound(gba, &pairs);
    while (clip->pairs < room && !gba_crash(gba)) {
        gba_run_frame(gba);
        const int16_t *samples = gba_take_sound(gba, &pairs);
        pairs = pairs < room - clip->pairs ? pairs : room - clip->pairs;
        memcpy(clip->samples + 2 * clip->pairs, samples, 2 * pairs * sizeof *samples);
        clip->pairs += pairs;
    }
    return clip;
}

static void cut(Finding *finding, Replayer *replayer, uint64_t end) {
    uint64_t from = gba_moment_time(finding->worst);
    uint64_t until = from + (finding->damage.cycles < LONGEST_FAULT ? finding->damage.cycles : LONGEST_FAULT);
    Replay replay = replay_open(replayer, from > CONTEXT_CYCLES ? from - CONTEXT_CYCLES : 0, REPLAY_PLAIN);
    SoundClip *clip = record(replay.gba, until + CONTEXT_CYCLES < end ? until + CONTEXT_CYCLES : end);
    replay_close(replayer, replay, false);
    clip->bad_from = pair_at(clip, from);
    clip->bad_until = pair_at(clip, until + PAIR_CYCLES);
    finding->clip = clip;
}

static int compare_worst(const void *a, const void *b) {
    return COMPARE(gba_moment_time((*(Finding *const *)a)->worst),
                   gba_moment_time((*(Finding *const *)b)->worst));
}

// In the order of time, so that each replay can carry on from the last.
void clips_cut(Findings *findings, ClipChoice choice, Replayer *replayer, uint64_t end) {
    Finding **chosen = memory_allocate(findings->count, sizeof(Finding *));
    size_t count = 0;
    for (Finding *finding = findings->list; finding < findings->list + findings->count; finding++)
        if (finding_kind_family(finding->kind) == FAMILY_SOUND &&
            (choice == CLIPS_OF_ALL || (choice == CLIPS_OF_ERRORS && finding->severity == FINDING_ERROR)))
            chosen[count++] = finding;
    array_sort(chosen, count, sizeof(Finding *), compare_worst);
    for (size_t i = 0; i < count; i++)
        cut(chosen[i], replayer, end);
    free(chosen);
}
