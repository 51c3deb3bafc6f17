#include "engine/pack/dialect.h"

#include "engine/pack/rehearsal.h"

#include <math.h>
#include <stdbool.h>

enum {
    EFFECT_ARPEGGIO = 0,
    EFFECT_SLIDE_UP = 1,
    EFFECT_SLIDE_DOWN = 2,
    EFFECT_SLIDE_VOLUME = 0xA,
    EFFECT_BREAK = 0xD,
    EFFECT_SPEED = 0xF,
};

enum { LOWEST_TEMPO = 32, LOWEST_LIKELY_TEMPO = 100, LONGEST_LIKELY_SONG = 8 * 60 * 1000 };

// The first Soundtracker had two effects, 1 for arpeggio and 2 for a slide either way. It shows in
// parameters that would be absurdly fast slides.
static bool has_first_effects(const SndSong *song) {
    bool absurd = false;
    for (const SndCell *cell = song->cells; cell < song->cells + snd_song_cell_count(song); cell++) {
        if (cell->effect > EFFECT_SLIDE_DOWN || (cell->effect == EFFECT_ARPEGGIO && cell->parameter > 3))
            return false;
        absurd |= cell->parameter > 0x1F;
    }
    return absurd;
}

static void translate_first_effect(SndCell *cell) {
    if (cell->effect == EFFECT_SLIDE_UP) {
        cell->effect = EFFECT_ARPEGGIO;
    } else if (cell->effect == EFFECT_SLIDE_DOWN) {
        unsigned up = cell->parameter & 0xF;
        cell->effect = up ? EFFECT_SLIDE_UP : EFFECT_SLIDE_DOWN;
        cell->parameter = up ? up : cell->parameter >> 4;
    } else {
        cell->parameter = 0;
    }
}

static bool sets_speed(const SndSong *song) {
    for (size_t i = 0; i < snd_song_cell_count(song); i++)
        if (song->cells[i].effect == EFFECT_SPEED)
            return true;
    return false;
}

// The byte sets a CIA timer. A tempo too high to store becomes fewer ticks.
static void set_old_tempo(SndSong *song, unsigned timer) {
    const double cia_hertz = 709379, tempo_per_hertz = 2.5;
    if (!timer || timer == DIALECT_DEFAULT_TIMER)
        return;
    double tempo = cia_hertz * tempo_per_hertz / ((240 - timer) * 122);
    unsigned divisor = tempo <= UINT8_MAX || sets_speed(song) ? 1 : (unsigned)ceil(tempo / UINT8_MAX);
    song->speed = song->speed / divisor;
    unsigned fine_tempo = (unsigned)fmin(round(256 * tempo / divisor), UINT16_MAX);
    song->tempo = fine_tempo / 256;
    song->tempo_fraction = fine_tempo % 256;
}

// Dxx was a volume slide before it was a break, and one pattern has no use for many breaks.
static bool slides_with_breaks(const SndSong *song) {
    enum { MOST_BREAKS = 4 };
    size_t pattern_size = (size_t)SND_ROWS * song->channels, breaks = 0;
    for (size_t i = 0; i < snd_song_cell_count(song) && breaks <= MOST_BREAKS; i++) {
        breaks = i % pattern_size ? breaks : 0;
        breaks += song->cells[i].effect == EFFECT_BREAK && song->cells[i].parameter;
    }
    return breaks > MOST_BREAKS;
}

void dialect_adapt_soundtracker(SndSong *song, unsigned timer) {
    song->flags |= SND_SONG_NO_TEMPO;
    song->restart = 0;
    set_old_tempo(song, timer);
    bool first = has_first_effects(song), slides = slides_with_breaks(song);
    for (SndCell *cell = song->cells, *end = cell + snd_song_cell_count(song); cell < end; cell++) {
        if (first)
            translate_first_effect(cell);
        else if (cell->effect == EFFECT_BREAK && slides)
            cell->effect = EFFECT_SLIDE_VOLUME;
        else if (cell->effect == EFFECT_BREAK)
            cell->parameter = 0; // a break had no row yet
    }
}

// Only a tracker that has tempos has cause to put a low and a high Fxx on one row.
static bool has_doubtful_tempo(const SndSong *song) {
    bool doubtful = false;
    for (size_t row = 0; row < snd_song_cell_count(song); row += song->channels) {
        bool speed = false, tempo = false;
        for (const SndCell *cell = &song->cells[row]; cell < &song->cells[row + song->channels]; cell++) {
            if (cell->effect != EFFECT_SPEED)
                continue;
            *(cell->parameter < LOWEST_TEMPO ? &speed : &tempo) = true;
            doubtful |= cell->parameter >= LOWEST_TEMPO && cell->parameter < LOWEST_LIKELY_TEMPO;
        }
        if (speed && tempo)
            return false;
    }
    return doubtful;
}

// A long pause that is mistaken for a slow tempo makes all the rest of the song drag.
void dialect_guess_timing(Resource *draft) {
    SndSong *song = (SndSong *)draft->bytes.data;
    uint32_t with_tempos = has_doubtful_tempo(song) ? rehearsal_length(draft) : 0;
    if (with_tempos < LONGEST_LIKELY_SONG)
        return;
    song->flags |= SND_SONG_NO_TEMPO;
    if (rehearsal_length(draft) >= with_tempos)
        song->flags &= ~SND_SONG_NO_TEMPO;
}
