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
    SND_BAKED_LONGEST_COMMAND = 4,
    // A pitch counts downwards, in 256ths of a semitone, from 32 times the song's `hertz`.
    SND_BAKED_SEMITONE = 256,
    SND_BAKED_BEND = 4, // the unit in which it slides
    SND_BAKED_OCTAVE = 12 * SND_BAKED_SEMITONE,
    SND_BAKED_UNISON = 5 * SND_BAKED_OCTAVE,
    SND_BAKED_LOWEST_PITCH = 14 * SND_BAKED_OCTAVE,
    SND_BAKED_FULL_LEVEL = 127,
    SND_BAKED_FULL_GAIN = 516, // times the full level, this is just under 65,536
};

// A command's first byte. Those up to SND_DO_CALL stand for a range, which holds a value. Operands follow,
// with their low byte first.
typedef enum SndCommand {
    // These end the track's tick.
    SND_DO_LEVEL =
        0x00, // 0 to SND_BAKED_FULL_LEVEL. For the conductor: a row begins, and waits 1 more tick than this
    SND_DO_WAIT = 0x80,      // for 1 more tick than its value
    SND_DO_NUDGE = 0xA0,     // the pitch, by its value less SND_NUDGE_ZERO, in bends
    SND_DO_CALL = 0xE0,      // 2 more commands than its value, which begin a 16-bit distance before this one
    SND_DO_LONG_CALL = 0xEF, // the same, with the count in a byte after the distance
    SND_DO_BEND,             // the pitch, by a signed byte of bends
    SND_DO_TUNE,             // the pitch, by a signed byte
    SND_DO_TRANSPOSE,        // the pitch, by a signed byte of semitones
    SND_DO_PITCH,            // 16 bits. For the conductor: the tempo
    SND_DO_INSTRUMENT,       // a byte. For the conductor: the number of the next row
    SND_DO_NOTE,             // starts the instrument, a signed byte of semitones below its own pitch
    SND_DO_START,            // starts it at the present pitch, from a 24-bit position
    SND_DO_PAN,              // a byte
    SND_DO_CHANNEL,          // a byte: the module's channel whose note this is
    SND_DO_STOP,
    SND_DO_END, // of the track
} SndCommand;

enum { SND_NUDGE_ZERO = 32, SND_SHORTEST_CALL = 2 };

static inline unsigned snd_command_size(unsigned command) {
    static const uint8_t sizes[] = {4, 2, 2, 2, 3, 2, 2, 4, 2, 2};
    if (command < SND_DO_LONG_CALL)
        return command < SND_DO_CALL ? 1 : 3;
    return command < SND_DO_STOP ? sizes[command - SND_DO_LONG_CALL] : 1;
}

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
    uint32_t size; // of the commands, which SND_BAKED_LONGEST_COMMAND more bytes follow
    SndLink instruments, segments, lists, commands;
} SndBakedSong;

// Null for a MOD.
static inline const SndBakedSong *snd_song_baked(const SndSong *song) {
    return song->flags & SND_SONG_BAKED ? (const SndBakedSong *)song : NULL;
}
