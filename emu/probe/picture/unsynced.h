// Raster effects that wait for nothing: a split that is timed by counting cycles, and a "CPU meter", which
// gives the backdrop another colour while the frame's work is being done. Like any effect they are set back
// in each frame, so the frame is not part old picture and part new. This looks only at frames that seem torn.
#pragma once

#include "emu/probe/picture/journal.h"

enum { METER_COLOURS = 8 };

typedef struct Unsynced {
    uint16_t first_backdrop; // as the frame's V-blank began
    uint16_t meter_colours[METER_COLOURS];
    unsigned meter_colour_count;
    // The last frame whose registers and colours all changed between two lines, and the first of them.
    uint64_t split_base;
    uint32_t split_address;
    uint16_t split_left; // its value at the end of that frame
} Unsynced;

static inline void unsynced_begin_frame(Unsynced *unsynced, const Journal *journal) {
    unsynced->first_backdrop = ppu_load(journal->ppu->palette, 2);
}

// Turns the updates that make such an effect into timed changes, and gives whether there were any.
bool unsynced_resolve(Unsynced *unsynced, Journal *journal);
