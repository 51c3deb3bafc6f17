// How a baked song lies in a bank. An XM, S3M or IT module is played through once when it is packed, and what
// each voice did on each tick is stored as commands. So the console needs to know nothing of envelopes,
// effects or any tracker's quirks. The rules of engine/layout.h hold here too.
//
// A song is a chain of segments, each of which is one visit to an order, or part of one. A segment has a
// track of commands for the conductor, which keeps rows and tempo, and one for each voice. Equal tracks are
// stored once, and a track calls any stretch of commands that it shares with an earlier one.
#pragma once

#include "engine/layout.h"

enum {
    SND_BAKED_MAX_INSTRUMENTS = 256,
    SND_BAKED_OFFSET_SIZE = 3, // bytes in a track's offset, the low one first
    SND_BAKED_DEPTH = 6,       // of calls within calls
    SND_BAKED_LONGEST_COMMAND = 11,
    // A pitch counts downwards, in 256ths of a semitone, from 32 times the song's `hertz`.
    SND_BAKED_SEMITONE = 256,
    SND_BAKED_BEND = 4, // the unit in which it slides
    SND_BAKED_OCTAVE = 12 * SND_BAKED_SEMITONE,
    SND_BAKED_UNISON = 5 * SND_BAKED_OCTAVE,
    SND_BAKED_LOWEST_PITCH = 14 * SND_BAKED_OCTAVE,
    SND_BAKED_FULL_LEVEL = 127,
    SND_BAKED_FULL_GAIN = 516, // times the full level, this is just under 65,536
};

// A command's first byte. Most stand for a range, which holds a value. Operands follow, with their low byte
// first. Any command but a call is all that a voice does on one tick, so the console reads only one.
typedef enum SndCommand {
    SND_DO_LEVEL = 0x00,     // 0 to SND_BAKED_FULL_LEVEL
    SND_DO_WAIT = 0x80,      // for 1 more tick than its value
    SND_DO_NUDGE = 0xA0,     // the pitch, by its value less SND_NUDGE_ZERO, in bends
    SND_DO_CALL = 0xE0,      // 2 more commands than its value, which begin a 16-bit distance before this one
    SND_DO_LONG_CALL = 0xEF, // the same, with the count in a byte after the distance
    // Its value is the SndChanges. The first three would say nothing that is not said above, and so have
    // other meanings.
    SND_DO_CHANGE = 0xF0,
    SND_DO_STOP = SND_DO_CHANGE,
    SND_DO_END,         // of the track
    SND_DO_LONG_CHANGE, // a byte of SndChanges follows
    // The conductor waits and calls too, but has these in place of the rest.
    SND_DO_ROW = SND_DO_LEVEL, // a row begins, and waits 1 more tick than its value
    SND_DO_TEMPO = 0xFE,       // 16 bits. It takes no time
    SND_DO_ROW_NUMBER,         // a byte, for the next row. It takes no time
} SndCommand;

// What a change has. Its operands come in falling order of these bits, and are one byte unless it says.
typedef enum SndChange {
    SND_CHANGE_LEVEL = 1 << 0,
    SND_CHANGE_TUNE = 1 << 1,      // signed, and added to the pitch
    SND_CHANGE_SEMITONES = 1 << 2, // the same
    SND_CHANGE_START = 1 << 3,     // no operand: a note starts, and the pitch counts from the instrument's
    SND_CHANGE_PAN = 1 << 4,
    SND_CHANGE_CHANNEL = 1 << 5, // the module's channel whose note this is
    SND_CHANGE_INSTRUMENT = 1 << 6,
    SND_CHANGE_OFFSET = 1 << 7, // 24 bits: where in the sample the note starts
} SndChange;

enum { SND_NUDGE_ZERO = 32, SND_SHORTEST_CALL = 2 };

typedef struct SndBakedInstrument {
    SndLink sample;
    uint16_t pitch;
    uint16_t gain; // to SND_BAKED_FULL_GAIN
} SndBakedInstrument;

typedef struct SndSegment {
    uint8_t order;
    uint8_t lowest_row, highest_row;
    uint8_t wraps; // the song has come to its end, and goes round with the next
    uint16_t next;
    uint16_t ticks;
    uint16_t tracks; // the index of the conductor's offset, in lists of 1 + `voices`
} SndSegment;

// It begins as an SndSong does, with SND_SONG_BAKED among its flags.
typedef struct SndBakedSong {
    uint8_t voices; // 1 to SND_MAX_SONG_VOICES
    uint8_t order_count;
    uint8_t unused;
    uint8_t flags;
    uint16_t instrument_count;
    uint16_t segment_count;
    uint16_t list_count;
    uint16_t gain;
    uint32_t hertz;
    uint32_t size; // of the commands, which SND_BAKED_LONGEST_COMMAND of SND_DO_END follow
    SndLink instruments, segments, lists, commands;
    // What each voice has until its track says otherwise. Most never do.
    uint8_t channels[SND_MAX_SONG_VOICES], pans[SND_MAX_SONG_VOICES];
} SndBakedSong;

// Null for a MOD.
static inline const SndBakedSong *snd_song_baked(const SndSong *song) {
    return song->flags & SND_SONG_BAKED ? (const SndBakedSong *)song : NULL;
}
