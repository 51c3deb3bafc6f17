// Reading a sound, a module or a MIDI file from memory into a bank. Every error begins with the file's path.
#pragma once

#include "engine/cue/layout.h"
#include "engine/pack/builder.h"

// A place in a medium, as engine/cue/layout.h counts it: a marker with its text, or else a beat.
typedef struct Mark {
    uint32_t position;
    uint8_t boundaries;
    char *text;
} Mark;

typedef struct Import {
    CueMediumKind kind;
    Resource *resource;
    uint32_t length; // the position of its end
    double hertz;    // positions a second; 0 for a song
    bool loops;      // a sample that has a loop of its own
    Mark *marks;
    size_t mark_count;
    // A song's.
    uint16_t rows[UINT8_MAX]; // in each order's pattern
    uint16_t *signals;        // for each position, bit x if its row has effect E8x
} Import;

// How a file is to be stored.
typedef struct ImportStyle {
    unsigned voices; // for a MIDI file
    bool stereo;     // these two are for a sound
    bool compress;
} ImportStyle;

typedef struct ImportFile {
    const char *path;
    const char *name; // for the nodes that it makes
    Bytes bytes;
    ImportStyle style;
} ImportFile;

// Takes over `text`, which is null for a beat.
void import_add_mark(Import *import, uint32_t position, unsigned boundaries, char *text);
void import_free(Import *import);

// Fails, naming the format where it is a known one, unless the file is of one of the three kinds.
bool import_recognise(const ImportFile *file, CueMediumKind *kind, Error *error);

// Mixed down to one channel unless its style is stereo, and resampled if its rate is above `hertz`.
bool import_sound(const ImportFile *file, unsigned hertz, Builder *builder, Import *import, Error *error);

// 0 if it is no MOD.
unsigned import_mod_channels(Bytes file);
// Whether a song must be baked, by import_module(), since the MOD player cannot play it.
bool import_needs_baking(Bytes file);
bool import_mod(const ImportFile *file, Builder *builder, Import *import, Error *error);
bool import_module(const ImportFile *file, unsigned hertz, Builder *builder, Import *import, Error *error);

enum { MIDI_DRUMS = 128, MIDI_ANY_PROGRAM = 129 };

// What a MIDI file's notes are played on.
typedef struct Instrument {
    unsigned program; // 0 to 127, or one of the above
    unsigned lowest, highest;
    int root; // the key at which the sample plays as recorded; negative if it does so at every key
    unsigned fader;
    unsigned release; // frames
    bool rings;       // it plays to its end whenever the key is let go
    Resource *sample;
    double seconds; // how long it lasts as recorded; infinite if it loops
} Instrument;

typedef struct Orchestra {
    Instrument *instruments; // at most 256; the first that fits a note plays it
    size_t count;
    unsigned voices;
} Orchestra;

// Stores the file itself, for other readers of XMF, and a score for the engine.
bool import_midi(const ImportFile *file, const Orchestra *orchestra, Builder *builder, Import *import,
                 Error *error);

static inline uint32_t big_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    while (size--)
        value = value << 8 | *bytes++;
    return value;
}
