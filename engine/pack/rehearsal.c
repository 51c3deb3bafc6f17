#include "engine/pack/rehearsal.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum {
    ORDERS = UINT8_MAX + 1,
    HIGHEST_PEAK = 124,
    TRIAL_GAIN = 64,            // low enough for most songs, and high enough to measure them to 3%
    LONGEST_TRIAL = 20 * 60000, // the rest of a longer song is taken to be no louder
};

static const SndRate rehearsal_rate = SND_RATE_10512;

typedef struct Rehearsal {
    Snd snd;
    SndMixer mixer;
    Buffer copy;
    SndSong *song;
    bool seen[ORDERS * SND_BAKED_ROWS];
    bool seen_orders[ORDERS];
    CueLandmark *rows;
    size_t count;
    int peak;
} Rehearsal;

static uint32_t milliseconds(const Snd *snd) {
    uint64_t hertz = snd_hertz(rehearsal_rate);
    return (snd_now(snd) * UINT64_C(1000) + hertz / 2) / hertz;
}

static void note_row(void *context, unsigned player, SndRow row) {
    (void)player;
    Rehearsal *rehearsal = context;
    uint32_t position = row.order * snd_song_rows(rehearsal->song) + row.row;
    if (row.ended || rehearsal->seen[position])
        return;
    rehearsal->seen[position] = rehearsal->seen_orders[row.order] = true;
    *ARRAY_APPEND(rehearsal->rows, rehearsal->count) = (CueLandmark){milliseconds(&rehearsal->snd), position};
}

// It plays a copy of the song that is followed by the samples that it links to.
static Rehearsal *rehearsal_create(const Resource *song, unsigned master_volume) {
    Rehearsal *rehearsal = memory_allocate(1, sizeof *rehearsal);
    Buffer *copy = &rehearsal->copy;
    buffer_append(copy, song->bytes.data, song->bytes.size);
    for (const ResourceLink *link = song->links; link < song->links + song->link_count; link++) {
        buffer_align(copy);
        buffer_link(copy, link->field,
                    buffer_append(copy, link->target->bytes.data, link->target->bytes.size));
    }
    rehearsal->song = (SndSong *)copy->data;
    rehearsal->song->gain = SND_FULL_VOLUME;
    snd_reset(&rehearsal->snd, &rehearsal->mixer, rehearsal_rate);
    snd_set_limiter(&rehearsal->snd, false);
    // A ramp can double a peak. But to clip it only brings the output nearer to the song.
    snd_set_ramps(&rehearsal->snd, false);
    snd_set_master_volume(&rehearsal->snd, master_volume);
    return rehearsal;
}

static void rehearsal_destroy(Rehearsal *rehearsal) {
    buffer_free(&rehearsal->copy);
    free(rehearsal->rows);
    free(rehearsal);
}

// Once through from an order, unless the time or the peak reaches its limit first.
static void play(Rehearsal *rehearsal, unsigned order, uint32_t most_time, int most_peak) {
    Snd *snd = &rehearsal->snd;
    snd_song_play(snd, 0, rehearsal->song,
                  &(SndSongOptions){.order = order, .once = true, .on_row = note_row, .context = rehearsal});
    _Alignas(4) int8_t sound[2 * SND_RATE_10512];
    while (snd_song_playing(snd, 0) && milliseconds(snd) < most_time && rehearsal->peak < most_peak) {
        snd_render(snd, sound, sound + SND_RATE_10512);
        for (size_t i = 0; snd->master_volume && i < sizeof sound; i++)
            rehearsal->peak = MAX(rehearsal->peak, abs(sound[i]));
    }
}

CueLandmark *rehearsal_rows(const Resource *song, size_t *count) {
    Rehearsal *rehearsal = rehearsal_create(song, 0);
    play(rehearsal, 0, CUE_MAX_TIME, INT8_MAX);
    CueLandmark *rows = rehearsal->rows;
    *count = rehearsal->count;
    rehearsal->rows = NULL;
    rehearsal_destroy(rehearsal);
    return rows;
}

uint32_t rehearsal_length(const Resource *song) {
    size_t count;
    CueLandmark *rows = rehearsal_rows(song, &count);
    uint32_t length = count ? rows[count - 1].key : 0;
    free(rows);
    return length;
}

// Over every order, since a game may jump to those that the song does not reach by itself.
static int peak_at(const Resource *song, unsigned gain, int most) {
    Rehearsal *rehearsal = rehearsal_create(song, gain);
    for (unsigned order = 0; order < rehearsal->song->order_count; order++)
        if (!rehearsal->seen_orders[order])
            play(rehearsal, order, LONGEST_TRIAL, most);
    int peak = rehearsal->peak;
    rehearsal_destroy(rehearsal);
    return peak;
}

static unsigned fitting_gain(const Resource *song) {
    unsigned gain = TRIAL_GAIN;
    int peak = peak_at(song, gain, INT8_MAX);
    if (peak >= INT8_MAX) {
        gain = SND_FULL_VOLUME / SND_VOICES;
        peak = peak_at(song, gain, INT8_MAX);
    }
    return MIN(gain * HIGHEST_PEAK / MAX(peak, 1), SND_FULL_VOLUME);
}

// An Amiga's song gets the gain of the mixer's narrow path, which costs half, if that makes it less than 3 dB
// quieter. It cannot clip there, but two square waves can lie flat along the end of the range, which looks
// the same.
unsigned rehearsal_gain(const Resource *song) {
    unsigned gain = fitting_gain(song);
    if (!(((const SndSong *)song->bytes.data)->flags & SND_SONG_AMIGA) || gain > SND_SAFE_SONG_GAIN * M_SQRT2)
        return gain;
    bool touches = peak_at(song, SND_SAFE_SONG_GAIN, INT8_MAX) >= INT8_MAX;
    return touches ? SND_SAFE_SONG_GAIN * HIGHEST_PEAK / -INT8_MIN : SND_SAFE_SONG_GAIN;
}
