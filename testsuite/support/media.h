// WAV, MOD and MIDI files made in memory, on a shelf from which the packer reads them by name.
// Check gives each test its own process, so each starts with an empty shelf and frees nothing.
#pragma once

#include "engine/pack/pack.h"

enum { MEDIA_HERTZ = 10512 };

void media_put(const char *name, const void *data, size_t size);
void media_put_text(const char *name, const char *text);
Bytes media_get(const char *name);
// Copies one of the shelf's files to the test's folder.
void media_save(const char *name, const char *path);
// Options that read from the shelf, at MEDIA_HERTZ.
PackOptions media_options(void);
// Packs a sheet named sheet.yml. Fails the test unless that works.
Pack *media_pack(const char *sheet);
// The same for one of the shelf's files.
Pack *media_pack_file(const char *name);
// The error from packing one of the shelf's files. Fails the test if there is none.
const char *media_refusal(const char *name);

typedef struct MediaPoint {
    uint32_t frame;
    const char *label;
} MediaPoint;

typedef struct MediaWav {
    // Level and frames, for each stretch of steady level, as in "10x100 -20x50".
    const char *levels;
    unsigned rate;                 // MEDIA_HERTZ if 0
    uint32_t loop_start, loop_end; // no loop if the end is 0
    MediaPoint points[4];          // until one has no label
} MediaWav;

// 16 bits, one channel.
void media_wav(const char *name, MediaWav wav);

typedef struct MediaCell {
    unsigned pattern, row, channel;
    unsigned level;  // if not 0, a C-2 on a loop that holds this level: 8, 16, 24 ... 120
    unsigned effect; // with its parameter, as in 0xF03
} MediaCell;

typedef struct MediaMod {
    const char *tag; // null for the 15-sample kind
    unsigned channels;
    unsigned patterns; // played in order
    MediaCell cells[12];
} MediaMod;

void media_mod(const char *name, MediaMod mod);

// Each track is hexadecimal bytes, among which 'text' stands for its length and characters. There are 100
// ticks in a quarter note, and each track is given its end.
#define media_midi(name, ...) media_midi_tracks(name, (const char *[]){__VA_ARGS__, NULL})
void media_midi_tracks(const char *name, const char *const *tracks);
