// audio_click on the PSG: a note that goes on, and is broken in the middle. Starting and ending a note are
// what these channels are for, and a square keeps its place in its cycle when it is restarted. That leaves
// two ways: to unroute a channel for a moment, and to restart the wave channel, which goes back to its first
// digit.
#pragma once

#include "emu/probe/verdict/reporter.h"

enum { PSG_VOICES = 4 };

typedef struct PsgClick {
    uint64_t unrouted_at[PSG_VOICES]; // while it sounds the same note; else 0
    uint64_t restarted_at[PSG_VOICES];
    uint8_t retriggers[PSG_VOICES]; // restarts in a row that began no new note
} PsgClick;

// A write to a register from SOUND1CNT_L on, before it takes effect.
void psg_click_write(PsgClick *click, Reporter *reporter, const GbaAccess *access);
