// How samples, songs, events and states lie in a bank. The engine reads them in place, so each starts on
// a multiple of four bytes, is little-endian and holds no pointer. The functions are for the packer.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The distance in bytes from this field to what it refers to; 0 for nothing.
typedef int32_t SndLink;

static inline const void *snd_follow(const SndLink *link) {
    return *link ? (const char *)link + *link : NULL;
}

// Banks of version 1 have zeros in every field that is marked as new in version 2.

// Samples: 8 bits. Only snd_sample_write() knows how `data` is encoded and padded.

enum { SND_MAX_SAMPLE_LENGTH = 1 << 24, SND_MAX_SAMPLE_RATE = 192000 };

typedef struct SndSample {
    uint32_t rate : 24; // Hz at normal pitch; songs ignore it
    // New in version 2, and not for a song's samples.
    uint32_t
        boost : 3; // it is stored 2^boost times as loud as it plays, so that a quiet sound keeps its detail
    uint32_t compressed : 1; // `data` is in the blocks of engine/adpcm.h
    uint32_t stereo : 1;     // this is the left side, and the right follows it as a sample of its own
    uint32_t unused : 3;
    uint32_t length;      // of the first pass
    uint32_t loop_length; // of what then repeats; 0 for a one-shot
    uint32_t end;         // the first pass and copies of the loop, so that short loops seldom wrap
    uint32_t rewind;      // how far to go back from `end`: a multiple of `loop_length`
    uint8_t data[];
} SndSample;

// All `length` samples play once; then those from `loop_start` repeat. The loop lies within `length`, and
// usually ends there. `length` may be 0.
typedef struct SndSampleSource {
    const int8_t *pcm;
    uint32_t length;
    uint32_t loop_start;
    uint32_t loop_length;
    uint32_t rate;
} SndSampleSource;

// In bytes, header included: a multiple of four.
size_t snd_sample_size(const SndSampleSource *source);
size_t snd_sample_stored_size(const SndSample *sample);
void snd_sample_write_header(SndSample *sample, const SndSampleSource *source);
void snd_sample_write(SndSample *sample, const SndSampleSource *source);

static inline const SndSample *snd_sample_right(const SndSample *left) {
    return (const SndSample *)((const char *)left + snd_sample_stored_size(left));
}

// Songs. This is a MOD's layout, and engine/baked.h has that of other modules.

enum {
    SND_MAX_CHANNELS = 8,
    SND_MAX_SONG_VOICES = 16,
    SND_BAKED_ROWS = 256,
    SND_INSTRUMENTS = 31,
    SND_MAX_ORDERS = 128,
    SND_ROWS = 64,
    SND_NOTES = 84,
    SND_FIRST_AMIGA_NOTE = 25, // period 856, ProTracker's C-1
    SND_LAST_AMIGA_NOTE = 60,  // period 113, its B-3
};

typedef struct SndCell {
    uint8_t note;       // from snd_note_from_period(); 0 for none
    uint8_t instrument; // 1 to SND_INSTRUMENTS; 0 for none
    uint8_t effect;     // 0x0 to 0xF, as in ProTracker
    uint8_t parameter;
} SndCell;

typedef struct SndInstrument {
    SndLink sample;   // 0 for an empty one
    uint8_t volume;   // 0 to 64
    uint8_t finetune; // the file's nibble, 0 to 15
    uint16_t unused;
} SndInstrument;

enum {
    // Four channels and only Amiga notes: periods are limited, and nothing pans.
    SND_SONG_AMIGA = 1,
    // Fxx always sets the ticks per row, as in trackers timed by the vertical blank.
    SND_SONG_NO_TEMPO = 2,
    // Saved by ProTracker itself, so that all its quirks apply.
    SND_SONG_PROTRACKER = 4,
    // It is an SndBakedSong. Of the fields below, it has only `channels`, `order_count`, `flags` and `gain`.
    SND_SONG_BAKED = 8,
    // In place of `cells` it has 16-bit numbers and then rows. The first number is the size of all that,
    // after
    // which come SND_LONGEST_PACKED_ROW spare bytes. The others are the offsets of each pattern's rows, which
    // are even, plus 1 if the row has an Fxx. A row is a byte with a bit for each cell that is not empty, and
    // then those cells. Each has 7 bits of note, 5 of instrument, 4 of effect and 8 of parameter, from the
    // lowest up.
    SND_SONG_PACKED = 16,
};

enum { SND_PACKED_CELL_SIZE = 3, SND_LONGEST_PACKED_ROW = 1 + SND_MAX_CHANNELS * SND_PACKED_CELL_SIZE };

typedef struct SndSong {
    uint8_t channels;    // 1 to SND_MAX_CHANNELS
    uint8_t order_count; // 1 to SND_MAX_ORDERS
    uint8_t restart;     // the order that follows the last
    uint8_t flags;
    uint8_t speed; // at the start: ticks per row, usually 6
    uint8_t tempo; // at the start: 32 to 255, usually 125
    uint16_t pattern_count;
    uint16_t tempo_fraction; // with SND_SONG_NO_TEMPO, 256ths to add to the tempo
    uint16_t gain;           // new in version 2: the volume, up to 256, at which it just fits the output
    uint8_t pan[SND_MAX_CHANNELS]; // 0 is left and 255 right; an Amiga has 0, 255, 255, 0
    uint8_t orders[SND_MAX_ORDERS];
    SndInstrument instruments[SND_INSTRUMENTS];
    SndCell cells[]; // [pattern_count][SND_ROWS][channels]
} SndSong;

// Two channels a side cannot clip at half volume.
enum { SND_SAFE_SONG_GAIN = 128 };

static inline unsigned snd_song_gain(const SndSong *song) {
    return song->gain ? song->gain : (unsigned)SND_SAFE_SONG_GAIN;
}

// The most rows that one of its patterns can have.
static inline unsigned snd_song_rows(const SndSong *song) {
    return song->flags & SND_SONG_BAKED ? SND_BAKED_ROWS : SND_ROWS;
}

static inline size_t snd_song_cell_count(const SndSong *song) {
    return (size_t)song->pattern_count * SND_ROWS * song->channels;
}

// A quick test for the search for a song's speed and tempo. False only if the row has no Fxx.
static inline int snd_song_may_set_timing(const SndSong *song, unsigned order, unsigned row) {
    return !(song->flags & SND_SONG_PACKED) ||
           ((const uint16_t *)song->cells)[1 + song->orders[order] * SND_ROWS + row] & 1;
}

// A row's cells, in place or else in `unpacked`.
const SndCell *snd_song_cells(const SndSong *song, unsigned order, unsigned row,
                              SndCell unpacked[SND_MAX_CHANNELS]);

// The nearest note, 1 (period 3424) to SND_NOTES; 0 for period 0.
unsigned snd_note_from_period(unsigned period);

// Events and states. Volumes run from 0 to 256, and times are in frames.

typedef struct SndVariant {
    SndLink sample;
    uint16_t volume;
    uint16_t unused;
} SndVariant;

typedef struct SndEvent {
    uint8_t priority;      // a higher one may interrupt a lower one
    uint8_t variant_count; // at least 1
    uint16_t volume;
    uint16_t minimum_play; // it cannot be interrupted before this
    uint16_t expiry;       // how long it may wait for a voice; 0 to play at once or never
    uint16_t spacing;      // the least time between two starts, which spreads a burst
    uint16_t unused;
    SndVariant variants[];
} SndEvent;

typedef struct SndState {
    uint8_t variant_count; // at least 1; their samples should loop
    uint8_t unused;
    uint16_t volume;
    uint16_t fade; // the length of a cross-fade between variants
    uint16_t hold; // if not 0, it moves to another variant at random this often
    SndVariant variants[];
} SndState;
