// tear: updates of the picture that were made while it was being drawn.
//
// A frame is whole if it equals the picture from before its updates or the one from after them. A program
// may also make several updates in a frame, with pauses between them, and the picture at such a pause is as
// good as either. Of all these, the frame as meant is the one nearest to the frame as shown.
#pragma once

#include "emu/probe/picture/reach.h"
#include "emu/probe/picture/unsynced.h"
#include "emu/probe/picture/wipe.h"

// Writes that lie this far apart belong to different updates.
enum { UPDATE_PAUSE = 4 * GBA_LINE_CYCLES, MAX_UPDATES = GBA_FRAME_CYCLES / UPDATE_PAUSE + 1 };

typedef struct Update {
    uint32_t first, last; // indices into the journal
    LineSet missed, seen; // the lines that may have been drawn without part of it, and with part of it
    bool continues;       // it undoes part of an earlier update, or one after it does, so the two are one
} Update;

// What a halfword held as the picture began, and which update first changed it.
typedef struct FirstValue {
    uint32_t stamp;
    uint16_t value, update;
} FirstValue;

typedef struct Tears {
    Reach reach;
    Update updates[MAX_UPDATES];
    unsigned update_count;
    FirstValue *first_values; // one for each of VIDEO_HALFWORDS, or null
    uint32_t stamp;           // marks those that belong to this frame
    // A tear that will turn out to be the start of a split screen, if the next frame has one on this address.
    HeldProof held;
    uint32_t held_address;
    Unsynced unsynced;
    Wipe wipe;
} Tears;

// Judges the journal's frame. It gives the last change of an update that raced the beam, or null.
const Change *tears_judge(Tears *tears, Journal *journal, Redraw *redraw);
void tears_finish(Tears *tears, Reporter *reporter);
