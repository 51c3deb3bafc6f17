#include "engine/pack/timeline.h"

#include "base/file.h"
#include "base/memory.h"
#include "engine/snd.h"

#include <stdlib.h>
#include <string.h>

static const SndRate timing_rate = SND_RATE_10512;

typedef struct Rehearsal {
    Snd snd;
    SndMixer mixer;
    bool seen[SND_MAX_ORDERS * SND_ROWS];
    CueLandmark *rows;
    size_t count;
} Rehearsal;

static uint32_t milliseconds(const Snd *snd) {
    uint64_t hertz = snd_hertz(timing_rate);
    return (snd_now(snd) * UINT64_C(1000) + hertz / 2) / hertz;
}

static void note_row(void *context, unsigned player, SndRow row) {
    (void)player;
    Rehearsal *rehearsal = context;
    uint32_t position = row.order * SND_ROWS + row.row;
    if (row.ended || rehearsal->seen[position])
        return;
    rehearsal->seen[position] = true;
    rehearsal->rows = memory_grow(rehearsal->rows, rehearsal->count, sizeof *rehearsal->rows);
    rehearsal->rows[rehearsal->count++] = (CueLandmark){milliseconds(&rehearsal->snd), position};
}

// The copy has no instruments, so there is nothing to mix.
CueLandmark *timeline_of_song(const SndSong *song, size_t *count) {
    Bytes copy = bytes_copy(song, sizeof *song + snd_song_cell_count(song) * sizeof(SndCell));
    SndSong *silent = (SndSong *)copy.data;
    memset(silent->instruments, 0, sizeof silent->instruments);
    Rehearsal *rehearsal = memory_allocate(1, sizeof *rehearsal);
    Snd *snd = &rehearsal->snd;
    snd_reset(snd, &rehearsal->mixer, timing_rate);
    snd_song_play(snd, 0, silent, &(SndSongOptions){.once = true, .on_row = note_row, .context = rehearsal});
    _Alignas(4) int8_t left[SND_RATE_10512], right[SND_RATE_10512];
    while (snd_song_playing(snd, 0) && milliseconds(snd) < CUE_MAX_TIME)
        snd_render(snd, left, right);
    CueLandmark *rows = rehearsal->rows;
    *count = rehearsal->count;
    free(rehearsal);
    bytes_free(&copy);
    return rows;
}

uint32_t timeline_length(const SndSong *song) {
    size_t count;
    CueLandmark *rows = timeline_of_song(song, &count);
    uint32_t length = count ? rows[count - 1].key : 0;
    free(rows);
    return length;
}
