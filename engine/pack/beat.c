#include "engine/pack/beat.h"

#include "base/memory.h"
#include "engine/cue/track_player.h"

#include <math.h>

enum { MOST_BEATS = 256, ROUNDING = 2 }; // the latter in milliseconds

static bool is_beat(const CueMedium *medium, uint32_t position) {
    const CueMark *marks = snd_follow(&medium->marks.first);
    uint32_t i = table_search(&medium->marks, sizeof *marks, position);
    for (; i < medium->marks.count && marks[i].position == position; i++)
        if (marks[i].boundaries & CUE_BEAT)
            return true;
    return false;
}

// The times of its first beats, in milliseconds. Returns their count.
static size_t time_beats(const CueMedium *medium, const Source *source, double times[MOST_BEATS]) {
    const CueMark *marks = snd_follow(&medium->marks.first);
    size_t count = 0;
    for (size_t i = 0; i < source->row_count && count < MOST_BEATS; i++)
        if (is_beat(medium, source->rows[i].position))
            times[count++] = source->rows[i].key;
    for (size_t i = 0; medium->kind != CUE_SONG && i < medium->marks.count && count < MOST_BEATS; i++)
        if (marks[i].boundaries & CUE_BEAT)
            times[count++] = marks[i].position * 1000.0 / source->import.hertz;
    return count;
}

static int compare_lengths(const void *left, const void *right) {
    return COMPARE(*(const double *)left, *(const double *)right);
}

// A song's times are whole milliseconds, so the mean of those around the median is more exact than it is.
uint16_t beat_length(const CueMedium *medium, const Source *source) {
    double lengths[MOST_BEATS], total = 0, alike = 0;
    size_t count = time_beats(medium, source, lengths);
    if (count-- < 2)
        return 0;
    for (size_t i = 0; i < count; i++)
        lengths[i] = lengths[i + 1] - lengths[i];
    array_sort(lengths, count, sizeof *lengths, compare_lengths);
    for (size_t i = 0; i < count; i++)
        if (fabs(lengths[i] - lengths[count / 2]) <= ROUNDING) {
            total += lengths[i];
            alike++;
        }
    return (uint16_t)fmin(round(total / fmax(alike, 1) * CUE_BEAT_UNITS), UINT16_MAX);
}
