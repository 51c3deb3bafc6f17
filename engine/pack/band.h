// The instruments of a baked song: which samples are stored, and in what form.
#pragma once

#include "engine/baked.h"
#include "engine/pack/builder.h"
#include "engine/pack/take.h"

typedef struct BakedInstrument {
    unsigned sample; // in the take
    unsigned pitch;
    // The stored sample's frames for each of the take's. If that is not 1, it has been resampled to play just
    // one pitch, at exactly the mixer's rate.
    double ratio;
    double hertz;         // of its first note
    unsigned extra_loops; // copies of its loop that are stored as part of that
} BakedInstrument;

typedef struct Band {
    Take *take;
    unsigned hertz; // the mixer's
    BakedInstrument instruments[SND_BAKED_MAX_INSTRUMENTS];
    unsigned count;
} Band;

// Fills in the instruments, and gives each of the take's notes one.
bool band_plan(Band *band, const char *path, Error *error);
// About the bytes that their samples will take.
size_t band_size(const Band *band);
// Appends an SndBakedInstrument for each to a song, and stores their samples.
void band_store(const Band *band, const char *name, Builder *builder, Resource *song);
