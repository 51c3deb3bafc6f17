// audio_click and audio_dropout on the PSG: notes that should go on, and are broken.
//
// Starting and ending a note are what these channels are for, and a square keeps its place in its cycle when
// it is restarted. That leaves two ways to click: to unroute a channel for a moment, and to restart the wave
// channel, which goes back to its first digit. A dropout comes when restarts that have kept a channel
// sounding at a steady beat are held up by a lag frame, so that its length runs out.
#pragma once

#include "emu/probe/verdict/reporter.h"

enum { PSG_VOICES = 4 };

typedef struct Note {
    uint64_t unrouted_at;        // while it sounds the same note; else 0
    uint64_t restarted_at, beat; // the time between the last two restarts
    uint64_t expires_at;         // as of the last frame's end; 0 if its length is not counting
    int level;                   // at that time, in the DAC's steps
    uint8_t retriggers;          // restarts in a row that began no new note
    uint8_t beats;               // restarts in a row that were a beat apart and found it sounding
} Note;

// A write to a register from SOUND1CNT_L on, before it takes effect.
void notes_write(Note notes[PSG_VOICES], Reporter *reporter, const GbaAccess *access);
void notes_frame_end(Note notes[PSG_VOICES], Gba *gba);
