#include "frontend/explore/loops.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct Visit {
    uint64_t place;
    uint32_t frame;
} Visit;

static uint64_t place_of(const Gba *gba, const uint32_t *halfwords, size_t count) {
    size_t size;
    const uint8_t *iwram = gba_memory(gba, GBA_IWRAM, &size), *ewram = gba_memory(gba, GBA_EWRAM, &size);
    uint64_t place = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = 2 * halfwords[i];
        const uint8_t *bytes = offset < GBA_IWRAM_SIZE ? iwram + offset : ewram + offset - GBA_IWRAM_SIZE;
        place = place * 0x9E3779B97F4A7C15 + (bytes[0] | bytes[1] << 8);
    }
    return place;
}

static int compare_visits(const void *left, const void *right) {
    const Visit *a = left, *b = right;
    return a->place != b->place ? COMPARE(a->place, b->place) : COMPARE(a->frame, b->frame);
}

// For each frame, the last that begins in the same place. Only frames that follow a read of the keys count,
// since the time that a load takes cannot be cut out.
static uint32_t *find_returns(Trials *trials, const Novelty *novelty, const Route *route, uint32_t until) {
    Gba *gba = trials->player->gba;
    size_t variables, count = 0;
    uint32_t *halfwords = novelty_key_variables(novelty, &variables);
    Visit *visits = memory_allocate(until, sizeof *visits);
    Pulse pulse;
    player_restore(trials->player, trials->power_on, route);
    pulse_attach(&pulse, gba, NULL);
    while (play_frames(gba, NULL, gba_frame(gba) + 1, &(Watcher){0}) && gba_frame(gba) < until)
        if (pulse.frames && pulse.beats[pulse.frames - 1] & BEAT_READ)
            visits[count++] = (Visit){place_of(gba, halfwords, variables), gba_frame(gba)};
    pulse_free(&pulse);
    trials->frames += gba_frame(gba);
    array_sort(visits, count, sizeof *visits, compare_visits);
    uint32_t *returns = memory_allocate(until, sizeof *returns);
    for (size_t i = count; i--;)
        returns[visits[i].frame] = i + 1 < count && visits[i + 1].place == visits[i].place
                                       ? returns[visits[i + 1].frame]
                                       : visits[i].frame;
    free(visits);
    free(halfwords);
    return returns;
}

Loops loops_find(Trials *trials, const Novelty *novelty, const Route *route, uint32_t from, uint32_t until) {
    uint32_t *returns = find_returns(trials, novelty, route, until);
    Loops loops = {0};
    for (uint32_t frame = from; frame < until; frame = MAX(frame, returns[frame]) + 1)
        if (returns[frame] > frame)
            *ARRAY_APPEND(loops.list, loops.count) = (FrameRange){frame, returns[frame] - frame};
    free(returns);
    return loops;
}
